// What would compile and then go wrong without a word. Beside each stands a part of the one error that it
// must give. `no_trap` has their harmless neighbours.
#include <utility>
#include <vector>

#include <hantei/hantei.hpp>

struct Shot {
    hantei::Aabb<float> hitbox;
    hantei::Vec2<float> step;
    bool deleted;

    void hit(Shot other) const;
};

struct Level {
    std::vector<Shot> shots;
    hantei::Index<std::vector<Shot>> index{shots};
};

extern std::vector<Shot> shots;
extern const std::vector<Shot> const_shots;
extern std::vector<hantei::Aabb<float>> boxes;
extern std::vector<hantei::OwningIndex<std::vector<Shot>>> chunks;
extern Level level;

void by_value(Shot shot) noexcept;
bool is_solid(int column, int row);

constexpr auto ignore = [](auto&&...) {};
constexpr auto keep = [](const auto&) { return true; };

void no_trap() {
    hantei::query(hantei::tiles(1, 1, shots[0].step, is_solid), {0, 0}, [](hantei::Tile) {});
    hantei::query(const_shots, {0, 0}, by_value);
    hantei::raycast_all(shots, {0, 0}, {1, 0}, [](const Shot&, hantei::Impact<float>) {});
    hantei::hitcheck(boxes, shots, [](auto box, auto& shot) { shot.deleted = box.x1 > 0; });
    hantei::hitcheck_contacts_self(shots, [](auto& shot, const auto&, auto) { shot.deleted = true; });
}

void trap() {
#ifdef MOVED_LEVEL  // names UseAnOwningIndex
    const Level next = std::move(level);
#endif
#ifdef ASSIGNED_LEVEL  // names UseAnOwningIndex
    level = Level{};
#endif
#ifdef CROWD_WITHOUT_MOTION  // an actor of a crowd needs a motion
    hantei::move_crowd(shots, ignore);
#endif
#ifdef TURNING_MAP  // a tile map cannot turn
    hantei::hitcheck_swept(
        shots, hantei::view(hantei::tiles(1, 1, shots[0].step, is_solid)).spin(hantei::Spin<float>{}),
        ignore);
#endif
#ifdef ANGLE_FOR_SPIN  // a spin must take an object and give a hantei::Spin
    hantei::hitcheck_swept_self(hantei::view(shots).spin(&Shot::step), ignore);
#endif
#ifdef LAMBDA_BY_VALUE  // takes an object by value
    hantei::hitcheck_self(shots, [](Shot&, Shot) {});
#endif
#ifdef GENERIC_BY_VALUE  // takes an object by value
    hantei::hitcheck_contacts(boxes, shots, [](const auto&, auto shot, auto&&) { shot.deleted = true; });
#endif
#ifdef FUNCTION_BY_VALUE  // takes an object by value
    hantei::query(shots, {0, 0}, by_value);
#endif
#ifdef MEMBER_BY_VALUE  // takes an object by value
    hantei::hitcheck_self(shots, &Shot::hit);
#endif
#ifdef TOUCH_BY_VALUE  // takes an object by value
    (void)hantei::move_and_slide(boxes[0], {1, 1}, {},
                                 hantei::on_touch(shots, [](Shot, hantei::Vec2<float>) {}));
#endif
#ifdef NOTHING_MOVES  // neither set of this swept check has a motion
    hantei::hitcheck_swept(shots, boxes, ignore);
#endif
#ifdef NUMBERED_TILES  // compare a tile's number
    (void)hantei::tiles(1, 1, shots[0].step, [](int, int) { return -1; });
#endif
#ifdef ONE_WAY_RAY  // one_way is for the mover
    (void)hantei::raycast(hantei::one_way(boxes), {0, 0}, {1, 0});
#endif
#ifdef SOLID_FACING  // facing() is for a one-way set
    (void)hantei::fits(boxes[0], hantei::view(boxes).facing(shots[0].step));
#endif
#ifdef TOUCH_IN_A_CHECK  // on_touch is for the mover
    hantei::hitcheck(shots, hantei::filtered(hantei::on_touch(boxes, ignore), keep), ignore);
#endif
#ifdef JOINED_CHECK  // serves queries and moves
    hantei::hitcheck(shots, hantei::joined(shots, boxes), ignore);
#endif
#ifdef JOINED_INDEXES_IN_A_CHECK  // takes only plain ranges
    hantei::hitcheck(shots, hantei::joined(chunks), ignore);
#endif
#ifdef INDEX_OF_A_MAP  // needs no Index
    const auto map = hantei::tiles(1, 1, shots[0].step, is_solid);
    const hantei::Index index{map};
#endif
#ifdef WRAPPED_FIRST  // wrapped() is the second set
    hantei::hitcheck(hantei::wrapped(shots, boxes[0]), boxes, ignore);
#endif
#ifdef INDEX_OF_WRAPPED  // an Index cannot hold a wrapped set
    const hantei::Index index{hantei::wrapped(shots, boxes[0])};
#endif
#ifdef MOVED_INDEX  // at() cannot move the objects of an Index
    hantei::hitcheck(shots, hantei::view(level.index).at(&Shot::step), ignore);
#endif
#ifdef EDGES_LAST  // an Edges comes first
    hantei::hitcheck(shots, boxes, ignore, hantei::Edges::open);
#endif
#ifdef EDGES_FOR_A_CHECKER  // in the constructor of a Checker
    hantei::Checker().hitcheck(hantei::Edges::open, shots, boxes, ignore);
#endif
#ifdef EDGES_AFTER_A_CALLBACK  // an Edges comes before the callback
    hantei::query(shots, {0, 0}, ignore, hantei::Edges::open);
#endif
}
