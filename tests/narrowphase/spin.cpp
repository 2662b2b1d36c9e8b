// Turning sweeps, against plain geometry at many times of the frame.
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "mover/table.hpp"

namespace spin_tests {
namespace {

using namespace mover_tests::table;
namespace oracle = mover_tests::oracle;

template <class T>
struct Actor {
    std::variant<hantei::Capsule<T>, hantei::Polygon<T, 12>> hitbox;
    hantei::Vec2<T> step;
    hantei::Spin<T> spin;
    Convex shape;

    static Point point(hantei::Vec2<T> v) { return {static_cast<double>(v.x), static_cast<double>(v.y)}; }

    Convex at(double time) const {
        Convex moved = shape;
        for (Point& corner : moved.corners)
            corner = turned(corner - point(spin.pivot), spin.angle * time) + point(spin.pivot) +
                     point(step) * time;
        return moved;
    }

    double size() const {
        return shape.support({1, 0}) + shape.support({-1, 0}) + shape.support({0, 1}) +
               shape.support({0, -1});
    }
};

template <class T>
Actor<T> random_actor(support::Random& random, double spread, double most_angle, const Table<T>& scale) {
    const auto any = [&](double most) {
        return Point{random.uniform(-most, most), random.uniform(-most, most)};
    };
    const Point middle = any(spread) + scale.pixels(scale.position);
    const int counts[] = {1, 2, 2, 3, 4, 12}, count = counts[random.below(6)];
    std::vector<hantei::Vec2<T>> corners;
    std::vector<Point> points;
    for (int k = 0; k < count; ++k) {
        corners.push_back(scale.vector(middle + heading(random.uniform(0, 7)) * 20));
        points.push_back(Actor<T>::point(corners.back()));
    }
    const T radius = scale.number(count <= 2 && random.one_in(2) ? 3 : 0);
    Actor<T> actor{
        hantei::Capsule<T>{corners.front(), corners.back(), radius},
        scale.vector(any(random.one_in(2) ? 40 : 0)),
        {scale.vector(middle + any(20)), static_cast<float>(random.uniform(-most_angle, most_angle))},
        oracle::hull_of(points, static_cast<double>(radius))};
    if (count > 2) actor.hitbox = hantei::Polygon<T, 12>::hull_of(corners);
    return actor;
}

// No touch comes before the impact, and the impact is at one.
template <class T>
void require_first_touch(const Actor<T>& p, const Actor<T>& q,
                         const std::optional<hantei::Impact<T>>& impact) {
    constexpr int samples = 48;
    const double end = impact ? impact->time : 1, size = p.size() + q.size();
    // Where the samples come nearer, the way between them is searched too.
    const auto gap_at = [&](double time) { return oracle::gap(p.at(time), q.at(time)); };
    double nearest = 0, least = oracle::far_away;
    for (int k = 0; k <= samples; ++k) {
        if (const double gap = gap_at(end * k / samples); gap < least)
            least = gap, nearest = end * k / samples;
    }
    for (double stride = end / samples / 2; stride > end * 1e-5; stride /= 2) {
        for (const double time : {std::max(nearest - stride, 0.0), std::min(nearest + stride, end)}) {
            if (const double gap = gap_at(time); gap < least) least = gap, nearest = time;
        }
    }
    CAPTURE(impact, p.hitbox, p.step, p.spin, q.hitbox, q.step, q.spin, nearest);
    if (end > 0) REQUIRE(least > 0);
    if (!impact) return;
    REQUIRE(gap_at(end) <= 1e-4 * size + 1e-6 * length(p.at(1).middle() - p.at(0).middle()) +
                               1e-5 * length(p.shape.middle() - q.shape.middle()));
    if (end > 0)
        REQUIRE(gap_along(p.at(end), q.at(end), {impact->normal.x, impact->normal.y}) > -1e-5 * size);
}

HANTEI_TABLE_TEST("a turning sweep stops just before the first touch") {
    support::Random random(1);
    int hits = 0;
    for (int round = 0; round < rounds(160); ++round) {
        const auto all = scales<TestType>();
        Table<TestType> scale(Ball::point, all[random.below(all.size())]);
        scale.put({0, 0}, {0, 0});
        const double angles[] = {0.01, 0.5, 4, 30};
        const auto p = random_actor(random, 0, angles[round % 4], scale);
        auto q = random_actor(random, 40, 0, scale);
        q.step = {};
        const auto impact = hantei::sweep(p.hitbox, p.step, p.spin, q.hitbox);
        require_first_touch(p, q, impact);
        hits += impact && impact->time > 0;
    }
    CHECK(hits > rounds(160) / 8);
}

TEST_CASE(
    "a swept check finds the first touch of shapes that both turn, also over an Index and in a Tracker") {
    support::Random random(2);
    using Foe = Actor<float>;
    const Table<float> scale;
    std::vector<Foe> blades, foes;
    for (int k = 0; k < 4; ++k) blades.push_back(random_actor(random, 60, 3, scale));
    for (int k = 0; k < rounds(24); ++k) foes.push_back(random_actor(random, 90, k % 3 == 0 ? 0 : 3, scale));
    const auto turning = [](const auto& set) {
        return hantei::view(set).motion(&Foe::step).spin(&Foe::spin);
    };
    using Hit = std::pair<const Foe*, const Foe*>;
    std::vector<Hit> hits, tracked;
    std::vector<hantei::Impact<float>> impacts;
    hantei::hitcheck_swept(turning(blades), turning(foes),
                           [&](const Foe& p, const Foe& q, hantei::Impact<float> impact) {
                               hits.emplace_back(&p, &q);
                               impacts.push_back(impact);
                           });
    REQUIRE(hits.size() > 2);
    for (const Foe& p : blades) {
        for (const Foe& q : foes) {
            const auto k =
                static_cast<std::size_t>(std::find(hits.begin(), hits.end(), Hit{&p, &q}) - hits.begin());
            require_first_touch(p, q, k < hits.size() ? std::optional(impacts[k]) : std::nullopt);
        }
    }

    const hantei::Index index(foes);
    const auto ignore = [](const auto&...) {};
    const auto address = [](const Foe& foe) { return reinterpret_cast<std::uintptr_t>(&foe); };
    hantei::Tracker<std::uintptr_t> tracker;
    tracker.update_swept(
        turning(blades).id(address), turning(index).id(address),
        [&](const Foe& p, const Foe& q, const auto&...) { tracked.emplace_back(&p, &q); }, ignore, ignore);
    CHECK(tracked == hits);
}

TEST_CASE("a blade that cuts into a floor of tiles gets the floor's normal from each of them") {
    using Vec2 = hantei::Vec2<float>;
    const auto floor = hantei::tiles(20, 20, Vec2{16, 16}, [](int /*column*/, int row) { return row >= 5; });
    const hantei::Capsule<float> blade{{140, 60}, {200, 60}, 1};
    const auto swing = hantei::view(hantei::one(blade)).spin(hantei::Spin<float>{blade.a, 0.8F});
    std::vector<Vec2> normals;
    hantei::hitcheck_swept(swing, floor, [&](auto&, hantei::Tile, hantei::Impact<float> impact) {
        normals.push_back(impact.normal);
    });
    CHECK(normals == std::vector<Vec2>(6, {0, 1}));
}

TEST_CASE("a turning sweep takes solids, any angle and the open rule") {
    using Vec2 = hantei::Vec2<float>;
    using Spin = hantei::Spin<float>;
    using Shape = decltype(Actor<float>::hitbox);
    const Shape blade = hantei::Capsule<float>{{10, 0}, {50, 0}, 0};
    const auto dot = [](Vec2 center) { return Shape{hantei::Capsule<float>{center, center, 1}}; };
    const auto time_of = [](const auto& impact) { return impact ? impact->time : -1; };

    const auto cave = hantei::Outline<float>::from_rings(
        {{{-99, -99}, {99, -99}, {99, 99}, {-99, 99}}, {{-60, -60}, {60, -60}, {60, 25}, {-60, 25}}});
    const auto impact = hantei::sweep(blade, {0, 0}, Spin{{}, 1}, cave);
    CHECK(std::abs(time_of(impact) - pi / 6) < 1e-3);
    CHECK((impact && impact->normal == Vec2{0, 1}));
    CHECK(time_of(hantei::sweep(blade, {0, 0}, Spin{{}, -3}, cave)) == -1);

    for (const float angle : {1e3F, -1e7F, 1e30F}) {
        CHECK(!hantei::sweep(blade, {0, 0}, Spin{{}, angle}, dot({0, 51.1F})));
        CHECK(!hantei::sweep(blade, {3, 0}, Spin{{}, angle}, dot({0, 5})));
        CHECK(std::abs(time_of(hantei::sweep(blade, {0, 100}, Spin{{}, angle}, dot({0, 101}))) - 0.5) < 0.01);
    }

    CHECK(time_of(hantei::sweep(blade, {0, 0}, Spin{{}, -1}, dot({30, 1}))) == 0);
    CHECK(time_of(hantei::sweep(blade, {0, 0}, Spin{{}, -1}, dot({30, 1}), hantei::Edges::open)) == -1);
    CHECK(time_of(hantei::sweep(blade, {0, 0}, Spin{{}, 1}, dot({30, 1}), hantei::Edges::open)) == 0);
    CHECK(time_of(hantei::sweep(blade, {0, 0}, Spin{{}, -8}, dot({30, 1}), hantei::Edges::open)) > 0.7);
    CHECK(!hantei::sweep(blade, {0, 0}, Spin{{}, 2}, dot({0, 51}), hantei::Edges::open));
    CHECK(hantei::sweep(blade, {0, 0}, Spin{{}, 2}, dot({0, 51})));

    CHECK(time_of(hantei::sweep(blade, {0, 8}, Spin{}, dot({30, 5}))) == 0.5);
    CHECK(!hantei::sweep(blade, {0, 8}, Spin{{}, std::numeric_limits<float>::quiet_NaN()}, dot({30, 0})));
}

}  // namespace
}  // namespace spin_tests
