// Instantiates each part of the API, so that the warnings of its templates show.
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <ostream>
#include <utility>
#include <variant>
#include <vector>

#include <hantei/adapters/sdl.hpp>
#include <hantei/adapters/sfml2.hpp>
#include <hantei/debug.hpp>
#include <hantei/hantei.hpp>
#include <hantei/threads.hpp>

template <class Hitbox>
struct Thing {
    Hitbox hitbox;
    bool deleted;
    int id;
    std::uint8_t layer;
    hantei::Vec2<float> step;
};

constexpr auto ignore = [](auto&&...) {};

template <class T>
void check_boxes(std::vector<hantei::Aabb<T>>& boxes) {
    boxes.push_back(hantei::Aabb<T>::from_xywh(0, 0, 1, 1));
    hantei::hitcheck(boxes, hantei::Index{boxes}, ignore);
}
template void check_boxes(std::vector<hantei::Aabb<std::int8_t>>&);
template void check_boxes(std::vector<hantei::Aabb<unsigned>>&);
template void check_boxes(std::vector<hantei::Aabb<std::int64_t>>&);
template void check_boxes(std::vector<hantei::Aabb<double>>&);
template void check_boxes(std::vector<hantei::Aabb<long double>>&);

using Box = Thing<hantei::Aabb<float>>;

void check_sets(hantei::Checker& checker, std::list<std::unique_ptr<Box>>& pointers, std::map<int, Box>& map,
                Box& box) {
    checker.hitcheck(pointers, hantei::one(box), ignore, [](Box&, Box&) { return hantei::Flow::stop; });
    checker.hitcheck_self(hantei::view(hantei::values(map)).layers(&Box::layer, 1), ignore);
    checker.hitcheck_others(hantei::view(hantei::indices(3), [&](std::size_t) { return box.hitbox; }),
                            ignore);
}

template <class T>
using Shape = std::variant<hantei::Circle<T>, hantei::Polygon<T>>;

template <class T>
bool test_shapes(const hantei::Compound<Shape<T>>& body, hantei::RotatedBox<T> box,
                 hantei::Capsule<T> capsule) {
    return hantei::overlaps(hantei::place(body, hantei::Placement<T>{}), box) &&
           hantei::contact(body, capsule) && hantei::sweep(box, capsule.a, capsule) &&
           hantei::distance(capsule.b, body) > 0 && hantei::closest_points(body, box) &&
           hantei::contact_points(box, capsule).empty() && hantei::contains(capsule, body) &&
           hantei::deepest_part(body, capsule) && hantei::Polygon<T>::hull_of({capsule.a * 0.5F}).size() > 0;
}
template bool test_shapes(const hantei::Compound<Shape<int>>&, hantei::RotatedBox<int>, hantei::Capsule<int>);
template bool test_shapes(const hantei::Compound<Shape<float>>&, hantei::RotatedBox<float>,
                          hantei::Capsule<float>);

template <class T>
bool test_level(const hantei::Outline<T>& outline, const hantei::PixelMask<T>& mask, hantei::Vec2<T> point) {
    const auto map = hantei::tiles(1, 1, point, [](int, int) { return true; });
    hantei::hitcheck_contacts(map, hantei::one(point), ignore);
    return hantei::overlaps(mask, hantei::place(mask, {})) && hantei::sweep(point, point, outline) &&
           hantei::raycast(map, point, point) && hantei::nearest(map, point) &&
           hantei::is_valid(hantei::Outline<T>::sector(point, point.x, 0, 1)) &&
           hantei::is_valid(hantei::PixelMask<T>::from_alpha(1, 1, "rgba", 4));
}
template bool test_level(const hantei::Outline<int>&, const hantei::PixelMask<int>&, hantei::Vec2<int>);
template bool test_level(const hantei::Outline<float>&, const hantei::PixelMask<float>&, hantei::Vec2<float>);

template <class T>
bool test_worlds(std::vector<hantei::Circle<T>>& rocks, const hantei::Aabb<T>& screen,
                 hantei::Vec2<T> point) {
    const auto map = hantei::tiles(point, [&](int, int) { return std::optional(screen); }).overhang(point);
    const hantei::OwningIndex<std::vector<hantei::Circle<T>>> index(rocks);
    hantei::hitcheck(rocks, hantei::wrapped(index, screen), ignore);
    return map.locate(point) && map.tile_of(1).row > 0 && hantei::surface_normal(map, point, 3) &&
           hantei::nearest(hantei::wrapped(hantei::joined(map, rocks), screen), point, 9);
}
template bool test_worlds(std::vector<hantei::Circle<int>>&, const hantei::Aabb<int>&, hantei::Vec2<int>);
template bool test_worlds(std::vector<hantei::Circle<float>>&, const hantei::Aabb<float>&,
                          hantei::Vec2<float>);

