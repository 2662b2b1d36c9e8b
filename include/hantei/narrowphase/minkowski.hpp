// Every question about two convex shapes P and Q is one about the origin and their Minkowski difference
// P - Q = {p - q}, which is the set of moves of Q that leave it touching P. That set is a convex polygon
// grown by both radii, and its sides are those of P and of -Q, merged by direction (de Berg et al.,
// Computational Geometry, section 13.3).
#pragma once

#include <cmath>
#include <initializer_list>
#include <type_traits>

#include "../shapes/arithmetic.hpp"
#include "../shapes/hull.hpp"

namespace hantei::detail {

// A side of the difference. `along` has the direction of `to - from`, but comes straight from a shape, so it
// keeps its accuracy. If it is floating and follows an axis it has length 1: products with it are then exact,
// and a box is as exact when it is infinite as when it is small.
template <class N>
struct Side {
    Vec2<N> from, to, along;
    bool is_of_first = false;  // Whether it is a side of P.

    HANTEI_DETAIL_INLINE bool faces_origin() const { return turns_left(along, from); }
};

// The two ends of the difference by `comes_before`. They are all there is of one without sides.
template <class N, class T>
HANTEI_DETAIL_INLINE Vec2<N> first_corner(const Hull<T>& p, const Hull<T>& q) {
    return difference<N>(p.corners[0], q.corners[q.turn]);
}
template <class N, class T>
HANTEI_DETAIL_INLINE Vec2<N> last_corner(const Hull<T>& p, const Hull<T>& q) {
    return difference<N>(p.corners[p.turn], q.corners[0]);
}

// Whether the origin lies between those ends. If so, and no side faces it, it is inside.
template <class T>
HANTEI_DETAIL_INLINE bool spans_origin(const Hull<T>& p, const Hull<T>& q) {
    return !comes_before(q.corners[q.turn], p.corners[0]) && !comes_before(p.corners[p.turn], q.corners[0]);
}

// One chain of the difference, as a cursor. Within a chain directions differ by less than half a turn, so a
// cross product orders them.
template <class N, class T>
class ChainCursor {
public:
    HANTEI_DETAIL_INLINE static ChainCursor lower(const Hull<T>& p, const Hull<T>& q) {
        return {p.corners, p.corners + p.turn, q.corners + q.turn, q.corners + q.sides};
    }
    HANTEI_DETAIL_INLINE static ChainCursor upper(const Hull<T>& p, const Hull<T>& q) {
        return {p.corners + p.turn, p.corners + p.sides, q.corners, q.corners + q.turn};
    }

    HANTEI_DETAIL_INLINE bool done() const { return p_ == p_end_ && q_ == q_end_; }

    // Whether the corner reached so far comes before the origin.
    HANTEI_DETAIL_INLINE bool before_origin() const { return comes_before(*p_, *q_); }

    HANTEI_DETAIL_INLINE Side<N> next() {
        HANTEI_DETAIL_ASSERT(!done());
        const Vec2<N> from = difference<N>(*p_, *q_);
        const bool from_p = q_ == q_end_ || (p_ != p_end_ && turns_left(difference<N>(p_[1], *p_),
                                                                        difference<N>(*q_, q_[1])));
        Vec2<N> along = from_p ? difference<N>(p_[1], *p_) : difference<N>(*q_, q_[1]);
        ++(from_p ? p_ : q_);
        if constexpr (std::is_floating_point_v<N>) {
            if (along.x == 0) along.y = std::copysign(N{1}, along.y);
            if (along.y == 0) along.x = std::copysign(N{1}, along.x);
        }
        return {from, difference<N>(*p_, *q_), along, from_p};
    }

private:
    HANTEI_DETAIL_INLINE ChainCursor(const Vec2<T>* p, const Vec2<T>* p_end, const Vec2<T>* q,
                                     const Vec2<T>* q_end)
        : p_(p), p_end_(p_end), q_(q), q_end_(q_end) {}

    const Vec2<T>*p_, *p_end_, *q_, *q_end_;
};

template <class N, class T, class Visit>
HANTEI_DETAIL_INLINE void for_each_side(const Hull<T>& p, const Hull<T>& q, Visit visit) {
    for (auto chain : {ChainCursor<N, T>::lower(p, q), ChainCursor<N, T>::upper(p, q)}) {
        while (!chain.done()) visit(chain.next());
    }
}

}  // namespace hantei::detail
