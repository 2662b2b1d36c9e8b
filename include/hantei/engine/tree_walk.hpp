// Single queries on a Tree: what overlaps a box, and what comes first by a distance or a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../simd/cpu.hpp"
#include "../simd/target.hpp"
#include "tree.hpp"

namespace hantei::detail {

// Calls `visit(id)` for each box that overlaps `probe`, in no defined order, until that returns false.
template <class Visit>
class OverlapWalk {
public:
    HANTEI_DETAIL_INLINE OverlapWalk(const Kernels& kernels, const Tree& tree, const KeyBox& probe,
                                     Visit visit)
        : kernels_(kernels), tree_(tree), probe_(probe), visit_(visit) {}

    HANTEI_DETAIL_INLINE void run() {
        Hits root = make_hits(0, 0);
        if (tree_.height() > 0) walk(tree_.height() - 1, &root, 1);
    }

private:
    static constexpr std::size_t batch = 4 * Tree::width;

    // Nodes of one level are tested together, so that their cache misses overlap.
    bool walk(std::size_t level, Hits* visits, std::size_t count) {
        count = kernels_.match_nodes(tree_.nodes(level), &probe_, visits, count);
        const std::size_t entries = tree_.entries(level);
        Hits below[batch];
        std::size_t waiting = 0;
        for (Hits hits : Span<Hits>{visits, count}) {
            if (waiting + Tree::width > batch && !walk(level - 1, below, std::exchange(waiting, 0)))
                return false;
            do {
                const std::size_t child = node_of(hits) * Tree::width + lowest_bit(hits);
                if (child >= entries) break;
                if (level > 0) {
                    below[waiting++] = make_hits(0, child);
                } else if (!visit_(tree_.id(child))) {
                    return false;
                }
                hits &= hits - 1;
            } while (any_left(hits));
        }
        return waiting == 0 || walk(level - 1, below, waiting);
    }

    const Kernels& kernels_;
    const Tree& tree_;
    KeyBox probe_;
    Visit visit_;
};

// Is told of a box, and returns the highest score that is still of interest.
struct ScoreVisitor {
    void* self;
    float (*visit)(void* self, Id id);
};

// Visits every box whose score is within the limit of the moment, depth first and the best child first (the
// branch and bound of Roussopoulos, Kelley and Vincent). `plane(key, axis)` gives a key's coordinate, and
// `gauge(x1, y1, x2, y2)` a box's score, which is not negative and no more than that of a box within it.
//
// The loops over a node's children are written for the compiler to vectorise.
template <class Plane, class Gauge>
HANTEI_DETAIL_INLINE void walk_by_score_inline(const Tree& tree, const Plane plane, const Gauge gauge,
                                               float limit, ScoreVisitor visitor) {
    // A score's bits, with the child's number in place of the last four: ordered, distinct and no higher.
    using Rank = std::uint32_t;
    constexpr Rank last_child = Tree::width - 1;
    struct Frame {
        alignas(cache_line) Rank ranks[Tree::width];
        std::size_t first_child;
        Rank least;  // The children below this rank are done.
    } frames[Tree::max_height];

    std::size_t level = tree.height();
    for (std::size_t entry = 0; level > 0;) {
        Frame* frame = &frames[--level];
        const TreeNode& node = tree.nodes(level)[entry];
        frame->first_child = entry * Tree::width, frame->least = 0;
        const auto count = static_cast<Rank>(tree.entries(level) - frame->first_child);
        for (Rank k = 0; k < Tree::width; ++k) {
            const float score = gauge(plane(node.x1[k], Axis::x), plane(node.y1[k], Axis::y),
                                      plane(node.x2[k], Axis::x), plane(node.y2[k], Axis::y));
            frame->ranks[k] = ((bit_cast<Rank>(score) | (k < count ? 0 : ~Rank{0})) & 0x7ffffff0) | k;
        }
        for (;;) {
            // Ranks that are done wrap round to above all others.
            Rank step = highest<Rank>;
            for (const Rank rank : frame->ranks) step = smaller(step, rank - frame->least);
            const std::uint64_t rank = std::uint64_t{frame->least} + step;
            if (rank > (bit_cast<Rank>(limit) | last_child)) {
                if (++level == tree.height()) return;
                ++frame;
                continue;
            }
            frame->least += step + 1;
            entry = frame->first_child + static_cast<std::size_t>(rank & last_child);
            if (level > 0) break;
            limit = visitor.visit(visitor.self, tree.id(entry));
        }
    }
}

#ifdef HANTEI_DETAIL_AVX
HANTEI_DETAIL_BEGIN_AVX2
template <class Plane, class Gauge>
void walk_by_score_avx2(const Tree& tree, const Plane& plane, const Gauge& gauge, float limit,
                        ScoreVisitor visitor) {
    walk_by_score_inline(tree, plane, gauge, limit, visitor);
}
HANTEI_DETAIL_END_TARGET
#endif

template <class Plane, class Gauge>
void walk_by_score(const Tree& tree, const Plane& plane, const Gauge& gauge, float limit,
                   ScoreVisitor visitor) {
#ifdef HANTEI_DETAIL_AVX
    static const bool has_avx2 = supported(Simd::avx2);
    if (has_avx2) return walk_by_score_avx2(tree, plane, gauge, limit, visitor);
#endif
    walk_by_score_inline(tree, plane, gauge, limit, visitor);
}

}  // namespace hantei::detail
