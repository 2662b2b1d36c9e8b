cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

# A large project looks for a package in several folders, and more than once in each.
add_subdirectory(library)
foreach(version IN ITEMS 2 2.0 ${VERSION})
    find_package(hantei ${version} REQUIRED PATHS "${HANTEI}" NO_DEFAULT_PATH)
endforeach()

include(../consumer.cmake)
