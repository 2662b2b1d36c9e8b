cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

find_package(hantei ${VERSION} REQUIRED PATHS "${HANTEI}" NO_DEFAULT_PATH)

include(../consumer.cmake)
