// Builds a Bvh: finds a good order for its boxes, and packs them into nodes in any given order.
#pragma once

#include <algorithm>
#include <cstddef>

#include "../broadphase/sample.hpp"
#include "../core/bits.hpp"
#include "kernels.hpp"
#include "lookup_types.hpp"

namespace hantei::detail {

// Packs the boxes with these ids into leaves, 16 by 16, and those into nodes. `ids` has room to the end of
// the last leaf, and `memory` has `Bvh::node_bytes`.
inline Bvh pack_bvh(const LookupKernels& kernels, const KeyBox* boxes, Span<Id> ids, Arena memory) {
    Bvh bvh;
    if (ids.size == 0) return bvh;
    // Copies of the last box fill its leaf, and leave the leaf's bounds as they are.
    for (std::size_t k = ids.size; k < Bvh::nodes_for(ids.size) * Bvh::width; ++k)
        ids.data[k] = ids[ids.size - 1];
    bvh.ids = ids.data;
    for (std::size_t entries = ids.size; bvh.height == 0 || entries > 1; ++bvh.height) {
        HANTEI_DETAIL_ASSERT(bvh.height < Bvh::max_height);
        const std::size_t count = Bvh::nodes_for(entries);
        BvhNode* const nodes = memory.take<BvhNode>(count);
        if (bvh.height == 0) {
            kernels.fill_leaves(boxes, ids.data, {nodes, count});
        } else {
            kernels.enclose_nodes({bvh.levels[bvh.height - 1].nodes, entries}, nodes);
        }
        bvh.levels[bvh.height] = {nodes, entries};
        entries = count;
    }
    return bvh;
}

// A box and its id, which are reordered together.
struct BvhEntry {
    KeyBox box;
    Id id;
};

// Orders boxes, top down, so that each aligned run of 16, 256 and so on, which will be a node, is compact.
class BvhOrder {
public:
    // Writes the valid ids to `out`, in that order. `arena` has room for a BvhEntry for each.
    static void find(const BoxesById& boxes, Arena arena, Id* out) {
        const std::size_t count = boxes.valid.size;
        const BvhOrder order({arena.take<BvhEntry>(count), count}, boxes.kind);
        for (std::size_t k = 0; k < count; ++k)
            order.entries_[k] = {boxes.box[boxes.valid[k]], boxes.valid[k]};
        if (count > 0) order.separate_long_boxes(0, count, 0);
        for (std::size_t k = 0; k < count; ++k) out[k] = order.entries_[k].id;
    }

private:
    static constexpr std::size_t samples = 16;
    static constexpr unsigned level_bits = 4;
    static_assert(Bvh::width == 1U << level_bits);

    // A box is long if it is this many times as long as a typical one. The long boxes are divided by length
    // again, into at most this many classes.
    static constexpr double long_ratio = 16;
    static constexpr unsigned most_length_classes = 8;

    BvhOrder(Span<BvhEntry> entries, KeyKind kind) : entries_(entries), kind_(kind) {}

    // How far apart the boxes of a run start, and their median length, by a sample.
    struct Shape {
        double spread, extent;
    };

    Shape shape(std::size_t first, std::size_t last, Axis axis) const {
        Key least = highest<Key>, most = lowest<Key>;
        double extents[samples];
        const Sampler positions(samples, last - first);
        for (std::size_t k = 0; k < samples; ++k) {
            const KeyBox& box = entries_[first + positions[k]].box;
            least = smaller(least, box.low(axis));
            most = larger(most, box.low(axis));
            extents[k] = extent_of(box, axis, kind_);
        }
        return {value_of(most, kind_) - value_of(least, kind_), median_of({extents, samples})};
    }

    // One long box makes its node as long, and every node above it; so long boxes get nodes of their own.
    void separate_long_boxes(std::size_t first, std::size_t last, unsigned depth) const {
        if (last - first <= BvhNode::width) return;
        for (const Axis axis : {Axis::x, Axis::y}) {
            const Shape typical = shape(first, last, axis);
            const double most_short =
                long_ratio * larger(typical.extent, typical.spread / static_cast<double>(last - first));
            const BvhEntry* const first_long = std::partition(
                entries_.data + first, entries_.data + last,
                [&](const BvhEntry& entry) { return extent_of(entry.box, axis, kind_) <= most_short; });
            const auto middle = static_cast<std::size_t>(first_long - entries_.data);
            if (middle == first || middle == last || depth == most_length_classes) continue;
            separate_long_boxes(first, middle, depth + 1);
            return separate_long_boxes(middle, last, depth + 1);
        }
        split(first, last);
    }

    // Halves a run, at a border between the largest nodes that it holds, across its longer side. Length is
    // counted in boxes' extents, so that long thin boxes are separated where they are thin.
    void split(std::size_t first, std::size_t last) const {
        const unsigned differing = bit_width(first ^ (last - 1));
        if (differing <= level_bits) return;
        const std::size_t node = std::size_t{1} << (differing - 1) / level_bits * level_bits;
        const std::size_t middle = (first / node + (last - 1) / node + 1) / 2 * node;

        HANTEI_DETAIL_ASSERT(first < middle && middle < last);

        const Shape x = shape(first, last, Axis::x);
        const Shape y = shape(first, last, Axis::y);
        const double least = (x.spread + y.spread) / static_cast<double>(last - first);
        const Axis axis = x.spread * (y.extent + least) >= y.spread * (x.extent + least) ? Axis::x : Axis::y;
        std::nth_element(
            entries_.data + first, entries_.data + middle, entries_.data + last,
            [axis](const BvhEntry& p, const BvhEntry& q) { return p.box.low(axis) < q.box.low(axis); });
        split(first, middle);
        split(middle, last);
    }

    Span<BvhEntry> entries_;
    KeyKind kind_;
};

}  // namespace hantei::detail
