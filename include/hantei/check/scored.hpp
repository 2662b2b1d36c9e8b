// Pairs that are delivered by a time or a distance.
#pragma once

#include <algorithm>
#include <cstddef>

#include "../broadphase/problem.hpp"
#include "../core/scratch.hpp"
#include "../sets/reader.hpp"

namespace hantei::detail {

// A pair with its time or distance.
template <class F>
struct Scored {
    F score;
    Pair pair;

    HANTEI_DETAIL_INLINE bool operator<(const Scored& other) const {
        return score < other.score || (!(other.score < score) && pair < other.pair);
    }
};

template <class Delivery, class F>
void deliver_scored(Delivery& delivery, Span<Scored<F>> scored) {
    HANTEI_DETAIL_ASSERT(std::is_sorted(scored.begin(), scored.end()));
    constexpr std::size_t most = 256;
    Id i[most], j[most];
    for (std::size_t first = 0; first < scored.size; first += most) {
        const std::size_t count = smaller(most, scored.size - first);
        for (std::size_t k = 0; k < count; ++k) {
            i[k] = first_of(scored[first + k].pair);
            j[k] = second_of(scored[first + k].pair);
        }
        if (delivery(Batch{{i, j, count}, true}).stops) return;
    }
}

// A reader for finding ahead of delivery. An Index's flags are read only at delivery, so it overlooks
// those.
template <class Reader>
struct Ahead : Reader {
    HANTEI_DETAIL_INLINE bool is_gone(typename Reader::Element& element) const {
        return Reader::structure == Structure::index ? this->is_absent(element) : Reader::is_gone(element);
    }
};

}  // namespace hantei::detail
