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
/// With no parts, or an invalid one, it is invalid. It is one solid, with no seams between its parts.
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

template <class Part, std::size_t N>
struct ShapeTraits<Compound<Part, N>> {
    using Box = Aabb<detail::ShapeCoordinate<Part>>;

    static Box bounds(const Compound<Part, N>& compound) {
        Box all = detail::invalid_box<detail::ShapeCoordinate<Part>>();
        for (const Part& part : compound) {
            const Box box = hantei::bounds(part);
            if (!detail::is_valid_box(box)) return box;
            all = &part == compound.begin() ? box : detail::box_around(all, box);
        }
        return all;
    }

    template <class Visit>
    static void parts(const Compound<Part, N>& compound, const Box& /*region*/, Visit visit) {
        for (const Part* part = compound.begin(); part != compound.end() && !detail::has_seen_enough(visit);
             ++part)
            visit(*part);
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
