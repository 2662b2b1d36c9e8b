// Every pair of convex shapes beside Box2D's routine for it, on the same pairs and in turns. `speed` is
// hantei's over Box2D's. The bounds of every pair touch, as they do for the pairs that reach an exact test in
// a game, and there are too many pairs for a branch predictor to learn.
#include <benchmark/benchmark.h>
#include <box2d/box2d.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <hantei/shapes.hpp>

#include "turns.hpp"
#include "workload.hpp"

namespace {

using bench::Dice;
using Point = hantei::Vec2<float>;

float number(Dice& dice, double low, double high) { return static_cast<float>(dice(low, high)); }
Point any_point(Dice& dice) { return {number(dice, -2, 2), number(dice, -2, 2)}; }

// Has `count` corners on an ellipse.
std::vector<Point> any_corners(Dice& dice, int count) {
    const Point radii{number(dice, 0.5, 1.5), number(dice, 0.5, 1.5)};
    const hantei::Placement<float> placement{any_point(dice), number(dice, 0, 6.28)};
    std::vector<Point> corners;
    for (int i = 0; i < count; ++i) {
        const float angle =
            (static_cast<float>(i) + number(dice, 0, 0.7)) * 6.28F / static_cast<float>(count);
        corners.push_back(place(Point{radii.x * std::cos(angle), radii.y * std::sin(angle)}, placement));
    }
    return corners;
}

// Each kind draws a shape.
struct Circle {
    static constexpr const char* name = "circle";
    static auto draw(Dice& dice) { return hantei::Circle<float>{any_point(dice), number(dice, 0.5, 1.5)}; }
};
struct Segment {
    static constexpr const char* name = "segment";
    static auto draw(Dice& dice) { return hantei::Segment<float>{any_point(dice), any_point(dice)}; }
};
struct Capsule {
    static constexpr const char* name = "capsule";
    static auto draw(Dice& dice) { return hantei::Capsule<float>{any_point(dice), any_point(dice), 0.3F}; }
};
struct Box {
    static constexpr const char* name = "box";
    static auto draw(Dice& dice) {
        const Point corner = any_point(dice) - Point{1, 1};
        return hantei::Aabb<float>{corner.x, corner.y, corner.x + number(dice, 1, 3),
                                   corner.y + number(dice, 1, 3)};
    }
};
struct Triangle {
    static constexpr const char* name = "triangle";
    static auto draw(Dice& dice) {
        const std::vector<Point> at = any_corners(dice, 3);
        return dice(0, 1) < 0.5 ? hantei::Triangle<float>{at[0], at[1], at[2]}
                                : hantei::Triangle<float>{at[0], at[2], at[1]};
    }
};
struct RotatedBox {
    static constexpr const char* name = "rotated_box";
    static auto draw(Dice& dice) {
        return hantei::RotatedBox<float>{any_point(dice), {1.5F, 0.5F}, number(dice, 0, 6.28)};
    }
};
struct Polygon {
    static constexpr const char* name = "polygon";
    static auto draw(Dice& dice) {
        return hantei::Polygon<float>::from_points(any_corners(dice, static_cast<int>(dice(3, 9))));
    }
};

// The same shape for Box2D, which has it ready in world coordinates. A capsule is an edge with a radius.
b2Vec2 to_box2d(Point point) { return {point.x, point.y}; }

b2CircleShape to_box2d(const hantei::Circle<float>& circle) {
    b2CircleShape shape;
    shape.m_p = to_box2d(circle.center);
    shape.m_radius = circle.radius;
    return shape;
}
b2EdgeShape to_box2d(const hantei::Capsule<float>& capsule) {
    b2EdgeShape shape;
    shape.SetTwoSided(to_box2d(capsule.a), to_box2d(capsule.b));
    shape.m_radius = capsule.radius;
    return shape;
}
b2EdgeShape to_box2d(const hantei::Segment<float>& segment) {
    return to_box2d(hantei::Capsule<float>{segment.a, segment.b, 0});
}

template <std::size_t N>
b2PolygonShape to_box2d(const hantei::Polygon<float, N>& polygon) {
    std::vector<b2Vec2> corners;
    for (const Point corner : polygon) corners.push_back(to_box2d(corner));
    b2PolygonShape shape;
    shape.Set(corners.data(), static_cast<int>(corners.size()));
    shape.m_radius = 0;
    return shape;
}
b2PolygonShape to_box2d(const hantei::Aabb<float>& box) { return to_box2d(place(box, {})); }
b2PolygonShape to_box2d(const hantei::Triangle<float>& triangle) {
    return to_box2d(hantei::Polygon<float>{triangle.a, triangle.b, triangle.c});
}
b2PolygonShape to_box2d(const hantei::RotatedBox<float>& box) {
    const auto [x, y] = box.half_size;
    return to_box2d(place(hantei::Aabb<float>{-x, -y, x, y}, {box.center, box.angle}));
}

const b2Transform identity{b2Vec2{0, 0}, b2Rot{0}};

void collide(b2Manifold* out, const b2CircleShape* p, const b2CircleShape* q) {
    b2CollideCircles(out, p, identity, q, identity);
}
void collide(b2Manifold* out, const b2EdgeShape* p, const b2CircleShape* q) {
    b2CollideEdgeAndCircle(out, p, identity, q, identity);
}
void collide(b2Manifold* out, const b2PolygonShape* p, const b2CircleShape* q) {
    b2CollidePolygonAndCircle(out, p, identity, q, identity);
}
void collide(b2Manifold* out, const b2PolygonShape* p, const b2EdgeShape* q) {
    b2CollideEdgeAndPolygon(out, q, identity, p, identity);
}
void collide(b2Manifold* out, const b2PolygonShape* p, const b2PolygonShape* q) {
    b2CollidePolygons(out, p, identity, q, identity);
}

// Box2D 2.4 has no routine for two capsules. This is the usual one: the nearest points of their cores
// (Ericson, Real-Time Collision Detection, section 5.1.9). It has no depth for cores that cross.
void collide(b2Manifold* out, const b2EdgeShape* p, const b2EdgeShape* q) {
    const b2Vec2 u = p->m_vertex2 - p->m_vertex1, v = q->m_vertex2 - q->m_vertex1,
                 w = p->m_vertex1 - q->m_vertex1;
    const float uu = b2Dot(u, u), uv = b2Dot(u, v), vv = b2Dot(v, v), uw = b2Dot(u, w), vw = b2Dot(v, w);
    const float scale = uu * vv - uv * uv;
    float s = scale > 0 ? b2Clamp((uv * vw - uw * vv) / scale, 0.0F, 1.0F) : 0;
    const float free = (uv * s + vw) / vv, t = b2Clamp(free, 0.0F, 1.0F);
    if (t != free) s = b2Clamp((uv * t - uw) / uu, 0.0F, 1.0F);
    out->localNormal = t * v - s * u - w;
    out->pointCount = out->localNormal.Normalize() <= p->m_radius + q->m_radius ? 1 : 0;
    benchmark::DoNotOptimize(*out);
}

template <class Answer>
bool kept(const Answer& answer) {
    if (answer) benchmark::DoNotOptimize(*answer);
    return answer.has_value();
}

// Each question has the two libraries' ways to answer it.
struct Overlap {
    static constexpr const char* name = "overlap";

