// Making shapes: polygons, compounds, placing, and shapes of the user's own.
#include <array>
#include <cmath>
#include <limits>
#include <list>
#include <type_traits>
#include <variant>
#include <vector>

#include <hantei/shapes.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"

namespace building {

using namespace hantei;

using Point = Vec2<int>;
using Part = std::variant<Circle<int>, Aabb<int>>;

constexpr double quarter_turn = 1.5707963267948966;

template <class T, std::size_t N>
std::vector<Vec2<T>> corners(const Polygon<T, N>& polygon) {
    return {polygon.begin(), polygon.end()};
}

// Posts of height 10, at every tenth x from 0 to 1000.
struct Fence {
    int* visits;
};

// Has nothing but an order.
struct Fixed {
    int raw;
    bool operator<(const Fixed& other) const { return raw < other.raw; }
};

}  // namespace building

template <>
struct hantei::ShapeTraits<building::Fence> {
    using Fence = building::Fence;

    static Aabb<int> bounds(const Fence& /*fence*/) { return {0, 0, 1000, 10}; }

    template <class Visit>
    static void parts(const Fence& fence, const Aabb<int>& region, Visit visit) {
        for (int x = region.x1 / 10 * 10; x <= region.x2; x += 10) {
            ++*fence.visits;
            visit(Segment<int>{{x, 0}, {x, 10}});
        }
    }
};

