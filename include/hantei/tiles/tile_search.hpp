// Searches a tile map cell by cell, by the interface in query/search.hpp.
#pragma once

#include "../check/swept_check.hpp"
#include "../query/search.hpp"
#include "tile_solid.hpp"

namespace hantei::detail {

template <class Reader, class Bounds>
class SetSearch<Structure::grid, Reader, Bounds> {
    using T = typename Reader::Coordinate;
    static constexpr bool is_swept = Bounds::template is_swept<Reader>;

public:
    HANTEI_DETAIL_INLINE explicit SetSearch(const Reader& reader) : reader_(reader), grid_(reader.grid()) {
        if (Tile first{0, 0}; is_swept && reader.size() > 0) motion_ = motion_of(reader, first);
    }

    // A map whose motion is NaN counts as one invalid object.
    HANTEI_DETAIL_INLINE InvalidCount invalid() const {
        return {is_swept && !in_range(motion_) ? 1U : 0U, 0};
    }

    // It goes in ascending order.
    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE bool overlap(const Probe& probe, Visit visit) {
        if (invalid().count > 0) return true;
        return grid_.for_each_in(
            grid_.places_of(raw_value(is_swept ? swept_box(probe.box, -motion_) : probe.box)),
            [&]() HANTEI_DETAIL_INLINE_LAMBDA {
                return is_swept && motion_ != Vec2<Real<T>>{} ? Band{} : probe.band();
            },
            if_there(visit));
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE bool within(const Probe& probe, const Real<T>& limit, Visit visit) {
        bool goes_on = true;
        const auto noting = [&](Id j, Tile& tile) { return goes_on = visit(j, tile); };
        if constexpr (Probe::is_cast) {
            // The walk has a copy of the reader, which can then stay in registers.
            const auto is_there = [map = reader_](int column, int row) {
                Tile tile{column, row};
                return !map.is_gone(tile);
            };
            grid_.for_each_along(raw_value(probe.box), probe.motion, limit, is_there,
                                 [&](int column, int row) {
                                     Tile tile{column, row};
                                     return noting(reader_.remember(tile), tile);
                                 });
        } else {
            grid_.for_each_around(raw_value(probe.box), limit, if_there(noting));
        }
        return goes_on;
    }

    // Tiles are read live, so each is delivered as it is found.
    template <class Probe, class GetScratch, class Deliver>
    HANTEI_DETAIL_INLINE void overlap_in_order(const Probe& probe, GetScratch& /*scratch*/, Deliver deliver) {
        overlap(probe, [&](Id j, const Tile& /*tile*/) HANTEI_DETAIL_INLINE_LAMBDA {
            return deliver(Span<Id>{&j, 1});
        });
    }

private:
    template <class Visit>
    HANTEI_DETAIL_INLINE auto if_there(Visit& visit) const {
        return [this, &visit](int column, int row) HANTEI_DETAIL_INLINE_LAMBDA {
            Tile tile{column, row};
            return reader_.is_gone(tile) || visit(reader_.remember(tile), tile);
        };
    }

    const Reader& reader_;
    const TileGrid<Raw<T>>& grid_;
    Vec2<Real<T>> motion_{};
};

}  // namespace hantei::detail
