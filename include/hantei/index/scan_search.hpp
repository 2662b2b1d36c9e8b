// Searches a plain set, by looking at every object. search.hpp has the interface.
#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>

#include "../core/hit_buffer.hpp"
#include "../narrowphase/band.hpp"
#include "../snapshot/operand.hpp"

namespace hantei::detail {

// Working out a band costs about as much as scanning this many objects.
inline constexpr std::size_t least_banded = 32;

// A box that all answers touch, and the band within it.
template <class T, bool HasBand>
class Window {
public:
    // An invalid box rules nothing out.
    HANTEI_DETAIL_INLINE Window(const Aabb<T>& box, [[maybe_unused]] const Band& band)
        : box_(box), is_valid_(is_valid_box(box)) {
        if constexpr (HasBand) {
            if (is_valid_ && band.width < 1) square_.emplace(box);
            band_ = band;
        }
    }

    // A quick test whose yes is certain.
    HANTEI_DETAIL_INLINE bool misses(const Aabb<T>& box) const {
        const auto below = [](const T& a, const T& b) { return a < b ? 1 : 0; };
        const bool is_apart = below(box_.x2, box.x1) + below(box.x2, box_.x1) + below(box_.y2, box.y1) +
                                  below(box.y2, box_.y1) >
                              0;
        if (is_apart) return is_valid_;
        if constexpr (HasBand) return square_ && square_->misses(band_, box);
        return false;
    }

private:
    Aabb<T> box_;
    bool is_valid_;
    Band band_;
    std::conditional_t<HasBand, std::optional<UnitSquare<T>>, Absent> square_{};
};

// Calls `visit(j, bounds)` for each valid object that is not deleted, until that returns false.
template <class Accessor, class Visit>
HANTEI_DETAIL_INLINE void scan_set(const Accessor& accessor, InvalidCount& invalid, Visit visit) {
    for (Id j = 0; j < accessor.size(); ++j) {
        auto&& element = accessor[j];
        if (accessor.is_gone(element)) continue;
        const Aabb<typename Accessor::Coordinate> bounds = HitboxBounds{}(accessor, element);
        if (!is_valid_box(bounds)) {
            invalid.add(j);
        } else if (!visit(j, bounds)) {
            return;
        }
    }
}

// As `cast` and `nearest`.
template <class Accessor, class Probe, class F, class Visit>
HANTEI_DETAIL_INLINE void scan_within(const Accessor& accessor, InvalidCount& invalid, const Probe& probe,
                                      const F& limit, Visit visit) {
    using T = typename Accessor::Coordinate;
    const auto window_for = [&](F most) {
        return Window<T, Probe::has_band>(probe.window(most),
                                          accessor.size() < least_banded ? Band{} : probe.band(most));
    };
    F window_limit = limit;
    auto window = window_for(limit);
    scan_set(accessor, invalid, [&](Id j, const Aabb<T>& bounds) {
        if (window.misses(bounds)) return true;
        if (!visit(j)) return false;
        if (limit < window_limit) window = window_for(window_limit = limit);
        return true;
    });
}

template <class Set>
class ScanSearch {
public:
    using Accessor = AccessorOf<Set>;
    using T = typename Accessor::Coordinate;
    static constexpr bool skips_deleted = true, is_read_live = false;

    HANTEI_DETAIL_INLINE explicit ScanSearch(Set& set) : operand_(set), accessor_(operand_.accessor()) {
        capture<Set>(accessor_, own_.scratch, Purpose::first_handles);
    }

    HANTEI_DETAIL_INLINE const Accessor& accessor() const { return accessor_; }
    HANTEI_DETAIL_INLINE Scratch& scratch() { return own_.scratch; }
    HANTEI_DETAIL_INLINE const InvalidCount& invalid() const { return invalid_; }

    template <class Probe, class Found>
    HANTEI_DETAIL_INLINE void overlap(const Probe& probe, Found found) {
        const Window<T, Probe::has_band> window(probe.box,
                                                accessor_.size() < least_banded ? Band{} : probe.band());
        scan_set(accessor_, invalid_, [&](Id j, const Aabb<T>& bounds) {
            return window.misses(bounds) || !boxes_overlap(probe.box, bounds, Edges::closed) || found(j);
        });
    }

    template <class Probe>
    HANTEI_DETAIL_INLINE Span<Id> overlap_in_order(const Probe& probe) {
        overlap(probe, [&](Id j) {
            found_.push_back(j);
            return true;
        });
        return found_.items();
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE void cast(const Probe& probe, const Real<T>& limit, Visit visit) {
        scan_within(accessor_, invalid_, probe, limit, visit);
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE void nearest(const Probe& probe, const Real<T>& limit, Visit visit) {
        scan_within(accessor_, invalid_, probe, limit, visit);
    }

private:
    Operand<Set> operand_;
    Accessor accessor_;
    InvalidCount invalid_;
    OwnScratch own_{Memory{}};
    HitBuffer<Id> found_{own_.scratch};
};

}  // namespace hantei::detail
