// Mistakes that a user can make. Beside each stands a part of the one error that it must give.
#include <list>
#include <map>
#include <string>
#include <vector>

#include <hantei/debug/draw.hpp>
#include <hantei/hantei.hpp>

struct Ship {
    hantei::Aabb<float> hitbox;
    std::string name;
    long long id;
};

struct Tile {
    hantei::Aabb<int> hitbox;
};

struct Rock {
    hantei::Aabb<float> bounds;
};

struct Moody {
    hantei::Aabb<float> hitbox;
    bool deleted();
};

struct Unordered {};

struct Rectangle {
    float x, y, width, height;
};

struct Vector3 {
    float x, y, z;
};

struct Token {
    float x, y;
    hantei::Aabb<float> hitbox() const;
};

struct Blob {};
template <>
struct hantei::ShapeTraits<Blob> {
    static Aabb<float> bounds(const Blob&);
};

struct Fix {
    int raw;
    bool operator<(Fix other) const { return raw < other.raw; }
};
extern std::vector<hantei::Circle<Fix>> fixed_circles;

extern std::vector<Ship> ships;
extern std::vector<Tile> tiles;
extern std::vector<Rock> rocks;
extern std::map<int, Ship> ships_by_id;
extern const std::vector<Ship> const_ships;
extern const std::vector<Moody> const_moodies;
extern std::vector<hantei::Aabb<Unordered>> unordered;
extern hantei::Circle<float> circle;

constexpr auto ignore = [](auto&&...) {};

