// Shapes and results as text.
#pragma once

#include <charconv>
#include <limits>
#include <locale>
#include <optional>
#include <ostream>
#include <sstream>
#include <string>
#include <variant>

#include "../mover/move_and_bounce.hpp"
#include "../query/queries.hpp"
#include "../shapes/outline.hpp"
#include "../shapes/pixel_mask.hpp"
#include "../tiles/tile_map.hpp"
#include "draw.hpp"

namespace hantei {
namespace detail {

template <class T>
using Streamed = decltype(std::declval<std::ostream&>() << std::declval<const T&>());

// Each floating value gets a text of its own, so that a gap of one bit shows. No locale changes it.
template <class T>
std::string number_text(const T& number) {
    if constexpr (is_whole<T>) {
        return std::to_string(+raw_value(number));
#ifdef __cpp_lib_to_chars
    } else if constexpr (is_ieee<T>) {
        char digits[32];
        return {digits,
                std::to_chars(digits, digits + sizeof digits, number, std::chars_format::general).ptr};
#endif
    } else if constexpr (compiles<Streamed, T>) {
        std::ostringstream stream;
        stream.imbue(std::locale::classic());
        if constexpr (std::is_floating_point_v<T>) stream.precision(std::numeric_limits<T>::max_digits10);
        stream << number;
        return stream.str();
    } else {
        return "?";
    }
}

// Has an `of` for each type that can be printed. They are members so that they can call each other in any
// order.
struct Text {
    template <class T>
    static std::string of(const Vec2<T>& point) {
        return "Vec2" + xy(point);
    }
    template <class T>
    static std::string of(const Aabb<T>& box) {
        return braced("Aabb", number_text(box.x1), number_text(box.y1), number_text(box.x2),
                      number_text(box.y2));
    }
    template <class T>
    static std::string of(const Circle<T>& circle) {
        return braced("Circle", xy(circle.center), number_text(circle.radius));
    }
    template <class T>
    static std::string of(const Segment<T>& segment) {
        return braced("Segment", xy(segment.a), xy(segment.b));
    }
    template <class T>
    static std::string of(const Capsule<T>& capsule) {
        return braced("Capsule", xy(capsule.a), xy(capsule.b), number_text(capsule.radius));
    }
    template <class T>
    static std::string of(const Triangle<T>& triangle) {
        return braced("Triangle", xy(triangle.a), xy(triangle.b), xy(triangle.c));
    }
    template <class T>
    static std::string of(const RotatedBox<T>& box) {
        return braced("RotatedBox", xy(box.center), xy(box.half_size), number_text(box.angle));
    }
    template <class T, std::size_t N>
    static std::string of(const Polygon<T, N>& polygon) {
        return listed("Polygon", polygon, xy<T>);
    }
    template <class T>
    static std::string of(const Outline<T>& outline) {
        return summary("Outline", outline);
    }
    template <class T>
    static std::string of(const Chain<T>& chain) {
        return summary("Chain", chain);
    }
    template <class T>
    static std::string of(const PixelMask<T>& mask) {
        return summary("PixelMask", mask);
    }
    template <class Part, std::size_t N>
    static std::string of(const Compound<Part, N>& compound) {
        return listed("Compound", compound, of_any_shape<Part>);
    }
    template <class... Shapes, Require<is_shape<std::variant<Shapes...>>> = 0>
    static std::string of(const std::variant<Shapes...>& variant) {
        if (variant.valueless_by_exception()) return "none";
        return std::visit([](const auto& held) { return of_any_shape(held); }, variant);
    }

