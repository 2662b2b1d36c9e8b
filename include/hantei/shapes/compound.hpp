// Shapes made of other shapes.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <variant>

#include "../core/error.hpp"
#include "shape_traits.hpp"

namespace hantei {

/// The union of up to `N` shapes of type `Part`, which may be a `std::variant`. More than `N` raise `Error`.
/// It is one solid, with no seams between its parts. With an invalid part it is invalid. With none it hits
/// nothing and has invalid `bounds`, but no `Result` counts it as invalid.
template <class Part, std::size_t N = 8>
class Compound {
    static_assert(detail::require_shapes<Part, Part>());

public:
    Compound() = default;
    Compound(std::initializer_list<Part> parts) {
        for (const Part& part : parts) push_back(part);
    }

    /// Adds a part.
    void push_back(const Part& part) {
        if (size_ == N)
            detail::fail("hantei: too many parts for this Compound; raise N in Compound<Part, N>");
        parts_[size_++] = part;
    }

    /// The parts, in the order given. They may be changed in place.
    Part* begin() { return parts_.data(); }
    Part* end() { return begin() + size_; }
    Part& operator[](std::size_t index) { return parts_[index]; }
    const Part* begin() const { return parts_.data(); }
    const Part* end() const { return begin() + size_; }
    const Part& operator[](std::size_t index) const { return parts_[index]; }
    std::size_t size() const { return size_; }

private:
    std::array<Part, N> parts_{};
    std::size_t size_ = 0;
};

namespace detail {

template <class Part, std::size_t N>
struct IsEmpty<Compound<Part, N>> {
    static bool of(const Compound<Part, N>& compound) {
        for (const Part& part : compound) {
            if (!is_empty(part)) return false;
        }
        return true;
    }
};

template <class... Shapes>
struct IsEmpty<std::variant<Shapes...>, Require<(compiles<EmptyTest, Shapes> || ...)>> {
    static bool of(const std::variant<Shapes...>& variant) {
        return !variant.valueless_by_exception() &&
               std::visit([](const auto& held) { return is_empty(held); }, variant);
    }
};

}  // namespace detail

template <class Part, std::size_t N>
struct ShapeTraits<Compound<Part, N>> {
    using Box = Aabb<detail::ShapeCoordinate<Part>>;

    static Box bounds(const Compound<Part, N>& compound) {
        Box all = detail::invalid_box<detail::ShapeCoordinate<Part>>();
        for (const Part& part : compound) {
            if (detail::is_empty(part)) continue;
            const Box box = hantei::bounds(part);
            if (!detail::is_valid_box(box)) return box;
            all = detail::is_valid_box(all) ? detail::box_around(all, box) : box;
        }
        return all;
    }

    template <class Visit>
    static void parts(const Compound<Part, N>& compound, const Box& /*region*/, Visit visit) {
        for (const Part* part = compound.begin(); part != compound.end() && !detail::has_seen_enough(visit);
             ++part) {
            if (!detail::is_empty(*part)) visit(*part);
        }
    }
};

template <class First, class... Rest>
struct ShapeTraits<std::variant<First, Rest...>,
                   std::enable_if_t<(detail::is_shape<First> && ... && detail::is_shape<Rest>)>> {
    static_assert((... && detail::require_shapes<First, Rest>()));
    using Box = Aabb<detail::ShapeCoordinate<First>>;

    static Box bounds(const std::variant<First, Rest...>& variant) {
        if (variant.valueless_by_exception()) return detail::invalid_box<detail::ShapeCoordinate<First>>();
        return std::visit([](const auto& shape) { return hantei::bounds(shape); }, variant);
    }
};

}  // namespace hantei
