// A game's own vectors and rectangles give the answers of hantei's, and so does a position with a local
// hitbox.
#include <cstddef>
#include <memory>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <hantei/debug.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"

namespace own_types {

struct Vector {
    float x, y;
};

struct Rect {
    float x, y, w, h;
};

// No more data than a vector has.
struct Token {
    float x, y;
    hantei::Aabb<float> hitbox() const { return {x - 1, y - 1, x + 1, y + 1}; }
};

// A pointer to a box, whatever its data.
struct Handle {
    int x, y;
    explicit operator bool() const { return true; }
    const hantei::Aabb<float>& operator*() const {
        static const hantei::Aabb<float> box{0, 0, 1, 1};
        return box;
    }
};

}  // namespace own_types

template <>
struct hantei::Traits<own_types::Rect> {
    static Aabb<float> hitbox(const own_types::Rect& r) { return Aabb<float>::from_xywh(r.x, r.y, r.w, r.h); }
};

namespace own_types {

using namespace hantei;
using Box = Aabb<float>;
using Boxes = std::vector<Box>;

Vector random_vector(support::Random& random) {
    return {static_cast<float>(random.between(-8, 8)), static_cast<float>(random.between(-8, 8))};
}

Rect random_rect(support::Random& random) {
    const Vector corner = random_vector(random);
    return {corner.x, corner.y, static_cast<float>(random.between(0, 6)),
            static_cast<float>(random.between(0, 6))};
}

Box box_of(const Rect& r) { return {r.x, r.y, r.x + r.w, r.y + r.h}; }

// Text tells all numbers apart, so equal texts are equal answers.
template <class P, class Q, class Motion>
std::string test_answers(const P& p, const Q& q, const Motion& motion, Edges edges) {
    const Compound<Box> compound{{0, 0, 4, 4}, {3, 3, 8, 8}};
    std::ostringstream text;
    text << overlaps(p, q, edges) << contact(p, q, edges) << sweep(p, motion, q, edges) << distance(p, q)
         << closest_points(p, q) << contact_points(p, q, edges) << contains(q, p) << bounds(p) << is_valid(p)
         << place(p, {{1, 2}, 3}) << translated(p, motion) << deepest_part(compound, p, edges).value_or(9);
    return text.str();
}

TEST_CASE("every test takes a game's own vector and rectangle") {
    support::Random random(3);
    for (int k = 0; k < 600; ++k) {
        const Rect p = random_rect(random), q = random_rect(random);
        const Vector point = random_vector(random), motion = random_vector(random);
        const auto edges = static_cast<Edges>(k % 3);
        REQUIRE(test_answers(p, q, motion, edges) == test_answers(box_of(p), box_of(q), vec(motion), edges));
        REQUIRE(test_answers(point, q, motion, edges) ==
                test_answers(vec(point), box_of(q), vec(motion), edges));
    }
}

template <class Point>
std::string query_answers(const Index<const Boxes>& index, const Point& point, const Point& motion) {
    std::ostringstream text;
    const auto list = [&](const Box& box, auto... /*found*/) { text << box; };
    index.query(point, list);
    index.raycast_all(point, motion, list);
    index.k_nearest(point, 3, list);
    text << index.query_any(point) << index.nearest(point);
    if (const auto hit = index.raycast(point, motion)) text << hit << hit->point(point, motion);
    return text.str();
}

TEST_CASE("every query takes a game's own vector") {
    support::Random random(4);
    Boxes boxes(8);
    for (Box& box : boxes) box = box_of(random_rect(random));
    const Index<const Boxes> index(boxes);
    for (int k = 0; k < 100; ++k) {
        const Vector point = random_vector(random), motion = random_vector(random);
        REQUIRE(query_answers(index, point, motion) == query_answers(index, vec(point), vec(motion)));
    }
}

TEST_CASE("a query takes braces and rectangles, and a tile map takes vectors") {
    const Boxes walls{{4, -1, 5, 1}};
    CHECK(raycast(walls, {0, 0}, {8, 0}).value().time == 0.5F);
    CHECK(query_any(walls, {4, 0}));
    CHECK(query_any(walls, Rect{0, 0, 4, 4}));
    CHECK_FALSE(query_any(walls, Rect{0, 0, 4, 4}, Edges::half_open));

    const auto map = tiles(
        2, 2, Vector{4, 8}, [](int, int) { return true; }, Vector{1, 2});
    CHECK((map.cell({1, 1}) == Box{5, 10, 9, 18}));
}

TEST_CASE("a vector is a hitbox, unless it is something else already") {
    const Box region{0.5F, 0.5F, 3, 3};
    const Vector points[] = {{0, 0}, {1, 1}};
    CHECK(nearest(points, region).value().index == 1);
    const Token tokens[] = {{0, 0}};
    CHECK(query_any(tokens, region));
    const Handle handles[] = {{50, 50}};
    CHECK(query_any(handles, region));
}

TEST_CASE("a view's at() moves each hitbox to its position") {
    struct Actor {
        Rect local;
        Vector position;
        bool deleted;
    };
    support::Random random(5);
    std::vector<std::unique_ptr<Actor>> actors(120);
    for (auto& actor : actors) {
        if (random.one_in(9)) continue;
        const Vector at = random_vector(random);
        actor = std::make_unique<Actor>(Actor{random_rect(random), {3 * at.x, 3 * at.y}, random.one_in(9)});
    }
    const auto stored = [](const Actor& actor) {
        const Rect& r = actor.local;
        return box_of({r.x + actor.position.x, r.y + actor.position.y, r.w, r.h});
    };
    std::vector<std::pair<std::size_t, std::size_t>> expected, found;
    for (std::size_t i = 0; i < actors.size(); ++i) {
        for (std::size_t j = i + 1; j < actors.size(); ++j) {
            const bool are_there = actors[i] && actors[j] && !actors[i]->deleted && !actors[j]->deleted;
            if (are_there && overlaps(stored(*actors[i]), stored(*actors[j]))) expected.emplace_back(i, j);
        }
    }
    hitcheck_pairs_self(view(actors, &Actor::local).layers(1, 1).at(&Actor::position), found);
    CHECK(expected.size() > 20);
    CHECK(found == expected);
}

TEST_CASE("at() moves an object's own shape, and adds up") {
    const Circle<float> circles[] = {{{1, 0}, 1}};
    const auto by_ten = [](const Circle<float>&) { return Vec2<int>{10, 0}; };
    CHECK(nearest(view(circles).at(by_ten).at(by_ten), {0, 0}).value().distance == 20);
}

}  // namespace own_types
