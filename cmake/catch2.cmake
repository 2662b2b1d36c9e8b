# Defines hantei_catch2: Catch2 with its main(). It is version 3 or 2.13: the system's, the package that tests/run has
# unpacked, or else a download.
find_package(Catch2 QUIET PATHS "${PROJECT_SOURCE_DIR}/build/catch2")

if(NOT Catch2_FOUND OR Catch2_VERSION VERSION_LESS 2.13)
    include(FetchContent)
    FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.7.1 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(Catch2)
    set(Catch2_VERSION 3.7.1)
    get_target_property(catch2_include_dirs Catch2 INTERFACE_INCLUDE_DIRECTORIES)
    set_target_properties(Catch2 PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${catch2_include_dirs}")
endif()

if(Catch2_VERSION VERSION_LESS 3)
    add_library(hantei_catch2 STATIC "${PROJECT_SOURCE_DIR}/tests/support/catch_main.cpp")
    target_compile_definitions(hantei_catch2 PUBLIC HANTEI_TESTS_CATCH2_V2)
    target_link_libraries(hantei_catch2 PUBLIC Catch2::Catch2)
    if(NOT MSVC)
        # Optimising or instrumenting it would take longer than all the tests.
        target_compile_options(hantei_catch2 PRIVATE -O0 -g0 -fno-sanitize=all)
    endif()
else()
    add_library(hantei_catch2 INTERFACE)
    target_link_libraries(hantei_catch2 INTERFACE Catch2::Catch2WithMain)
endif()
target_include_directories(hantei_catch2 INTERFACE "${PROJECT_SOURCE_DIR}/tests")
