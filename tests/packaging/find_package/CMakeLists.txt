cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

# A large project looks for a package in several folders, and more than once in each.
add_subdirectory(library)
find_package(hantei ${VERSION} REQUIRED PATHS "${HANTEI}" NO_DEFAULT_PATH)
find_package(hantei ${VERSION} REQUIRED PATHS "${HANTEI}" NO_DEFAULT_PATH)

include(../consumer.cmake)
