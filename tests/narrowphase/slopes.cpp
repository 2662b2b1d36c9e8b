// One sloping floor gives one answer, whichever kind of solid it is made of, and however its corners round.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

#include <hantei/hantei.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"

namespace slopes {

using namespace hantei;
using support::Random;

using Point = Vec2<float>;
using Box = Aabb<float>;
using Piece = std::variant<Box, Triangle<float>>;
using Body = std::variant<Circle<float>, Polygon<float>>;

// Ground that goes up or down by a tile, or stays level, in each column. Places are in tiles.
struct Ground {
    static constexpr int columns = 8, rows = 12;
    using Solid = std::variant<Outline<float>, Chain<float>, Compound<Piece, std::size_t{columns} * rows>>;

    float size;
    Point origin;
    std::vector<int> tops{5};

    explicit Ground(Random& random)
        : size(random.one_in(2) ? 16 : 0.3F),
          origin(random.one_in(2) ? Point{} : Point{-301.7F, 77.1F} * size) {
        for (int k = 0; k < columns; ++k)
            tops.push_back(std::clamp(tops.back() + random.between(-1, 1), 2, 8));
    }

    Point at(double x, double y) const {
        return origin + Point{static_cast<float>(x), static_cast<float>(y)} * size;
    }
    int top(int line) const { return tops[static_cast<std::size_t>(line)]; }

    std::optional<Piece> piece(int column, int row) const {
        const int left = top(column), right = top(column + 1);
        if (row >= std::max(left, right)) return Box{0, 0, size, size};
        if (row < std::min(left, right)) return std::nullopt;
        return Triangle<float>{{0, size}, {size, size}, {left < right ? 0 : size, 0}};
    }

    auto map() const {
        return tiles(
            columns, rows, Point{size, size}, [this](int column, int row) { return piece(column, row); },
            origin);
    }

    // The first is a plain outline, which the others have to agree with. Their pieces are each rounded by
    // themselves, and so leave cracks.
    std::vector<Solid> solids() const {
        std::vector<Point> line;
        for (int k = 0; k <= columns; ++k) line.push_back(at(k, top(k)));
        const auto chain = Chain<float>::from_points(line);
        line.insert(line.end(), {at(columns, rows), at(0, rows)});
        std::vector<std::vector<Point>> rings;
        Compound<Piece, std::size_t{columns} * rows> pieces;
        for (int k = 0; k < columns * rows; ++k) {
            const int column = k % columns, row = k / columns;
            const auto own = piece(column, row);
            if (!own) continue;
            pieces.push_back(translated(*own, at(column, row)));
            rings.emplace_back();
            draw(pieces[pieces.size() - 1], rings.back());
        }
        return {Outline<float>::from_points(line), chain, Outline<float>::from_rings(rings), pieces};
    }

    static void draw(const Piece& own, std::vector<Point>& ring) {
        if (const auto* box = std::get_if<Box>(&own))
            ring = {{box->x1, box->y1}, {box->x2, box->y1}, {box->x2, box->y2}, {box->x1, box->y2}};
        if (const auto* triangle = std::get_if<Triangle<float>>(&own))
            ring = {triangle->a, triangle->b, triangle->c};
    }