template <class T>
bool run_patterns(std::vector<Thing<hantei::Circle<T>>>& things, hantei::Vec2<T> point) {
    using Ball = Thing<hantei::Circle<T>>;
    std::vector<std::pair<std::uint16_t, int>> pairs;
    hantei::hitcheck_pairs_self(things, pairs);
    hantei::hitcheck_contacts_self(things, ignore, ignore);
    hantei::hitcheck_swept(hantei::view(things).motion(&Ball::step), things, ignore);
    hantei::Tracker<int>().update_self(hantei::view(things).id(&Ball::id), ignore, nullptr, ignore);

    hantei::Index index{things};
    index.update(0);
    if (index.is_stale()) index.query(point, ignore, hantei::in_layers(1));
    index.query(point, ignore), index.raycast_all(point, point, ignore), index.k_nearest(point, 3, ignore);
    return index.query_any(point) && index.raycast(point, point) && hantei::nearest(things, point, 5);
}
template bool run_patterns(std::vector<Thing<hantei::Circle<int>>>&, hantei::Vec2<int>);
template bool run_patterns(std::vector<Thing<hantei::Circle<float>>>&, hantei::Vec2<float>);

template <class T>
struct Vector {
    T x, y;
};

template <class T>
Vector<T> move_character(const hantei::Capsule<T>& hero, Vector<T> velocity,
                         std::vector<Thing<hantei::Circle<T>>>& things) {
    const auto lifts = hantei::view(things).motion(&Thing<hantei::Circle<T>>::step);
    const hantei::Index index{things};
    hantei::move_crowd(lifts, ignore, index);
    if (!hantei::fits(hero, lifts, index)) hantei::query_touching(lifts, hero, ignore);
    return hantei::move_and_slide(hero, velocity, {}, hantei::on_touch(hantei::one_way(lifts), ignore),
                                  hantei::filtered(index, hantei::in_layers(1)))
        .clip(velocity);
}
template Vector<int> move_character(const hantei::Capsule<int>&, Vector<int>,
                                    std::vector<Thing<hantei::Circle<int>>>&);
template Vector<float> move_character(const hantei::Capsule<float>&, Vector<float>,
                                      std::vector<Thing<hantei::Circle<float>>>&);

bool bounce_and_turn(const std::vector<hantei::Capsule<float>>& bars, const hantei::Circle<float>& ball) {
    const hantei::Spin<float> spin{{0, 0}, 0.5F};
    return hantei::move_and_bounce(ball, {1, 2}, {}, hantei::view(bars).spin(spin)).bounces > 0 &&
           hantei::sweep(bars[0], {0, 0}, spin, ball);
}

template <class T>
void use_own_types(std::ostream& out, std::vector<Thing<hantei::Circle<T>>>& things, Vector<T> point,
                   const hantei::Compound<Shape<T>>& body, const hantei::Outline<T>& outline) {
    using Ball = Thing<hantei::Circle<T>>;
    const auto placed = hantei::view(things).at(&Ball::step).motion(&Ball::step).layers(&Ball::layer, 1);
    const auto box = hantei::translated(hantei::bounds(point), point).grown(1);
    out << hantei::raycast(things, point, point) << hantei::translated(body, point)
        << hantei::translated(outline, point) << box.center().dot(box.size().normalized())
        << hantei::vec(point).cross({1, 2}) << hantei::vec(point).length()
        << hantei::explain(placed, 0, hantei::Index{things}, 0) << hantei::to_svg(placed, outline);
    hantei::draw(body, ignore);
}
template void use_own_types(std::ostream&, std::vector<Thing<hantei::Circle<int>>>&, Vector<int>,
                            const hantei::Compound<Shape<int>>&, const hantei::Outline<int>&);
template void use_own_types(std::ostream&, std::vector<Thing<hantei::Circle<float>>>&, Vector<float>,
                            const hantei::Compound<Shape<float>>&, const hantei::Outline<float>&);
