// Text, lines, pictures and explanations.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <list>
#include <string>
#include <vector>

#include <hantei/debug.hpp>

#include "narrowphase/samples.hpp"
#include "support/catch.hpp"
#include "support/error_message.hpp"

namespace debugging {

struct Cross {};

struct Legacy {
    hantei::Aabb<float> box;
    bool deleted;
};

}  // namespace debugging

template <>
struct hantei::ShapeTraits<debugging::Cross> {
    static Aabb<int> bounds(const debugging::Cross&) { return {-1, -1, 1, 1}; }

    template <class Visit>
    static void parts(const debugging::Cross&, const Aabb<int>& /*region*/, Visit visit) {
        visit(Segment<int>{{-1, 0}, {1, 0}});
        visit(Segment<int>{{0, -1}, {0, 1}});
    }
};

template <>
struct hantei::Traits<debugging::Legacy> {
    static Aabb<float> hitbox(const debugging::Legacy& legacy) { return legacy.box; }
};

namespace debugging {

using namespace hantei;
using Box = Aabb<float>;

constexpr float endless = std::numeric_limits<float>::infinity();

bool says(const std::string& text, const char* words) { return text.find(words) != std::string::npos; }

struct Thing {
    Box hitbox;
    bool deleted = false;
    unsigned layer = 1, mask = 1;
    Vec2<float> step{};
};

TEST_CASE("every shape has a text") {
    CHECK(to_string(Vec2<std::int8_t>{65, -2}) == "Vec2{65, -2}");
    CHECK(to_string(Box{0, 0.5F, 100000, endless}) == "Aabb{0, 0.5, 100000, inf}");
    CHECK(to_string(Circle<float>{{1, 2}, 3}) == "Circle{{1, 2}, 3}");
    CHECK(to_string(Segment<int>{{1, 2}, {3, 4}}) == "Segment{{1, 2}, {3, 4}}");
    CHECK(to_string(Capsule<int>{{1, 2}, {3, 4}, 5}) == "Capsule{{1, 2}, {3, 4}, 5}");
    CHECK(to_string(Triangle<int>{{1, 2}, {3, 4}, {5, 6}}) == "Triangle{{1, 2}, {3, 4}, {5, 6}}");
    CHECK(to_string(RotatedBox<int>{{1, 2}, {3, 4}, 0.5}) == "RotatedBox{{1, 2}, {3, 4}, 0.5}");
    CHECK(to_string(Polygon<int>{{0, 0}, {2, 0}, {0, 2}}) == "Polygon{{0, 0}, {2, 0}, {0, 2}}");
    CHECK(to_string(Outline<int>::from_points({{0, 0}, {2, 0}, {0, 3}})) ==
          "Outline{3 edges in Aabb{0, 0, 2, 3}}");
    CHECK(to_string(Chain<int>{}) == "Chain{}");
    CHECK(to_string(PixelMask<int>::from_alpha(1, 1, "rgb\xff", 4)) ==
          "PixelMask{4 edges in Aabb{0, 0, 1, 1}}");
    CHECK(to_string(Compound<std::variant<Vec2<int>, Cross>>{Vec2<int>{1, 2}, Cross{}}) ==
          "Compound{Vec2{1, 2}, Shape{in Aabb{-1, -1, 1, 1}}}");
    CHECK(to_string(Legacy{{0, 0, 1, 1}, false}) == "Aabb{0, 0, 1, 1}");
    CHECK(to_string(Vec2<float>{1, 0}) != to_string(Vec2<float>{std::nextafter(1.0F, 2.0F), 0}));
}

TEST_CASE("every result has a text") {
    const Box p{0, 0, 4, 4}, q{3, 0, 7, 4}, away{8, 8, 9, 9};
    CHECK(to_string(contact(p, q)) == "Contact{normal {1, 0}, depth 1}");
    CHECK(to_string(contact(p, away)) == "none");
    CHECK(to_string(Impact<float>{0.5F, {0, 1}}) == "Impact{time 0.5, normal {0, 1}}");
    CHECK(to_string(closest_points(p, away)) == "ClosestPoints{{4, 4}, {8, 8}}");
    CHECK(says(to_string(contact_points(p, q)), "ContactPoint{point {3.5, 4}, depth 1}"));
    CHECK(to_string(RayHit<int, float>{0, 3, 0.5F, {1, 0}}) == "RayHit{index 3, time 0.5, normal {1, 0}}");
    CHECK(to_string(Nearest<int, float>{0, 3, 2}) == "Nearest{index 3, distance 2}");
    CHECK(to_string(Result{2, 1, {{1, 7}}}) == "Result{hits 2, invalid 1, first_invalid {set 1, index 7}}");
    Moved<int> moved;
    moved.motion = {3, 0};
    moved.floor_normal = {0, -1};
    moved.on_floor = moved.on_wall = true;
    moved.wall_normal = {-1, 0};
    CHECK(to_string(moved) == "Moved{motion {3, 0}, on_floor {0, -1}, on_wall {-1, 0}}");
    CHECK(to_string(Tile{1, 2}) == "Tile{column 1, row 2}");
}

template <class S, class T = detail::CoordinateIn<S>>
std::vector<Segment<T>> lines_of(const S& shape) {
    std::vector<Segment<T>> lines;
    draw(shape, [&](Vec2<T> from, Vec2<T> to) { lines.push_back({from, to}); });
    return lines;
}

// The lines lie in the shape, and reach as far as it does in every direction.
const char* drawing_fault(const samples::Sample& sample, const samples::Sample& /*other*/,
                          support::Random& random) {
    const auto shape = samples::to_shape<float>(sample);
    const auto lines = lines_of(shape);
    const double slack = 1e-4 + 0.005 * sample.blob.radius;
    for (const auto& line : lines) {
        if (distance(shape, line.a) > 1e-4F || distance(shape, line.b) > 1e-4F) return "a line outside";
    }
    for (int k = 0; k < 8; ++k) {
        const double angle = random.uniform(0, 7);
        const Vec2<double> direction{std::cos(angle), std::sin(angle)};
        double reach = -1e9, drawn = -1e9;
        for (const auto& point : sample.blob.points)
            reach = std::max(reach, direction.dot(vec(point)) + sample.blob.radius);
        for (const auto& line : lines)
            drawn = std::max({drawn, direction.dot(line.a), direction.dot(line.b)});
        if (std::abs(reach - drawn) > slack) return "another extent";
    }
    for (std::size_t k = 0; lines.size() > 1 && k < lines.size(); ++k) {
        if (lines[k].b != lines[(k + 1) % lines.size()].a) return "a gap";
    }
    return nullptr;
}

TEST_CASE("draw gives a shape's outline") {
    CHECK(samples::first_fault(500, drawing_fault) == samples::no_fault);

    CHECK(lines_of(RotatedBox<float>{{0, 0}, {2, 1}, 1}).size() == 4);
    CHECK(lines_of(Chain<int>::from_points({{0, 0}, {1, 0}, {1, 1}})).size() == 2);
    CHECK(lines_of(Cross{}).size() == 2);
    const auto ring = Outline<float>::from_rings({{{0, 0}, {9, 0}, {0, 9}}, {{1, 1}, {2, 1}, {1, 2}}});
    CHECK(lines_of(place(ring, {{100, 100}, 1})).size() == 6);
    CHECK(lines_of(Circle<float>{{0, 0}, -1}).empty());
    for (const auto& line : lines_of(Circle<float>{{1e38F, 0}, endless})) REQUIRE(is_valid(line));
}

TEST_CASE("explain names the geometry") {
    const Box box{0, 0, 4, 4};
    CHECK(explain(box, Box{3, 0, 9, 4}) == "Hit: they overlap by 1.");
    CHECK(explain(box, Box{7, 8, 9, 9}) == "No hit: they are apart by 5.");
    CHECK(explain(box, Box{4, 0, 9, 4}) == "Hit: they are only touching, which counts under Edges::closed.");
    CHECK(explain(box, Box{4, 0, 9, 4}, Edges::open) ==
          "No hit: they are only touching, which does not count under Edges::open.");
    CHECK(explain(box, Box{1, 1, 1, 2}, Edges::half_open) ==
          "No hit: a box has no area, which Edges::half_open requires.");
    CHECK(explain(box, Box{1, 1, 0, 2}) == "No hit: the second hitbox is invalid: Aabb{1, 1, 0, 2}.");
}

TEST_CASE("explain agrees with the check") {
    support::Random random(6);
    const auto number = [&](int low, int high) { return static_cast<float>(random.between(low, high)); };
    std::vector<Thing> things(40);
    for (Thing& thing : things) {
        const float x = number(0, 6), y = number(0, 6);
        thing = {{x, y, x + number(-1, 4), y + number(0, 4)},
                 random.one_in(8),
                 1U << random.below(2),
                 static_cast<unsigned>(random.between(1, 3))};
    }
    const auto set = view(things).layers(&Thing::layer, &Thing::mask);
    for (const Edges edges : {Edges::closed, Edges::half_open, Edges::open}) {
        std::vector<std::pair<std::size_t, std::size_t>> explained, found;
        for (std::size_t i = 0; i < things.size(); ++i) {
            for (std::size_t j = 0; j < things.size(); ++j) {
                if (explain(set, i, set, j, edges).rfind("Hit", 0) == 0) explained.emplace_back(i, j);
            }
        }
        hitcheck_pairs(edges, set, set, found);
        CHECK(found.size() > 20);
        CHECK(explained == found);
    }

    things[0] = {{0, 0, 1, 1}, false, 1, 6};
    things[1] = {{0, 0, 1, 1}, false, 16, 1};
    CHECK(says(explain(set, 1, set, 0),
               "the second object's mask 0x6 has no bit of the first one's layer 0x10"));
    things[1].deleted = true;
    CHECK(explain(set, 1, set, 0) == "No hit: the first object is deleted.");
    CHECK(support::raises("past a set's end", [&] { return explain(set, 0, set, 40); }));
}

TEST_CASE("explain finds each trap") {
    std::list<Thing> things{{{0, 0, 4, 4}}, {{10, 0, 14, 4}, false, 1, 1, {-12, 0}}};
    const auto moving = view(things).motion(&Thing::step);
    CHECK(explain(moving, 0, moving, 1) ==
          "No hit: they are apart by 6. In a swept check they meet at time 0.5.");

    const Index index{moving};
    CHECK(says(explain(moving, 0, index, 1), "In a swept check they meet at time 0.5."));

    // The index still points at the node that is freed.
    things.push_back({{1, 1, 2, 2}});
    things.erase(std::next(things.begin()));
    CHECK(says(explain(moving, 0, index, 1), "second set's Index is stale"));
    CHECK(says(explain(moving, 0, index, 1), "Hit: they overlap"));

    const Box box{0, 0, 1, 1};
    CHECK(says(explain(box, Legacy{box, true}), "second object is deleted"));
    CHECK(
        says(explain(one(box), 0, filtered(one(box), [](const Box&) { return false; }), 0), "filtered out"));
    CHECK(says(explain(box, static_cast<Thing*>(nullptr)), "second object is null"));
}

TEST_CASE("explain and to_svg follow a spin") {
    const hantei::Segment<float> sword{{0, 0}, {100, 0}}, foe{{0, 50}, {0, 60}};
    const auto swung_by = [&](float angle) {
        return view(one(sword)).spin(hantei::Spin<float>{{0, 0}, angle});
    };
    constexpr float quarter = 1.5707963F;
    CHECK(says(explain(swung_by(quarter / 0.5005F), 0, one(foe), 0), "they meet at time 0.500"));
    CHECK(says(explain(one(foe), 0, swung_by(-quarter), 0), "they do not meet"));
    CHECK(says(explain(swung_by(std::nanf("")), 0, one(foe), 0), "a spin is NaN"));

    const std::string svg = to_svg(swung_by(quarter));
    CHECK((says(svg, "M20 20L1020 20M20 20L1020 20L1000.79 215.09L") && says(svg, "L20 1020'")));
    CHECK(to_svg(swung_by(std::nanf(""))) == to_svg(one(sword)));
    CHECK(to_svg(swung_by(1e30F)) == to_svg(swung_by(7)));
}

TEST_CASE("to_svg scales the sets to fit, and explain takes a tile map") {
    const auto map = tiles(2, 1, Vec2<float>{10, 10}, [](int column, int) { return column == 1; });
    const Thing things[] = {{{0, 0, 2, 2}, true, 1, 1, {4, 0}}, {{1, 1, 0, 0}}};
    const std::string svg =
        to_svg(view(things).motion(&Thing::step), map, Box{-endless, 10, endless, endless});
    CHECK(svg ==
          "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1040 540' fill='none' stroke-linecap='round' "
          "style='background: white'>\n"
          "<title>Aabb{0, 0, 20, 10}</title>\n"
          "<path stroke='blue' stroke-dasharray='2 4' opacity='0.5' d='M20 20L120 20L120 120L20 120L20 20M70 "
          "70L270 70'>"
          "<title>set 0, object 0 (deleted): Aabb{0, 0, 2, 2}</title></path>\n"
          "<path stroke='blue' d=''><title>set 0, object 1 (invalid): Aabb{1, 1, 0, 0}</title></path>\n"
          "<path stroke='red' d='M520 20L1020 20L1020 520L520 520L520 20'>"
          "<title>set 1, object 1: Tile{column 1, row 0}</title></path>\n"
          "<path stroke='green' d='M-20 520L1060 520L1060 560L-20 560L-20 520'>"
          "<title>set 2: Aabb{-inf, 10, inf, inf}</title></path>\n"
          "</svg>\n");
    CHECK(says(to_svg(Vec2<int>{5, 5}), "stroke-width='5' d='M20 20L20 20'"));
    CHECK(says(to_svg(), "viewBox='0 0 40 40'"));

    const Box walker[] = {{8, 0, 11, 5}};
    CHECK(explain(walker, 0, map, 0) == "No hit: the second object is an empty tile.");
    CHECK(explain(walker, 0, map, 1) == "Hit: they overlap by 1.");
}

}  // namespace debugging
