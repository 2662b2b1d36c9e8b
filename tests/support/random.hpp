// Seeded numbers that are the same on every platform (Steele, Lea and Flood's SplitMix64).
#pragma once

#include <cstddef>
#include <cstdint>

namespace support {

class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t bits() {
        std::uint64_t z = state_ += 0x9e3779b97f4a7c15ULL;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
        z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
        return z ^ (z >> 31);
    }

    // In [0, count).
    std::size_t below(std::size_t count) { return static_cast<std::size_t>(bits() % count); }

    // In [low, high].
    int between(int low, int high) {
        return low + static_cast<int>(below(static_cast<std::size_t>(high - low) + 1));
    }

    // In [low, high).
    double uniform(double low, double high) {
        return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53;
    }

    bool one_in(std::size_t count) { return below(count) == 0; }

private:
    std::uint64_t state_;
};

}  // namespace support
