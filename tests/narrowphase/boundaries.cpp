// One solid gives one answer, whether it is an outline, a mask, a compound or a tile map. The solids are
// made of square cells, so that plain loops over those cells know every answer exactly.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <hantei/hantei.hpp>

#include "reference.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"

namespace boundaries {

// A game's own shape, which gets no shortcut that is meant for a Compound.
template <class Shape>
struct Opaque {
    Shape shape;
};

}  // namespace boundaries

template <class Shape>
struct hantei::ShapeTraits<boundaries::Opaque<Shape>> {
    static Aabb<float> bounds(const boundaries::Opaque<Shape>& opaque) {
        return hantei::bounds(opaque.shape);
    }

    template <class Visit>
    static void parts(const boundaries::Opaque<Shape>& opaque, const Aabb<float>& /*region*/, Visit visit) {
        for (const auto& part : opaque.shape) visit(part);
    }
};

namespace boundaries {

using namespace hantei;
using reference::Blob;
using support::Random;

using Point = Vec2<float>;
using Box = Aabb<float>;
using Blocks = Compound<Box, 25>;
using Solid = std::variant<Outline<float>, PixelMask<float>, Blocks>;

constexpr float side = 4;

// Five by five cells, of which at least one is solid.
struct Cells {
    static constexpr int count = 5;
    std::vector<std::string> rows;
    Point origin{};

    static Cells draw(Random& random, Point origin = {}) {
        Cells cells{std::vector<std::string>(count, std::string(count, '.')), origin};
        const std::size_t share = 3 + random.below(6);
        for (std::string& row : cells.rows) {
            for (char& cell : row) cell = random.below(10) < share ? '#' : '.';
        }
        cells.rows[2][2] = '#';
        return cells;
    }

    bool has(int column, int row) const {
        return column >= 0 && column < count && row >= 0 && row < count &&
               rows[static_cast<std::size_t>(row)][static_cast<std::size_t>(column)] == '#';
    }

    std::vector<Box> boxes() const {
        std::vector<Box> all;
        for (int k = 0; k < count * count; ++k) {
            const int column = k % count, row = k / count;
            const Point at = origin + Point{static_cast<float>(column), static_cast<float>(row)} * side;
            if (has(column, row)) all.push_back({at.x, at.y, at.x + side, at.y + side});
        }
        return all;
    }

    // The outline has a ring for each cell, so all its seams are edges.
    std::vector<Solid> solids() const {
        std::vector<std::vector<Point>> rings;
        Blocks blocks;
        for (const Box& box : boxes()) {
            rings.push_back({{box.x1, box.y1}, {box.x2, box.y1}, {box.x2, box.y2}, {box.x1, box.y2}});
            blocks.push_back(box);
        }
        const auto is_solid = [&](int column, int row) { return has(column, row); };
        const auto mask = PixelMask<float>::from_function(count, count, is_solid);
        return {Outline<float>::from_rings(rings), place(mask, {origin, 0, side}), blocks};
    }

    auto map() const {
        return tiles(
            count, count, Point{side, side}, [this](int column, int row) { return has(column, row); },
            origin);
    }

    // How many of four places right round a point are solid.
    int solid_round(double x, double y) const {
        int found = 0;
        for (const double across : {-1e-6, 1e-6}) {
            for (const double down : {-1e-6, 1e-6}) {
                found += has(static_cast<int>(std::floor((x + across - origin.x) / side)),
                             static_cast<int>(std::floor((y + down - origin.y) / side)));
            }
        }
        return found;
    }

    // The first share of a way at which `solid_round` is this many, or 2. Ways are short and whole, so no
    // stretch of one between two lines of the grid is as short as this step.
    double first_share_with(int solid, Point from, Point way) const {
        constexpr int steps = 1009;
        for (int k = 0; k < steps; ++k) {
            const double share = (k + 0.5) / steps;
            if (solid_round(from.x + way.x * share, from.y + way.y * share) == solid) return share;
        }
        return 2;
    }

    double depth_of(const Blob& blob) const {
        double deepest = -1;
        for (const Box& box : boxes()) deepest = std::max(deepest, reference::depth(blob, blob_of(box)));
        return deepest;
    }

