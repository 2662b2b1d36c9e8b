// Pairs that are delivered by their times.
#pragma once

#include <algorithm>
#include <cstddef>

#include "../broadphase/problem.hpp"
#include "../core/scratch.hpp"
#include "../sets/reader.hpp"

namespace hantei::detail {

// A pair with its time.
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

// Gives the objects of a Pair 32-bit numbers. Those are their positions, except on a tile map, which may have
// too many. There each tile is listed as it comes, so rows, which come in order, keep that order.
template <class Reader, bool IsGrid = Reader::structure == Structure::grid>
struct Numbering {
    Numbering(Scratch& /*scratch*/, Purpose /*one*/, Purpose /*other*/) {}

    HANTEI_DETAIL_INLINE static Id number_of(Position position) { return static_cast<Id>(position); }

    // A reader that takes those numbers.
    HANTEI_DETAIL_INLINE static Reader reader_for(const Reader& reader) { return reader; }
};

template <class Reader>
struct Numbering<Reader, true> : HitBuffer<Position> {
    using HitBuffer::HitBuffer;

    Id number_of(Position position) {
        if (items().size == 0 || *(items().end() - 1) != position) push_back(position);
        return static_cast<Id>(items().size - 1);
    }

    struct Listed : Reader {
        Span<Position> positions;

        std::size_t size() const { return positions.size; }
        auto operator[](Position number) const { return Reader::operator[](positions.data[number]); }
    };

    Listed reader_for(const Reader& reader) const { return {reader, items()}; }
};

// A reader for finding ahead of delivery. An Index's flags are read only at delivery, so it overlooks
// those.
template <class Reader>
struct Ahead : Reader {
    HANTEI_DETAIL_INLINE bool is_gone(typename Reader::Element& element) const {
        return Reader::structure == Structure::index ? this->is_absent(element) : Reader::is_gone(element);
    }
};

}  // namespace hantei::detail
