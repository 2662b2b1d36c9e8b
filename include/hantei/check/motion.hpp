// How the objects of a set move and turn in a frame, and the boxes that they cover on their way.
#pragma once

#include "../narrowphase/spin.hpp"
#include "../snapshot/source.hpp"

namespace hantei::detail {

template <class Reader>
using MotionOf = decltype(std::declval<const Reader&>().motion(std::declval<typename Reader::Element&>()));
template <class Motion>
using HasXy = decltype(static_cast<double>(raw_value(std::declval<Motion>().x)),
                       static_cast<double>(raw_value(std::declval<Motion>().y)));

// True, or else one readable error.
template <class Reader>
constexpr bool require_motion() {
    if constexpr (Reader::has_spin) {
        using Given = decltype(const_ref<Reader>().spin(std::declval<typename Reader::Element&>()));
        constexpr bool is_spin = std::is_same_v<Given, Spin<typename Reader::Coordinate>>;
        static_assert(is_spin,
                      "hantei: a spin must take an object and give a hantei::Spin of its hitbox's coordinate "
                      "type, such as &T::spin");
        if (!is_spin) return false;
    }
    if constexpr (Reader::has_motion) {
        constexpr bool is_vector = compiles<HasXy, MotionOf<Reader>>;
        static_assert(is_vector,
                      "hantei: a motion must take an object and give something with an x and a y, such as "
                      "&T::step for a Vec2");
        return is_vector;
    } else {
        return true;
    }
}

template <class Reader, class Element, class F = Real<typename Reader::Coordinate>>
HANTEI_DETAIL_INLINE Vec2<F> motion_of(const Reader& reader, Element& element) {
    if constexpr (Reader::has_motion) {
        const auto motion = reader.motion(element);
        return {static_cast<F>(raw_value(motion.x)), static_cast<F>(raw_value(motion.y))};
    } else {
        return {};
    }
}

template <class Reader, class Element>
HANTEI_DETAIL_INLINE Spin<Raw<typename Reader::Coordinate>> spin_of(const Reader& reader, Element& element) {
    if constexpr (Reader::has_spin) {
        return raw_spin(reader.spin(element));
    } else {
        return {};
    }
}

struct SweptBounds {
    template <class Reader>
    static constexpr bool is_swept = Reader::has_motion || Reader::has_spin;

    template <class Reader, class Element>
    HANTEI_DETAIL_INLINE Aabb<typename Reader::Coordinate> operator()(const Reader& reader,
                                                                      Element& element) const {
        if constexpr (Reader::has_spin) {
            using T = typename Reader::Coordinate;
            const Aabb<Raw<T>> box = raw_value(hantei::bounds(reader.hitbox(element)));
            const auto spin = spin_of(reader, element);
            if (!can_spin(box, spin)) return invalid_box<T>();
            return detail::swept_bounds(from_raw<T>(turning_box(box, spin)), motion_of(reader, element));
        } else if constexpr (Reader::has_motion) {
            return detail::swept_bounds(reader.hitbox(element), motion_of(reader, element));
        } else {
            return HitboxBounds{}(reader, element);
        }
    }

    template <class Reader>
    static constexpr bool has_band =
        !Reader::has_spin && (Reader::has_motion || HitboxBounds::has_band<Reader>);

    template <class Reader, class Element>
    static Band band(const Reader& reader, Element& element) {
        if constexpr (Reader::has_spin) {
            return {};
        } else if constexpr (Reader::has_motion) {
            const auto box = hantei::bounds(reader.hitbox(element));
            const auto motion = motion_of(reader, element);
            return band_of_motion(box, motion, swept_box(box, motion));
        } else {
            return HitboxBounds::band(reader, element);
        }
    }
};

}  // namespace hantei::detail
