// A fixed-point number with no more than NumberTraits asks for.
#pragma once

#include <cstdint>
#include <hantei/hitcheck.hpp>

namespace support {

struct Subpixels {
    std::int32_t raw = 0;

    friend Subpixels operator+(Subpixels p, Subpixels q) { return {p.raw + q.raw}; }
    friend Subpixels operator-(Subpixels p, Subpixels q) { return {p.raw - q.raw}; }
    friend bool operator<(Subpixels p, Subpixels q) { return p.raw < q.raw; }
    friend bool operator==(Subpixels p, Subpixels q) { return p.raw == q.raw; }
};

}  // namespace support

template <>
struct hantei::NumberTraits<support::Subpixels> {
    static std::int32_t raw(support::Subpixels value) { return value.raw; }
    static support::Subpixels from_raw(std::int32_t raw) { return {raw}; }
};
