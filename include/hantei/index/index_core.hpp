// The part of an Index that depends on the coordinate type alone: its snapshot, its lookup and their memory.
//
// One block holds the lookup, and then a region with the snapshot at one end. The rest of that region is the
// lookup's spare memory. A rebuild reads the new snapshot into the other end, so the old one is whole until
// nothing more can fail.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <utility>

#include "../core/memory.hpp"
#include "../shapes/shape_traits.hpp"
#include "../snapshot/snapshot.hpp"
#include "api.hpp"

namespace hantei::detail {

// Every change either succeeds, or leaves the answers as they were.
template <class T>
class IndexCore {
public:
    // Null until it is built.
    HANTEI_DETAIL_INLINE const IndexData<T>* data() const { return data_.lookup ? &data_ : nullptr; }
    HANTEI_DETAIL_INLINE std::size_t size() const { return data_.size; }

    // The room to reserve for a set of this size. After the first build it includes some to grow into.
    std::size_t capacity_for(std::size_t size) const {
        return data_.size == 0 ? size : smaller(size + size / growth_divisor, max_set_size);
    }

    void rebuild(const Source<T>& set, const Memory& memory) {
        // A first build is most likely that of a level, and a load is the best time for the extra work.
        const bool is_first = data_.size == 0;
        build(set, memory);
        if (is_first) optimise(*data_.lookup);
    }

    // Reads the objects from `first` to before `last` anew, and drops those past the set's end.
    void update(const Source<T>& set, std::size_t first, std::size_t last, const Memory& memory) {
        HANTEI_DETAIL_ASSERT(data_.lookup && first <= data_.size && first <= last && last <= set.size);
        const std::size_t size = smaller(set.size, larger(data_.size, last));
        const std::size_t moves = last - first + (data_.size - smaller(size, data_.size));
        const MovedBoxes& moved = data_.lookup->grid.moved;
        if (HANTEI_DETAIL_UNLIKELY(!moved.has_room_for(1)) && size <= capacity_) {
            const Bytes bytes = MovedBoxes::bytes(capacity_);
            Reservation(moves_block_, memory, bytes, bytes).commit();
            allow_moves();
        }
        // After many moves, rounded or ranked keys may need a new origin or new ranks.
        if (HANTEI_DETAIL_UNLIKELY(size > capacity_ || (keeps_exact && !moved.has_room_for(moves + 1)))) {
            const Merge merge{data_, set, first, last};
            return build({size, set.has_layers, set.handle_bytes, &merge, &Merge::read}, memory);
        }
        for (auto id = static_cast<Id>(first); id < last; ++id) {
            const OneBox read(set, id, data_.layers);
            if (id == data_.size) data_.keys[data_.size++] = absent_keys;
            replace(id, read.box());
        }
        for (; data_.size > size; --data_.size) replace(static_cast<Id>(data_.size - 1), nullptr);
    }

private:
    static constexpr bool keeps_exact = !has_exact_keys<T>;
    static constexpr std::size_t growth_divisor = 4;

    // A little under the bound that docs/guarantees.md states.
    static constexpr std::size_t bytes_per_object = 124, fixed_bytes = 6144;

    // Reads the old snapshot as a set, except that the objects from `first` to before `last` come from the
    // real set.
    struct Merge {
        const IndexData<T>& old;
        const Source<T>& set;
        std::size_t first, last;

        static std::size_t read(const void* erased, std::size_t first, std::size_t count, Aabb<T>* boxes,
                                Id* ids, Layers* layers) {
            const Merge& merge = *static_cast<const Merge*>(erased);
            const std::size_t end = first + count;
            const std::size_t from = larger(first, smaller(merge.first, end)),
                              to = larger(from, smaller(merge.last, end));
            std::size_t present = IndexData<T>::read(&merge.old, first, from - first, boxes, ids, layers);
            for (std::size_t id = from; id < to; ++id) {
                const std::size_t found =
                    merge.set.read(merge.set.set, id, 1, boxes + present, ids + present, layers);
                ids[present] = static_cast<Id>(id);
                present += found;
            }
            return present +
                   IndexData<T>::read(&merge.old, to, end - to, boxes + present, ids + present, layers);
        }
    };