    template <class P, class Q>
    static bool ours(const P& p, const Q& q) {
        return overlaps(p, q);
    }
    static bool theirs(const b2Shape& p, const b2Shape& q) {
        return b2TestOverlap(&p, 0, &q, 0, identity, identity);
    }
};

// Box2D's manifold still lacks the depth, and for a circle the normal.
struct Contact {
    static constexpr const char* name = "contact";

    template <class P, class Q>
    static bool ours(const P& p, const Q& q) {
        return kept(contact(p, q));
    }
    template <class P, class Q>
    static bool theirs(const P& p, const Q& q) {
        b2Manifold manifold;
        collide(&manifold, &p, &q);
        return manifold.pointCount > 0;
    }
};

// The ray runs along the segment.
struct Ray {
    static constexpr const char* name = "ray";

    template <class P>
    static bool ours(const P& p, const hantei::Segment<float>& ray) {
        return kept(sweep(ray.a, ray.b - ray.a, p));
    }
    template <class P>
    static bool theirs(const P& p, const b2EdgeShape& ray) {
        b2RayCastOutput out;
        return p.P::RayCast(&out, {ray.m_vertex1, ray.m_vertex2, 1}, identity, 0);
    }
};

// Starts outside of the shapes, since Box2D reports nothing from inside.
struct LongSegment {
    static constexpr const char* name = "ray";
    static auto draw(Dice& dice) {
        const Point middle = any_point(dice), half = place(Point{8, 0}, {{}, number(dice, 0, 6.28)});
        return hantei::Segment<float>{middle - half, middle + half};
    }
};

template <class Question, class P, class Q>
void time_pairs(benchmark::State& state) {
    constexpr std::size_t count = 4096;
    Dice dice;
    std::vector<std::pair<decltype(P::draw(dice)), decltype(Q::draw(dice))>> ours;
    std::vector<std::pair<decltype(to_box2d(ours[0].first)), decltype(to_box2d(ours[0].second))>> theirs;
    while (ours.size() < count) {
        const auto p = P::draw(dice);
        const auto q = Q::draw(dice);
        if (!overlaps(bounds(p), bounds(q))) continue;
        ours.emplace_back(p, q);
        theirs.emplace_back(to_box2d(p), to_box2d(q));
    }
    std::uint64_t our_hits = 0, their_hits = 0;
    const auto own = [&] {
        our_hits = 0;
        for (const auto& [p, q] : ours) our_hits += Question::ours(p, q) ? 1U : 0U;
        return our_hits;
    };
    const auto rival = [&] {
        their_hits = 0;
        for (const auto& [p, q] : theirs) their_hits += Question::theirs(p, q) ? 1U : 0U;
        return their_hits;
    };
    bench::time_in_turns(
        state, [] { benchmark::ClobberMemory(); }, own, rival, false);
    // Box2D's contact of a polygon and an edge is only approximate at a round end.
    constexpr bool is_rough = std::is_same_v<Question, Contact> && std::is_same_v<Q, Capsule>;
    if (std::abs(static_cast<double>(our_hits) - static_cast<double>(their_hits)) >
        count / (is_rough ? 5.0 : 100.0))
        state.SkipWithError("the two disagree");
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(count));
}

