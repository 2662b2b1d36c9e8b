# What find_package(hantei) reads. It defines hantei::hantei and, once C++ is enabled, hantei::compiled.
include("${CMAKE_CURRENT_LIST_DIR}/hanteiTargets.cmake")

if(CMAKE_CXX_COMPILER_LOADED AND NOT TARGET hantei::compiled)
    if(NOT TARGET hantei_compiled)
        add_subdirectory("${CMAKE_CURRENT_LIST_DIR}/compiled" "${CMAKE_BINARY_DIR}/hantei_compiled")
    endif()
    # Unlike an alias, an imported target may be linked by a library that the user exports in turn.
    add_library(hantei::compiled INTERFACE IMPORTED)
    set_target_properties(hantei::compiled PROPERTIES INTERFACE_LINK_LIBRARIES hantei_compiled)
endif()
