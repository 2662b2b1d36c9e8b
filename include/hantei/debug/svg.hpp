// Sets as a picture.
#pragma once

#include <cmath>
#include <iterator>
#include <string>
#include <vector>

#include "../check/motion.hpp"
#include "draw.hpp"
#include "text.hpp"

namespace hantei {
namespace detail {

// Whether a coordinate is at the end of a wide type's range, and so stands for infinity.
template <class T>
bool is_endless(T coordinate) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::abs(coordinate) >= coordinate_limit<T>;
    } else {
        return sizeof(T) >= sizeof(int) &&
               (coordinate == highest<T> || (std::is_signed_v<T> && coordinate == lowest<T>));
    }
}

// Collects lines in the world, and scales them to fit once all are known. It knows no user's type.
class Picture {
public:
    // The lines that follow are one object's. Its `title` shows when the pointer rests on it.
    void add_object(std::size_t set, std::string title, bool is_deleted) {
        objects_.push_back({set, std::move(title), is_deleted, {}});
    }

    // T is a raw coordinate type.
    template <class T>
    void add_line(const Vec2<T>& from, const Vec2<T>& to) {
        objects_.back().lines.push_back({add_point(from), add_point(to)});
    }

    std::string svg() const {
        const Stretch across = across_.value_or(Stretch{}), down = down_.value_or(Stretch{});
        const Aabb<double> world{across.first, down.first, across.second, down.second};
        const double extent = larger(world.size().x, world.size().y);
        const double scale = extent > least_normal<double> * longer_side ? longer_side / extent : 1;
        const Vec2<double> size = world.size() * scale + Vec2<double>{2 * margin, 2 * margin};
        const auto place = [&](const Vec2<double>& point) {
            const Vec2<double> at =
                (point - Vec2<double>{world.x1, world.y1}) * scale + Vec2<double>{margin, margin};
            // Only what is endless lies outside, and it ends out of sight.
            return pixels(nearest_in_box(Aabb<double>{0, 0, size.x, size.y}.grown(margin), at));
        };

        std::string text = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 " + pixels(size) +
                           "' fill='none' stroke-linecap='round' style='background: white'>\n<title>" +
                           Text::of(world) + "</title>\n";
        for (const Object& object : objects_) {
            text += std::string("<path stroke='") + colors[object.set % std::size(colors)] + "'";
            if (object.is_deleted) text += " stroke-dasharray='2 4' opacity='0.5'";
            if (object.lines.size() == 1 && object.lines[0].a == object.lines[0].b)
                text += " stroke-width='5'";
            text += " d='";
            for (std::size_t k = 0; k < object.lines.size(); ++k) {
                const Segment<double>& line = object.lines[k];
                if (k == 0 || line.a != object.lines[k - 1].b) text += 'M' + place(line.a);
                text += 'L' + place(line.b);
            }
            text += "'><title>" + object.title + "</title></path>\n";
        }
        return text + "</svg>\n";
    }

private:
    static constexpr double longer_side = 1000, margin = 20, steps_per_pixel = 100;
    HANTEI_DETAIL_PRIVATE static constexpr const char* colors[] = {"blue",       "red",    "green",
                                                                   "darkorange", "purple", "teal"};

    using Stretch = std::pair<double, double>;  // What it shows of one axis.

    struct Object {
        std::size_t set;
        std::string title;
        bool is_deleted;
        std::vector<Segment<double>> lines;
    };

    static std::string pixels(const Vec2<double>& point) {
        const auto rounded = [](double value) {
            return number_text(std::round(value * steps_per_pixel) / steps_per_pixel);
        };
        return rounded(point.x) + ' ' + rounded(point.y);
    }

    template <class T>
    Vec2<double> add_point(const Vec2<T>& point) {
        const Vec2<double> at = vec2_cast<double>(point);
        if (!detail::is_endless(point.x)) across_ = extended(across_, at.x);
        if (!detail::is_endless(point.y)) down_ = extended(down_, at.y);
        return at;
    }

    static Stretch extended(const std::optional<Stretch>& stretch, double to) {
        return stretch ? Stretch{smaller(stretch->first, to), larger(stretch->second, to)} : Stretch{to, to};
    }

    std::vector<Object> objects_;
    std::optional<Stretch> across_, down_;
};