template <class Question, class P, class Q>
void add() {
    const std::string name = std::string(Question::name) + "/" + P::name +
                             (std::is_same_v<Question, Ray> ? "" : std::string("/") + Q::name);
    benchmark::RegisterBenchmark(name.c_str(), time_pairs<Question, P, Q>)->UseManualTime();
}

template <class P, class Q>
void add_pair() {
    add<Overlap, P, Q>();
    if constexpr (!std::is_same_v<P, Segment> || !std::is_same_v<Q, Segment>) add<Contact, P, Q>();
}

// Each kind with itself and with those after it.
template <class First, class... Rest>
bool add_all() {
    add_pair<First, First>();
    (add_pair<First, Rest>(), ...);
    // Box2D has no ray at an edge with a radius.
    if constexpr (!std::is_same_v<First, Capsule>) add<Ray, First, LongSegment>();
    if constexpr (sizeof...(Rest) > 0) add_all<Rest...>();
    return true;
}

const bool are_added = add_all<Polygon, RotatedBox, Triangle, Box, Capsule, Segment, Circle>();

// One frame of pushing circles apart, beside the plain check of their boxes. Arguments: how many, and how
// many times as crowded as the usual scene they are.
void push_apart(benchmark::State& state) {
    struct Ball {
        hantei::Circle<float> hitbox;
        Point push;
    };
    struct Crate {
        hantei::Aabb<float> hitbox;
        Point push;
    };
    const auto count = static_cast<std::size_t>(state.range(0));
    const double side = bench::world_side(count) / std::sqrt(static_cast<double>(state.range(1)));
    Dice dice;
    std::vector<Ball> balls(count);
    std::vector<Crate> crates(count);
    const auto scatter = [&] {
        for (std::size_t k = 0; k < count; ++k) {
            balls[k] = {{{number(dice, 0, side), number(dice, 0, side)}, number(dice, 4, 12)}, {}};
            crates[k] = {bounds(balls[k].hitbox), {}};
        }
    };
    const auto part = [](auto& p, auto& q, Point push) {
        p.push -= push;
        q.push += push;
    };
    hantei::Checker checker;
    const auto own = [&] {
        return checker
            .hitcheck_contacts_self(balls,
                                    [&](Ball& p, Ball& q, const hantei::Contact<float>& contact) {
                                        part(p, q, contact.normal * (contact.depth / 2));
                                    })
            .hits;
    };
    const auto boxes = [&] {
        return checker.hitcheck_self(crates, [&](Crate& p, Crate& q) { part(p, q, {1, 1}); }).hits;
    };
    bench::time_in_turns(state, scatter, own, boxes, false);
}
BENCHMARK(push_apart)->ArgsProduct({{5000}, {1, 4}})->UseManualTime();

}  // namespace