namespace building {

TEST_CASE("vectors have the usual arithmetic") {
    Point v{6, -8};
    CHECK(v + Point{1, 2} == Point{7, -6});
    CHECK(v - Point{1, 2} == Point{5, -10});
    CHECK(-v == Point{-6, 8});
    CHECK(2 * v / 4 == Point{3, -4});
    CHECK((((v += {2, 2}) -= {0, 2}) *= 3) == Point{24, -24});
    CHECK((v /= 8) == Point{3, -3});
}

TEST_CASE("a polygon keeps only its true corners") {
    const std::vector<Point> triangle{{0, 0}, {4, 0}, {0, 4}};
    CHECK(corners(Polygon<int>{{0, 4}, {2, 2}, {4, 0}, {4, 0}, {0, 0}, {0, 4}}) == triangle);
    CHECK(corners(Polygon<int>::from_points(std::list<Point>{{4, 0}, {0, 4}, {0, 0}})) == triangle);
    CHECK(Polygon<int>{{1, 1}, {3, 3}, {2, 2}}.size() == 2);
    CHECK(Polygon<int>{{1, 1}, {1, 1}}[0] == Point{1, 1});
    CHECK(Polygon<int>::from_points(std::vector<Point>{}).size() == 0);
    static_assert(std::is_trivially_copyable_v<Polygon<float>> &&
                  std::is_trivially_copyable_v<Compound<Part>>);
}

TEST_CASE("a polygon refuses what it cannot be") {
    CHECK_THROWS_AS((Polygon<int, 3>{{0, 0}, {1, 0}, {1, 1}, {0, 1}}), Error);
    CHECK_THROWS_AS((Polygon<int>{{0, 0}, {4, 0}, {1, 1}, {0, 4}}), Error);
    CHECK_THROWS_AS((Polygon<int>{{0, 0}, {4, 4}, {4, 0}, {0, 4}}), Error);
    CHECK_THROWS_AS((Polygon<int>{{0, 10}, {6, -8}, {-10, 3}, {10, 3}, {-6, -8}}), Error);
    CHECK_THROWS_AS((Polygon<float>{{0, 0}, {0.5F, 0.0001F}, {1, 0}, {0, 1}}), Error);
    constexpr int top = std::numeric_limits<int>::max();
    CHECK_THROWS_AS((Polygon<int>{{-top, 1 - top}, {0, 0}, {top - 1, top - 2}, {-top, top}}), Error);
}

TEST_CASE("points that are collinear but for rounding make a polygon") {
    support::Random random{7};
    int missed = 0;
    for (int i = 0; i < 5000; ++i) {
        const Placement<float> at{{static_cast<float>(random.uniform(-1000, 1000)), 3},
                                  static_cast<float>(random.uniform(0, 7))};
        std::array<Vec2<float>, 7> points{{{0, 0}, {1, 0}, {1.000001F, 0}, {3, 0}, {3, 2}, {3, 3}, {1, 1}}};
        for (Vec2<float>& point : points) point = place(point, at);
        const auto found =
            contact(Polygon<float>::from_points(points), place(Circle<float>{{1.5F, -1}, 1.25F}, at));
        missed += !found || std::abs(found->depth - 0.25F) > 1e-3F;
    }
    CHECK(missed == 0);
}

TEST_CASE("a compound is the union of its parts") {
    Compound<Part, 3> dumbbell{Circle<int>{{-10, 0}, 3}, Circle<int>{{10, 0}, 4}};
    CHECK(bounds(dumbbell) == Aabb<int>{-13, -4, 14, 4});
    CHECK_FALSE(overlaps(dumbbell, Point{0, 0}));
    CHECK(hantei::distance(Point{0, 0}, dumbbell) == 6);
    CHECK(sweep(Point{30, 0}, {-64, 0}, dumbbell).value().time == 0.25);
    CHECK(sweep(dumbbell, {64, 0}, Point{30, 0}).value().time == 0.25);

    const Aabb<int> bar{-8, -9, 8, 9};
    CHECK(contact(dumbbell, bar).value().depth == 2);
    CHECK(contact(dumbbell, bar).value().normal == Vec2<double>{-1, 0});
    CHECK(contact(bar, dumbbell).value().normal == Vec2<double>{1, 0});

    dumbbell.push_back(Aabb<int>{-10, -1, 10, 1});
    CHECK(overlaps(Compound<Point>{{50, 50}, {0, 0}}, dumbbell));
    CHECK_THROWS_AS(dumbbell.push_back(bar), Error);

    dumbbell[1] = Circle<int>{{10, 0}, -1};
    CHECK_FALSE(is_valid(dumbbell));
    CHECK_FALSE(overlaps(dumbbell, Point{0, 0}));
    CHECK_FALSE(is_valid(Compound<Part>{}));
}

TEST_CASE("placing mirrors, scales and turns about the pivot, and then moves") {
    Placement<int> at{{100, 200}, 0, 1, {4, 4}};
    CHECK(place(Point{5, 6}, at) == Point{101, 202});
    at.mirror_x = true;
    CHECK(place(Point{5, 6}, at) == Point{99, 202});
    at.scale = 3;
    CHECK(place(Point{5, 6}, at) == Point{97, 206});
    at.angle = quarter_turn;
    CHECK(place(Point{5, 6}, at) == Point{94, 197});
    at.mirror_y = true;
    CHECK(place(Point{5, 6}, at) == Point{106, 197});

    const Aabb<int> expected{100, 197, 106, 200};
    CHECK(bounds(place(Aabb<int>{4, 4, 5, 6}, at)) == expected);
    CHECK(bounds(place(Segment<int>{{4, 4}, {5, 6}}, at)) == expected);
    CHECK(bounds(place(Triangle<int>{{4, 4}, {5, 4}, {4, 6}}, at)) == expected);
    CHECK(bounds(place(Polygon<int>{{4, 4}, {5, 4}, {4, 6}}, at)) == expected);
    CHECK(bounds(place(Capsule<int>{{4, 4}, {5, 6}, 1}, at)) == Aabb<int>{97, 194, 109, 203});

    const Placed<Compound<Part>> both =
        place(Compound<Part>{Circle<int>{{4, 4}, 1}, Aabb<int>{4, 4, 5, 6}}, at);
    CHECK(bounds(std::get<Circle<int>>(both[0])) == Aabb<int>{97, 197, 103, 203});
    CHECK(bounds(std::get<Polygon<int, 4>>(both[1])) == expected);
}

TEST_CASE("a mirrored rotated box leans the other way") {
    const RotatedBox<double> local{{1, 2}, {10, 1}, 0.5};
    const Vec2<double> tip = local.center + Vec2{std::cos(0.5), std::sin(0.5)} * 9.5;
    for (int mirror = 0; mirror < 4; ++mirror) {
        const Placement<double> at{{7, 7}, 1, 2, {3, 0}, (mirror & 1) != 0, (mirror & 2) != 0};
        CHECK(std::abs(contact(place(local, at), place(tip, at)).value().depth - 1) < 1e-12);
    }
}

TEST_CASE("placing neither mends a bad shape nor hides a bad placement") {
    constexpr float no_number = std::numeric_limits<float>::quiet_NaN();
    CHECK_FALSE(is_valid(place(Circle<int>{{0, 0}, -1}, {{0, 0}, 0, 0})));
    CHECK_FALSE(is_valid(place(Aabb<int>{1, 0, 0, 1}, {})));
    CHECK_FALSE(is_valid(place(Polygon<float>{}, {})));
    CHECK_FALSE(is_valid(place(Aabb<float>{0, 0, 1, 1}, {{0, 0}, no_number})));
    CHECK_THROWS_AS(place(Point{0, 0}, {{0, 0}, no_number}), Error);
    CHECK(place(Vec2<unsigned>{0, 0}, {{3, 9}, 0, 1, {5, 5}}) == Vec2<unsigned>{0, 4});
}

TEST_CASE("a shape of the user's own works in every test, and is asked only for nearby parts") {
    int visits = 0;
    const Fence fence{&visits};
    CHECK_FALSE(overlaps(fence, Circle<int>{{505, 5}, 4}));
    CHECK(overlaps(Circle<int>{{505, 5}, 5}, fence));
    CHECK(contact(fence, Circle<int>{{502, 5}, 3}).value().depth == 1);
    CHECK(sweep(Point{502, 5}, {16, 0}, fence).value().time == 0.5);
    CHECK(visits < 10);
    CHECK(hantei::distance(fence, Point{503, 14}) == 5);
    CHECK(overlaps(fence, Aabb<int>{995, 0, std::numeric_limits<int>::max(), 0}));
}

TEST_CASE("shapes are hitboxes") {
    static_assert(detail::is_hitbox<Fence> && detail::is_hitbox<Compound<Part>> && detail::is_hitbox<Point>);
    static_assert(!detail::is_hitbox<int> && !detail::is_hitbox<std::variant<Point, int>>);
    CHECK(detail::HitboxKind<Part>::bounds(Circle<int>{{0, 0}, 5}) == Aabb<int>{-5, -5, 5, 5});
    CHECK(detail::hitboxes_overlap(Aabb<int>{3, 4, 9, 9}, Part{Circle<int>{{0, 0}, 5}}, Edges::half_open));
    CHECK_FALSE(detail::hitboxes_overlap(Circle<int>{{0, 0}, 5}, Aabb<int>{4, 4, 9, 9}, Edges::closed));
    CHECK(overlaps(Vec2<Fixed>{{1}, {2}}, Aabb<Fixed>{{0}, {0}, {2}, {2}}));
}

}  // namespace building
