// Which way a surface faces on the whole, however rough it is.
#pragma once

#include <cmath>
#include <optional>
#include <type_traits>

#include "../narrowphase/solids.hpp"
#include "arguments.hpp"
#include "search.hpp"

namespace hantei {
namespace detail {

// Calls `visit(form, whole)` for the forms of a set's objects that may touch a region, until that returns
// false.
template <class Set, class R, class Visit>
bool for_each_form_in(Set& set, const Aabb<R>& region, const Visit& visit) {
    return for_each_member(set, [&](const auto& reader, Id /*number*/) {
        using T = typename Bare<decltype(reader)>::Coordinate;
        const OverlapProbe<Aabb<T>> probe{from_raw<T>(region), Edges::closed};
        return SearchOf<Bare<decltype(reader)>, HitboxBounds>(reader).overlap(
            probe, [&](Position /*j*/, auto& element) {
                if (reader.is_gone(element)) return true;
                const auto& hitbox = reader.hitbox(element);
                return detail::for_each_form(
                    hitbox, [&] { return probe.box; }, [&](const auto& form) { return visit(form, hitbox); });
            });
    });
}

// All the objects of a set, as one solid.
template <class Set, class R, class F = Precise<R>>
struct UnionOfSet final : Union<R> {
    Set& set;

    explicit UnionOfSet(Set& whole) : Union<R>({}), set(whole) {}

    bool for_each_part(const Aabb<F>& region, VisitPart<R> visit) const override {
        return for_each_form_in(set, nearest_box<R>(region), [&](const auto& form, const auto& /*whole*/) {
            return !do_meet(search_box(form_bounds(form)), region) || visit_as_part(form, visit);
        });
    }

    Cover cover_at(const Vec2<F>& /*point*/) const override { return Cover::partial; }
};

// Sums normals over the boundary within a disc. Each place counts by 1 - (distance / radius)^2, so that the
// sum does not jump as the steps of a staircase come into the disc.
template <class F>
class NormalSum {
public:
    NormalSum(const Vec2<F>& center, F radius) : center_(center), radius_(radius) {}

    // A line with no inside shows the side that the center is on. A round one counts as flat where it is
    // nearest.
    void add(const Edge<F>& edge) {
        const Vec2<F> way = -way_to_line(center_, edge.line);
        if (edge.line.radius > 0) {
            const auto [normal, distance] = to_polar(way);
            return add_stretch(normal, distance - edge.line.radius, -radius_, radius_);
        }
        const Vec2<F> from = edge.line.a - center_, to = edge.line.b - center_;
        add_stretch(edge.is_two_sided && dot(way, edge.normal) < 0 ? -edge.normal : edge.normal,
                    dot(edge.normal, from), dot(edge.direction(), from), dot(edge.direction(), to));
    }

    // There is none if the normals cancel out.
    std::optional<Vec2<F>> mean() const {
        const auto [direction, length] = to_polar(sum_);
        return length > times(weight_, F{same_normal_sine}) ? std::optional(direction) : std::nullopt;
    }

private:
    // Of a line that passes the center at a distance. Its ends are measured from where it is nearest.
    void add_stretch(const Vec2<F>& normal, F distance, F from, F to) {
        const F peak = 1 - squared(distance / radius_);
        if (peak <= 0) return;
        const F half_chord = std::sqrt(peak);
        const auto integral = [&](F end) {
            const F place = larger(-half_chord, smaller(end / radius_, half_chord));
            return times(place, peak - squared(place) / 3);
        };
        const F weight = integral(to) - integral(from);
        sum_ += normal * weight;
        weight_ += weight;
    }

    Vec2<F> center_, sum_{};
    F radius_, weight_ = 0;
};

template <class Set, class R, class F = Precise<R>>
std::optional<Vec2<F>> mean_normal(Set& set, const Vec2<R>& point, F radius) {
    const Aabb<F> region = grown(point_box(vec2_cast<F>(point)), radius);
    const UnionOfSet<Set, R> all(set);
    NormalSum<F> sum(vec2_cast<F>(point), radius);
    // An object's own boundary is quick to find, for a tile above all. Other objects may still bury it.
    const auto add_exposed = [&](const Edge<F>& own) {
        if (own.line.radius > 0) {
            const Vec2<F> way = way_to_line(vec2_cast<F>(point), own.line);
            const Vec2<F> nearest = vec2_cast<F>(point) + way - to_polar(way).direction * own.line.radius;
            if (!Boundary<R>({}, &all).encloses(nearest)) sum.add(own);
            return true;
        }
        const auto line = cut_off<R>(own.line, region);
        return !line ||
               Boundary<R>({}, &all).for_each_free_stretch(line->a, line->b, [&](const Edge<F>& edge) {
                   if (own.is_two_sided || dot(edge.normal, own.normal) > 0) sum.add(edge);
                   return true;
               });
    };
    const auto add_edges = [&](const Boundary<R>& boundary) {
        return boundary.for_each_edge(region, add_exposed);
    };
    for_each_form_in(set, nearest_box<R>(region), [&](const auto& form, const auto& whole) {
        const FunctionRef<bool(const Boundary<R>&)> use(&add_edges);
        if constexpr (has_images<Bare<decltype(whole)>>) {
            return with_boundary(Member<Bare<decltype(form)>, Vec2<R>>{form, point}, use);
        } else {
            return with_boundary(Member<Bare<decltype(form)>, Bare<decltype(whole)>>{form, whole}, use);
        }
    });
    return sum.mean();
}

}  // namespace detail

/// A `std::optional<Vec2>`: the mean outward unit normal of a set's surface within `radius` of a point, where
/// nearer places count more. So a grenade bounces off a slope of pixels, and not off its staircase; a radius
/// of nine pixels gives any slope to within 5 degrees. The type is that of a `Contact`'s normal.
///
/// The set may be of any kind, and is taken as one solid. There is none if no surface is that near, if its
/// normals cancel out, or if the point or the radius is invalid or infinite. It allocates nothing.
template <class Set, class Point = detail::PointOf<Set>, class Radius, detail::RequireXy<Point> = 0>
[[nodiscard]] auto surface_normal(Set&& set, const Point& point, Radius radius) {
    using T = decltype(detail::PointOf<Set>::x);
    using R = detail::Raw<T>;
    std::optional<Vec2<detail::Real<T>>> normal;
    static_assert(detail::is_number<Radius>,
                  "hantei: surface_normal takes a set, a point and a radius; pass a number last");
    if constexpr (detail::require_query<detail::Asks::distance, Set, Vec2<detail::XyOf<Point>>,
                                        detail::Absent>()) {
        const Vec2<R> at = detail::raw_value(detail::as_vec2(point));
        const auto size = static_cast<detail::Precise<T>>(detail::raw_value(radius));
        if (!detail::in_range(at) || !detail::in_range(size) || size <= 0) return normal;
        if (const auto mean = detail::mean_normal(set, at, size))
            normal = detail::vec2_cast<detail::Real<T>>(*mean);
    }
    return normal;
}

}  // namespace hantei
