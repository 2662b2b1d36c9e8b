// Outlines, chains, masks and large compounds against brute force, and the ghost contacts that they must not
// have.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include <hantei/hantei.hpp>

#include "samples.hpp"
#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/memory.hpp"
#include "support/rounds.hpp"

namespace solids {

using namespace hantei;
using reference::Blob;
using samples::no_fault;
using samples::Sample;
using support::Random;

using Point = Vec2<float>;
using Box = Aabb<float>;

// Rings on a small grid, which cross, touch and double back all the time.
struct Rings {
    std::vector<std::vector<reference::Point>> points;
    bool is_filled = true;

    static Rings draw(Random& random, bool is_filled) {
        Rings rings{std::vector<std::vector<reference::Point>>(is_filled ? 1 + random.below(3) : 1),
                    is_filled};
        for (auto& ring : rings.points) {
            ring.resize(1 + random.below(11));
            for (reference::Point& at : ring) at = {3.0 * random.between(-3, 3), 3.0 * random.between(-3, 3)};
        }
        return rings;
    }

    std::vector<Blob> edges() const {
        std::vector<Blob> all;
        for (const auto& ring : points) {
            for (std::size_t k = 0; k < ring.size(); ++k)
                all.push_back(
                    {{ring[k], ring[is_filled || k + 1 < ring.size() ? (k + 1) % ring.size() : k]}});
        }
        return all;
    }

    bool encloses(reference::Point at) const {
        bool is_odd = false;
        for (const Blob& edge : edges()) {
            const reference::Point a = edge.points[0], b = edge.points[1];
            is_odd ^= (a.y > at.y) != (b.y > at.y) && (reference::area(a, b, at) > 0) == (b.y > a.y);
        }
        return is_filled && is_odd;
    }

    double distance(const Blob& blob) const {
        double least = encloses(blob.points[0]) ? 0 : 1e9;
        for (const Blob& edge : edges())
            least = std::min(least, reference::overlaps(blob, edge) ? 0 : reference::distance(blob, edge));
        return least;
    }

