// The interface through which queries and the mover search a set, and the search of a set that has no
// structure. Checks use it for a tile map, and for one object against an Index.
//
// A search offers the objects that may be answers, each once unless the set is wrapped. The caller's own
// tests then decide, so every structure gives the same answers. A search shares nothing that it writes
// without synchronising, so threads may search one set at once. `SearchOf<Reader, Bounds>` is made from a
// reader, finds objects by the boxes that `Bounds` gives, and has:
//
//   overlap(probe, visit)        calls visit(j, element) for those that touch the probe's box
//   within(probe, limit, visit)  the same, for at least those that a cast reaches by the time `limit`, or
//                                that lie within that distance. `visit` may lower the limit.
//   overlap_in_order(probe, scratch, deliver)
//                                calls deliver(ids) with the first kind, in ascending order. That may run a
//                                game's callbacks. The reader is captured.
//   largest()                    of an Index that has an extent: no object is wider or higher
//   extent()                     of an Index or a map: a box round its objects, if it has them all
//   invalid()                    the invalid objects that it has skipped
//
// A `visit` or a `deliver` ends the search by returning false, and the first two return whether none did.
// Only an Index offers objects that are deleted. The probe is valid.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <type_traits>

#include "../core/scratch.hpp"
#include "../narrowphase/contact.hpp"
#include "../narrowphase/sweep.hpp"
#include "../narrowphase/swept_bounds.hpp"
#include "../snapshot/source.hpp"

namespace hantei::detail {

// A probe is what a query looks for. It copies the shape, which a callback may move or reallocate. Each has:
//   test(hitbox)   what it finds, which converts to whether that is a hit
//   is_valid()     if not, it finds nothing
//   shape          what the game has passed
//   box            the shape's bounds
//   has_band       whether `band` can say anything
// An OverlapProbe has `band()`, within those bounds. Those that rank their answers have:
//   answer(found)                what the callback is told
//   score(found), limit()        what they rank by, and the most that it may be
//   yields(found)                whether it loses to others of the same score, where only the best is wanted
//   window(limit), band(limit)   a box that every hitbox within the limit touches, and the band within that
//   is_cast                      whether its score is a time, and not a distance
template <class Shape, class T = ShapeCoordinate<Shape>>
struct OverlapProbe {
    static constexpr bool has_band = detail::has_band<Shape>, is_cast = false;

    Shape shape;
    Edges edges;
    Aabb<T> box = hantei::bounds(shape);

    HANTEI_DETAIL_INLINE bool is_valid() const { return is_valid_box(box); }

    template <class Hitbox>
    HANTEI_DETAIL_INLINE bool test(const Hitbox& hitbox) const {
        return hitboxes_overlap(shape, hitbox, edges);
    }

    HANTEI_DETAIL_INLINE Band band() const { return band_of(shape); }
};

template <class Shape, class T = ShapeCoordinate<Shape>>
struct RayProbe {
    using F = Real<T>;
    static constexpr bool has_band = true, is_cast = true;

    Shape shape;
    Vec2<F> motion;
    Edges edges;
    Aabb<T> box = with_skin(hantei::bounds(shape), edges);

    // A walk over a map never needs a point's bounds.
    HANTEI_DETAIL_INLINE bool is_valid() const {
        if constexpr (std::is_same_v<Shape, Vec2<T>>) {
            return in_range(shape) && in_range(motion);
        } else {
            return is_valid_box(box) && in_range(motion);
        }
    }

    template <class Hitbox>
    HANTEI_DETAIL_INLINE Touch<F> test(const Hitbox& hitbox) const {
        return detail::first_touch(shape, motion, hitbox, edges);
    }

    HANTEI_DETAIL_INLINE static Impact<T> answer(const Touch<F>& touch) { return {touch.time, touch.normal}; }
    HANTEI_DETAIL_INLINE static F score(const Touch<F>& touch) { return touch.time; }
    HANTEI_DETAIL_INLINE static bool yields(const Touch<F>& touch) { return touch.is_at_corner; }
    HANTEI_DETAIL_INLINE static F limit() { return 1; }

    Vec2<F> motion_by(F time) const { return motion * smaller<F>(time + F{time_margin}, 1); }
    Aabb<T> window(F time) const { return swept_box(box, motion_by(time)); }
    Band band(F time) const { return band_of_motion(box, motion_by(time), window(time)); }
};

template <class Shape, class T = ShapeCoordinate<Shape>>
struct RangeProbe {
    using F = Real<T>;
    static constexpr bool has_band = false, is_cast = false;

