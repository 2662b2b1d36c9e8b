cmake_minimum_required(VERSION 3.16...3.25)

include(cmake/version.cmake)
project(hantei VERSION ${hantei_header_version} LANGUAGES CXX
        DESCRIPTION "Hit checks for 2D games that read like a nested loop")

add_library(hantei INTERFACE)
add_library(hantei::hantei ALIAS hantei)
target_compile_features(hantei INTERFACE cxx_std_17)
target_include_directories(hantei INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" hantei_is_top_level)

option(HANTEI_INSTALL "Install the headers, the CMake package and hantei.pc" ${hantei_is_top_level})
if(HANTEI_INSTALL)
    include(cmake/install.cmake)
endif()

# As a dependency, hantei is its two targets and nothing more.
if(NOT hantei_is_top_level)
    include(cmake/compiled/CMakeLists.txt)
    add_library(hantei::compiled ALIAS hantei_compiled)
    return()
endif()

option(HANTEI_BUILD_EXAMPLES "Build the examples whose libraries are found" ON)
option(HANTEI_BUILD_TESTS "Build the tests; downloads Catch2 if it is not found" OFF)
option(HANTEI_BUILD_BENCHMARKS "Build the benchmarks; needs Google Benchmark" OFF)
option(HANTEI_WERROR "Treat warnings as errors" OFF)
option(HANTEI_REQUIRE_ALL "Fail, instead of leaving a part out, if an optional library is missing" OFF)

include(cmake/programs.cmake)
enable_testing()

add_subdirectory(cmake/compiled)
add_library(hantei::compiled ALIAS hantei_compiled)
hantei_enable_warnings(hantei_compiled)

if(HANTEI_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(HANTEI_BUILD_TESTS)
    add_subdirectory(tests)
endif()
if(HANTEI_BUILD_BENCHMARKS)
    add_subdirectory(bench)
endif()
