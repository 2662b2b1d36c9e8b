// Every shape, and every test between two.
#pragma once

#include "../shapes/outline.hpp"
#include "contains.hpp"
#include "spin.hpp"

// The general routines for `float`, which can be compiled once. They are most of the code that a test of two
// shapes needs. `instance` is `template`, or `extern template`.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types
#define HANTEI_DETAIL_NARROW_PAIR(instance, P, Q)                                       \
    instance bool convex_forms_overlap(const P<float>&, const Q<float>&, Edges);        \
    instance Separation<float> penetration_of(const P<float>&, const Q<float>&, Edges); \
    instance Touch<float> SweepQuestion<float>::in_general(const P<float>&, const Q<float>&) const;

#define HANTEI_DETAIL_NARROW_PHASE(instance)                                                                \
    namespace hantei::detail {                                                                              \
    instance bool hulls_overlap(const Hull<float>&, const Hull<float>&, const double&, bool);               \
    instance Separation<double> hull_separation(const Hull<float>&, const Hull<float>&);                    \
    instance Touch<float> sweep_open(const BoxDifference<float>&, const Aabb<float>&, const Vec2<double>&,  \
                                     const Aabb<float>&);                                                   \
    instance Touch<float> sweep_open(const HullDifference<float>&, const Aabb<float>&, const Vec2<double>&, \
                                     const Aabb<float>&);                                                   \
    instance Touch<float> sweep_closed(const HullDifference<float>&, bool, const Aabb<float>&,              \
                                       const Vec2<double>&, const Aabb<float>&);                            \
    HANTEI_DETAIL_NARROW_PAIR(instance, ConvexShape, ConvexShape)                                           \
    HANTEI_DETAIL_NARROW_PAIR(instance, ConvexShape, Aabb)                                                  \
    HANTEI_DETAIL_NARROW_PAIR(instance, ConvexShape, Circle)                                                \
    HANTEI_DETAIL_NARROW_PAIR(instance, Aabb, ConvexShape)                                                  \
    HANTEI_DETAIL_NARROW_PAIR(instance, Aabb, Circle)                                                       \
    HANTEI_DETAIL_NARROW_PAIR(instance, Circle, ConvexShape)                                                \
    HANTEI_DETAIL_NARROW_PAIR(instance, Circle, Aabb)                                                       \
    HANTEI_DETAIL_NARROW_PAIR(instance, Circle, Circle)                                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

#ifdef HANTEI_SEPARATE_COMPILATION
HANTEI_DETAIL_NARROW_PHASE(extern template)
#endif