    HANTEI_DETAIL_NOINLINE void build(const Source<T>& set, const Memory& memory) {
        const bool is_first = data_.size == 0;
        const std::size_t capacity = set.size <= capacity_ ? capacity_ : capacity_for(set.size);
        const Bytes permanent = Lookup::own_bytes(capacity);
        const Bytes snapshot_bytes = Snapshot<T>::bytes(capacity, set.has_layers, keeps_exact);
        const Bytes needed =
            permanent + snapshot_bytes + larger(Lookup::spare_bytes(capacity), is_first ? 0 : snapshot_bytes);
        // What is left of the memory bound goes to the loose grid.
        const Bytes allowed =
            Bytes{bytes_per_object - smaller(set.handle_bytes, bytes_per_object)} * capacity + fixed_bytes;
        Reservation room(block_, memory, capacity == capacity_ ? needed : highest<Bytes>,
                         larger(needed, allowed));

        const Arena whole = room.arena(), region = whole.after(permanent);
        const bool is_at_front = room.is_new() || is_first || !is_at_front_;
        const Bytes rest = region.left() - snapshot_bytes;
        Arena own = is_at_front ? region.front(snapshot_bytes) : region.after(rest);
        if (!room.is_new()) data_.lookup->release_spare();
        Snapshot<T> snapshot;
        KeyMap<T> map;
        snapshot.reserve(capacity, set.has_layers, keeps_exact, own);
        snapshot.take(set, best_kernels(), map, Edges::closed);
        map.freeze();

        std::optional<Reservation> table, ranking;
        if constexpr (keeps_exact) {
            if (needs_ranks<T> || CoarseKeys::are_foreseen(snapshot, snapshot, Edges::closed)) {
                const Bytes table_bytes = 2 * bytes_for<T>(2 * Bytes{capacity});
                table.emplace(next_table_block_, memory, table_bytes, table_bytes);
                ranking.emplace(ranking_block_, memory, Ranker<T>::bytes(capacity),
                                Ranker<T>::bytes(capacity));
                map = KeyMap<T>(rank(snapshot, table->arena(), ranking->arena()));
            }
        }
        if (snapshot.store.count < set.size) move_keys_to_ids(snapshot, set);

        // Nothing can fail from here on.
        HANTEI_DETAIL_ASSERT(set.size <= capacity && region.fits(snapshot_bytes));
        room.commit();
        if (table) {
            table->commit();
            std::swap(table_block_, next_table_block_);
            if (!is_first) ranking->commit();
        }
        capacity_ = capacity;
        is_at_front_ = is_at_front;
        permanent_ = whole.front(permanent);
        spare_ = is_at_front ? region.after(snapshot_bytes) : region.front(rest);
        valid_ids_ = snapshot.store.id;
        data_ = {set.size, snapshot.store.box, snapshot.exact, snapshot.layers, snapshot.invalid, map};
        make_lookup(snapshot.store.count);
    }

    void make_lookup(std::size_t valid_count) {
        const Span<Id> valid{valid_ids_, valid_count};
        if constexpr (is_number<T>) {
            data_.extent = invalid_box<T>();
            data_.largest = {};
            for (const Id id : keeps_exact ? valid : Span<Id>{}) extend(data_.exact[id]);
        }
        data_.lookup = build_lookup(
            {{data_.keys, data_.size}, valid, data_.map.kind(), data_.map.has_table()}, permanent_, spare_);
        if constexpr (is_number<T> && !keeps_exact) {
            if (valid_count > 0) data_.extent = KeyMap<T>::box_of(data_.lookup->bounds);
            data_.largest = data_.lookup->largest;
        }
    }

    HANTEI_DETAIL_INLINE void extend([[maybe_unused]] const Aabb<T>& box) {
        if constexpr (is_number<T>) {
            data_.extent = is_valid_box(data_.extent) ? box_around(data_.extent, box) : box;
            data_.largest = {larger(data_.largest.x, difference<double>(limited(box.x2), limited(box.x1))),
                             larger(data_.largest.y, difference<double>(limited(box.y2), limited(box.y1)))};
        }
    }

