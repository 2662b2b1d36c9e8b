// The part of an Index that depends on the coordinate type alone: its notes, its keys and its lookup.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "../core/block.hpp"
#include "../engine/atlas.hpp"
#include "../engine/lookup.hpp"
#include "notes.hpp"
#include "ranks.hpp"

namespace hantei::detail {

template <class T>
class IndexCore {
public:
    IndexCore() = default;

    IndexCore(const Source<T>& source, const Memory& memory)
        : block_(memory, bytes_for<Lookup>(1) + Notes<T>::bytes(source, true) + Tree::bytes(source.size)) {
        Arena arena = block_.arena();
        auto* const lookup = ::new (static_cast<void*>(arena.take<Lookup>(1))) Lookup;
        data_.lookup = lookup, data_.probe_lookup = &Lookup::probe;
        Sieve keep_all;
        data_.notes.note(source, best_kernels(), data_.map, Edges::closed, true, keep_all, arena);
        plant(lookup->tree, memory, arena);

        // The atlas gets what is left of 128 bytes an object.
        const Bytes allowed = Bytes{128 - source.handle_bytes} * source.size + 4096,
                    held = block_.size() + table_block_.size();
        if (held < allowed)
            lookup->atlas =
                AtlasBuilder(data_.notes.store, data_.map.kind()).build(memory, allowed - held, atlas_block_);
    }

    // Needs a core that was built.
    const IndexData<T>& data() const { return data_; }

    // The noted set, to be noted again by the keys of another Index.
    Source<T> source(std::size_t handle_bytes) const {
        return {
            data_.notes.size, data_.notes.layers != nullptr, handle_bytes, &data_.notes, &read_notes, &data_};
    }

private:
    static std::uint64_t read_notes(const void* erased, std::size_t first, std::size_t count, Aabb<T>* boxes,
                                    Layers* layers) {
        const auto& notes = *static_cast<const Notes<T>*>(erased);
        const Id* const end = notes.store.id + notes.store.count;
        std::uint64_t present = 0;
        for (const Id* id = std::lower_bound<const Id*>(notes.store.id, end, first);
             id != end && *id < first + count; ++id) {
            present |= std::uint64_t{1} << (*id - first);
            ::new (static_cast<void*>(boxes + (*id - first))) Aabb<T>(notes.exact[*id]);
            if (layers) layers[*id - first] = notes.layers[*id];
        }
        return present;
    }

    // Changes the keys to ranks if need be.
    void plant(Tree& tree, const Memory& memory, const Arena& room) {
        const Boxes boxes = data_.notes.store;
        const Block building(memory, larger(Tree::building_bytes(boxes.count),
                                            has_exact_keys<T> ? 0 : Ranker<T>::bytes(boxes.count)));
        if constexpr (!needs_ranks<T>) tree = Tree(boxes, data_.map.kind(), room, building.arena());
        if constexpr (!has_exact_keys<T>) {
            if (!needs_ranks<T> && !are_keys_too_coarse(tree)) return;
            rank(memory, building.arena());
            tree = Tree(boxes, data_.map.kind(), room, building.arena());
        }
    }

    // Whether rounding has merged more than a few neighbours that are apart.
    bool are_keys_too_coarse(const Tree& tree) const {
        std::size_t merged = 0;
        for (std::size_t k = 1; k < data_.notes.store.count; ++k) {
            const KeyBox p = tree.box(0, k - 1);
            const KeyBox q = tree.box(0, k);
            const bool share_corner = (p.x1 == q.x1 && p.y1 <= q.y2 && q.y1 <= p.y2) ||
                                      (p.y1 == q.y1 && p.x1 <= q.x2 && q.x1 <= p.x2);
            merged += share_corner && !boxes_overlap(data_.notes.exact[tree.id(k - 1)],
                                                     data_.notes.exact[tree.id(k)], Edges::closed);
        }
        return merged > data_.notes.store.count / 16;
    }

    void rank(const Memory& memory, Arena building) {
        const std::size_t ends = 2 * data_.notes.store.count;
        table_block_ = Block(memory, 2 * bytes_for<T>(ends));
        Arena arena = table_block_.arena();
        const Ranker<T> ranker({data_.notes.store, data_.notes.exact}, {}, building);
        RankTable<T> table;
        for (const Axis axis : {Axis::x, Axis::y}) {
            T* const values = arena.take<T>(ends);
            std::size_t count = 0;
            ranker.rank(axis, [&](std::uint32_t rank, const T& value) {
                if (rank == count) ::new (static_cast<void*>(values + count++)) T(value);
                return static_cast<Key>(2 * std::int64_t{rank} + 1 - RankTable<T>::rank_offset);
            });
            table.values[axis == Axis::y] = {values, count};
        }
        data_.map = KeyMap<T>(table);
    }

    Block block_, table_block_, atlas_block_;
    IndexData<T> data_;
};

}  // namespace hantei::detail
