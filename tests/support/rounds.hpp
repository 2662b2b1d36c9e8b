// How many rounds a property test plays.
#pragma once

namespace support {

// Under the sanitizers the plain references are ten times as slow, so a test plays only its first rounds.
// Scale the least number of hits that it must see in the same way.
template <class Count>
constexpr Count rounds(Count count) {
#ifdef HANTEI_TESTS_SANITIZED
    return count / 4;
#else
    return count;
#endif
}

}  // namespace support
