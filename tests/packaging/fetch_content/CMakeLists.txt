cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

include(FetchContent)
FetchContent_Declare(hantei GIT_REPOSITORY "${HANTEI}" GIT_TAG release)
FetchContent_MakeAvailable(hantei)

include(../consumer.cmake)
