# A project that only looks for the package needs no C++ compiler.
cmake_minimum_required(VERSION 3.16)
project(consumer NONE)

find_package(hantei REQUIRED PATHS "${HANTEI}" NO_DEFAULT_PATH)
if(NOT TARGET hantei::hantei OR CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "Finding hantei must define hantei::hantei, and enable no language")
endif()
