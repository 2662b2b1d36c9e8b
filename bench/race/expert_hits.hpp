// How the experts turn masks of hits into pairs with hardly a branch on the data, and their brute-force
// tests.
#pragma once

#include "expert_columns.hpp"
#include "expert_sink.hpp"

namespace race::expert {

// What the lanes of a mask were tested against.
enum class Against {
    one_box,    // A lane says that box p hits box q + lane.
    own_lanes,  // A lane says that box p + lane hits box q + lane.
};

// A batch of masks that are not empty, each with its places in two sets of columns.
struct Hits {
    u32 p[batch], q[batch], mask[batch];
};

#ifdef __AVX512F__

// The object indices of the places `first` + lane, for the lanes of `mask`, moved to the front.
inline __m512i chosen_indices(const Columns& columns, u32 first, __mmask16 mask) {
    const __m512i lane_numbers = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    const __m512i places = _mm512_add_epi32(_mm512_set1_epi32(int(first)), lane_numbers);
    const __m512i indices = columns.order ? _mm512_loadu_si512(columns.order + first) : places;
    return _mm512_mask_compress_epi32(indices, mask, indices);
}

#endif

// Gives the sink the pairs of the first `count` masks. It is not inlined, so that the searches stay small.
template <Against Tested>
[[gnu::noinline]] void deliver(Hits& hits, size_t count, const Columns p, const Columns q, bool flipped,
                               Sink& sink) {
    u32 ps[batch * lanes];
    u32 qs[batch * lanes];
    size_t pairs = 0;
#ifdef __AVX512F__
    for (size_t k = 0; k < count; ++k) {
        const auto mask = __mmask16(hits.mask[k]);
        if constexpr (Tested == Against::own_lanes) {
            _mm512_storeu_si512(ps + pairs, chosen_indices(p, hits.p[k], mask));
        } else {
            _mm512_storeu_si512(ps + pairs, _mm512_set1_epi32(int(p.object_index(hits.p[k]))));
        }
        _mm512_storeu_si512(qs + pairs, chosen_indices(q, hits.q[k], mask));
        pairs += size_t(__builtin_popcount(hits.mask[k]));
    }
#else
    // A pass takes one lane of each mask. A loop over one mask's lanes would end at an unpredictable time.
    while (count > 0) {
        size_t left = 0;
        for (size_t k = 0; k < count; ++k) {
            const u32 i = hits.p[k];
            const u32 j = hits.q[k];
            const u32 lane = lowest_lane(hits.mask[k]);
            const u32 other_lanes = hits.mask[k] & (hits.mask[k] - 1);
            ps[pairs] = p.object_index(Tested == Against::own_lanes ? i + lane : i);
            qs[pairs] = q.object_index(j + lane);
            ++pairs;
            hits.p[left] = i;
            hits.q[left] = j;
            hits.mask[left] = other_lanes;
            left += other_lanes != 0;
        }
        count = left;
    }
#endif
    if (flipped) {
        sink.take(q.objects, qs, p.objects, ps, pairs);
    } else {
        sink.take(p.objects, ps, q.objects, qs, pairs);
    }
}

// Runs search(note), and delivers what it passes to note(place in p, place in q, mask). `flipped` says that p
// is of the scene's second set.
template <Against Tested = Against::one_box, class Search>
[[gnu::flatten]] void collect(const Columns& p, const Columns& q, bool flipped, Sink& sink, Search search) {
    Hits hits;
    size_t count = 0;
    search([&](size_t i, size_t j, u32 mask) {
        // An empty mask is written too, and then overwritten. That is cheaper than a mispredicted branch.
        hits.p[count] = u32(i);
        hits.q[count] = u32(j);
        hits.mask[count] = mask;
        count += mask != 0;
        if (count == batch) {
            deliver<Tested>(hits, batch, p, q, flipped, sink);
            count = 0;
        }
    });
    if (count > 0) deliver<Tested>(hits, count, p, q, flipped, sink);
}

// With more tests than this, hits tend to be so rare that a branch is cheaper than noting an empty mask.
constexpr size_t most_tests_without_branch = 4096;

// Tests each of p's boxes from `begin` on against all of q's.
inline void all_against_all(const Columns p, size_t begin, const Columns q, bool flipped, Sink& sink) {
    if (begin >= p.size) return;
    const bool is_sparse = (p.size - begin) * q.size > most_tests_without_branch;
    collect(p, q, flipped, sink, [=](auto note) {
        for (size_t i = begin; i < p.size; ++i) {
            const Boxes box = p.one(i);
            for (size_t j = 0; j < q.size; j += lanes) {
                const u32 mask = meet(box, q.from(j));
                if (mask || !is_sparse) note(i, j, mask);
            }
        }
    });
}

// Tests each box from `begin` on against those before it, from `first` on.
inline void all_against_earlier(const Columns boxes, size_t begin, size_t first, Sink& sink) {
    if (begin >= boxes.size) return;
    collect(boxes, boxes, false, sink, [=](auto note) {
        for (size_t i = begin; i < boxes.size; ++i) {
            const Boxes box = boxes.one(i);
            for (size_t j = first; j < i; j += lanes) {
                const u32 mask = meet(box, boxes.from(j));
                if (mask) note(i, j, mask & first_lanes(i - j));
            }
        }
    });
}

}  // namespace race::expert
