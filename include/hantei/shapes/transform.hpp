// A Placement, worked out.
#pragma once

#include <cmath>

#include "arithmetic.hpp"

namespace hantei::detail {

// In raw coordinates.
template <class T>
struct Transform {
    using F = Real<T>;

    Vec2<T> position{}, pivot{};
    Vec2<F> x_axis{1, 0}, y_axis{0, 1};

    HANTEI_DETAIL_INLINE Vec2<F> turned(const Vec2<F>& v) const { return x_axis * v.x + y_axis * v.y; }

    HANTEI_DETAIL_INLINE Vec2<T> operator()(const Vec2<T>& point) const {
        const Vec2<F> arm = turned(difference<F>(point, pivot));
        return {stepped(position.x, arm.x), stepped(position.y, arm.y)};
    }

    // Whether it only moves and mirrors.
    bool keeps_grid() const {
        return std::abs(x_axis.x) == 1 && std::abs(y_axis.y) == 1 && x_axis.y == 0 && y_axis.x == 0;
    }
};

}  // namespace hantei::detail