void mistake() {
#ifdef NO_RANGE  // hantei::one(object)
    hantei::hitcheck(ships, ships[0], ignore);
#endif
#ifdef NO_HITBOX  // no hitbox found
    hantei::hitcheck(ships, rocks, ignore);
#endif
#ifdef NO_HITBOX_IN_SAME_SET  // no hitbox found
    hantei::hitcheck_self(rocks, ignore);
#endif
#ifdef NO_HITBOX_IN_INDEX  // no hitbox found
    hantei::Index index{rocks};
#endif
#ifdef MAP  // hantei::values(map)
    hantei::hitcheck(ships_by_id, ships, ignore);
#endif
#ifdef WRONG_HITBOX_PROJECTION  // no hitbox found
    hantei::hitcheck(hantei::view(ships, &Ship::name), ships, ignore);
#endif
#ifdef WRONG_FLAG_PROJECTION  // third argument
    hantei::hitcheck_self(hantei::view(ships, &Ship::hitbox, &Ship::name), ignore);
#endif
#ifdef MUTABLE_FLAG  // make deleted() const
    hantei::hitcheck_self(const_moodies, ignore);
#endif
#ifdef MIXED_COORDINATES  // different coordinate types
    hantei::hitcheck(ships, tiles, ignore);
#endif
#ifdef UNORDERED_COORDINATES  // needs operator<
    hantei::hitcheck_self(unordered, ignore);
#endif
#ifdef WRONG_CALLBACK  // the callback cannot take these objects
    hantei::hitcheck(ships, ships, [](Ship&, Tile&) {});
#endif
#ifdef UNSWAPPED_SECOND_CALLBACK  // the other way round
    const auto callback = [](Ship&, Rock&) {};
    hantei::hitcheck(ships, hantei::view(rocks, &Rock::bounds), callback, callback);
#endif
#ifdef WRITING_TO_A_CONST_SET  // const for const sets
    hantei::hitcheck_self(const_ships, [](Ship&, Ship&) {});
#endif
#ifdef RETURNING_BOOL  // must return void or hantei::Flow
    hantei::hitcheck_self(ships, [](Ship&, Ship&) { return true; });
#endif
#ifdef VIEW_OF_A_TEMPORARY  // keep it in a variable
    auto view = hantei::view(std::vector<Rock>{}, &Rock::bounds);
#endif
#ifdef INDEX_OF_A_TEMPORARY  // keep it in a variable
    hantei::Index index{std::vector<Ship>{}};
#endif
#ifdef CONST_INDEX_OF_A_TEMPORARY  // keep it in a variable
    hantei::Index<const std::vector<Ship>>().rebuild(std::vector<Ship>{});
#endif
#ifdef WRONG_LAYERS  // integers or enums
    hantei::hitcheck_self(hantei::view(ships).layers(&Ship::name, 1), ignore);
#endif
#ifdef NO_SHAPE  // this is not a shape
    (void)hantei::overlaps(circle, ships[0]);
#endif
#ifdef MIXED_SHAPES  // differ in coordinate type
    (void)hantei::contact(circle, tiles[0].hitbox);
#endif
#ifdef FIXED_CONTACT  // specialise hantei::NumberTraits
    (void)hantei::contact(fixed_circles[0], fixed_circles[1]);
#endif
#ifdef FIXED_CHECK  // specialise hantei::NumberTraits
    hantei::hitcheck_self(fixed_circles, ignore);
#endif
#ifdef FIXED_SWEEP  // specialise hantei::NumberTraits
    (void)hantei::sweep(fixed_circles[0], fixed_circles[0].center, hantei::Polygon<Fix>{});
#endif
#ifdef WRONG_TILES  // tile_at must give a bool
    (void)hantei::tiles(1, 1, circle.center, [](int, int) { return circle; });
#endif
#ifdef CONTACT_LEFT_OUT  // the callback cannot take these objects
    hantei::hitcheck_contacts_self(ships, [](Ship&, Ship&) {});
#endif
#ifdef WRONG_MOTION  // motion
    hantei::hitcheck_swept_self(hantei::view(ships).motion(&Ship::name), ignore);
#endif
#ifdef WRONG_PAIR_CONTAINER  // cannot take pairs of indices
    hantei::hitcheck_pairs_self(ships, rocks[0]);
#endif
#ifdef WRONG_QUERY_CALLBACK  // cannot take what this query finds
    hantei::query(ships, circle, [](Rock&) {});
#endif
#ifdef WRONG_FILTER  // a filter must take an object
    (void)hantei::nearest(ships, circle, [](Rock&) { return true; });
#endif
#ifdef IMPACT_IN_OVERLAP_FILTER  // a filter must take an object
    hantei::query(ships, circle, ignore, [](Ship&, const hantei::Impact<float>&) { return true; });
#endif
#ifdef UPDATE_OF_A_LIST  // needs a set with random access
    std::list<Ship> listed;
    hantei::Index{listed}.update(0);
#endif
#ifdef MIXED_QUERY  // differ in coordinate type
    hantei::query(tiles, circle, ignore);
#endif
#ifdef NO_ID  // needs each object's id
    hantei::Tracker<int>().update_self(ships, ignore, ignore, ignore);
#endif
#ifdef NARROWED_ID  // ids do not fit this Tracker
    hantei::Tracker<int>().update_self(hantei::view(ships).id(&Ship::id), ignore, ignore, ignore);
#endif
#ifdef EXIT_TAKING_OBJECTS  // exit gets ids
    hantei::Tracker<long long>().update_self(hantei::view(ships).id(&Ship::id), ignore, ignore,
                                             [](Ship&, Ship&) {});
#endif
#ifdef RECTANGLE_AS_POINT  // for a rectangle include its adapter
    (void)hantei::overlaps(Rectangle{}, circle);
#endif
#ifdef OBJECT_AS_POINT  // for an object pass its hitbox
    (void)hantei::nearest(ships, Token{});
#endif
#ifdef RECTANGLES_AS_POINTS  // no hitbox found
    hantei::hitcheck_self(std::vector<Rectangle>{}, ignore);
#endif
#ifdef DEEP_MOTION  // pass hantei::vec(v)
    (void)hantei::raycast(ships, {0, 0}, Vector3{});
#endif
#ifdef NO_VECTOR  // vec() needs data members
    (void)hantei::vec(circle);
#endif
#ifdef WRONG_POSITION  // at() must take an object
    hantei::hitcheck_self(hantei::view(ships).at(&Ship::name), ignore);
#endif
#ifdef OWN_SHAPE_TRANSLATED  // keep a position in your shape
    (void)hantei::translated(hantei::Compound<Blob>{}, {1, 1});
#endif
#ifdef MIXED_TILE_ORIGIN  // differ in coordinate type
    (void)hantei::tiles(
        1, 1, circle.center, [](int, int) { return true; }, hantei::Vec2<int>{});
#endif
#ifdef MIXED_CHARACTER_MOTION  // character and its motion differ
    (void)hantei::move_and_slide(circle, hantei::Vec2<int>{}, {}, ships);
#endif
#ifdef WRONG_TOUCH  // on_touch calls f(object, normal)
    (void)hantei::move_and_slide(circle, {1, 1}, {}, hantei::on_touch(ships, [](Ship&) {}));
#endif
#ifdef WRONG_ONE_WAY  // takes an object and gives a bool
    (void)hantei::move_and_slide(circle, {1, 1}, {}, hantei::one_way(ships, [](Rock&) { return true; }));
#endif
#ifdef WRONG_LINE  // draw() calls its second argument
    hantei::draw(circle, [](int, int) {});
#endif
}
