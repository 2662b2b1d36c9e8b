// The exact tests beside Box2D's, on the same pairs. The bounds of every pair touch, as they do for the pairs
// that reach an exact test in a game, and there are too many pairs for a branch predictor to learn.
#include <benchmark/benchmark.h>
#include <box2d/box2d.h>

#include <cmath>
#include <cstddef>
#include <random>
#include <utility>
#include <vector>

#include <hantei/shapes.hpp>

namespace {

using Point = hantei::Vec2<float>;

float uniform(std::mt19937& random, float low, float high) {
    return std::uniform_real_distribution<float>{low, high}(random);
}

Point random_point(std::mt19937& random) { return {uniform(random, -2, 2), uniform(random, -2, 2)}; }

// Each kind makes one shape for both libraries.
struct Circle {
    hantei::Circle<float> ours;
    b2CircleShape theirs;

    explicit Circle(std::mt19937& random) : ours{random_point(random), uniform(random, 0.5F, 1.5F)} {
        theirs.m_p.Set(ours.center.x, ours.center.y);
        theirs.m_radius = ours.radius;
    }
};

// Has 3 to 8 corners on an ellipse.
struct Polygon {
    hantei::Polygon<float> ours;
    b2PolygonShape theirs;

    explicit Polygon(std::mt19937& random) {
        const int count = std::uniform_int_distribution<int>{3, 8}(random);
        const Point radii{uniform(random, 0.5F, 1.5F), uniform(random, 0.5F, 1.5F)};
        const hantei::Placement<float> placement{random_point(random), uniform(random, 0, 6.28F)};
        std::vector<b2Vec2> corners;
        for (int i = 0; i < count; ++i) {
            const float angle =
                (static_cast<float>(i) + uniform(random, 0, 0.7F)) * 6.28F / static_cast<float>(count);
            const Point corner =
                place(Point{radii.x * std::cos(angle), radii.y * std::sin(angle)}, placement);
            corners.emplace_back(corner.x, corner.y);
        }
        ours = hantei::Polygon<float>::from_points(corners);
        theirs.Set(corners.data(), count);
        theirs.m_radius = 0;
    }
};

struct Box {
    hantei::Aabb<float> ours;

    explicit Box(std::mt19937& random) {
        const Point corner = random_point(random);
        ours = {corner.x, corner.y, corner.x + uniform(random, 1, 3), corner.y + uniform(random, 1, 3)};
    }
};

struct Capsule {
    hantei::Capsule<float> ours;

    explicit Capsule(std::mt19937& random) : ours{random_point(random), random_point(random), 0.3F} {}
};

struct RotatedBox {
    hantei::RotatedBox<float> ours;