    // Builds the lookup again from the keys as they are now, which cannot fail.
    HANTEI_DETAIL_NOINLINE void absorb_moves() {
        const KeyBox* const keys = data_.keys;
        std::size_t count = 0;
        for (Id id = 0, size = static_cast<Id>(data_.size); id < size; ++id) {
            valid_ids_[count] = id;
            count += keys[id].x1 <= keys[id].x2 ? 1 : 0;
        }
        make_lookup(count);
        allow_moves();
    }

    void allow_moves() {
        data_.lookup->grid.moved =
            MovedBoxes(data_.lookup->for_moves, data_.size, capacity_, moves_block_.arena());
    }

    // Changes the keys to ranks, and keeps the ranked values so that probes can be given keys too.
    static RankTable<T> rank(const Snapshot<T>& snapshot, Arena permanent, const Arena& building) {
        const Snapshot<T> none;
        const Ranker<T> ranker(snapshot, none, building);
        RankTable<T> table;
        for (const Axis axis : {Axis::x, Axis::y}) {
            T* const values = permanent.take<T>(2 * snapshot.store.count);
            std::size_t count = 0;
            ranker.rank(axis, [&](std::uint32_t rank, const T& value) {
                if (rank == count) ::new (static_cast<void*>(values + count++)) T(value);
                return RankTable<T>::key_of_rank(rank, true);
            });
            table.values[axis == Axis::y] = {values, count};
        }
        return table;
    }

    // A snapshot has no gaps for null and invalid objects. This spreads its keys out, so that each is at its
    // id.
    static void move_keys_to_ids(const Snapshot<T>& snapshot, const Source<T>& set) {
        const BoxStore& store = snapshot.store;
        for (std::size_t id = set.size, left = store.count; id-- > 0;) {
            if (left > 0 && store.id[left - 1] == id) {
                store.box[id] = store.box[--left];
            } else {
                const bool is_present =
                    snapshot.invalid.count > 0 && OneBox(set, static_cast<Id>(id), snapshot.layers).box();
                store.box[id] = is_present ? invalid_keys : absent_keys;
            }
        }
    }

    // `box` is null for an element that is gone.
    HANTEI_DETAIL_INLINE void replace(Id id, const Aabb<T>* box) {
        HANTEI_DETAIL_ASSERT(id < data_.size && data_.size <= capacity_);
        const bool was_invalid = data_.invalid.count > 0 && is_invalid(data_.keys[id]);
        const bool is_valid = box && is_valid_box(*box);
        data_.keys[id] = is_valid ? data_.map.keys_of(*box) : box ? invalid_keys : absent_keys;
        if (keeps_exact && box) put_box(data_.exact + id, *box);
        if (is_valid) extend(*box);
        LookupGrid& grid = data_.lookup->grid;
        grid.moved.move(id, data_.keys[id], grid.steps_of(data_.keys[id]));
        if (HANTEI_DETAIL_UNLIKELY(!grid.moved.has_room_for(1))) absorb_moves();
        if (HANTEI_DETAIL_UNLIKELY(was_invalid != (box && !is_valid))) count_invalid(id, !was_invalid);
    }

    HANTEI_DETAIL_NOINLINE void count_invalid(Id id, bool has_become_invalid) {
        InvalidCount& invalid = data_.invalid;
        if (has_become_invalid) {
            invalid.first = invalid.count++ == 0 ? id : smaller<std::size_t>(invalid.first, id);
        } else if (--invalid.count > 0) {
            while (!is_invalid(data_.keys[invalid.first])) ++invalid.first;
        }
    }

    Block block_, moves_block_;
    Block table_block_, next_table_block_, ranking_block_;  // Only where the keys are ranks.
    Arena permanent_, spare_;                               // For the lookup.
    Id* valid_ids_ = nullptr;
    std::size_t capacity_ = 0;
    bool is_at_front_ = true;  // Where the snapshot lies.
    IndexData<T> data_;
};

}  // namespace hantei::detail
