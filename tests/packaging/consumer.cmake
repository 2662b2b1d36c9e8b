# The rest of each consumer project, once it has hantei's targets.
set(CMAKE_CXX_STANDARD 11)  # The targets must raise it.
if(LINKS_COMPILED)
    include("${CMAKE_CURRENT_LIST_DIR}/compiled_consumer.cmake")
    return()
endif()

add_executable(consumer ../main.cpp)
target_link_libraries(consumer PRIVATE hantei::hantei)
add_custom_command(TARGET consumer POST_BUILD COMMAND consumer)

# hantei must bring nothing else along.
get_target_property(options hantei::hantei INTERFACE_COMPILE_OPTIONS)
get_target_property(definitions hantei::hantei INTERFACE_COMPILE_DEFINITIONS)
get_target_property(libraries hantei::hantei INTERFACE_LINK_LIBRARIES)
if(hantei_SOURCE_DIR)
    get_directory_property(folders DIRECTORY "${hantei_SOURCE_DIR}" SUBDIRECTORIES)
endif()
foreach(name IN ITEMS options definitions libraries folders CMAKE_BUILD_TYPE)
    if(${name})
        message(FATAL_ERROR "Depending on hantei set ${name} to ${${name}}")
    endif()
endforeach()
