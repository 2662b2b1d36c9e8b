// Why a pair hits or does not, in words.
#pragma once

#include <locale>
#include <sstream>
#include <string>

#include "../check/swept_check.hpp"
#include "../index/index.hpp"
#include "../narrowphase/contact.hpp"
#include "text.hpp"

namespace hantei {
namespace detail {

// One of the two objects, with how its set is read.
template <class Reader, class Element>
struct Suspect {
    static constexpr bool is_swept = SweptBounds::is_swept<Reader>;

    const char* name;
    const Reader& reader;
    Element& element;

    decltype(auto) hitbox() const { return reader.hitbox(element); }

    bool can_spin() const {
        return detail::can_spin(raw_value(hantei::bounds(hitbox())), spin_of(reader, element));
    }

    // Why it hits nothing at all, or else an empty text.
    std::string obstacle() const {
        constexpr bool is_tile = Reader::structure == Structure::grid;
        const std::string subject = std::string("the ") + name;
        if (!reader.has(element))
            return subject +
                   (is_tile ? " object is an empty tile" : " object is null, which counts as deleted");
        if (reader.is_deleted(element)) return subject + " object is deleted";
        if (!reader.keeps(element)) return subject + " object is filtered out";
        if (reader.is_absent(element)) return subject + " hitbox has no parts";
        if constexpr (!is_tile) {
            if (!hantei::is_valid(hitbox()))
                return subject + " hitbox is invalid: " + hantei::to_string(reader.own_hitbox(element));
        }
        return {};
    }
};

template <class Set>
std::string staleness(const char* name, Set& set) {
    if constexpr (is_view<Bare<Set>>) {
        return detail::staleness(name, KindOf<Set>::inner(set));
    } else if constexpr (is_index<Set>) {
        if (set.is_stale())
            return std::string("The ") + name +
                   " set's Index is stale and may miss this pair; call update() or rebuild(). ";
    }
    return {};
}

// Why the mask of one object keeps it from the other, or else an empty text.
inline std::string layer_obstacle(const char* name, const Layers& own, const char* other_name,
                                  const Layers& other) {
    if ((own.mask & other.layer) != 0) return {};
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::hex << std::showbase << "their layers do not meet: the " << name << " object's mask "
         << own.mask << " has no bit of the " << other_name << " one's layer " << other.layer;
    return text.str();
}

// Of two valid shapes.
template <class P, class Q>
std::string geometry_verdict(const P& p, const Q& q, Edges edges) {
    const auto touch = hantei::contact(p, q, Edges::closed);
    if (!touch) {
        const auto apart = hantei::distance(p, q);
        if (apart == highest<decltype(+apart)>) return "No hit: a shape is invalid or out of range.";
        return "No hit: they are apart by " + number_text(apart) + ".";
    }
    const bool is_hit = hantei::overlaps(p, q, edges);
    if (hantei::overlaps(p, q, Edges::open)) {
        if (is_hit) return "Hit: they overlap by " + number_text(touch->depth) + ".";
        return "No hit: a box has no area, which " + Text::of(edges) + " requires.";
    }
    return is_hit ? "Hit: they are only touching, which counts under " + Text::of(edges) + "."
                  : "No hit: they are only touching, which does not count under " + Text::of(edges) + ".";
}

template <class First, class Second>
std::string swept_verdict(const First& first, const Second& second, Edges edges) {
    const auto motion = motion_of(first.reader, first.element) - motion_of(second.reader, second.element);
    if (!in_range(motion)) return " A swept check skips them, since a motion is NaN or infinite.";
    if (!first.can_spin() || !second.can_spin())
        return " A swept check skips them, since a spin is NaN or infinite, or turns an infinite shape.";
    const auto touch =
        Procedure<Feature::swept>{edges}(first.reader, first.element, second.reader, second.element);
    return touch ? " In a swept check they meet at time " + number_text(touch->time) + "."
                 : " In a swept check they do not meet.";
}

// The reasons come in the order in which a check asks for them.
template <class First, class Second>
std::string verdict(const First& first, const Second& second, Edges edges) {
    std::string obstacle = first.obstacle();
    if (obstacle.empty()) obstacle = second.obstacle();
    if (obstacle.empty() && (first.reader.has_layers || second.reader.has_layers)) {
        const Layers p = first.reader.layers(first.element), q = second.reader.layers(second.element);
        obstacle = layer_obstacle(first.name, p, second.name, q);
        if (obstacle.empty()) obstacle = layer_obstacle(second.name, q, first.name, p);
    }
    if (!obstacle.empty()) return "No hit: " + obstacle + ".";

    std::string text = detail::geometry_verdict(first.hitbox(), second.hitbox(), edges);
    if constexpr (First::is_swept || Second::is_swept) text += detail::swept_verdict(first, second, edges);
    return text;
}

// What `describe(suspect)` says of the object at a position.
template <class Set, class Describe>
std::string describe_at(const char* name, Set& set, std::size_t position, const Describe& describe) {
    std::string text;
    const auto reader = detail::reader_of(set);
    reader.visit_at(position, [&](auto& element) {
        text = describe(Suspect<Bare<decltype(reader)>, std::remove_reference_t<decltype(element)>>{
            name, reader, element});
    });
    if (text.empty())
        fail("hantei: explain() was given a position past a set's end; pass a position in the set");
    return text;
}

}  // namespace detail

/// Says in words whether `hitcheck(edges, a, b, ...)` would deliver `a[i]` and `b[j]` now, and why: an object
/// is deleted, a hitbox is invalid, their layers do not meet, they are only touching, or they are apart or
/// overlap by so much. Pass the same views, `Index` or tile map as to the check. If a set has a motion or a
/// spin, it also says what a swept check would find.
///
/// It warns of an `Index` that is stale, and then judges the objects as they are now. The text is for people,
/// and may change between versions. It may read both sets whole. A position past a set's end raises `Error`.
template <class A, class B>
[[nodiscard]] std::string explain(A&& a, std::size_t i, B&& b, std::size_t j, Edges edges = Edges::closed) {
    if constexpr (detail::require_measurable<std::remove_reference_t<A>, std::remove_reference_t<B>>()) {
        const std::string verdict = detail::describe_at("first", a, i, [&](const auto& first) {
            return detail::describe_at(
                "second", b, j, [&](const auto& second) { return detail::verdict(first, second, edges); });
        });
        return detail::staleness("first", a) + detail::staleness("second", b) + verdict;
    } else {
        return {};
    }
}

/// The same for two shapes, or two objects that need no view.
template <class P, class Q>
[[nodiscard]] std::string explain(P&& p, Q&& q, Edges edges = Edges::closed) {
    return hantei::explain(hantei::one(p), 0, hantei::one(q), 0, edges);
}

}  // namespace hantei