    static Blob blob_of(const Box& box) {
        return {{{box.x1, box.y1}, {box.x2, box.y1}, {box.x2, box.y2}, {box.x1, box.y2}}};
    }
};

std::string text_of(const Cells& cells) {
    std::string text;
    for (const std::string& row : cells.rows) text += '\n' + row;
    return text;
}

Point whole_point(Random& random, int low, int high) {
    return {static_cast<float>(random.between(low, high)), static_cast<float>(random.between(low, high))};
}

// Most lie along the lines of the grid, or go through its corners.
Point whole_way(Random& random) {
    const Point way = whole_point(random, -3, 3) * static_cast<float>(random.between(1, 4));
    return random.one_in(2) ? way : random.one_in(2) ? Point{way.x, 0} : Point{0, way.y};
}

TEST_CASE("points, segments and rays find the inside of a solid, and no seam") {
    Random random(1);
    int seams = 0;
    for (int round = 0; round < support::rounds(150); ++round) {
        const Cells cells = Cells::draw(random);
        const std::vector<Solid> solids = cells.solids();
        for (int k = 0; k < 12; ++k) {
            const Point from = whole_point(random, -1, 11) * 2, way = whole_way(random);
            const Segment<float> segment{from, from + way};
            const int at_start = cells.solid_round(from.x, from.y);
            const double enters = cells.first_share_with(4, from, way);
            seams += enters < 1 && !query_any(cells.boxes(), segment, Edges::open) ? 1 : 0;
            INFO(text_of(cells) << "\nfrom " << from.x << ' ' << from.y << " by " << way.x << ' ' << way.y);
            const auto require_hit = [&](const auto& hit) {
                if (at_start == 4) return;
                REQUIRE(hit.has_value() == (enters < 1));
                if (hit) REQUIRE((std::abs(hit->time - enters) < 2e-3 && hit->normal.dot(way) > 0));
            };
            for (const Solid& solid : solids) {
                CAPTURE(&solid - solids.data());
                REQUIRE(overlaps(from, solid, Edges::open) == (at_start == 4));
                REQUIRE(overlaps(solid, segment, Edges::open) == (enters < 1));
                REQUIRE(contains(solid, segment) == (cells.first_share_with(0, from, way) > 1));
                require_hit(sweep(from, way, solid, Edges::open));
            }
            REQUIRE(query_any(cells.map(), from, Edges::open) == (at_start == 4));
            REQUIRE(query_any(cells.map(), segment, Edges::open) == (enters < 1));
            require_hit(raycast(cells.map(), from, way, Edges::open));
        }
    }
    CHECK(seams > support::rounds(20));
}

using Body = std::variant<Circle<float>, Polygon<float>>;

Body any_body(Random& random, Blob& blob) {
    const Point at = whole_point(random, -3, 22), size = whole_point(random, 1, 4);
    if (random.one_in(3)) {
        blob = {{{at.x, at.y}}, size.x};
        return Circle<float>{at, size.x};
    }
    std::vector<Point> corners{at, at + Point{size.x, 0}, at + size, at + Point{0, size.y}};
    if (random.one_in(2)) corners.erase(corners.begin() + random.between(0, 3));
    blob = {};
    for (const Point corner : corners) blob.points.push_back({corner.x, corner.y});
    return Polygon<float>::from_points(corners);
}

TEST_CASE("a shape with an inside meets the same surface in each kind of solid") {
    Random random(2);
    int hits = 0;
    for (int round = 0; round < support::rounds(100); ++round) {
        const Cells cells = Cells::draw(random);
        const std::vector<Solid> solids = cells.solids();
        Cells air = cells;
        for (std::string& row : air.rows) {
            for (char& cell : row) cell = cell == '#' ? '.' : '#';
        }
        for (int k = 0; k < 10; ++k) {
            Blob blob;
            const Body body = any_body(random, blob);
            const Point way = whole_way(random);
            const bool starts_inside = cells.depth_of(blob) > 1e-9;
            const bool goes_in = cells.depth_of(reference::smeared(blob, way.x, way.y)) > 1e-9;
            const bool is_held = contains(Box{0, 0, 20, 20}, body) && air.depth_of(blob) < 1e-9;
            INFO(text_of(cells) << "\nround " << round << '.' << k << " at " << blob.points[0].x << ' '
                                << blob.points[0].y << " by " << way.x << ' ' << way.y);
            const auto require_hit = [&](const auto& hit) {
                if (starts_inside) return;
                REQUIRE(hit.has_value() == goes_in);
                if (!hit) return;
                ++hits;
                const Blob then = reference::moved(blob, way.x * hit->time, way.y * hit->time);
                REQUIRE(std::abs(cells.depth_of(then)) < 1e-4);
                REQUIRE(hit->normal.dot(way) > 0);
                const auto is_met = [&](const Box& box) {
                    const Blob cell = Cells::blob_of(box);
                    return reference::distance(then, cell) < 1e-4 &&
                           std::abs(reference::overlap_along(then, cell, {hit->normal.x, hit->normal.y})) <
                               1e-4;
                };
                const std::vector<Box> boxes = cells.boxes();
                REQUIRE(std::any_of(boxes.begin(), boxes.end(), is_met));
            };
            for (const Solid& solid : solids) {
                CAPTURE(&solid - solids.data());
                REQUIRE(overlaps(body, solid, Edges::open) == starts_inside);
                REQUIRE(contains(solid, body) == is_held);
                require_hit(sweep(body, way, solid, Edges::open));
            }
            require_hit(raycast(cells.map(), body, way, Edges::open));
        }
    }
    CHECK(hits > support::rounds(200));
}

bool share_area(const Cells& p, const Cells& q, Point offset, float margin = 0) {
    for (const Box& own : p.boxes()) {
        for (const Box& its : q.boxes()) {
            if (own.x1 + margin < its.x2 + offset.x && its.x1 + offset.x + margin < own.x2 &&
                own.y1 + margin < its.y2 + offset.y && its.y1 + offset.y + margin < own.y2)
                return true;
        }
    }
    return false;
}

// The least push along an axis or a diagonal. The corners of the cells are whole, so that push is too.
double least_straight_push(const Cells& p, const Cells& q) {
    double least = 21;
    for (int k = 0; k < 9 * 20; ++k) {
        const int x = k % 3 - 1, y = k / 3 % 3 - 1, steps = 1 + k / 9;
        const Point way{static_cast<float>(x * steps), static_cast<float>(y * steps)};
        if (way.length() < least && !share_area(p, q, way)) least = way.length();
    }
    return least;
}

TEST_CASE("two solids whose edges are in line meet, and are parted by a short push") {
    Random random(3);
    int pushes = 0, too_long = 0;
    for (int round = 0; round < support::rounds(250); ++round) {
        const Point at = whole_point(random, -5, 5) * (random.one_in(4) ? 3 : side), way = whole_way(random);
        const Cells p = Cells::draw(random), q = Cells::draw(random, at);
        const bool starts_inside = share_area(p, q, {});
        float enters = 2;
        for (int k = 288; k > 0; --k) {
            if (share_area(p, q, way * (0.5F - static_cast<float>(k)) / 288))
                enters = static_cast<float>(k - 1) / 288;
        }
        INFO(text_of(p) << '\n'
                        << text_of(q) << "\nat " << at.x << ' ' << at.y << " by " << way.x << ' ' << way.y);
        const std::size_t first = random.below(3), second = random.below(3);
        CAPTURE(first, second);
        const Solid a = p.solids()[first], b = q.solids()[second];
        REQUIRE(overlaps(a, b, Edges::open) == starts_inside);
        if (!starts_inside) {
            const auto hit = sweep(a, way, b, Edges::open);
            REQUIRE(hit.has_value() == (enters < 1));
            if (hit) REQUIRE((std::abs(hit->time - enters) < 0.01F && hit->normal.dot(way) > 0));
        } else if (first < 2 && second < 2) {
            const auto push = contact(a, b);
            REQUIRE_FALSE(share_area(p, q, push->normal * push->depth, 1e-4F));
            too_long += push->depth > least_straight_push(p, q) + 1e-3 ? 1 : 0;
            ++pushes;
        }
    }
    CHECK(pushes > support::rounds(40));
    // While a ring is wholly inside the other solid, the search can step over a gap that fits exactly.
    CHECK(too_long <= pushes / 40);
}

// In each of these the search for the least push runs along an edge. It must not creep there in steps of a
// rounding error, which for these coordinates would take hours.
TEST_CASE("two solids are soon parted where one slides along the other") {
    using Parts = Compound<std::variant<Aabb<int>, Segment<int>, Capsule<int>>>;
    const auto is_deep = [](const auto& p, const auto& q) { return contact(p, q).value().depth > 0; };
    const auto sprite = [](unsigned rows, Vec2<int> at) {
        const auto is_solid = [&](int x, int y) { return (rows >> (4 * y + x) & 1) != 0; };
        return translated(PixelMask<int>::from_function(4, 4, is_solid), at);
    };

    SECTION("a folded chain along a box") {
        CHECK(is_deep(Parts{Aabb<int>{-3, 0, -2, 3}, Segment<int>{{-2, 0}, {1, -1}}},
                      Chain<int>::from_points({{-2, 2}, {-2, -1}, {-2, 1}})));
    }
    SECTION("two folded chains") {
        CHECK(is_deep(Chain<int>::from_points({{-1, 1}, {2, -2}, {1, -1}}),
                      Chain<int>::from_points({{-1, -1}, {0, -1}, {1, 3}, {-1, 0}, {1, 3}})));
    }
    SECTION("a side along a capsule within it") {
        CHECK(sweep(Parts{Capsule<int>{{3, -2}, {-3, 0}, 1}, Capsule<int>{{-1, 2}, {-1, 2}, 1},
                          Aabb<int>{-2, -3, 1, -2}},
                    Vec2<int>{-2, -3}, sprite(0x6A77, {-3, 1}), Edges::open));
    }
    SECTION("a sprite in a vast solid") {
        constexpr int far = 1 << 23;
        const Parts rock{Segment<int>{{-far, 2 * far}, {2 * far, 0}},
                         Aabb<int>{-3 * far, -far, 3 * far, 2 * far}};
        CHECK(sweep(rock, Vec2<int>{far, -2 * far}, sprite(0x86C3, {2 * far, far}), Edges::open));
    }
}

TEMPLATE_TEST_CASE("tangles on a lattice have a contact if they overlap", "", int, double) {
    using T = TestType;
    Random random(5);
    for (int round = 0; round < support::rounds(60); ++round) {
        const int unit = random.one_in(2) ? 1 : 1 << 24;
        const auto point = [&] {
            return Vec2<T>{T(unit * random.between(-3, 3)), T(unit * random.between(-3, 3))};
        };
        const Vec2<T> corner = point();
        const Compound<std::variant<Aabb<T>, Triangle<T>, Capsule<T>>> parts{
            Aabb<T>::from_xywh(corner.x, corner.y, T(2 * unit), T(unit)),
            Triangle<T>{point(), point(), point()},
            Capsule<T>{point(), point(), T(unit * random.between(0, 1))}};
        const std::vector<Vec2<T>> line{point(), point(), point(), point()};
        const auto mask = PixelMask<T>::from_function(3, 3, [&](int, int) { return random.one_in(2); });
        const auto check = [&](const auto& other) {
            const auto push = contact(other, parts);
            REQUIRE(push.has_value() == overlaps(other, parts));
            if (push) REQUIRE((push->depth >= 0 && push->depth <= 12.0 * unit));
            if (const auto hit = sweep(other, point(), parts, Edges::open)) REQUIRE(hit->time <= 1);
        };
        CAPTURE(round);
        check(Chain<T>::from_points(line));
        check(Outline<T>::from_points(line));
        check(translated(mask, point()));
    }
}

TEST_CASE("sprites that touch hit at once, and those that share a pixel are pushed apart") {
    const auto square = Outline<float>::from_points({{0, 0}, {16, 0}, {16, 16}, {0, 16}});
    const auto block = PixelMask<float>::from_function(16, 16, [](int, int) { return true; });
    CHECK(sweep(square, {5, 0}, translated(square, {16, 0}), Edges::open)->time == 0);
    CHECK(sweep(block, {5, 0}, translated(block, {16, 0}), Edges::open)->normal == Point{1, 0});
    CHECK_FALSE(sweep(block, {0, 5}, translated(block, {16, 0}), Edges::open));

    const auto hook = PixelMask<int>::from_function(3, 2, [](int x, int y) { return x == 0 || x + y == 3; });
    const auto slab = translated(PixelMask<int>::from_function(2, 4, [](int, int) { return true; }), {0, -1});
    const auto push = contact(hook, slab);
    CHECK(push->depth == 2);
    CHECK_FALSE(overlaps(hook, translated(slab, push->normal * push->depth), Edges::open));
}

TEST_CASE("outlines that have just met are parted by no more than brought them together") {
    Random random(4);
    const auto bumpy = [&] {
        std::vector<Point> corners;
        for (int k = 0; k < 12; ++k)
            corners.push_back(place(Point{static_cast<float>(random.uniform(20, 40)), 0},
                                    {{}, 0.5236F * static_cast<float>(k)}));
        return Outline<float>::from_points(corners);
    };
    for (int round = 0; round < support::rounds(300); ++round) {
        const Outline<float> p = bumpy(), q = bumpy();
        const Point way = place(Point{1, 0}, {{}, static_cast<float>(random.uniform(0, 7))});
        const auto depth = static_cast<float>(random.uniform(0.01, 3));
        const float apart = 100 - 100 * sweep(translated(q, way * 100), way * -100, p)->time;
        const Outline<float> sunk = translated(q, way * (apart - depth));
        const auto push = contact(p, sunk);
        CAPTURE(round);
        if (!push) continue;
        REQUIRE(push->depth < depth + 1e-3F);
        REQUIRE_FALSE(overlaps(p, translated(sunk, push->normal * (push->depth + 1e-3F)), Edges::open));
        const Point point = contact_points(p, sunk)[0].point;
        REQUIRE(std::max(distance(point, p), distance(point, sunk)) < push->depth + 1e-3F);
    }
}

TEST_CASE("a ball that would graze a block's far corner stops at its near one") {
    const auto outline = Outline<float>::from_points({{-6, -4}, {0, -4}, {0, -2}, {-6, -2}});
    const Compound<Box> halves{{-6, -4, -3, -2}, {-3, -4, 0, -2}};
    const Point motion{-16, -12};
    // Its path is a tangent of the corner (0, -2), or is so but for a rounding.
    for (const float y : {0.0F, -1e-6F, 1e-6F}) {
        CAPTURE(y);
        const Circle<float> ball{{16, y}, 8};
        for (const auto& hit :
             {sweep(ball, motion, outline, Edges::open), sweep(ball, motion, halves, Edges::open)}) {
            CHECK(std::abs(hit->time - 0.52F) < 1e-6F);
            CHECK((hit->normal - Point{-0.96F, 0.28F}).length() < 1e-6F);
        }
        CHECK_FALSE(sweep(ball, motion * 0.51F, outline, Edges::open));
    }
}

TEST_CASE("a compound has no seams") {
    const Compound<Box> stack{{0, 0, 16, 16}, {0, 16, 16, 32}};
    CHECK(sweep(Point{-8, 16}, {40, 0}, stack, Edges::open)->time == 0.2F);
    CHECK(contains(stack, Box{4, 12, 8, 20}));
    CHECK_FALSE(contains(stack, Box{4, 12, 17, 20}));
    const auto spiked = Outline<float>::from_points({{-9, 9}, {-5, 16}, {8, 16}, {-5, 16}, {-9, 20}});
    CHECK(overlaps(spiked, stack, Edges::open));
    CHECK(overlaps(stack, Outline<float>::from_points({{4, 16}, {8, 16}, {12, 16}}), Edges::open));
    CHECK_FALSE(overlaps(translated(spiked, {0, 16}), stack, Edges::open));

    using Part = std::variant<Box, Capsule<float>, Triangle<float>, Outline<float>>;
    const Compound<Part> floors[] = {
        {Box{-30, 0, 0, 16}, Box{0, 0, 30, 16}},
        {Box{-30, 0, 1, 16}, Box{-1, 0, 30, 16}},
        {Capsule<float>{{-30, 8}, {0, 8}, 8}, Capsule<float>{{0, 8}, {30, 8}, 8}},
        {Triangle<float>{{-30, 0}, {0, 0}, {0, 30}},
         Outline<float>::from_points({{0, 0}, {30, 0}, {0, 30}})}};
    for (const auto& floor : floors) {
        for (int k = -16; k <= 8; ++k) {
            CAPTURE(&floor - floors, k);
            const Box sunk = translated(Box{0, -9, 4, 3}, {0.5F * static_cast<float>(k), 0});
            const Compound<Box> twins{{sunk.x1, -9, sunk.x1 + 2, 3}, {sunk.x1 + 2, -9, sunk.x2, 3}};
            for (const auto& push : {contact(sunk, floor), contact(twins, floor)})
                REQUIRE((push->normal == Point{0, 1} && push->depth == 3));
            REQUIRE(contact(floor, sunk)->normal == Point{0, -1});
            REQUIRE_FALSE(sweep(sunk, {9, 0}, floor, Edges::open));
            REQUIRE(sweep(sunk, {9, 1}, floor, Edges::open)->normal == Point{0, 1});
            REQUIRE(contains(floor, Box{sunk.x1, 1, sunk.x2, 5}));
        }
    }

    const Compound<Circle<float>> peanut{{{-3, 0}, 5}, {{3, 0}, 5}};
    CHECK(contains(peanut, Box{-4, -3.9F, 4, 3.9F}));
    CHECK_FALSE(contains(peanut, Box{-4, -4.1F, 4, 4.1F}));
}

TEST_CASE("a compound's quick test of a face agrees with its edges") {
    using Part = std::variant<Box, Triangle<float>, Capsule<float>>;
    Random random(12);
    // On a lattice, so that parts share sides and corners.
    const auto point = [&] {
        return Point{4.0F * float(random.between(0, 4)), 4.0F * float(random.between(0, 4))};
    };
    int hits = 0;
    for (int round = 0; round < 600; ++round) {
        Compound<Part> solid;
        for (int k = 0; k < 4; ++k) {
            const Point a = point(), b = point(), c = point();
            solid.push_back(round % 3 == 0 ? Part{Capsule<float>{a, b, 2}}
                            : k < 2        ? Part{Box{a.x, a.y, a.x + 8, a.y + 4}}
                                           : Part{Triangle<float>{a, b, c}});
        }
        const Point at{float(random.uniform(-4, 20)), float(random.uniform(-4, 20))};
        const Box box{at.x, at.y, at.x + 5, at.y + 3};
        const auto quick = contact(solid, box), by_edges = contact(Opaque<Compound<Part>>{solid}, box);
        CAPTURE(round);
        REQUIRE(quick.has_value() == by_edges.has_value());
        if (!quick) continue;
        ++hits;
        REQUIRE((quick->normal == by_edges->normal && quick->depth == by_edges->depth));
    }
    CHECK(hits > 200);
}

template <class T>
void require_push_off_slope() {
    // The box's least push out of the lower triangle alone leads into the upper one.
    const Compound<Triangle<T>> slope{{{0, 0}, {40, 0}, {20, 20}}, {{0, 0}, {20, 20}, {0, 40}}};
    const auto push = contact(slope, Aabb<T>{16, 17, 22, 25});
    CHECK(std::abs(push->depth - 7 / std::sqrt(2.0)) < 1e-9);
    CHECK(std::abs(push->normal.x - push->normal.y) < 1e-9);
}

TEST_CASE("a slanted side of a compound is exposed in integers and doubles too") {
    require_push_off_slope<int>();
    require_push_off_slope<double>();
}

TEST_CASE("a deep contact of two staircases does not creep along a slide") {
    const auto ball = PixelMask<float>::from_function(
        32, 32, [](int x, int y) { return std::hypot(x - 15.5, y - 15.5) < 16; });
    // The turned one is the same shape, but is not tested by its pixels.
    const auto turned = place(ball, {{32, 0}, 1.5707964F}),
               other = translated(ball, {-13.8636351F, 7.98746681F});
    CHECK(std::abs(contact(turned, other)->depth - contact(ball, other)->depth) < 1e-4F);
}

TEST_CASE("a contact's point is within its depth of both shapes") {
    const Capsule<float> capsule{{9, 10}, {11, 15}, 3};
    const auto chain = Chain<float>::from_points({{0, 12}, {1, 8}, {11, 8}, {17, 8}, {19, 7}, {25, 11}});
    CHECK(contact_points(capsule, chain)[0].point == Point{9, 7.5F});

    Random random(5);
    for (int round = 0; round < support::rounds(2000); ++round) {
        std::vector<Point> line;
        for (float x = -6; x < 30; x += static_cast<float>(random.between(1, 8)))
            line.push_back({x, static_cast<float>(random.between(8, 11))});
        const auto ground = Chain<float>::from_points(line);
        Blob blob;
        const Body body = any_body(random, blob);
        const auto points = contact_points(body, ground);
        CAPTURE(round);
        for (const auto& [point, depth] : points)
            REQUIRE(std::max(distance(point, body), distance(point, ground)) < points[0].depth + 1e-3F);
    }
}

TEST_CASE("a tangle contains itself, also where its edges cross at the origin") {
    Random random(7);
    for (int round = 0; round < support::rounds(3000); ++round) {
        std::vector<Point> line(2 + random.below(5));
        for (Point& point : line) point = whole_point(random, -4, 4);
        const auto chain = Chain<float>::from_points(line);
        const auto outline = Outline<float>::from_points(line);
        CAPTURE(round);
        REQUIRE(contains(chain, chain));
        REQUIRE(contains(outline, outline));
    }
}

TEST_CASE("a room contains a box that touches the corner of a ramp") {
    for (int unit = 1; unit < 2000; unit += 1 + unit / 8) {
        const auto at = [&](int x, int y) { return Vec2<int>{x, y} * unit; };
        const auto room = Outline<int>::from_points({at(2, -2), at(1, -1), at(1, 1), at(-3, -2)});
        CAPTURE(unit);
        REQUIRE(contains(room, Aabb<int>{0, -2 * unit, unit, 0}));
        REQUIRE_FALSE(contains(room, Aabb<int>{0, -2 * unit, unit + 1, 0}));
    }
}

TEST_CASE("the half-open rule holds for boxes and points wherever they are") {
    using Either = std::variant<Box, Point, Circle<float>>;
    const Box left{0, 0, 16, 16}, right{16, 0, 32, 16};
    CHECK_FALSE(overlaps(left, Either{right}, Edges::half_open));
    CHECK_FALSE(contact(Compound<Either>{left}, right, Edges::half_open));
    CHECK_FALSE(sweep(Either{left}, {0, 5}, Either{right}, Edges::half_open));
    CHECK(overlaps(Point{1, 1}, Either{Point{1, 1}}, Edges::half_open));

    const auto all = tiles(3, 3, Point{16, 16}, [](int, int) { return true; });
    const auto shaped = tiles(3, 3, Point{16, 16}, [&](int, int) { return std::optional<Either>(left); });
    Random random(6);
    for (int round = 0; round < 500; ++round) {
        const Point at = whole_point(random, 0, 5) * 8, way = whole_point(random, -2, 2) * 8;
        const auto is_in = [&](Point p) { return p.x >= 16 && p.x < 32 && p.y >= 0 && p.y < 16; };
        bool passes = false;
        for (int k = 0; k <= 8; ++k) passes = passes || is_in(at + way * static_cast<float>(k) / 8);
        CAPTURE(at.x, at.y, way.x, way.y);
        REQUIRE(overlaps(right, at, Edges::half_open) == is_in(at));
        REQUIRE(contact(Either{at}, right, Edges::half_open).has_value() == is_in(at));
        REQUIRE(sweep(at, way, right, Edges::half_open).has_value() == passes);
        REQUIRE(sweep(right, -way, at, Edges::half_open).has_value() == passes);
        REQUIRE(hitcheck_count(Edges::half_open, one(at), all).hits == 1);
        REQUIRE(query(shaped, at, Edges::half_open, [](const Tile&) {}).hits == 1);
    }
}

}  // namespace boundaries
