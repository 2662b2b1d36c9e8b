// A set in a world that wraps round, and its search by the interface in search.hpp.
#pragma once

#include <algorithm>
#include <optional>
#include <type_traits>
#include <utility>

#include "../check/wrapped_pairs.hpp"
#include "../narrowphase/images.hpp"
#include "search.hpp"

namespace hantei {
namespace detail {

// It changes no answer of the readers within it. The SetReader gives their hitboxes images.
template <class T, class Inner, bool IsGrid>
struct Decorated<Aspect::wrap, Torus<T>, Inner, IsGrid> : Inner {
    static constexpr bool wraps = true;
    const Torus<T>* torus;

    template <class R>
    void require_room_for(const Aabb<R>& box) const {
        static_assert(
            std::is_same_v<R, T>,
            "hantei: a wrapped set and its world differ in coordinate type; give them the same one");
        torus->require_room_for(box);
    }
};

// A structure is searched once for each of its images that the probe reaches. So an object may be offered
// more than once, unless the search is for the nearest, or in order. Any other set is scanned.
template <class Reader, class Bounds>
class WrappedSearch {
    using T = typename Reader::Coordinate;
    using F = Precise<T>;

public:
    explicit WrappedSearch(const Reader& reader) : WrappedSearch(reader, *reader.torus) {}

    WrappedSearch(const Reader& reader, const Torus<Raw<T>>& torus)
        : reader_(reader), torus_(torus), search_(reader), scan_(reader) {
        if constexpr (Reader::structure != Structure::none) extent_ = search_.extent();
        if constexpr (Reader::structure == Structure::index) {
            if (extent_ && !(is_compact(*extent_) && torus.has_room_for(search_.largest()))) extent_.reset();
        }
    }

    InvalidCount invalid() const { return extent_ ? search_.invalid() : scan_.invalid(); }

    template <class Probe, class Visit>
    bool overlap(const Probe& probe, Visit visit) {
        if (!extent_) return scan(probe.box, visit);
        return torus_.for_each_offset(box_of(probe.box), {}, *extent_, [&](const Vec2<F>& offset) {
            return search_.overlap(OverlapProbe<Aabb<T>>{moved_back(probe.box, offset), Edges::closed},
                                   visit);
        });
    }

    template <class Probe, class Visit>
    bool within(const Probe& probe, const Real<T>& limit, Visit visit) {
        if (!extent_) return scan(probe.window(limit), visit);
        const Aabb<F> box = box_of(probe.box);
        const auto search_image = [&](const Vec2<F>& offset) {
            Probe moved = probe;
            moved.box = moved_back(probe.box, offset);
            return search_.within(moved, limit, [&](Position j, auto& element) {
                return !(Probe::is_cast || is_nearest_at(offset, box, element)) || visit(j, element);
            });
        };
        if constexpr (Probe::is_cast) {
            return torus_.for_each_offset(box, vec2_cast<F>(probe.motion), *extent_, search_image);
        } else {
            // The image that is likely to have the answer comes first, and lowers the limit for the others.
            const Vec2<F> first = torus_.nearest_offset(box, *extent_);
            return search_image(first) &&
                   torus_.for_each_offset(torus_.around(box), {}, *extent_, [&](const Vec2<F>& offset) {
                       return offset == first || search_image(offset);
                   });
        }
    }

    template <class Probe, class Deliver>
    void overlap_in_order(const Probe& probe, Scratch& scratch, Deliver deliver) {
        CandidateList<Position> found(scratch);
        append_overlaps(*this, probe, found);
        std::sort(found.items().begin(), found.items().end());
        found.drop_repeats();
        deliver(found.items());
    }

private:
    // Searching an Index in more images than this on an axis would be slower than a scan.
    static constexpr F most_periods = 3;

    bool is_compact(const Aabb<F>& extent) const {
        const auto is_short = [](F length, F period) {
            return period == 0 || length <= times(period, most_periods);
        };
        return is_short(extent.x2 - extent.x1, torus_.period.x) &&
               is_short(extent.y2 - extent.y1, torus_.period.y);
    }

    static Aabb<F> box_of(const Aabb<T>& box) { return search_box(raw_value(box)); }

    static Aabb<T> moved_back(const Aabb<T>& box, const Vec2<F>& offset) {
        return from_raw<T>(Torus<Raw<T>>::image_of(raw_value(box), -offset));
    }

    // Whether an object is there and valid, and has its nearest image at this offset from a box.
    template <class Element>
    bool is_nearest_at(const Vec2<F>& offset, const Aabb<F>& box, Element& element) const {
        if (reader_.is_absent(element)) return false;
        const Aabb<T> own = HitboxBounds{}(reader_, element);
        return is_valid_box(own) && torus_.nearest_offset(box, box_of(own)) == offset;
    }

    // An invalid window rules nothing out.
    template <class Visit>
    bool scan(const Aabb<T>& window, Visit& visit) {
        if constexpr (Reader::structure == Structure::grid) {
            return true;
        } else {
            const bool is_valid = is_valid_box(window);
            return scan_.for_each_valid([&](Id j, auto& element, const Aabb<T>& box) {
                if (HANTEI_DETAIL_UNLIKELY(!torus_.has_room_for(raw_value(box))))
                    torus_.require_room_for(raw_value(HitboxBounds{}(reader_, element)));
                return (is_valid && !torus_.may_touch(box_of(window), box_of(box))) || visit(j, element);
            });
        }
    }

    const Reader& reader_;
    const Torus<Raw<T>>& torus_;
    SetSearch<Reader::structure, Reader, Bounds> search_;
    SetSearch<Structure::none, Reader, Bounds> scan_;
    std::optional<Aabb<F>> extent_;  // Round all that the structure has, unless the set is to be scanned.
};

}  // namespace detail

/// The set in a world that wraps round at the sides of `world`, which is a box of the set's coordinate type.
/// An axis with an infinite bound, or for integers one at the end of its type's range, does not wrap. The
/// result is a `View`. It serves in every query and move, and as the second set of a check or the only one.
/// The set may be of any kind, an `Index` and a tile map too.
///
/// Objects on both sides may lie across the rim or outside it. Each pair comes once, in the usual order, with
/// the contact or distance of its nearest images, or with its earliest impact. A ray goes on across the rim.
/// A move does not bring its shape back into the world; the game may do that when it likes.
///
/// A shape that is larger than half the world raises `Error`. So does a world with no area, and a motion that
/// goes round it more than 4,096 times.
template <class Set, class World>
[[nodiscard]] auto wrapped(Set&& set, const World& world) {
    using T = detail::CoordinateIn<World>;
    constexpr bool is_world = detail::is_box<detail::ShapeOf<World>> && std::is_signed_v<detail::Raw<T>>;
    static_assert(
        is_world,
        "hantei: wrapped() takes a set and the world's box, in signed coordinates; pass a hantei::Aabb<T>");
    if constexpr (is_world) {
        const detail::Torus<detail::Raw<T>> torus(detail::raw_value(detail::as_shape(world)));
        return detail::changed<detail::Aspect::wrap>(std::forward<Set>(set), torus);
    }
}

}  // namespace hantei
