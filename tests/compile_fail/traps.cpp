// What compiles, and does not do what a user expects. HANTEI_STRICT makes each an error, with the words
// beside it.
#include <vector>

#include <hantei/hantei.hpp>

struct Shot {
    hantei::Aabb<float> hitbox;
    hantei::Vec2<float> step;
    bool deleted;

    void hit(Shot other) const;
};

struct Legacy {
    hantei::Aabb<float> box;
    bool deleted;
};
template <>
struct hantei::Traits<Legacy> {
    static Aabb<float> hitbox(const Legacy& legacy);
};

extern std::vector<Shot> shots;
extern const std::vector<Shot> const_shots;
extern std::vector<Legacy> legacies;

void by_value(Shot shot) noexcept;

constexpr auto ignore = [](auto&&...) {};

void no_trap() {
    const auto map = hantei::tiles(1, 1, shots[0].step, [](int, int) { return true; });
    hantei::query(map, {0, 0}, [](hantei::Tile) {});
    hantei::query(const_shots, {0, 0}, by_value);
    hantei::raycast_all(shots, {0, 0}, {1, 0}, [](const Shot&, hantei::Impact<float>) {});
    hantei::hitcheck_self(hantei::view(legacies, &Legacy::box, &Legacy::deleted), ignore);
}

void trap() {
#ifdef LAMBDA_BY_VALUE  // takes an object by value
    hantei::hitcheck_self(shots, [](Shot&, Shot) {});
#endif
#ifdef FUNCTION_BY_VALUE  // takes an object by value
    hantei::query(shots, {0, 0}, by_value);
#endif
#ifdef MEMBER_BY_VALUE  // takes an object by value
    hantei::hitcheck_self(shots, &Shot::hit);
#endif
#ifdef IGNORED_FLAG  // give the Traits a deleted()
    hantei::hitcheck_self(legacies, ignore);
#endif
#ifdef IGNORED_MOTION  // an Index stands still
    hantei::hitcheck_swept(shots, hantei::Index{hantei::view(shots).motion(&Shot::step)}, ignore);
#endif
}