    explicit RotatedBox(std::mt19937& random)
        : ours{random_point(random), {1.5F, 0.5F}, uniform(random, 0, 6.28F)} {}
};

// Times `test` on one member of each kind, so that neither library has the other's shapes in its cache.
template <class P, class Q, class Pick, class Test>
void time_pairs(benchmark::State& state, Pick pick, Test test) {
    constexpr std::size_t count = 4096;
    std::mt19937 random{1};
    std::vector<std::pair<decltype(pick(P{random})), decltype(pick(Q{random}))>> pairs;
    while (pairs.size() < count) {
        const P p{random};
        const Q q{random};
        if (overlaps(bounds(p.ours), bounds(q.ours))) pairs.emplace_back(pick(p), pick(q));
    }
    std::size_t hits = 0;
    while (state.KeepRunningBatch(count)) {
        hits = 0;
        for (const auto& [p, q] : pairs) hits += test(p, q) ? 1U : 0U;
        benchmark::ClobberMemory();
    }
    state.counters["hits"] = static_cast<double>(hits);
}

constexpr auto ours = [](const auto& kind) { return kind.ours; };
constexpr auto theirs = [](const auto& kind) { return kind.theirs; };

template <class Answer>
bool kept(const Answer& answer) {
    if (answer) benchmark::DoNotOptimize(*answer);
    return answer.has_value();
}

const b2Transform identity{b2Vec2{0, 0}, b2Rot{0}};

void collide(b2Manifold& manifold, const b2CircleShape& p, const b2CircleShape& q) {
    b2CollideCircles(&manifold, &p, identity, &q, identity);
}
void collide(b2Manifold& manifold, const b2PolygonShape& p, const b2CircleShape& q) {
    b2CollidePolygonAndCircle(&manifold, &p, identity, &q, identity);
}
void collide(b2Manifold& manifold, const b2PolygonShape& p, const b2PolygonShape& q) {
    b2CollidePolygons(&manifold, &p, identity, &q, identity);
}

template <class P, class Q>
void hantei_overlaps(benchmark::State& state) {
    time_pairs<P, Q>(state, ours, [](const auto& p, const auto& q) { return overlaps(p, q); });
}

template <class P, class Q>
void box2d_test_overlap(benchmark::State& state) {
    time_pairs<P, Q>(state, theirs, [](const auto& p, const auto& q) {
        return b2TestOverlap(&p, 0, &q, 0, identity, identity);
    });
}

template <class P, class Q>
void hantei_contact(benchmark::State& state) {
    time_pairs<P, Q>(state, ours, [](const auto& p, const auto& q) { return kept(contact(p, q)); });
}

template <class P, class Q>
void box2d_collide(benchmark::State& state) {
    time_pairs<P, Q>(state, theirs, [](const auto& p, const auto& q) {
        b2Manifold manifold;
        collide(manifold, p, q);
        return manifold.pointCount > 0;
    });
}

// A manifold holds no depth, and for circles no normal; this adds the step that gives them.
template <class P, class Q>
void box2d_collide_to_normal(benchmark::State& state) {
    time_pairs<P, Q>(state, theirs, [](const auto& p, const auto& q) {
        b2Manifold manifold;
        collide(manifold, p, q);
        b2WorldManifold world;
        world.Initialize(&manifold, identity, p.m_radius, identity, q.m_radius);
        return manifold.pointCount > 0;
    });
}

template <class Target>
void hantei_ray(benchmark::State& state) {
    time_pairs<Circle, Target>(state, ours, [](const auto& p, const auto& target) {
        return kept(sweep(p.center - Point{6, 4}, {12, 8}, target));
    });
}

template <class Target>
void hantei_point_distance(benchmark::State& state) {
    time_pairs<Circle, Target>(
        state, ours, [](const auto& p, const auto& target) { return distance(p.center, target) < 0.5F; });
}

}  // namespace

#define BESIDE_BOX2D(P, Q)                        \
    BENCHMARK_TEMPLATE(hantei_overlaps, P, Q);    \
    BENCHMARK_TEMPLATE(box2d_test_overlap, P, Q); \
    BENCHMARK_TEMPLATE(hantei_contact, P, Q);     \
    BENCHMARK_TEMPLATE(box2d_collide, P, Q);      \
    BENCHMARK_TEMPLATE(box2d_collide_to_normal, P, Q)

BESIDE_BOX2D(Circle, Circle);
BESIDE_BOX2D(Polygon, Circle);
BESIDE_BOX2D(Polygon, Polygon);

// These take the general path.
BENCHMARK_TEMPLATE(hantei_overlaps, Capsule, Circle);
BENCHMARK_TEMPLATE(hantei_overlaps, RotatedBox, Circle);
BENCHMARK_TEMPLATE(hantei_overlaps, Polygon, Box);
BENCHMARK_TEMPLATE(hantei_contact, Polygon, Box);

BENCHMARK_TEMPLATE(hantei_ray, Box);
BENCHMARK_TEMPLATE(hantei_ray, Circle);
BENCHMARK_TEMPLATE(hantei_ray, Polygon);
BENCHMARK_TEMPLATE(hantei_point_distance, Box);
BENCHMARK_TEMPLATE(hantei_point_distance, Circle);
