// Walks a BVH for what comes first by a distance or a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/function_ref.hpp"
#include "../simd/cpu.hpp"
#include "../simd/target.hpp"
#include "bvh.hpp"

namespace hantei::detail {

#ifdef HANTEI_DETAIL_AVX
HANTEI_DETAIL_BEGIN_AVX2
// What is inlined into this is compiled for AVX2.
template <class Function, class... Args>
void call_with_avx2(Function& function, Args... args) {
    function(args...);
}
HANTEI_DETAIL_END_TARGET
#endif

// Is told of a box, and returns the highest score that is still of interest.
using ScoreVisitor = FunctionRef<float(Id)>;

// Visits every box whose score is within the limit of the moment, the lowest first as far as it has room (the
// best-first search of Hjaltason and Samet). `plane(key, axis)` gives a key's coordinate, and
// `lower_bound(x1, y1, x2, y2)` a box's score, which is not negative and no more than that of a box within
// it.
//
// Its queue is a table of open nodes, not a heap, so that the compiler can vectorise every loop over 16.
template <class Plane, class LowerBound>
class BestFirstWalk {
public:
    HANTEI_DETAIL_INLINE BestFirstWalk(const Bvh& bvh, const Plane& plane, const LowerBound& lower_bound,
                                       float limit, ScoreVisitor visitor)
        : bvh_(bvh), plane_(plane), lower_bound_(lower_bound), limit_(limit), visitor_(visitor) {}

    HANTEI_DETAIL_INLINE void run() {
        if (bvh_.height > 0) walk(bvh_.height - 1, 0);
    }

    std::size_t opened() const { return opened_; }

    // The subtree of one node.
    HANTEI_DETAIL_INLINE void operator()(std::size_t level, std::size_t entry) {
        OpenNode nodes[lanes];
        Rank heads[lanes];  // Each open node's best score, with its own lane.
        for (Rank& head : heads) head = never;
        for (Rank open_count = 0;;) {
            open(nodes[open_count], level, entry);
            set_head(heads, open_count, nodes[open_count].best);
            ++open_count;
            ++opened_;
            for (;;) {
                const Rank head = least_from(heads, 0);
                if ((head & never) > bit_cast<Rank>(limit_)) return;
                OpenNode& node = nodes[head & lane_bits];
                entry = node.first_child + (node.best & lane_bits);
                level = node.level - std::size_t{1};
                node.best = least_from(node.children, node.best + 1);
                set_head(heads, head & lane_bits, node.best);
                if (node.level == 0) {
                    limit_ = visitor_(bvh_.ids[entry]);
                } else if (open_count < lanes) {
                    break;
                } else {
                    walk(level, entry);
                }
            }
        }
    }

private:
    // A score's bits, with a lane's number in place of the last four: ordered, distinct and no higher.
    using Rank = std::uint32_t;
    static constexpr Rank lanes = Bvh::width, lane_bits = lanes - 1, never = 0x7ffffff0;

    struct OpenNode {
        Rank children[lanes];
        Rank best;  // The children below this rank are done.
        std::uint32_t level, first_child;
    };

    void walk(std::size_t level, std::size_t entry) {
#ifdef HANTEI_DETAIL_AVX
        static const bool has_avx2 = best_simd() == Simd::avx2 || best_simd() == Simd::avx512;
        if (has_avx2) return call_with_avx2(*this, level, entry);
#endif
        (*this)(level, entry);
    }

    HANTEI_DETAIL_INLINE static Rank least_from(const Rank (&ranks)[lanes], Rank from) {
        Rank step = ~Rank{0} - from;  // Lower ranks wrap round to above this.
        for (const Rank rank : ranks) step = smaller(step, rank - from);
        return from + step;
    }

    // Writes every lane, because a store to one would stall the next load of all.
    HANTEI_DETAIL_INLINE static void set_head(Rank (&heads)[lanes], Rank lane, Rank best) {
        for (Rank k = 0; k < lanes; ++k) {
            const Rank chosen = k == lane ? ~Rank{0} : 0;
            heads[k] = (heads[k] & ~chosen) | (((best & never) | lane) & chosen);
        }
    }

    HANTEI_DETAIL_INLINE void open(OpenNode& opened, std::size_t level, std::size_t entry) const {
        if (level == 0) bvh_.prefetch_ids(entry);
        const BvhNode& node = bvh_.levels[level].nodes[entry];
        const auto count = static_cast<std::int32_t>(bvh_.levels[level].entries - entry * lanes);
        for (std::int32_t k = 0; k < std::int32_t{lanes}; ++k) {
            const float score = lower_bound_(plane_(node.x1[k], Axis::x), plane_(node.y1[k], Axis::y),
                                             plane_(node.x2[k], Axis::x), plane_(node.y2[k], Axis::y));
            opened.children[k] =
                ((bit_cast<Rank>(score) | (k < count ? 0 : never)) & never) | static_cast<Rank>(k);
        }
        opened.best = least_from(opened.children, 0);
        opened.level = static_cast<std::uint32_t>(level);
        opened.first_child = static_cast<std::uint32_t>(entry * lanes);
    }

    const Bvh& bvh_;
    Plane plane_;
    LowerBound lower_bound_;
    float limit_;
    ScoreVisitor visitor_;
    std::size_t opened_ = 0;
};

}  // namespace hantei::detail