    Shape shape;
    F range;
    Aabb<T> box = hantei::bounds(shape);

    HANTEI_DETAIL_INLINE bool is_valid() const { return is_valid_box(box) && is_length(range); }

    template <class Hitbox>
    HANTEI_DETAIL_INLINE std::optional<F> test(const Hitbox& hitbox) const {
        const F distance = hantei::distance(shape, hitbox);
        if (limit() < distance || (distance == highest<F> && !hantei::is_valid(hitbox))) return std::nullopt;
        return distance;
    }

    HANTEI_DETAIL_INLINE static F answer(const std::optional<F>& distance) { return *distance; }
    HANTEI_DETAIL_INLINE static F score(const std::optional<F>& distance) { return *distance; }
    HANTEI_DETAIL_INLINE static bool yields(const std::optional<F>& /*distance*/) { return false; }
    HANTEI_DETAIL_INLINE F limit() const { return less(range, highest<F>) ? std::abs(range) : highest<F>; }

    // Invalid if the distance rules nothing out.
    Aabb<T> window(F distance) const {
        if (distance > coordinate_limit<F> / 4) return invalid_box<T>();
        const Vec2<F> reach = Vec2<F>{1, 1} * (distance * (1 + F{0x1p-18}) + F{0x1p-120});
        return swept_box(swept_box(box, reach), -reach);
    }
    HANTEI_DETAIL_INLINE static Band band(F /*distance*/) { return {}; }
};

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

template <class Search, class Probe, class Item>
HANTEI_DETAIL_INLINE bool append_overlaps(Search& search, const Probe& probe, HitBuffer<Item>& found) {
    return search.overlap(probe, [&](Item j, const auto& /*element*/) {
        found.push_back(j);
        return true;
    });
}

// It looks at every object from the position `first` on.
template <class Reader, class Bounds>
class SetSearch<Structure::none, Reader, Bounds> {
    using T = typename Reader::Coordinate;

public:
    HANTEI_DETAIL_INLINE explicit SetSearch(const Reader& reader, std::size_t first = 0)
        : reader_(reader), first_(first) {}

    HANTEI_DETAIL_INLINE const InvalidCount& invalid() const { return invalid_; }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE bool overlap(const Probe& probe, Visit visit) {
        const Window<T, Probe::has_band> window(probe.box,
                                                Probe::has_band && is_long() ? probe.band() : Band{});
        return for_each_valid([&](Id j, auto& element, const Aabb<T>& box) HANTEI_DETAIL_INLINE_LAMBDA {
            return window.misses(box) || !boxes_overlap(probe.box, box, Edges::closed) || visit(j, element);
        });
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE bool within(const Probe& probe, const Real<T>& limit, Visit visit) {
        const auto window_for = [&](Real<T> most) {
            return Window<T, Probe::has_band>(probe.window(most), is_long() ? probe.band(most) : Band{});
        };
        Real<T> window_limit = limit;
        auto window = window_for(limit);
        return for_each_valid([&](Id j, auto& element, const Aabb<T>& box) HANTEI_DETAIL_INLINE_LAMBDA {
            if (window.misses(box)) return true;
            if (!visit(j, element)) return false;
            if (limit < window_limit) window = window_for(window_limit = limit);
            return true;
        });
    }

    template <class Probe, class Deliver>
    HANTEI_DETAIL_INLINE void overlap_in_order(const Probe& probe, Scratch& scratch, Deliver deliver) {
        CandidateList<Id> found(scratch);
        append_overlaps(*this, probe, found);
        deliver(found.items());
    }

    // Calls `visit(j, element, box)` for each object that takes part, until that returns false.
    template <class Visit>
    HANTEI_DETAIL_INLINE bool for_each_valid(Visit visit) {
        HANTEI_DETAIL_ASSERT(first_ <= reader_.size());
        return reader_.for_each(first_, [&](std::size_t j, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
            if (reader_.is_gone(element)) return true;
            const Aabb<T> box = Bounds{}(reader_, element);
            if (HANTEI_DETAIL_LIKELY(is_valid_box(box))) return visit(static_cast<Id>(j), element, box);
            invalid_.add(j);
            return true;
        });
    }

private:
    // Working out a band costs about as much as scanning this many objects.
    static constexpr std::size_t least_banded = 32;

    HANTEI_DETAIL_INLINE bool is_long() const { return reader_.size() - first_ >= least_banded; }

    const Reader& reader_;
    std::size_t first_;
    InvalidCount invalid_;
};

}  // namespace hantei::detail