    Body body(Random& random, double x) const {
        const auto half = static_cast<float>(random.uniform(0.2, 0.8)) * size;
        if (random.one_in(2)) return Circle<float>{at(x, 0), half};
        const auto angle = static_cast<float>(random.one_in(2) ? 0 : random.uniform(0, 2));
        const Polygon<float> square{{-half, -half}, {half, -half}, {half, half}, {-half, half}};
        return place(square, {at(x, 0), angle});
    }
};

bool is_near(Point p, Point q, float most) { return (p - q).length() <= most; }

TEST_CASE("a shape lands on each kind of floor alike, slides on, and is pushed out alike") {
    Random random(1);
    for (int round = 0; round < support::rounds(120); ++round) {
        const Ground ground(random);
        const std::vector<Ground::Solid> solids = ground.solids();
        const float rounding = ground.size / 500;
        for (int k = 0; k < 8; ++k) {
            CAPTURE(round, k);
            const Body start = ground.body(random, random.uniform(2.5, 5.5));
            const Point fall = Point{static_cast<float>(random.uniform(-1, 1)), 10} * ground.size;
            const Impact<float> first = *sweep(start, fall, solids[0], Edges::open);
            const Body landed = translated(start, fall * first.time);
            const Body sunk = translated(
                landed, first.normal * static_cast<float>(random.uniform(0.02, 0.15)) * ground.size);
            const Contact<float> push = *contact(sunk, solids[0]);
            const Point along = Point{-first.normal.y, first.normal.x} *
                                static_cast<float>(random.uniform(-1, 1)) * ground.size;
            const Point sunk_along = Point{-push.normal.y, push.normal.x} * along.length();

            // Of two faces that are met within a rounding of each other, either may come first.
            const auto require_same = [&](const auto& hit, const std::optional<Impact<float>>& expected,
                                          float length) {
                const float time = hit ? hit->time : 1;
                REQUIRE(std::abs(time - (expected ? expected->time : 1)) * length < 10 * rounding);
                if (hit && expected && time > 0.01F && std::abs(time - expected->time) < 1e-6F)
                    REQUIRE(is_near(hit->normal, expected->normal, 0.05F));
            };
            const auto slide = sweep(landed, along, solids[0], Edges::open);
            const auto sunk_slide = sweep(sunk, sunk_along, solids[0], Edges::open);
            for (const Ground::Solid& solid : solids) {
                CAPTURE(&solid - solids.data());
                require_same(sweep(start, fall, solid), first, fall.length());
                require_same(sweep(start, fall, solid, Edges::open), first, fall.length());
                require_same(sweep(landed, along, solid, Edges::open), slide, along.length());
                REQUIRE(std::abs(contact(sunk, solid)->depth - push.depth) < rounding);
                REQUIRE(std::abs(contact(solid, sunk)->depth - push.depth) < rounding);
                // What has sunk through a chain can meet it again from below.
                if (!sunk_slide && !std::holds_alternative<Chain<float>>(solid))
                    REQUIRE_FALSE(sweep(sunk, sunk_along, solid, Edges::open));
            }
            require_same(raycast(ground.map(), start, fall, Edges::open), first, fall.length());
            require_same(raycast(ground.map(), landed, along, Edges::open), slide, along.length());
            if (!sunk_slide) REQUIRE_FALSE(raycast(ground.map(), sunk, sunk_along, Edges::open));
            float deepest = 0;
            hitcheck_contacts(one(sunk), ground.map(),
                              [&](const Body&, const Tile&, const Contact<float>& own) {
                                  REQUIRE(own.normal.y > 0.5F);
                                  deepest = std::max(deepest, own.depth);
                              });
            REQUIRE(std::abs(deepest - push.depth) < rounding);
        }
    }
}

TEST_CASE("a point that slides over each kind of floor stays on it") {
    Random random(2);
    for (int round = 0; round < support::rounds(40); ++round) {
        const Ground ground(random);
        const std::vector<Ground::Solid> solids = ground.solids();
        const std::size_t kind = random.below(solids.size() + 1);
        const auto hit_of = [&](Point from, Point step) {
            if (kind < solids.size()) return sweep(from, step, solids[kind], Edges::open);
            const auto hit = raycast(ground.map(), from, step, Edges::open);
            return hit ? std::optional(Impact<float>{hit->time, hit->normal}) : std::nullopt;
        };
        Point point = ground.at(1.1, 0);
        const Point push = Point{static_cast<float>(random.uniform(0.05, 0.2)), 0.04F} * ground.size;
        point.y += 10 * ground.size * hit_of(point, Point{0, 10 * ground.size})->time;
        for (int frame = 0; point.x < ground.at(7, 0).x; ++frame) {
            CAPTURE(round, kind, frame);
            REQUIRE(frame < 3000);
            Point step = push;
            for (int leg = 0; leg < 4; ++leg) {
                const auto hit = hit_of(point, step);
                point += step * (hit ? hit->time : 1);
                if (!hit) break;
                step = (step - hit->normal * step.dot(hit->normal)) * (1 - hit->time);
            }
            const auto sunk = contact(point, solids[0]);
            REQUIRE((!sunk || sunk->depth < ground.size / 500));
        }
    }
}

}  // namespace slopes
