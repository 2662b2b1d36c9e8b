// Searches a tile map: for a query, by the interface in search.hpp, and for a check.
#pragma once

#include <cstddef>
#include <type_traits>

#include "../core/hit_buffer.hpp"
#include "../core/lazy.hpp"
#include "../core/sort.hpp"
#include "../snapshot/snapshot.hpp"
#include "../index/search.hpp"
#include "tile_solid.hpp"

namespace hantei::detail {

template <class Map>
class TileSearch {
public:
    using Accessor = AccessorOf<Map>;
    using T = typename Accessor::Coordinate;
    static constexpr bool skips_deleted = true, is_read_live = true;

    HANTEI_DETAIL_INLINE explicit TileSearch(Map& map) : accessor_(map), grid_(TileAccess::grid(map)) {}

    HANTEI_DETAIL_INLINE const Accessor& accessor() const { return accessor_; }
    HANTEI_DETAIL_INLINE static InvalidCount invalid() { return {}; }

    Scratch& scratch() { return own_.get(Memory{}).scratch; }

    template <class Probe, class Found>
    HANTEI_DETAIL_INLINE void overlap(const Probe& probe, Found found) {
        grid_.for_each_in(
            grid_.places_of(raw_value(probe.box)), [&] { return probe.band(); }, if_present(found));
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE void cast(const Probe& probe, const Real<T>& limit, Visit visit) {
        grid_.for_each_along(
            raw_value(probe.box), probe.motion, limit,
            [&map = accessor_.map()](int column, int row) {
                return static_cast<bool>(TileAccess::at(map, column, row));
            },
            [&](int column, int row) { return visit(accessor_.remember(column, row)); });
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE void nearest(const Probe& probe, const Real<T>& limit, Visit visit) {
        grid_.for_each_around(raw_value(probe.box), limit, if_present(visit));
    }

private:
    template <class Visit>
    HANTEI_DETAIL_INLINE auto if_present(Visit& visit) const {
        return [this, &visit](int column, int row) HANTEI_DETAIL_INLINE_LAMBDA {
            return accessor_.is_gone({column, row}) || visit(accessor_.remember(column, row));
        };
    }

    Accessor accessor_;
    const TileGrid<Raw<T>>& grid_;
    Lazy<OwnScratch> own_;
};

template <class Map>
struct SearchFor<Map, std::enable_if_t<is_tile_map<std::remove_const_t<Map>>>> {
    using Type = TileSearch<Map>;
};

// The valid boxes of a set, as they are at the start of a check.
template <class T>
class BoxList {
public:
    BoxList(const Source<T>& set, Scratch& scratch) : set_(set) {
        Arena arena =
            scratch.take(Purpose::snapshots, bytes_for<Aabb<T>>(set.size) + bytes_for<Id>(set.size));
        boxes_ = arena.take<Aabb<T>>(set.size);
        ids_ = arena.take<Id>(set.size);
        count_ = set.size == 0 ? 0 : set.read(set.set, 0, set.size, boxes_, ids_, nullptr);
    }

    // Calls `visit(id, column, row)` for the cells near each box, and goes on to the next box if that returns
    // false, unless `is_stopped`. It counts the invalid boxes even then.
    template <class Visit>
    HANTEI_DETAIL_INLINE InvalidCount for_each_cell(const TileGrid<Raw<T>>& given, const bool& is_stopped,
                                                    Visit visit) const {
        const TileGrid<Raw<T>> grid = given;
        InvalidCount invalid;
        for (std::size_t k = 0; k < count_; ++k) {
            const Id id = count_ == set_.size ? static_cast<Id>(k) : ids_[k];
            const Aabb<T> box = boxes_[k];
            if (HANTEI_DETAIL_UNLIKELY(!is_valid_box(box))) {
                invalid.add(id);
            } else if (!is_stopped) {
                grid.for_each_in(
                    grid.places_of(raw_value(box)), [&] { return band_of(id, box); },
                    [&](int column, int row) HANTEI_DETAIL_INLINE_LAMBDA { return visit(id, column, row); });
            }
        }
        return invalid;
    }

private:
    // A band is read from the object, so it serves only while no callback has changed that.
    HANTEI_DETAIL_NOINLINE Band band_of(Id id, const Aabb<T>& box) const {
        if (!set_.read_band) return {};
        const OneBox now(set_, id, nullptr);
        return now.box() && *now.box() == box ? set_.read_band(set_.set, id) : Band{};
    }

    const Source<T>& set_;
    Aabb<T>* boxes_;
    Id* ids_;
    std::size_t count_;
};

// The course of a check whose second set is a tile map, which needs no broad phase. It returns the first's
// invalid objects.
template <class T, class Delivery>
HANTEI_DETAIL_NOINLINE InvalidCount deliver_tiles(const Source<T>& set, Delivery& given, Scratch& scratch) {
    const BoxList<T> boxes(set, scratch);
    // On a copy, the compiler knows that no callback changes it.
    Delivery delivery = given;
    bool is_stopped = false;
    const InvalidCount invalid =
        boxes.for_each_cell(TileAccess::grid(delivery.b.map()), is_stopped,
                            [&](Id i, int column, int row) HANTEI_DETAIL_INLINE_LAMBDA {
                                if (!TileAccess::at(delivery.b.map(), column, row)) return true;
                                const Id j = delivery.b.remember(column, row);
                                is_stopped = !delivery.deliver_row(i, {&j, 1});
                                return !delivery.rows.is_closed(i);
                            });
    given.hits = delivery.hits;
    return invalid;
}

// The same where the map is the first set, whose pairs have to be sorted by tile.
template <class T, class Delivery>
InvalidCount deliver_by_tile(const Source<T>& set, Delivery& delivery, Scratch& scratch) {
    HitBuffer<Pair> pairs(scratch, Purpose::pairs, Purpose::pieces);
    const InvalidCount invalid =
        BoxList<T>(set, scratch)
            .for_each_cell(TileAccess::grid(delivery.a.map()), false, [&](Id j, int column, int row) {
                if (TileAccess::at(delivery.a.map(), column, row))
                    pairs.push_back(make_pair(delivery.a.position_of(column, row), j));
                return true;
            });
    sort_by_key(pairs.items(), pairs.spare(), [](Pair pair) { return pair; });
    for (const Pair pair : pairs.items()) {
        const Id j = second_of(pair);
        if (!delivery.deliver_row(first_of(pair), {&j, 1})) break;
    }
    return invalid;
}

}  // namespace hantei::detail
