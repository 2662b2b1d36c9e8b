// A packed tree of 16-wide nodes over boxes that do not move.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../core/arena.hpp"
#include "../core/bits.hpp"
#include "kernels.hpp"
#include "tree_order.hpp"

namespace hantei::detail {

// Needs no links: child k of node n is entry 16 n + k of the level below. Level 0 holds the boxes themselves.
// It refers to memory that its owner keeps.
class Tree {
public:
    static constexpr std::size_t width = TreeNode::width;
    static constexpr std::size_t max_height = 8;

    static Bytes bytes(std::size_t count) {
        return bytes_for<Id>(count) + bytes_for<TreeNode>(count / (width - 1) + max_height);
    }
    static Bytes building_bytes(std::size_t count) { return bytes_for<TreeEntry>(count); }

    Tree() = default;

    Tree(const Boxes& boxes, KeyKind kind, Arena memory, Arena building) {
        if (boxes.count == 0) return;
        const Span<TreeEntry> entries{building.take<TreeEntry>(boxes.count), boxes.count};
        for (std::size_t k = 0; k < boxes.count; ++k) entries[k] = {boxes.box[k], boxes.id[k]};
        TreeOrder(entries, kind).arrange();

        Id* const ids = memory.take<Id>(boxes.count);
        for (std::size_t k = 0; k < boxes.count; ++k) ids[k] = entries[k].id;
        ids_ = ids;
        for (std::size_t count = boxes.count; height_ == 0 || count > 1; ++height_) {
            const std::size_t node_count = (count + width - 1) / width;
            TreeNode* const nodes = memory.take<TreeNode>(node_count);
            levels_[height_] = {nodes, count};
            for (std::size_t n = 0; n < node_count; ++n) {
                entries[n].box =
                    fill(nodes[n], {entries.data + n * width, smaller(width, count - n * width)});
            }
            count = node_count;
        }
    }

    // The root is node 0 of level `height() - 1`. An empty tree has height 0.
    std::size_t height() const { return height_; }
    const TreeNode* nodes(std::size_t level) const { return levels_[level].nodes; }
    std::size_t entries(std::size_t level) const { return levels_[level].entries; }
    KeyBox box(std::size_t level, std::size_t entry) const {
        return nodes(level)[entry / width].child(entry % width);
    }
    const Id& id(std::size_t entry) const { return ids_[entry]; }

    // Calls `take(hits)` with the visits of `probes` to the boxes that they overlap, in the order of the
    // probes, until that returns false. At most `max_probes` go down together, level by level: no branch
    // depends on a box, and their cache misses overlap.
    template <class Take>
    HANTEI_DETAIL_INLINE bool walk(const Kernels& kernels, Span<const KeyBox> probes, Take take) const {
        Visit visits[max_probes];
        for (Id k = 0; k < probes.size; ++k) visits[k] = make_pair(k, 0);
        return height_ == 0 || Walk<Take>{index_kernels(kernels), *this, probes.data, take}.visit(
                                   height_ - 1, {visits, probes.size});
    }

    // Adds a pair (probe, box) for each overlap, in the order of the probes.
    void probe(const Kernels& kernels, const Boxes& probes, PairSink& sink) const {
        for (std::size_t first = 0; first < probes.count && !sink.overflowed; first += max_probes) {
            const Boxes some = probes.slice(first, smaller(first + max_probes, probes.count));
            walk(kernels, {some.box, some.count}, [&sink, probe_ids = some.id, ids = ids_](Span<Visit> hits) {
                if (!sink.has_room(hits.size)) return false;
                Pair* out = sink.next;
                for (const Visit hit : hits)
                    *out++ = make_pair(probe_ids[first_of(hit)], ids[second_of(hit)]);
                sink.next = out;
                return true;
            });
        }
    }

private:
    static constexpr std::size_t max_probes = hit_batch / 2;

    template <class Take>
    struct Walk {
        const IndexKernels& kernels;
        const Tree& tree;
        const KeyBox* probes;
        Take& take;

        bool visit(std::size_t level, Span<Visit> visits) const {
            // A leaf's ids lie apart from its boxes. For so few, they can be on their way while those are
            // tested.
            if (level == 0 && visits.size <= width) {
                for (const Visit leaf : visits) HANTEI_DETAIL_PREFETCH(tree.ids_ + second_of(leaf) * width);
            }
            while (visits.size > 0) {
                Visit room[hit_room];
                const Span<Visit> below{
                    room, kernels.descend(tree.nodes(level), tree.entries(level), probes, visits, room)};
                if (!(level > 0 ? visit(level - 1, below) : take(below))) return false;
            }
            return true;
        }
    };

    // Returns the children's bounds.
    static KeyBox fill(TreeNode& node, Span<TreeEntry> children) {
        KeyBox bounds = no_keys;
        for (std::size_t k = 0; k < width; ++k) {
            const KeyBox box = k < children.size ? children[k].box : no_keys;
            node.x1[k] = box.x1, node.y1[k] = box.y1, node.x2[k] = box.x2, node.y2[k] = box.y2;
            bounds = enclose(bounds, box);
        }
        return bounds;
    }

    struct Level {
        const TreeNode* nodes = nullptr;
        std::size_t entries = 0;
    };

    Level levels_[max_height];
    std::size_t height_ = 0;
    const Id* ids_ = nullptr;
};

}  // namespace hantei::detail