    template <class T>
    static std::string of(const Contact<T>& contact) {
        return braced("Contact", "normal " + xy(contact.normal), "depth " + number_text(contact.depth));
    }
    template <class T>
    static std::string of(const Impact<T>& impact) {
        return braced("Impact", "time " + number_text(impact.time), "normal " + xy(impact.normal));
    }
    template <class T>
    static std::string of(const ClosestPoints<T>& points) {
        return braced("ClosestPoints", xy(points.first), xy(points.second));
    }
    template <class T>
    static std::string of(const ContactPoint<T>& touch) {
        return braced("ContactPoint", "point " + xy(touch.point), "depth " + number_text(touch.depth));
    }
    template <class T>
    static std::string of(const ContactPoints<T>& points) {
        return listed("ContactPoints", points, [](const ContactPoint<T>& touch) { return of(touch); });
    }
    template <class Handle, class T>
    static std::string of(const RayHit<Handle, T>& hit) {
        return braced("RayHit", "index " + number_text(hit.index), "time " + number_text(hit.time),
                      "normal " + xy(hit.normal));
    }
    template <class Handle, class T>
    static std::string of(const Nearest<Handle, T>& found) {
        return braced("Nearest", "index " + number_text(found.index),
                      "distance " + number_text(found.distance));
    }
    template <class T>
    static std::string of(const Moved<T>& moved) {
        std::string text = "motion " + xy(moved.motion);
        if (moved.on_floor) text += ", on_floor " + xy(moved.floor_normal);
        if (moved.on_wall) text += ", on_wall " + xy(moved.wall_normal);
        if (moved.on_ceiling) text += ", on_ceiling";
        if (moved.is_stuck) text += moved.is_valid ? ", is_stuck" : ", not valid";
        if (moved.invalid > 0) text += ", invalid " + number_text(moved.invalid);
        return braced("Moved", text);
    }
    template <class T>
    static std::string of(const Bounced<T>& bounced) {
        std::string text = "bounces " + number_text(bounced.bounces);
        if (bounced.is_stuck) text += bounced.is_valid ? ", is_stuck" : ", not valid";
        if (bounced.invalid > 0) text += ", invalid " + number_text(bounced.invalid);
        return braced("Bounced", "motion " + xy(bounced.motion), "velocity " + xy(bounced.velocity), text);
    }
    template <class T>
    static std::string of(const Spin<T>& spin) {
        return braced("Spin", xy(spin.pivot), number_text(spin.angle));
    }
    static std::string of(const Tile& tile) {
        return braced("Tile", "column " + number_text(tile.column), "row " + number_text(tile.row));
    }
    static std::string of(const Result& result) {
        std::string invalid = "invalid " + number_text(result.invalid);
        if (const auto& first = result.first_invalid)
            invalid += ", first_invalid " +
                       braced("", "set " + number_text(first->set), "index " + number_text(first->index));
        return braced("Result", "hits " + number_text(result.hits), invalid);
    }
    static std::string of(Edges edges) {
        return edges == Edges::closed ? "Edges::closed"
               : edges == Edges::open ? "Edges::open"
                                      : "Edges::half_open";
    }

    template <class Value, class Self = Text>
    static auto of(const std::optional<Value>& value) -> decltype(Self::of(*value)) {
        return value ? of(*value) : "none";
    }

    template <class Value, class Self = Text>
    using Known = decltype(Self::of(std::declval<const Value&>()));

    // All that is known of a game's own shape is its bounds.
    template <class S>
    static std::string of_any_shape(const S& shape) {
        if constexpr (compiles<Known, S>) {
            return of(shape);
        } else {
            return braced("Shape", "in " + of(hantei::bounds(shape)));
        }
    }

private:
    template <class... Rest>
    static std::string braced(const char* name, const std::string& first, const Rest&... rest) {
        return name + (('{' + first) + ... + (", " + rest)) + '}';
    }

    template <class T>
    static std::string xy(const Vec2<T>& point) {
        return braced("", number_text(point.x), number_text(point.y));
    }

    template <class Range, class ItemText>
    static std::string listed(const char* name, const Range& range, ItemText item_text) {
        std::string items;
        for (const auto& item : range) items += (items.empty() ? "" : ", ") + item_text(item);
        return braced(name, items);
    }

    // Such a shape may have millions of corners.
    template <class Solid>
    static std::string summary(const char* name, const Solid& solid) {
        std::size_t edges = 0;
        detail::draw_raw(solid, [&](const auto& /*from*/, const auto& /*to*/) { ++edges; });
        if (edges == 0) return braced(name, "");
        return braced(
            name, number_text(edges) + (edges == 1 ? " edge in " : " edges in ") + of(hantei::bounds(solid)));
    }
};

template <class Value>
inline constexpr bool is_printable = compiles<Text::Known, Value>;

}  // namespace detail

/// Any shape or result as one line of text, such as `Circle{{1, 2}, 0.5}` or `Contact{normal {1, 0}, depth
/// 2}`. It also takes a `Tile`, an `Edges`, a `std::optional` of any of these, which may be `none`, and a
/// game's own rectangle or vector. The text is for people, and may change between versions.
///
/// A floating number has the digits that tell it from every other, whatever the locale, and a fixed-point one
/// is in raw units. An outline, a chain or a mask gives its number of edges and its bounds.
template <class Value, detail::Require<!std::is_arithmetic_v<Value>> = 0>
[[nodiscard]] std::string to_string(const Value& value) {
    if constexpr (detail::is_printable<Value>) {
        return detail::Text::of(value);
    } else if constexpr (detail::require_shape_arguments<Value>()) {
        return detail::Text::of_any_shape(detail::as_shape(value));
    } else {
        return {};
    }
}

/// Writes `to_string(value)`, for hantei's own types.
template <class Value, detail::Require<detail::is_printable<Value>> = 0>
std::ostream& operator<<(std::ostream& stream, const Value& value) {
    return stream << detail::Text::of(value);
}

}  // namespace hantei
