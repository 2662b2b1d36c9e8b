// A piece of the broad phase's work.
#pragma once

#include <cstddef>

#include "keys.hpp"

namespace hantei::detail {

// Two sets to be paired with each other, or one (`a`, with `b` empty) to be paired with itself.
struct Sides {
    Boxes a, b;
    bool is_self = false;

    HANTEI_DETAIL_INLINE static Sides within(const Boxes& set) { return {set, {}, true}; }
    HANTEI_DETAIL_INLINE static Sides between(const Boxes& a, const Boxes& b) { return {a, b, false}; }

    HANTEI_DETAIL_INLINE std::size_t count() const { return a.count + b.count; }
    HANTEI_DETAIL_INLINE bool has_no_pairs() const {
        return is_self ? a.count < 2 : a.count == 0 || b.count == 0;
    }
    double possible_pairs() const {
        return static_cast<double>(a.count) * static_cast<double>(is_self ? a.count / 2 : b.count);
    }
};

// How a method's attempt at some sides ended. One that fails leaves no pairs behind.
enum class Outcome { done, unsuitable, out_of_memory };

}  // namespace hantei::detail
