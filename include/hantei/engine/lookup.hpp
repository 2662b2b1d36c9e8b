// Finds what probes hit among boxes that do not move: by the atlas where it serves, and else by the tree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels.hpp"
#include "tree.hpp"

namespace hantei::detail {

struct Lookup {
    Atlas atlas;
    Tree tree;

    // Adds a pair (probe, box) for each overlap, in the order of the probes.
    static void probe(const Kernels& kernels, const Lookup& lookup, const Boxes& probes, PairSink& sink) {
        std::size_t first = 0;
        for (bool serves = lookup.atlas.starts; serves && first < probes.count && !sink.overflowed;
             first += group_size) {
            const Boxes group = probes.slice(first, smaller(first + group_size, probes.count));
            Pair* const start = sink.next;
            const std::uint64_t left = index_kernels(kernels).search_atlas(lookup.atlas, group, sink);
            if (left != 0) serves = lookup.probe_rest(kernels, group, left, start, sink) < group_size * 3 / 4;
        }
        if (first < probes.count) lookup.tree.probe(kernels, probes.slice(first, probes.count), sink);
    }

    // Calls `found(id)` for each box that one probe overlaps, until that returns false.
    template <class Found>
    HANTEI_DETAIL_INLINE void each_touching(const Kernels& kernels, const KeyBox& probe, Found found) const {
        constexpr std::size_t room = Atlas::longest_page + Atlas::step;
        Pair pairs[room];
        PairSink sink{pairs, pairs, pairs + room, false};
        const Id id = 0;
        if (atlas.starts && index_kernels(kernels).search_atlas(atlas, {&probe, &id, 1}, sink) == 0) {
            for (const Pair pair : sink.found()) {
                if (!found(second_of(pair))) return;
            }
            return;
        }
        tree.walk(kernels, {&probe, 1}, [&](Span<Visit> hits) {
            for (const Visit hit : hits) {
                if (!found(tree.id(second_of(hit)))) return false;
            }
            return true;
        });
    }

private:
    // Merges the pairs of the `left` probes with those of the others, from `start`. Returns how many probes
    // that is.
    HANTEI_DETAIL_NOINLINE std::size_t probe_rest(const Kernels& kernels, const Boxes& group,
                                                  std::uint64_t left, Pair* start, PairSink& sink) const {
        KeyBox boxes[group_size];
        Id ids[group_size];
        std::size_t count = 0;
        for (; left != 0; left &= left - 1, ++count)
            boxes[count] = group.box[lowest_bit(left)], ids[count] = group.id[lowest_bit(left)];
        Pair* earlier = sink.next;
        tree.probe(kernels, {boxes, ids, count}, sink);
        const auto added = static_cast<std::size_t>(sink.next - earlier);
        if (earlier == start || !sink.has_room(added)) return count;

        std::memcpy(sink.next, earlier, added * sizeof(Pair));
        Pair* out = sink.next;
        for (const Pair* later = sink.next + added; later != sink.next;) {
            const Pair pair = *--later;
            while (earlier != start && earlier[-1] > pair) *--out = *--earlier;
            *--out = pair;
        }
        return count;
    }
};

}  // namespace hantei::detail
