// Read before each file, it makes Clang for MinGW take the branches of hantei that are meant for version
// AS_MSC_VER of MSVC, or with AS_CLANG_CL those for clang-cl. For tools/matrix. The compiler and the standard
// library are still not Microsoft's.
#pragma once

// The system's headers must see the compiler as it is, so all of them come first.
#include <bits/stdc++.h>
#include <immintrin.h>
#include <intrin.h>
#include <windows.h>

// Unlike MSVC, Clang must be told where it may use AVX.
#include <hantei/simd/target.hpp>

#define __INTRIN_H  // Given _MSC_VER, Clang would add its own <intrin.h> to that of MinGW.
#undef __GNUC__
#define _MSC_VER AS_MSC_VER
#ifndef AS_CLANG_CL
#undef __clang__
#undef __OPTIMIZE__
#undef __SSE2__
#undef __SSE2_MATH__
#undef __forceinline  // MinGW's macro is not fit for members. Clang has the keyword.
#endif
