// The broad phase of a check whose larger side is an Index. Its time and memory follow the other side and the
// hits.
#pragma once

#include <cstddef>

#include "../broadphase/pair_sort.hpp"
#include "../broadphase/plan.hpp"
#include "../broadphase/search_memory.hpp"
#include "lookup_search.hpp"

namespace hantei::detail {

class LookupCheck {
public:
    HANTEI_DETAIL_INLINE LookupCheck(const Problem& problem, const Settings& settings, TakeScratch take)
        : problem_(problem), settings_(settings), take_(take), is_a_indexed_(problem.a.lookup != nullptr) {}

    // See `look_up_pairs` in api.hpp.
    HANTEI_DETAIL_INLINE bool run(Receiver receive) const {
        const Situation situation{problem_.a.size, problem_.b.size, false, true, 1, true};
        if (plan(situation, settings_.kernels->lanes, settings_.hooks) != Method::lookup) return false;
        const Lookup& lookup = *(is_a_indexed_ ? problem_.a : problem_.b).lookup;
        const ProblemSide& probes = is_a_indexed_ ? problem_.b : problem_.a;
        LookupSearch search(lookup_kernels(settings_.kernels->simd), lookup);
        for (Bytes wanted = SearchMemory::first_pairs(probes.size);;) {
            PairBuffer out = take_buffer(wanted);
            if (is_a_indexed_) out.swap_sides();
            const bool is_in_order = search.probe(probes.boxes, out) && !is_a_indexed_;
            if (is_a_indexed_) out.swap_sides();
            const bool fits = !out.has_overflowed();
            if (fits || out.capacity == most_pairs()) {
                if (settings_.hooks)
                    (fits ? settings_.hooks->used : settings_.hooks->abandoned).add(Method::lookup);
                if (fits) hand_over(out, is_in_order, receive);
                return fits;
            }
            wanted = Bytes{out.capacity} * tuning::buffer_growth;
        }
    }

private:
    // With more pairs than a few for each object, it does no harm to read the whole Index as a plain set.
    // That way has pages, and early outs for crowds.
    HANTEI_DETAIL_INLINE std::size_t most_pairs() const {
        const Bytes few_each = SearchMemory::first_pairs(problem_.objects()) + tuning::least_sampled_pairs;
        return static_cast<std::size_t>(
            smaller<Bytes>(few_each, SearchMemory::most_pairs(problem_, settings_)));
    }

    // With all the room that earlier calls have left.
    HANTEI_DETAIL_INLINE PairBuffer take_buffer(Bytes wanted) const {
        const std::size_t most = most_pairs();
        Arena arena = take_(Purpose::pairs, PairBuffer::bytes(smaller<Bytes>(wanted, most)));
        return PairBuffer::take(arena, smaller(PairBuffer::capacity_in(arena), most));
    }

    HANTEI_DETAIL_INLINE void hand_over(PairSpan pairs, bool is_in_order, Receiver receive) const {
        if (HANTEI_DETAIL_UNLIKELY(problem_.join_by_layers))
            pairs = pairs.filtered([problem = problem_](Id i, Id j) { return problem.layers_allow(i, j); });
        if (pairs.count == 0) return;
        if (!is_in_order) {
            const PairSort sort(*settings_.kernels, Workers(), 0, static_cast<Id>(problem_.a.size - 1),
                                problem_.b.size);
            const bool needs_memory = pairs.count > tuning::most_inserted_pairs;
            sort.sort(pairs,
                      needs_memory ? take_(Purpose::work, sort.bytes(rounded_up(pairs.count))) : Arena());
        }
        receive({pairs, true});
    }

    // So that a count which varies from frame to frame seldom asks for more memory.
    std::size_t rounded_up(std::size_t pairs) const {
        return smaller(std::size_t{1} << bit_width(pairs), most_pairs());
    }

    const Problem& problem_;
    const Settings& settings_;
    TakeScratch take_;
    bool is_a_indexed_;
};

}  // namespace hantei::detail
