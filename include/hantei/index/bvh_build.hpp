// Builds a Bvh: finds a good order for its boxes, and packs them into nodes in any given order.
#pragma once

#include <algorithm>
#include <cstddef>

#include "../broadphase/quantiser.hpp"
#include "../broadphase/sample.hpp"
#include "../core/bits.hpp"
#include "bvh.hpp"
#include "kernels.hpp"

namespace hantei::detail {

// Packs the boxes with these ids into leaves, 16 by 16, and those into nodes. `ids` has room to the end of
// the last leaf, and `memory` has `Bvh::node_bytes`.
inline Bvh pack_bvh(const LookupKernels& kernels, const KeyBox* boxes, Span<Id> ids, Arena memory) {
    Bvh bvh;
    if (ids.size == 0) return bvh;
    // Copies of the last box fill its leaf, and leave the leaf's bounds as they are.
    for (std::size_t k = ids.size; k % Bvh::width != 0; ++k) ids.data[k] = ids[ids.size - 1];
    bvh.ids = ids.data;
    for (std::size_t entries = ids.size; bvh.height == 0 || entries > 1; ++bvh.height) {
        HANTEI_DETAIL_ASSERT(bvh.height < Bvh::max_height);
        const std::size_t count = (entries + Bvh::width - 1) / Bvh::width;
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

// A box on its way into a BVH.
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
        if (count > 0) order.set_giants_apart(0, count, 0);
        for (std::size_t k = 0; k < count; ++k) out[k] = order.entries_[k].id;
    }

private:
    static constexpr std::size_t samples = 16;

    // A giant is this many times as long as a typical box, and giants among giants are set apart this many
    // times over.
    static constexpr double giant_ratio = 16;
    static constexpr unsigned most_giant_classes = 8;

    BvhOrder(Span<BvhEntry> entries, KeyKind kind) : entries_(entries), kind_(kind) {}

    double extent(const KeyBox& box, Axis axis) const {
        return value_of(box.high(axis), kind_) - value_of(box.low(axis), kind_);
    }

    // How far apart a run's boxes start and how long they are, by the middle of a sample.
    struct Shape {
        double spread, extent;
    };

    Shape shape(std::size_t first, std::size_t last, Axis axis) const {
        Key lows[samples];
        double extents[samples];
        const Sampler positions(samples, last - first);
        for (std::size_t k = 0; k < samples; ++k) {
            const KeyBox& box = entries_[first + positions[k]].box;
            lows[k] = box.low(axis);
            extents[k] = extent(box, axis);
        }
        std::nth_element(extents, extents + samples / 2, extents + samples);
        const auto [low, high] = std::minmax_element(lows, lows + samples);
        return {value_of(*high, kind_) - value_of(*low, kind_), extents[samples / 2]};
    }

    // One long box makes its node as long, and every node above it; so long boxes get nodes of their own.
    void set_giants_apart(std::size_t first, std::size_t last, unsigned depth) const {
        if (last - first <= BvhNode::width) return;
        for (const Axis axis : {Axis::x, Axis::y}) {
            const Shape typical = shape(first, last, axis);
            const double giant =
                giant_ratio * larger(typical.extent, typical.spread / static_cast<double>(last - first));
            const BvhEntry* const giants =
                std::partition(entries_.data + first, entries_.data + last,
                               [&](const BvhEntry& entry) { return extent(entry.box, axis) <= giant; });
            const auto middle = static_cast<std::size_t>(giants - entries_.data);
            if (middle == first || middle == last || depth == most_giant_classes) continue;
            set_giants_apart(first, middle, depth + 1);
            return set_giants_apart(middle, last, depth + 1);
        }
        split(first, last);
    }

    // Halves a run, at a border between the largest nodes that it holds, across its longer side. Length is
    // counted in boxes' extents, so that long thin boxes are parted where they are thin.
    void split(std::size_t first, std::size_t last) const {
        const unsigned differing = bit_width(first ^ (last - 1));
        if (differing <= 4) return;
        const std::size_t node = std::size_t{1} << (differing - 1) / 4 * 4;
        const std::size_t middle = (first / node + (last - 1) / node + 1) / 2 * node;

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
