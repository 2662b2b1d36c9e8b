# Defines hantei_compiled, the library behind hantei::compiled. It is always built in the user's project, from
# an installed package too, so that it has the user's compiler, runtime library and macros.
#
# This changes the flags of the directory that reads it, which must hold no other compiled target.
cmake_minimum_required(VERSION 3.16...3.25)

add_library(hantei_compiled STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_DIR}/implementation.cpp")
target_link_libraries(hantei_compiled PUBLIC hantei::hantei)
target_compile_definitions(hantei_compiled PUBLIC HANTEI_SEPARATE_COMPILATION)
set_target_properties(hantei_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)

# A game may choose MSVC's runtime library on its own target, and one program cannot hold two. So once all targets
# are known, the library takes the choice of those that link it.
function(hantei_take_runtime_from directory)
    get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(type ${target} TYPE)
        if(NOT type STREQUAL "INTERFACE_LIBRARY")
            get_target_property(runtime ${target} MSVC_RUNTIME_LIBRARY)
            get_target_property(libraries ${target} LINK_LIBRARIES)
            if(runtime AND libraries MATCHES "hantei::compiled")
                set_target_properties(hantei_compiled PROPERTIES MSVC_RUNTIME_LIBRARY "${runtime}")
            endif()
        endif()
    endforeach()
    get_directory_property(subdirectories DIRECTORY "${directory}" SUBDIRECTORIES)
    foreach(subdirectory IN LISTS subdirectories)
        hantei_take_runtime_from("${subdirectory}")
    endforeach()
endfunction()
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL hantei_take_runtime_from "${CMAKE_SOURCE_DIR}")
endif()

# It is optimised in a Debug game too, so that debug frames are fast. Optimised builds keep their own level.
set(is_optimised "$<OR:$<CONFIG:Release>,$<CONFIG:RelWithDebInfo>,$<CONFIG:MinSizeRel>>")
if(NOT MSVC)
    target_compile_options(hantei_compiled PRIVATE "$<$<NOT:${is_optimised}>:-O2>")
    return()
endif()
target_compile_options(hantei_compiled PRIVATE "$<$<NOT:${is_optimised}>:/O2;/Ob2>")

# MSVC refuses /O2 beside its run-time checks, and warns of each option that a later one overrides. Before
# CMake 4.0 they can only be taken away from a whole directory.
set_target_properties(hantei_compiled PROPERTIES MSVC_RUNTIME_CHECKS "")
set(debug_option "[/-](RTC[1csu]+|Od|Ob0)")
foreach(configuration IN ITEMS "" Debug ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER "CMAKE_CXX_FLAGS_${configuration}" flags)
    string(REGEX REPLACE "_$" "" flags "${flags}")
    string(REGEX REPLACE "(^| )${debug_option}" "" ${flags} "${${flags}}")
endforeach()
get_target_property(inherited_options hantei_compiled COMPILE_OPTIONS)
string(REGEX REPLACE "(^|[;:])${debug_option}" "\\1" inherited_options "${inherited_options}")
set_target_properties(hantei_compiled PROPERTIES COMPILE_OPTIONS "${inherited_options}")
