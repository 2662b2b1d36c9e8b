// Read before each file of a Debug game that links hantei::compiled. Only the library may be optimised.
#pragma once

#ifndef HANTEI_SEPARATE_COMPILATION
#error "hantei::compiled did not pass on HANTEI_SEPARATE_COMPILATION"
#endif

// MSVC does not say whether it optimises, but it has run-time checks only where it does not.
#if defined(_MSC_VER) && !defined(__clang__)
#ifndef __MSVC_RUNTIME_CHECKS
#define IS_OPTIMISED
#endif
#elif defined(__OPTIMIZE__)
#define IS_OPTIMISED
#endif

#if defined(IS_THE_LIBRARY) && !defined(IS_OPTIMISED)
#error "hantei::compiled is not optimised in a Debug game"
#elif !defined(IS_THE_LIBRARY) && defined(IS_OPTIMISED)
#error "hantei::compiled changed the flags of the game's own files"
#endif

#if defined(IS_THE_LIBRARY) && defined(__ELF__) && (!defined(__PIC__) || defined(__PIE__))
#error "hantei::compiled is not fit for a shared library"
#endif
