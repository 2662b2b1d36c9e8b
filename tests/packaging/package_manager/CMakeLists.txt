# A package manager's toolchain file says where hantei is.
cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

find_package(hantei 2 CONFIG REQUIRED)

include(../consumer.cmake)