    template <class T>
    std::variant<Outline<T>, Chain<T>> make(const samples::Grid<T>& grid = {}) const {
        std::vector<std::vector<Vec2<T>>> rings;
        for (const auto& ring : points) {
            rings.emplace_back();
            for (const reference::Point& at : ring) rings.back().push_back({grid(at.x), grid(at.y)});
        }
        if (is_filled) return Outline<T>::from_rings(rings);
        return Chain<T>::from_points(rings[0]);
    }
};

// Each pair of kinds is compiled by itself, so the other kinds are written as one of these.
template <class T>
std::variant<Circle<T>, Polygon<T>> simple(Sample sample, const samples::Grid<T>& grid = {}) {
    sample.kind = sample.blob.points.size() == 1 ? samples::Kind::circle : samples::Kind::polygon;
    const auto shape = samples::to_shape(sample, grid);
    if (sample.kind == samples::Kind::circle) return std::get<Circle<T>>(shape);
    return std::get<Polygon<T>>(shape);
}

template <class Fault>
std::string first_fault(int count, Fault fault) {
    return samples::first_fault(count, [&](Sample p, const Sample& /*unused*/, Random& random) {
        if (p.blob.points.size() > 1) p.blob.radius = 0;
        return fault(p, Rings::draw(random, !random.one_in(3)), random);
    });
}

bool has_area(const Blob& blob) { return reference::depth(blob, blob) > 1e-9; }

TEST_CASE("outlines and chains agree with brute force") {
    const auto fault = [](const Sample& p, const Rings& rings, Random& random) -> const char* {
        const auto shape = simple<float>(p);
        const auto solid = rings.make<float>();
        const double apart = rings.distance(p.blob);
        constexpr samples::Grid<int> wide{5, 100'000'007};
        if (overlaps(shape, solid) != (apart == 0) ||
            overlaps(rings.make(wide), simple(p, wide)) != (apart == 0))
            return "overlaps";
        if (std::abs(distance(solid, shape) - apart) > 1e-4) return "distance";
        const auto push = contact(shape, solid);
        if (push.has_value() != (apart == 0) || contact_points(shape, solid).empty() == (apart == 0))
            return "contact or none";
        if (push && std::abs(std::hypot(push->normal.x, push->normal.y) - 1) > 1e-5) return "a normal";
        const auto closest = closest_points(shape, solid);
        if (closest && rings.distance(Blob{{samples::to_point(closest->second)}}) > 1e-4)
            return "closest points";

        const double x = random.between(-12, 12), y = random.between(-12, 12);
        const auto impact = sweep(shape, Vec2<double>{x, y}, solid);
        if (impact.has_value() != (rings.distance(reference::smeared(p.blob, x, y)) == 0)) return "a sweep";
        if (!impact || apart == 0) return !impact || impact->time == 0 ? nullptr : "the time of an overlap";
        const double time = impact->time, before = time - 1e-3;
        if (rings.distance(reference::moved(p.blob, x * time, y * time)) > 1e-4) return "too early";
        return rings.distance(reference::smeared(p.blob, x * before, y * before)) > 0 ? nullptr : "too late";
    };
    CHECK(first_fault(4000, fault) == no_fault);
}

TEST_CASE("a shape with area penetrates an outline, or lies within it, as brute force says") {
    int held = 0;
    const auto fault = [&](const Sample& p, Rings rings, Random& random) -> const char* {
        if (!has_area(p.blob)) return nullptr;
        const double growth = random.between(1, 4);
        for (auto& ring : rings.points) {
            for (reference::Point& at : ring) at = {at.x * growth, at.y * growth};
        }
        const auto penetrates = [&](const Blob& blob) {
            const std::vector<Blob> edges = rings.edges();
            return std::any_of(edges.begin(), edges.end(),
                               [&](const Blob& edge) { return reference::depth(blob, edge) > 1e-9; });
        };
        reference::Point middle{};
        for (const reference::Point& at : p.blob.points) middle = {middle.x + at.x, middle.y + at.y};
        const auto count = static_cast<double>(p.blob.points.size());
        const bool is_crossed = penetrates(p.blob),
                   is_inside = rings.encloses({middle.x / count, middle.y / count});
        const auto shape = simple<float>(p);
        const auto solid = rings.make<float>();
        if (overlaps(shape, solid, Edges::open) != (is_crossed || is_inside)) return "overlaps";
        if (!is_crossed && contains(solid, shape) != is_inside) return "contains";
        held += !is_crossed && is_inside ? 1 : 0;

        const double x = random.between(-12, 12), y = random.between(-12, 12);
        const bool is_hit = sweep(shape, Vec2<double>{x, y}, solid, Edges::open).has_value();
        return is_crossed || is_inside || is_hit == penetrates(reference::smeared(p.blob, x, y)) ? nullptr
                                                                                                 : "a sweep";
    };
    CHECK(first_fault(4000, fault) == no_fault);
    CHECK(held > 10);
}

TEST_CASE("two outlines or chains agree with brute force") {
    Random random(4);
    for (int round = 0; round < support::rounds(1500); ++round) {
        Rings p = Rings::draw(random, !random.one_in(3));
        const Rings q = Rings::draw(random, !random.one_in(3));
        const double shrink = random.one_in(2) ? 1 : 9, x = random.between(-15, 15);
        for (auto& ring : p.points) {
            for (reference::Point& at : ring) at = {std::round(at.x / shrink) + x, std::round(at.y / shrink)};
        }
        double apart = 1e9;
        bool is_met = false;
        for (const Blob& edge : p.edges()) {
            apart = std::min(apart, q.distance(edge));
            is_met = is_met || q.distance(reference::smeared(edge, -7, 3)) == 0;
        }
        for (const Blob& edge : q.edges()) apart = std::min(apart, p.distance(edge));
        const auto a = p.make<float>(), b = q.make<float>();
        CAPTURE(round);
        REQUIRE(overlaps(a, b) == (apart == 0));
        REQUIRE(contact(a, b).has_value() == (apart == 0));
        REQUIRE(std::abs(distance(a, b) - apart) < 1e-4);
        REQUIRE(sweep(a, {-7, 3}, b).has_value() == (is_met || apart == 0));
    }
}

TEST_CASE("a convex outline gives the contacts of a polygon") {
    const auto fault = [](Sample p, const Sample& /*unused*/, Random& random) -> const char* {
        if (p.blob.points.size() > 1) p.blob.radius = 0;
        std::vector<Point> corners;
        for (const reference::Point& at : samples::random_outline(random))
            corners.push_back(Point{static_cast<float>(at.x), static_cast<float>(at.y)} * 2);
        const auto shape = simple<float>(p);
        const auto expected = contact(shape, Polygon<float>::from_points(corners));
        const auto found = contact(shape, Outline<float>::from_points(corners));
        if (found.has_value() != expected.has_value()) return "contact or none";
        // Deep inside, only a circle's nearest edge is sure to be its shortest way out.
        if (!found || (p.blob.points.size() > 1 && expected->depth > 0.5F)) return nullptr;
        return std::abs(found->depth - expected->depth) < 1e-4F ? nullptr : "depth";
    };
    CHECK(samples::first_fault(10'000, fault) == no_fault);
}

// Flat ground along y = 0, with joints and seams at every 16.
std::vector<std::variant<Outline<float>, Chain<float>, PixelMask<float>>> floors() {
    std::vector<Point> line;
    std::vector<std::vector<Point>> squares;
    for (int k = -4; k <= 4; ++k) {
        const auto x = static_cast<float>(16 * k);
        line.push_back({x, 0});
        squares.push_back({{x, 0}, {x + 16, 0}, {x + 16, 16}, {x, 16}});
    }
    std::vector<Point> plank = line;
    plank.insert(plank.end(), {{64, 16}, {0, 16}, {0, 5}, {0, 16}, {-64, 16}});
    return {Chain<float>::from_points(line), Outline<float>::from_points(plank),
            Outline<float>::from_rings(squares),
            place(PixelMask<float>::from_function(128, 16, [](int, int) { return true; }), {{-64, 0}})};
}

TEST_CASE("no normal comes from a buried face or corner") {
    const auto is_down = [](Point normal) { return normal == Point{0, 1}; };
    for (const auto& floor : floors()) {
        for (int k = -80; k <= 80; ++k) {
            const float x = 0.25F * static_cast<float>(k);
            CAPTURE(floor.index(), x);
            const auto check = [&](const auto& sunk, const auto& above) {
                const auto push = contact(sunk, floor);
                REQUIRE((is_down(push->normal) && push->depth == 1));
                REQUIRE(is_down(sweep(sunk, {20, 0}, floor)->normal));
                REQUIRE_FALSE(sweep(sunk, {20, 0}, floor, Edges::open));
                REQUIRE_FALSE(sweep(sunk, {-20, -1}, floor, Edges::open));
                REQUIRE(is_down(sweep(sunk, {20, 1}, floor, Edges::open)->normal));
                for (const Edges edges : {Edges::closed, Edges::open})
                    REQUIRE(is_down(sweep(above, {8, 8}, floor, edges)->normal));
            };
            check(Circle<float>{{x, -7}, 8}, Circle<float>{{x, -12}, 8});
            check(Box{x, -9, x + 6, 1}, Box{x, -9, x + 6, -4});
            const auto crate = [&](float y) {
                return Outline<float>::from_points({{x, y - 9}, {x + 6, y - 9}, {x + 6, y}, {x, y}});
            };
            check(crate(1), crate(-4));
        }
    }
}

TEST_CASE("nothing slips along a seam or through a joint") {
    for (const auto& floor : floors()) {
        CAPTURE(floor.index());
        for (const Point step : {Point{0, 8}, {8, 8}, {-24, 8}}) {
            const auto hit = sweep(step * -0.5F, step, floor, Edges::open);
            // A point stops a skin short of a chain, also where its motion would end on that.
            const bool is_chain = std::holds_alternative<Chain<float>>(floor);
            REQUIRE((hit && hit->time <= 0.5F && hit->time >= (is_chain ? 0.49999F : 0.5F) &&
                     hit->normal == Point{0, 1}));
            REQUIRE(overlaps(Segment<float>{-step, step}, floor, Edges::open));
            REQUIRE(sweep(-step, step, floor, Edges::open).has_value() == is_chain);
            REQUIRE_FALSE(sweep(Point{0, 0}, -step, floor, Edges::open));
        }
        CHECK_FALSE(sweep(Point{-20, 0}, {40, 0}, floor, Edges::open));
        CHECK_FALSE(overlaps(Point{0, 0}, floor, Edges::open));
        if (std::holds_alternative<Chain<float>>(floor)) continue;
        CHECK(sweep(Point{0, 0}, {0, 1}, floor, Edges::open)->time == 0);
        CHECK(overlaps(Point{0, 6}, floor, Edges::open));
        CHECK(contact(floor, Point{0, 6})->normal == Point{0, -1});
        CHECK(contact(floor, Point{0, 6})->depth == 6);
        CHECK(contains(floor, Box{-20, 0, 20, 16}));
        CHECK_FALSE(contains(floor, Box{-20, 0, 20, 17}));
    }
    const auto peak = Chain<float>::from_points({{-5, 5}, {0, 0}, {5, 5}});
    CHECK_FALSE(sweep(Point{-9, 0}, {18, 0}, peak, Edges::open));
}

// A cave, and points that land on its walls, or right in its corners, and bounce.
template <class T>
void bounce_in_a_cave(Random& random) {
    using V = Vec2<T>;
    const V middle{static_cast<T>(random.between(-2000, 2000)), 500};
    std::vector<V> walls;
    for (int k = 0; k < 12; ++k) {
        const V way = place(V{static_cast<T>(random.between(60, 200)), 0}, {{}, static_cast<T>(0.52 * k)});
        walls.push_back(middle + V{std::round(way.x), std::round(way.y)});
    }
    const std::vector<V> rock{middle + V{-900, -900}, middle + V{900, -900}, middle + V{0, 2000}};
    const auto cave = Outline<T>::from_rings(std::vector<std::vector<V>>{walls, rock});
    const auto air = Outline<T>::from_points(walls);
    const auto any_way = [&] {
        return V{static_cast<T>(random.uniform(-9, 9)), static_cast<T>(random.uniform(-9, 9))};
    };
    for (int shot = 0; shot < 60; ++shot) {
        const V from = middle + any_way();
        const V motion =
            shot % 2 == 0 ? any_way().normalized() * 300 : (walls[random.below(12)] - from) * T{1.25};
        const auto hit = sweep(from, motion, cave, Edges::open);
        if (!hit) continue;
        const V landed = hit->point(from, motion);
        V onward = any_way();
        // Some slide along the wall, or go into it at a shallow angle.
        if (shot % 3 == 0)
            onward = V{-hit->normal.y, hit->normal.x} * (20 * onward.x) +
                     hit->normal * (shot % 4 < 2 ? T{0} : T{0.125});
        CAPTURE(landed.x, landed.y, onward.x, onward.y);
        REQUIRE((sweep(landed, onward, cave, Edges::open) || distance(landed + onward, air) < 0.5));
        if (shot % 2 != 0) continue;
        REQUIRE_FALSE(sweep(landed, motion.normalized() * -1, cave, Edges::open));
        if (const auto push = contact(landed, cave)) REQUIRE(push->normal.dot(motion) > 0);
    }
}

TEST_CASE("a point that has landed on an outline can leave it, but not go in") {
    Random random(7);
    for (int cave = 0; cave < support::rounds(60); ++cave) {
        bounce_in_a_cave<float>(random);
        bounce_in_a_cave<double>(random);
    }
}

TEST_CASE("curved outlines are pushed off each other, a floor and a segment by the least push") {
    const auto ball = Outline<float>::ellipse({0, 0}, {10, 10});
    const auto is_near = [](const auto& push, Point normal, float depth) {
        return std::abs(push->normal.x - normal.x) + std::abs(push->normal.y - normal.y) < 0.15F &&
               std::abs(push->depth - depth) < 0.05F;
    };
    CHECK(is_near(contact(ball, place(ball, {{9, 12}})), {0.6F, 0.8F}, 5));
    CHECK(is_near(contact(ball, Segment<float>{{-40, 7}, {40, 7}}), {0, 1}, 3));
    for (const auto& floor : floors()) CHECK(is_near(contact(place(ball, {{1, -8}}), floor), {0, 1}, 2));
}

TEST_CASE("in a nook the deepest wall pushes") {
    const auto step = Outline<float>::from_points({{0, 0}, {50, 0}, {50, -50}, {90, -50}, {90, 20}, {0, 20}});
    const auto push = contact(step, Circle<float>{{44, -7}, 8});
    CHECK((push->normal == Point{-1, 0} && push->depth == 2));
    const auto frame = Outline<float>::ring({0, 0}, 10, 20);
    CHECK_FALSE(contains(frame, Outline<float>::ellipse({0, 0}, {15, 15})));
    CHECK(contains(frame, Outline<float>::ring({0, 0}, 12, 18)));
    CHECK(contains(Circle<float>{{0, 0}, 21}, frame));
}

template <class T>
void require_placed_as_its_points(bool turns) {
    Random random(5);
    const auto point = [&](int reach) {
        return Vec2<T>{static_cast<T>(random.between(-reach, reach)),
                       static_cast<T>(random.between(-reach, reach))};
    };
    for (int round = 0; round < support::rounds(300); ++round) {
        std::vector<Vec2<T>> points(1 + random.below(30));
        for (Vec2<T>& at : points) at = point(20);
        auto outline = Outline<T>::from_points(points);
        for (int again = 0; again < (std::is_integral_v<T> || !turns ? 2 : 1); ++again) {
            Placement<T> at{point(9), 0, 1, point(9), random.one_in(2), random.one_in(2)};
            if (turns) at.angle = static_cast<float>(random.uniform(0, 7));
            outline = place(outline, at);
            for (Vec2<T>& each : points) each = place(each, at);
        }
        const auto expected = Outline<T>::from_points(points);
        REQUIRE(bounds(outline) == bounds(expected));
        for (int k = 0; k < 30; ++k) {
            const Vec2<T> at = point(30);
            REQUIRE(distance(outline, at) == distance(expected, at));
        }
    }
}

TEST_CASE("a placed outline is that of its placed points") {
    for (const bool turns : {false, true}) {
        require_placed_as_its_points<float>(turns);
        require_placed_as_its_points<int>(turns);
    }
}

TEST_CASE("these shapes share their memory, and are invalid or refused where they should be") {
    support::MeteredMemory memory;
    {
        const auto wheel = Outline<float>::ring({0, 0}, 5, 9, 0.01F, &memory);
        const auto dot = PixelMask<int>::from_function(
            3, 3, [](int x, int y) { return x == y; }, &memory);
        const std::size_t allocations = memory.requests;
        const Compound<Outline<float>> cart{wheel, place(wheel, {{30, 0}, 1, 2})};
        CHECK(overlaps(cart, Point{45, 0}));
        CHECK(overlaps(place(dot, {{10, 0}, 0, 1, {}, true}), Vec2<int>{7, 3}));
        CHECK(memory.requests == allocations);
        CHECK(support::raises("floating", [&] { return place(dot, {{}, 1}); }));
        CHECK_FALSE(is_valid(place(wheel, {{}, std::nanf("")})));
    }
    CHECK(memory.requests > 0);
    CHECK(memory.bytes == 0);

    CHECK_FALSE(is_valid(Outline<float>::from_points({{0, 0}, {1, std::nanf("")}, {1, 1}})));
    CHECK_FALSE(overlaps(Chain<int>{}, Vec2<int>{0, 0}));
    CHECK_FALSE(is_valid(Outline<int>::from_rings(std::vector<std::vector<Vec2<int>>>(2))));
    CHECK_FALSE(is_valid(PixelMask<int>::from_function(9, 9, [](int, int) { return false; })));
    CHECK_FALSE(is_valid(Outline<float>::sector({0, 0}, -1, 0, 1)));
    CHECK(support::raises(
        "negative", [] { return PixelMask<int>::from_function(-1, 1, [](int, int) { return true; }); }));
    CHECK(support::raises("pitch", [] { return PixelMask<int>::from_alpha(2, 2, "", 7); }));
    CHECK(support::raises("Outline", [] { return Polygon<int>{{0, 0}, {4, 0}, {1, 1}, {0, 4}}; }));
}

TEST_CASE("curved outlines are within their stated error") {
    for (const double error : {0.05, 0.002, 1e-6}) {
        const auto arc = Outline<double>::ring_sector({0, 0}, 50, 100, 1, 2, error);
        const auto cone = Outline<double>::sector({0, 0}, 100, 1, 2, error);
        const auto oval = Outline<double>::ellipse({0, 0}, {100, 20}, 1, error);
        for (int k = 0; k < 628; ++k) {
            const double angle = 0.005 + k / 100.0;
            const Vec2<double> unit{std::cos(angle), std::sin(angle)},
                on_oval = place(Vec2<double>{100 * unit.x, 20 * unit.y}, {{}, 1});
            REQUIRE(overlaps(arc, unit * (100 - 100 * error)) == (angle < 2));
            REQUIRE(overlaps(cone, unit) == (angle < 2));
            REQUIRE_FALSE((overlaps(arc, unit * (50 - 100 * error)) || overlaps(cone, unit * 100.001)));
            REQUIRE(distance(oval, on_oval) <= 100 * error);
            REQUIRE_FALSE(overlaps(oval, on_oval * 1.0001));
        }
    }
}

// The solid pixels of a random image, which it also keeps as RGBA with padded rows.
struct Sprite {
    int width, height;
    std::vector<std::uint8_t> bytes;
    std::vector<Box> pixels;

    Sprite(Random& random, int most) : width(random.between(1, most)), height(random.between(1, 12)) {
        bytes.resize(static_cast<std::size_t>(pitch() * height), 255);
        const std::size_t rarity = std::size_t{2} << random.below(6);
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                const bool is_solid = random.one_in(rarity);
                bytes[static_cast<std::size_t>(y * pitch() + std::ptrdiff_t{4} * x + 3)] =
                    is_solid ? 128 : 127;
                if (is_solid)
                    pixels.push_back(Box::from_xywh(static_cast<float>(x), static_cast<float>(y), 1, 1));
            }
        }
    }

    std::ptrdiff_t pitch() const { return 4 * width + 3; }

    PixelMask<float> placed(const Placement<float>& at) {
        for (Box& pixel : pixels) pixel = bounds(place(pixel, at));
        return place(PixelMask<float>::from_alpha(width, height, bytes.data(), pitch()), at);
    }
};

TEST_CASE("masks agree with a loop over their pixels") {
    Random random(6);
    int hits = 0;
    for (int round = 0; round < support::rounds(1500); ++round) {
        const auto anywhere = [&] {
            const float step = random.one_in(2) ? 1 : 0.25F;
            const Point position{static_cast<float>(random.between(-70, 70)) * step,
                                 static_cast<float>(random.between(-5, 5)) * step};
            return Placement<float>{position, 0, 1, {3, 2}, random.one_in(2), random.one_in(2)};
        };
        Sprite p(random, 200), q(random, 140);
        const PixelMask<float> a = p.placed(anywhere()), b = q.placed(anywhere());
        const Circle<float> ball{anywhere().position, 1.5F};
        CAPTURE(round);
        for (const Edges edges : {Edges::closed, Edges::open}) {
            const bool expected = hitcheck_count(edges, p.pixels, q.pixels).hits > 0;
            REQUIRE(overlaps(a, b, edges) == expected);
            REQUIRE(overlaps(ball, b, edges) == query_any(q.pixels, ball, edges));
            hits += expected ? 1 : 0;
            // A scale that is not 1 takes the way of the edges.
            REQUIRE(overlaps(place(a, {{}, 0, 2}), place(b, {{}, 0, 2}), edges) == expected);
        }
        if (const auto near_it = nearest(q.pixels, ball))
            REQUIRE(std::abs(distance(b, ball) - near_it->distance) < 1e-4F);
    }
    CHECK(hits > support::rounds(300));
    CHECK(hits < support::rounds(2700));
}

TEST_CASE("large compounds give the answers of a loop over their parts") {
    Random random(7);
    using Many = Compound<Circle<int>, 300>;
    for (int round = 0; round < support::rounds(60); ++round) {
        const auto draw = [&](int offset) {
            auto many = std::make_unique<Many>();
            for (std::size_t k = random.below(300); k < 300; ++k)
                many->push_back({{offset + 4 * random.between(0, 200), 4 * random.between(0, 200)},
                                 random.between(0, 3)});
            return many;
        };
        const auto p = draw(0), q = draw(round % 3 * 450);
        const Vec2<int> motion{random.between(0, 200), random.between(-9, 9)};
        std::optional<Contact<int>> deepest;
        double least = 1e9, first = 2;
        for (const Circle<int>& part : *p) {
            if (const auto push = contact(part, *q); push && (!deepest || push->depth > deepest->depth))
                deepest = push;
            if (const auto hit = sweep(part, motion, *q)) first = std::min(first, hit->time);
            least = std::min(least, distance(part, *q));
        }
        REQUIRE(overlaps(*p, *q) == deepest.has_value());
        if (deepest) REQUIRE(contact(*p, *q)->normal == deepest->normal);
        REQUIRE(distance(*p, *q) == least);
        REQUIRE(sweep(*p, motion, *q).value_or(Impact<int>{2, {}}).time == first);
    }
}

}  // namespace solids
