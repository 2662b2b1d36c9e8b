cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

add_subdirectory("${HANTEI}" hantei)

include(../consumer.cmake)
