// Known answers from overlaps, contact, sweep and distance.
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include <hantei/shapes.hpp>

#include "support/catch.hpp"

namespace shape_queries {

using namespace hantei;

using Box = Aabb<float>;
using Point = Vec2<float>;

constexpr float infinite = std::numeric_limits<float>::infinity();
constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

Box xywh(float x, float y, float w, float h) { return Box::from_xywh(x, y, w, h); }

Polygon<float> as_polygon(const Box& b) { return {{b.x1, b.y1}, {b.x2, b.y1}, {b.x2, b.y2}, {b.x1, b.y2}}; }

bool close(double a, double b) { return std::abs(a - b) <= 1e-6 * (1 + std::abs(b)); }

template <class T>
bool is(const std::optional<Contact<T>>& found, Point normal, double depth) {
    return found && close(found->normal.x, normal.x) && close(found->normal.y, normal.y) &&
           close(found->depth, depth);
}

template <class T>
bool is(const std::optional<Impact<T>>& found, double time, Point normal) {
    return found && close(found->normal.x, normal.x) && close(found->normal.y, normal.y) &&
           close(found->time, time);
}

// Whether no test finds `bad` to touch `good`, in either order.
template <class Bad, class Good>
bool ignored_by(const Bad& bad, const Good& good) {
    return !overlaps(bad, good) && !overlaps(good, bad) && !contact(bad, good) && !contact(good, bad) &&
           !sweep(bad, {1, 1}, good) && !sweep(good, {1, 1}, bad) &&
           hantei::distance(bad, good) == std::numeric_limits<float>::max();
}

template <class Bad>
bool hits_nothing(const Bad& bad) {
    const Box world{-9, -9, 9, 9};
    return !is_valid(bad) && ignored_by(bad, world) && ignored_by(bad, Circle<float>{{0, 0}, 9}) &&
           ignored_by(bad, as_polygon(world));
}

// The shape must have the bounds {-1, -1, 1, 1}.
template <class Shape>
bool meets_infinite_boxes(const Shape& shape) {
    const auto floor_at = [](float y) { return Box{-infinite, y, infinite, infinite}; };
    const auto in_plane = contact(shape, floor_at(-infinite));
    return in_plane && in_plane->depth > 1e38F && in_plane->depth <= std::numeric_limits<float>::max() &&
           close(std::hypot(in_plane->normal.x, in_plane->normal.y), 1) &&
           is(contact(shape, floor_at(0.75F)), {0, 1}, 0.25) && is(contact(floor_at(1), shape), {0, -1}, 0) &&
           is(contact(shape, Box{-infinite, 0.5F, infinite, 0.5F}), {0, 1}, 0.5) &&
           !overlaps(shape, floor_at(1.01F)) && hantei::distance(shape, floor_at(4)) == 3 &&
           is(sweep(shape, {7, 4}, floor_at(2)), 0.25, {0, 1}) &&
           is(sweep(floor_at(2), {7, -4}, shape), 0.25, {0, -1}) && !sweep(shape, {7, 0}, floor_at(2)) &&
           !sweep(shape, {7, 7}, floor_at(infinite));
}

TEST_CASE("polygons at the scale of pixels hit") {
    const auto found = contact(as_polygon(xywh(-848, 928, 280, 128)), as_polygon(xywh(-912, 736, 224, 448)));
    CHECK(is(found, {-1, 0}, 160));
}

TEST_CASE("a rotated bar does not hit the air beside it") {
    const float eighth = std::atan(1.0F);
    CHECK_FALSE(overlaps(RotatedBox<float>{{0, 0}, {10, 1}, eighth}, xywh(4, -6, 2, 2)));
    CHECK(overlaps(RotatedBox<float>{{0, 0}, {10, 1}, -eighth}, xywh(4, -6, 2, 2)));
    CHECK(is(contact(RotatedBox<float>{{0, 0}, {10, 1}, 2 * eighth}, Point{0, 9.5F}), {0, 1}, 0.5));
    CHECK(bounds(RotatedBox<unsigned>{{20, 20}, {10, 1}, 2 * eighth}) == Aabb<unsigned>{19, 10, 21, 30});
}

TEST_CASE("a collapsed triangle is the segment that it looks like") {
    const Triangle<float> collapsed{{0, 0}, {4, 4}, {4, 4}};
    CHECK_FALSE(overlaps(collapsed, Point{6, 6}));
    CHECK_FALSE(overlaps(collapsed, Point{1, 3}));
    CHECK(overlaps(collapsed, Point{2, 2}));
}

TEST_CASE("overlaps and contact agree on a quad that shares an edge with a box") {
    const Polygon<float> quad{{334, 320}, {344, 332}, {364, 332}, {364, 320}};
    CHECK(overlaps(xywh(320, 320, 32, 32), quad));
    CHECK(is(contact(xywh(320, 320, 32, 32), quad), {0, -1}, 12));
}

TEST_CASE("sweeps do not tunnel, and do not hit what is off their path") {
    CHECK_FALSE(sweep(Point{0, 0}, {100, 0}, Segment<float>{{10, 10}, {10, 10}}));
    CHECK(is(sweep(xywh(0, 0, 2, 2), {100, 0}, xywh(50, -10, 1, 20)), 0.48, {1, 0}));
    CHECK(is(sweep(xywh(0, 0, 2, 2), {100, 0}, xywh(30, 0, 10, 10)), 0.28, {1, 0}));
    CHECK(is(sweep(Point{0, 0.006F}, {2e6F, 0}, Circle<float>{{1e6F, 0}, 0.01F}), 0.5, {0.8F, -0.6F}));
    CHECK(is(sweep(Circle<unsigned>{{20, 0}, 1}, Vec2<int>{-20, 0}, Vec2<unsigned>{9, 0}), 0.5, {-1, 0}));
}

TEST_CASE("a sweep without a usable motion") {
    const Circle<float> ball{{0, 0}, 1};
    CHECK(is(sweep(ball, {0, 0}, Point{0, 0.5F}), 0, {0, 1}));
    CHECK_FALSE(sweep(ball, {0, 0}, Point{0, 2}));
    for (const float bad : {no_number, infinite, -infinite}) {
        CHECK_FALSE(sweep(ball, {bad, 0}, ball));
        CHECK_FALSE(sweep(xywh(0, 0, 1, 1), {0, bad}, xywh(0, 0, 1, 1)));
        CHECK_FALSE(is_valid(detail::swept_bounds(ball, {bad, 0})));
    }
}

TEST_CASE("half-open boxes hit only if they come to share an area") {
    const Box actor = xywh(0, 0, 10, 10);
    const Box tile = xywh(5, 10, 10, 10);
    CHECK(overlaps(actor, tile));
    CHECK_FALSE(overlaps(actor, tile, Edges::half_open));
    CHECK(overlaps(as_polygon(actor), tile, Edges::half_open));

    for (const Point motion : {Point{20, 0}, {0, -5}, {0, 0}}) {
        CHECK(is(sweep(actor, motion, tile), 0, {0, 1}));
        CHECK_FALSE(sweep(actor, motion, tile, Edges::half_open));
    }
    CHECK(is(sweep(actor, {3, 1}, tile, Edges::half_open), 0, {0, 1}));
    CHECK(is(sweep(actor, {0, 0}, xywh(9, 0, 5, 10), Edges::half_open), 0, {1, 0}));
    CHECK(is(sweep(actor, {10, 0}, xywh(20, 0, 5, 5)), 1, {1, 0}));
    CHECK_FALSE(sweep(actor, {10, 0}, xywh(20, 0, 5, 5), Edges::half_open));
    CHECK_FALSE(sweep(actor, {30, 0}, xywh(20, 0, 0, 5), Edges::half_open));
}

TEST_CASE("invalid shapes hit nothing") {
    for (const float bad : {no_number, infinite}) {
        CHECK(hits_nothing(Point{0, bad}));
        CHECK(hits_nothing(Box{bad, 0, 1, 1}));
        CHECK(hits_nothing(Circle<float>{{bad, 0}, 1}));
        CHECK(hits_nothing(Capsule<float>{{0, 0}, {bad, 0}, 1}));
        CHECK(hits_nothing(Polygon<float>{{0, 0}, {bad, 0}, {0, 1}}));
        CHECK_FALSE(is_valid(Segment<float>{{0, bad}, {0, 0}}));
        CHECK_FALSE(is_valid(Triangle<float>{{0, 0}, {1, 0}, {0, bad}}));
        CHECK_FALSE(is_valid(RotatedBox<float>{{0, 0}, {1, 1}, bad}));
    }
    for (const float bad : {no_number, -1e-20F, -infinite}) {
        CHECK(hits_nothing(Circle<float>{{1, 1}, bad}));
        CHECK(hits_nothing(Capsule<float>{{0, 0}, {3, 3}, bad}));
        CHECK_FALSE(is_valid(RotatedBox<float>{{0, 0}, {1, bad}, 0}));
    }
    CHECK(hits_nothing(Polygon<float>{}));
    CHECK(is_valid(Circle<float>{{0, 0}, -0.0F}));
    CHECK_FALSE(overlaps(Circle<int>{{0, 0}, -1}, Circle<int>{{0, 0}, 9}));
    CHECK_FALSE(overlaps(Circle<double>{{1e61, 0}, 1}, Circle<double>{{1e61, 0}, 1}));
}

TEST_CASE("infinite boxes and radii give sane answers") {
    CHECK(meets_infinite_boxes(Box{-1, -1, 1, 1}));
    CHECK(meets_infinite_boxes(Circle<float>{{0, 0}, 1}));
    CHECK(meets_infinite_boxes(Capsule<float>{{-0.5F, -0.5F}, {0.5F, 0.5F}, 0.5F}));
    CHECK(meets_infinite_boxes(Polygon<float>{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}));

    const Circle<float> bomb{{0, 0}, infinite};
    CHECK(is(contact(bomb, Circle<float>{{0, 1e30F}, 1}), {0, 1}, std::numeric_limits<float>::max()));
    CHECK(overlaps(bomb, as_polygon(xywh(1e6F, 0, 1, 1))));
}

TEST_CASE("integers miss by the least amount at the ends of their range") {
    // The segment passes the origin at a distance of about 2^-64.
    constexpr std::int64_t top = std::numeric_limits<std::int64_t>::max();
    using Far = Vec2<std::int64_t>;
    CHECK_FALSE(overlaps(Segment<std::int64_t>{{-top, 1 - top}, {top - 1, top - 2}}, Far{0, 0}));
    CHECK(overlaps(Segment<std::int64_t>{{-top, 1 - top}, {top, top - 1}}, Far{0, 0}));

    for (const std::int64_t k : {std::int64_t{50'000'017}, std::int64_t{400'000'009}, top / 5}) {
        const Capsule<std::int64_t> capsule{{-4 * k, 3 * k}, {4 * k, -3 * k}, 5 * k};
        CHECK(overlaps(capsule, Far{3 * k, 4 * k}));
        CHECK_FALSE(overlaps(capsule, Far{3 * k - 1, 4 * k + 1}));
        CHECK(overlaps(Circle<std::int64_t>{{0, 0}, 5 * k}, Far{5 * k, 0}));
        CHECK_FALSE(overlaps(Circle<std::int64_t>{{0, 0}, 5 * k}, Far{5 * k, 1}));
    }
}

TEST_CASE("integer bounds saturate") {
    CHECK(bounds(Circle<std::uint8_t>{{3, 250}, 10}) == Aabb<std::uint8_t>{0, 240, 13, 255});
    CHECK(bounds(Capsule<std::int8_t>{{-120, 0}, {0, 120}, 10}) == Aabb<std::int8_t>{-128, -10, 10, 127});
    CHECK(detail::swept_bounds(Vec2<unsigned>{5, 5}, {-1e30, 2.5}) == Aabb<unsigned>{0, 5, 5, 8});
}

TEST_CASE("a polygon of many corners works like any other") {
    std::vector<Point> points;
    for (int i = -20; i <= 20; ++i) points.push_back(Vec2{static_cast<float>(i), static_cast<float>(i * i)});
    const auto bowl = Polygon<float, 64>::from_points(points);
    CHECK(bowl.size() == 41);
    CHECK(is(contact(bowl, Circle<float>{{0, -1}, 3}), {0, -1}, 2));
    CHECK(is(contact(bowl, Polygon<float, 3>{{0, 399}, {-5, 410}, {5, 410}}), {0, 1}, 1));
    CHECK(is(contact(Polygon<float, 3>{{0, 1}, {-5, -9}, {5, -9}},
                     Polygon<float, 4>{{-9, 0}, {9, 0}, {9, 9}, {-9, 9}}),
             {0, 1}, 1));
}

}  // namespace shape_queries
