# Writes all of hantei as one header, to OUTPUT or else to build/single_header/hantei.hpp:
#
#   cmake [-DOUTPUT=<file>] -P packaging/single_header.cmake
#
# It takes every header at the top of include/hantei and in adapters/, and all that those include.
cmake_minimum_required(VERSION 3.16)

get_filename_component(project "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
set(root "${project}/include/hantei")
if(NOT OUTPUT)
    set(OUTPUT "${project}/build/single_header/hantei.hpp")
endif()

function(resolve out from name)
    get_filename_component(folder "${from}" DIRECTORY)
    get_filename_component(path "${folder}/${name}" ABSOLUTE)
    set(${out} "${path}" PARENT_SCOPE)
endfunction()

# Sets `out` to the text of `file`, with each .inl that it includes in its place. `kernels` is the file that
# HANTEI_DETAIL_KERNELS stands for.
function(expand out file kernels)
    file(READ "${file}" text)
    if(text MATCHES "\n#define HANTEI_DETAIL_KERNELS \"([^\"]+)\"")
        resolve(kernels "${root}/simd/each_target.inl" "${CMAKE_MATCH_1}")
    endif()
    string(REGEX MATCHALL "\n#include (\"[^\"]+\\.inl\"|HANTEI_DETAIL_KERNELS)" lines "${text}")
    list(REMOVE_DUPLICATES lines)
    foreach(line IN LISTS lines)
        set(included "${kernels}")
        if(line MATCHES "\"(.+)\"")
            resolve(included "${file}" "${CMAKE_MATCH_1}")
        endif()
        expand(included_text "${included}" "${kernels}")
        string(REPLACE "${line}" "\n${included_text}" text "${text}")
    endforeach()
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Appends `header` to OUTPUT once, after the headers that it includes. Those are taken whatever #if stands round
# them, but for the definitions that each api.hpp includes, which come last.
function(append_header header)
    get_property(is_taken GLOBAL PROPERTY "${header}" SET)
    if(is_taken)
        return()
    endif()
    set_property(GLOBAL PROPERTY "${header}" TRUE)

    expand(text "${header}" "")
    set(include_line "\n#include \"([^\"]+)\"")
    string(REGEX MATCHALL "${include_line}" lines "${text}")
    foreach(line IN LISTS lines)
        string(REGEX REPLACE "${include_line}" "\\1" name "${line}")
        resolve(included "${header}" "${name}")
        if(NOT name STREQUAL "definitions.hpp")
            append_header("${included}")
        endif()
    endforeach()
    string(REGEX REPLACE "${include_line}[^\n]*|\n#pragma once" "" text "${text}")
    file(RELATIVE_PATH name "${root}" "${header}")
    file(APPEND "${OUTPUT}" "\n// ---- ${name}\n\n${text}")
endfunction()

# Such a part has a guard of its own, since a precompiled header may have included the file without it.
function(append_optional_header header name condition)
    set(guard HANTEI_DETAIL_HAS_${name})
    file(APPEND "${OUTPUT}" "\n#if defined(HANTEI_DETAIL_HAS_CXX17) && (${condition}) && !defined(${guard})\n"
         "#define ${guard}\nHANTEI_DETAIL_BEGIN_HEADER\n")
    append_header("${header}")
    file(APPEND "${OUTPUT}" "\nHANTEI_DETAIL_END_HEADER\n#endif\n")
endfunction()

include("${project}/cmake/version.cmake")
file(READ "${project}/LICENSE" licence)
file(WRITE "${OUTPUT}" "\
// hantei ${hantei_header_version} in one file, written by packaging/single_header.cmake.
//
// For an engine's adapter, such as adapters/sdl.hpp, define its name as in HANTEI_WITH_SDL.
// To compile the broad phase once, define HANTEI_SEPARATE_COMPILATION in every file, and in one of them also
// HANTEI_IMPLEMENTATION before it includes this.

/*
${licence}*/

#ifndef HANTEI_DETAIL_SINGLE_HEADER
#define HANTEI_DETAIL_SINGLE_HEADER
")
append_header("${root}/core/config.hpp")
file(APPEND "${OUTPUT}" "\n#ifdef HANTEI_DETAIL_HAS_CXX17\nHANTEI_DETAIL_BEGIN_HEADER\n")
file(GLOB public_headers "${root}/*.hpp")
list(REMOVE_ITEM public_headers "${root}/implementation.hpp")
foreach(header IN LISTS public_headers)
    append_header("${header}")
endforeach()
file(APPEND "${OUTPUT}" "\nHANTEI_DETAIL_END_HEADER\n#endif\n#endif\n")

# An adapter is not for every game: that of SFML 2 would clash with a game's own Traits for SFML 3.
file(GLOB adapters "${root}/adapters/*.hpp")
foreach(adapter IN LISTS adapters)
    get_filename_component(name "${adapter}" NAME_WE)
    string(TOUPPER "${name}" name)
    append_optional_header("${adapter}" ${name} "defined(HANTEI_WITH_${name})")
endforeach()
append_optional_header("${root}/implementation.hpp" IMPLEMENTATION
                       "!defined(HANTEI_SEPARATE_COMPILATION) || defined(HANTEI_IMPLEMENTATION)")
