// The intrinsics of AVX2 and AVX-512F.
//
// <immintrin.h> also declares some fifty other extensions, which takes longer to compile than the whole
// standard library that a game's file uses. So for the compilers that tests/tools/matrix covers, this
// includes only the parts that hantei needs. They ask for the guard of <immintrin.h>, which is lent to them;
// a later include of that header then adds the rest.
#pragma once

#include "cpu.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
// clang-format off
#ifndef HANTEI_DETAIL_AVX
// This build has no use for them.
#elif defined(__clang__) && __clang_major__ >= 14 && __clang_major__ <= 22 && defined(__linux__) && !defined(__IMMINTRIN_H)
#include <nmmintrin.h>
#define __IMMINTRIN_H
#include <avxintrin.h>
#include <avx2intrin.h>
#include <avx512fintrin.h>
#undef __IMMINTRIN_H
#elif defined(__GNUC__) && __GNUC__ >= 12 && __GNUC__ <= 16 && !defined(__clang__) && !defined(__INTEL_COMPILER) && \
    !defined(__NVCOMPILER) && !defined(_IMMINTRIN_H_INCLUDED)
#include <nmmintrin.h>
#define _IMMINTRIN_H_INCLUDED
#include <avxintrin.h>
#include <avx2intrin.h>
#include <avx512fintrin.h>
#undef _IMMINTRIN_H_INCLUDED
#else
#include <immintrin.h>
#endif
// clang-format on
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
