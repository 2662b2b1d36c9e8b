// Checks of hantei's own invariants. Mistakes of its users go through `fail` instead, in every build.
#pragma once

#include "config.hpp"

/// Define `HANTEI_ENABLE_ASSERTS`, alike in every file, to have hantei check its own invariants and abort if
/// one is broken. Under AddressSanitizer it then also poisons the unused parts of its scratch memory.
#ifdef HANTEI_ENABLE_ASSERTS

#include <cstdio>
#include <cstdlib>

namespace hantei::detail {

[[noreturn]] HANTEI_DETAIL_NOINLINE inline void assertion_failed(const char* text, const char* file,
                                                                 int line) {
    static_cast<void>(std::fprintf(stderr, "%s:%d: hantei has a bug: `%s` is false\n", file, line, text));
    std::abort();
}

}  // namespace hantei::detail

#define HANTEI_DETAIL_ASSERT(condition) \
    ((condition) ? void() : ::hantei::detail::assertion_failed(#condition, __FILE__, __LINE__))

#if defined(__SANITIZE_ADDRESS__)
#define HANTEI_DETAIL_POISONS 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HANTEI_DETAIL_POISONS 1
#endif
#endif

#else

// The condition is compiled but never run, so that it cannot go out of date.
#define HANTEI_DETAIL_ASSERT(condition) static_cast<void>(sizeof(!(condition)))

#endif

#ifdef HANTEI_DETAIL_POISONS
#include <sanitizer/asan_interface.h>
#define HANTEI_DETAIL_POISON(address, bytes) __asan_poison_memory_region(address, bytes)
#define HANTEI_DETAIL_UNPOISON(address, bytes) __asan_unpoison_memory_region(address, bytes)
#else
#define HANTEI_DETAIL_POISON(address, bytes) static_cast<void>(0)
#define HANTEI_DETAIL_UNPOISON(address, bytes) static_cast<void>(0)
#endif
