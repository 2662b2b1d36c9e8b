// The convex shapes that are plain aggregates.
#pragma once

#include "../core/aabb.hpp"
#include "../core/number.hpp"

namespace hantei {

/// The points within `radius` of `center`.
template <class T>
struct Circle {
    Vec2<T> center;
    T radius;
};

/// The straight line from `a` to `b`.
template <class T>
struct Segment {
    Vec2<T> a, b;
};

/// The points within `radius` of the segment from `a` to `b`.
template <class T>
struct Capsule {
    Vec2<T> a, b;
    T radius;
};

/// A filled triangle, in either winding.
template <class T>
struct Triangle {
    Vec2<T> a, b, c;
};

/// The box `center` ± `half_size`, turned about its centre by `angle` radians from +x toward +y. It is the
/// polygon of its four corners, each rounded to the nearest `T`.
template <class T>
struct RotatedBox {
    Vec2<T> center;
    Vec2<T> half_size;
    detail::Real<T> angle;
};

template <class T>
Circle(Vec2<T>, T) -> Circle<T>;
template <class T>
Segment(Vec2<T>, Vec2<T>) -> Segment<T>;
template <class T>
Capsule(Vec2<T>, Vec2<T>, T) -> Capsule<T>;
template <class T>
Triangle(Vec2<T>, Vec2<T>, Vec2<T>) -> Triangle<T>;
template <class T>
RotatedBox(Vec2<T>, Vec2<T>, detail::Real<T>) -> RotatedBox<T>;

}  // namespace hantei