template <class S>
void add_shape(Picture& picture, std::size_t set, const std::string& name, const S& shape, bool is_deleted) {
    const char* state = !hantei::is_valid(shape) ? " (invalid): " : is_deleted ? " (deleted): " : ": ";
    picture.add_object(set, name + state + Text::of_any_shape(shape), is_deleted);
    detail::draw_raw(shape, [&](const auto& from, const auto& to) { picture.add_line(from, to); });
}

// The arm from the pivot to the shape's farthest point, and the arc of that point, for up to one turn.
template <class S, class R>
void add_spin(Picture& picture, const S& shape, const Spin<R>& spin) {
    if (!can_spin(raw_value(hantei::bounds(shape)), spin) || spin.angle == 0) return;
    Vec2<double> arm{};
    detail::draw_raw(shape, [&](const Vec2<R>& from, const Vec2<R>& to) {
        for (const Vec2<double>& own :
             {difference<double>(from, spin.pivot), difference<double>(to, spin.pivot)})
            arm = dot(own, own) > dot(arm, arm) ? own : arm;
    });
    constexpr double half_turn = 2 * quarter_turn;
    const double angle = larger(-2 * half_turn, smaller(static_cast<double>(spin.angle), 2 * half_turn));
    const auto lines = static_cast<int>(std::ceil(std::abs(angle) / half_turn * lines_per_half_circle));
    const Vec2<double> pivot = vec2_cast<double>(spin.pivot);
    Vec2<double> from = pivot;
    for (int k = 0; k <= lines; ++k) {
        const Vec2<double> to = pivot + turned_by(arm, unit_vector(angle * k / lines));
        picture.add_line(std::exchange(from, to), to);
    }
}

template <class Reader, class Element>
void add_element(Picture& picture, std::size_t set, const std::string& name, const Reader& reader,
                 Element& element) {
    if (reader.is_absent(element)) return;
    const auto& hitbox = reader.own_hitbox(element);
    if constexpr (Reader::structure == Structure::grid) {
        picture.add_object(set, name + ": " + Text::of(element), reader.is_gone(element));
        detail::draw_raw(hitbox, [&](const auto& from, const auto& to) { picture.add_line(from, to); });
    } else {
        detail::add_shape(picture, set, name, hitbox, reader.is_gone(element));
    }
    if constexpr (Reader::has_spin) detail::add_spin(picture, hitbox, spin_of(reader, element));
    if constexpr (Reader::has_motion) {
        const auto box = raw_value(hantei::bounds(hitbox));
        const auto motion = motion_of(reader, element);
        if (!is_valid_box(box) || !in_range(motion)) return;
        const Vec2<double> from = vec2_cast<double>(finite_box(box).center());
        picture.add_line(from, from + vec2_cast<double>(motion));
    }
}

// An argument of `to_svg`.
template <class Set>
void add_set(Picture& picture, std::size_t number, Set& set) {
    const std::string name = "set " + number_text(number);
    if constexpr (is_shape<ShapeOf<Bare<Set>>>) {
        if constexpr (require_number<CoordinateIn<Bare<Set>>>())
            detail::add_shape(picture, number, name, detail::as_shape(set), false);
    } else if constexpr (require_members<Set, true>()) {
        const auto add_member = [&](const auto& reader, Id /*member*/) {
            return reader.for_each(0, [&](Position k, auto& element) {
                if constexpr (require_number<typename Bare<decltype(reader)>::Coordinate>())
                    detail::add_element(picture, number, name + ", object " + number_text(k), reader,
                                        element);
                return true;
            });
        };
        detail::for_each_member(set, add_member);
    }
}

}  // namespace detail

/// The text of an SVG file that shows the outlines of all the hitboxes, scaled to fit, with y pointing down.
/// Each argument is any set, or a single shape, and gets a colour: blue, red, green, orange, purple, teal,
/// and again. An `Index` shows its objects as they are now.
///
/// Deleted objects are dashed, and a motion is a line from its object's middle. A spin is a line from its
/// pivot to the object's farthest point, and the arc of that point. In a browser, resting the pointer on an
/// outline names the object. An invalid one has its name in the file, and no outline.
template <class... Sets>
[[nodiscard]] std::string to_svg(Sets&&... sets) {
    detail::Picture picture;
    [[maybe_unused]] std::size_t number = 0;
    (detail::add_set(picture, number++, sets), ...);
    return picture.svg();
}

}  // namespace hantei
