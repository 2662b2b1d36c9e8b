// Orders boxes so that each aligned run of 16, 256, ... of them, which is a node of a Tree, is compact.
#pragma once

#include <algorithm>
#include <cstddef>

#include "../core/bits.hpp"
#include "index_kernel_table.hpp"
#include "ruler.hpp"
#include "survey.hpp"

namespace hantei::detail {

struct TreeEntry {
    KeyBox box;
    Id id;
};

class TreeOrder {
public:
    TreeOrder(Span<TreeEntry> entries, KeyKind kind) : entries_(entries), kind_(kind) {}

    void arrange() const { set_giants_apart(0, entries_.size, 0); }

private:
    static constexpr std::size_t samples = 16;

    double extent(const KeyBox& box, Axis axis) const {
        return value_of(box.high(axis), kind_) - value_of(box.low(axis), kind_);
    }
    const KeyBox& sample(std::size_t k, std::size_t first, std::size_t last) const {
        return entries_[first + sample_position(k, samples, last - first)].box;
    }

    // How far apart a run's boxes start and how long they are, by the middle of a sample.
    struct Shape {
        double spread, extent;
    };

    Shape shape(std::size_t first, std::size_t last, Axis axis) const {
        Key lows[samples];
        double extents[samples];
        for (std::size_t k = 0; k < samples; ++k) {
            lows[k] = sample(k, first, last).low(axis);
            extents[k] = extent(sample(k, first, last), axis);
        }
        std::nth_element(extents, extents + samples / 2, extents + samples);
        const auto [low, high] = std::minmax_element(lows, lows + samples);
        return {value_of(*high, kind_) - value_of(*low, kind_), extents[samples / 2]};
    }

    // One long box makes its node as long, and every node above it; so long boxes get nodes of their own.
    void set_giants_apart(std::size_t first, std::size_t last, unsigned depth) const {
        if (last - first <= TreeNode::width) return;
        for (const Axis axis : {Axis::x, Axis::y}) {
            const Shape typical = shape(first, last, axis);
            const double giant =
                16 * larger(typical.extent, typical.spread / static_cast<double>(last - first));
            const TreeEntry* const giants =
                std::partition(entries_.data + first, entries_.data + last,
                               [&](const TreeEntry& entry) { return extent(entry.box, axis) <= giant; });
            const auto middle = static_cast<std::size_t>(giants - entries_.data);
            if (middle == first || middle == last || depth == 8) continue;
            set_giants_apart(first, middle, depth + 1);
            return set_giants_apart(middle, last, depth + 1);
        }
        split(first, last);
    }

    // Halves a run, at a border between the largest nodes that it holds, across its longer side. Length is
    // counted in boxes' extents, so that long thin boxes are parted where they are thin.
    void split(std::size_t first, std::size_t last) const {
        const unsigned differing = bit_width(first ^ (last - 1));
        // By id within a node, so that a probe's hits come out nearly sorted.
        if (differing <= 4)
            return insertion_sort(Span<TreeEntry>{entries_.data + first, last - first},
                                  [](const TreeEntry& entry) { return entry.id; });
        const std::size_t node = std::size_t{1} << (differing - 1) / 4 * 4;
        const std::size_t middle = (first / node + (last - 1) / node + 1) / 2 * node;

        const Shape x = shape(first, last, Axis::x);
        const Shape y = shape(first, last, Axis::y);
        const double least = (x.spread + y.spread) / static_cast<double>(last - first);
        const Axis axis = x.spread * (y.extent + least) >= y.spread * (x.extent + least) ? Axis::x : Axis::y;
        std::nth_element(
            entries_.data + first, entries_.data + middle, entries_.data + last,
            [axis](const TreeEntry& p, const TreeEntry& q) { return p.box.low(axis) < q.box.low(axis); });
        split(first, middle);
        split(middle, last);
    }

    Span<TreeEntry> entries_;
    KeyKind kind_;
};

}  // namespace hantei::detail
