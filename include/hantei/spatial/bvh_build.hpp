// Builds a Bvh, top down. It orders the boxes so that each aligned run of 16, 256 and so on, which is a node,
// is compact.
#pragma once

#include <algorithm>
#include <cstddef>

#include "../broadphase/quantiser.hpp"
#include "../broadphase/sample.hpp"
#include "../core/bits.hpp"

#include "bvh.hpp"

namespace hantei::detail {

class BvhBuilder {
public:
    BvhBuilder(const Boxes& boxes, KeyKind kind, Arena building)
        : entries_{building.take<BvhEntry>(boxes.count), boxes.count}, kind_(kind) {
        for (std::size_t k = 0; k < boxes.count; ++k) entries_[k] = {boxes.box[k], boxes.id[k]};
    }

    Bvh build(Arena memory) const {
        Bvh bvh;
        if (entries_.size == 0) return bvh;
        set_giants_apart(0, entries_.size, 0);
        Id* const ids = memory.take<Id>(entries_.size);
        for (std::size_t k = 0; k < entries_.size; ++k) ids[k] = entries_[k].id;
        bvh.ids = ids;

        // Each level's bounds take the place of its entries, and are the entries of the next.
        for (std::size_t count = entries_.size; bvh.height == 0 || count > 1; ++bvh.height) {
            HANTEI_DETAIL_ASSERT(bvh.height < Bvh::max_height);
            const std::size_t node_count = (count + Bvh::width - 1) / Bvh::width;
            BvhNode* const nodes = memory.take<BvhNode>(node_count);
            bvh.levels[bvh.height] = {nodes, count};
            for (std::size_t n = 0; n < node_count; ++n)
                entries_[n].box = fill(
                    nodes[n], {entries_.data + n * Bvh::width, smaller(Bvh::width, count - n * Bvh::width)});
            count = node_count;
        }
        return bvh;
    }

private:
    static constexpr std::size_t samples = 16;

    // A giant is this many times as long as a typical box, and giants among giants are set apart this many
    // times over.
    static constexpr double giant_ratio = 16;
    static constexpr unsigned most_giant_classes = 8;

    // Returns the children's bounds.
    static KeyBox fill(BvhNode& node, Span<BvhEntry> children) {
        KeyBox bounds = no_keys;
        for (std::size_t k = 0; k < Bvh::width; ++k) {
            const KeyBox box = k < children.size ? children[k].box : no_keys;
            node.x1[k] = box.x1;
            node.y1[k] = box.y1;
            node.x2[k] = box.x2;
            node.y2[k] = box.y2;
            bounds = enclose(bounds, box);
        }
        return bounds;
    }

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
