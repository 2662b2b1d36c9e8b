// The part of an Index that depends on the coordinate type alone: its snapshot, its keys and its lookup.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>

#include "../core/block.hpp"
#include "../snapshot/coarse_keys.hpp"
#include "../snapshot/ranks.hpp"
#include "../snapshot/snapshot.hpp"
#include "api.hpp"

namespace hantei::detail {

template <class T>
class IndexCore {
public:
    IndexCore() = default;

    IndexCore(const Source<T>& source, const Memory& memory)
        : block_(memory, bytes_for<Lookup>(1) + Snapshot<T>::bytes(source, true) + Bvh::bytes(source.size)) {
        Arena arena = block_.arena();
        auto* const lookup = ::new (static_cast<void*>(arena.take<Lookup>(1))) Lookup;
        data_.lookup = lookup;
        data_.probe_lookup = &probe_lookup;
        data_.snapshot.take(source, best_kernels(), data_.map, Edges::closed, true, nullptr, arena);
        if constexpr (!has_exact_keys<T>) {
            if (needs_ranks<T> || CoarseKeys::are_foreseen(data_.snapshot, data_.snapshot, Edges::closed))
                rank(memory);
        }

        const Boxes boxes = data_.snapshot.boxes();
        lookup->bvh = build_bvh(boxes, data_.map.kind(), arena,
                                Block(memory, Bvh::building_bytes(boxes.count)).arena());

        // The grid gets what is left of the memory bound.
        const Bytes allowed = Bytes{bytes_per_object - source.handle_bytes} * source.size + fixed_bytes;
        const Bytes held = block_.size() + table_block_.size();
        if (held >= allowed) return;
        Block building;
        const auto keep = [&](Bytes bytes) { return (grid_block_ = Block(memory, bytes)).arena(); };
        const auto borrow = [&](Bytes bytes) { return (building = Block(memory, bytes)).arena(); };
        lookup->grid =
            build_loose_grid(boxes, data_.map.kind(), allowed - held, Allocate(&keep), Allocate(&borrow));
    }

    // Needs a core that was built.
    const IndexData<T>& data() const { return data_; }

    // The snapshot as a set, which a check of two Indexes reads again by the keys of the other.
    Source<T> source(std::size_t handle_bytes) const {
        return {data_.snapshot.size, data_.snapshot.layers != nullptr,
                handle_bytes,        &data_.snapshot,
                &read_snapshot,      &data_};
    }

private:
    static constexpr std::size_t bytes_per_object = 128, fixed_bytes = 4096;

    static std::size_t read_snapshot(const void* erased, std::size_t first, std::size_t count, Aabb<T>* boxes,
                                     Id* ids, Layers* layers) {
        const auto& snapshot = *static_cast<const Snapshot<T>*>(erased);
        const Id* const end = snapshot.store.id + snapshot.store.count;
        std::size_t read = 0;
        for (const Id* id = std::lower_bound<const Id*>(snapshot.store.id, end, first);
             id != end && *id < first + count; ++id, ++read) {
            ::new (static_cast<void*>(boxes + read)) Aabb<T>(snapshot.exact[*id]);
            ids[read] = *id;
            if (layers) layers[*id] = snapshot.layers[*id];
        }
        return read;
    }

    // Changes the keys to ranks, and keeps the ranked values so that probes can be given keys too.
    void rank(const Memory& memory) {
        const Snapshot<T>& snapshot = data_.snapshot;
        const std::size_t ends = 2 * snapshot.store.count;
        const Block building(memory, Ranker<T>::bytes(snapshot.store.count));
        table_block_ = Block(memory, 2 * bytes_for<T>(ends));
        Arena arena = table_block_.arena();
        const Ranker<T> ranker({snapshot.store, snapshot.exact}, {}, building.arena());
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

    Block block_, table_block_, grid_block_;
    IndexData<T> data_;
};

}  // namespace hantei::detail
