// One-way objects that face another way than up.
#include <cmath>
#include <limits>
#include <vector>

#include "support/error_message.hpp"
#include "world.hpp"

namespace mover_tests::gates {
namespace {

using Box = hantei::Aabb<float>;
using Vec2 = hantei::Vec2<float>;

struct Gate {
    Box hitbox;
    Vec2 side;
};

// Where a shape that starts at `from` is after so many frames.
template <class T, class MakeShape, class... Sets>
hantei::Vec2<T> after(int frames, hantei::Vec2<T> from, hantei::Vec2<T> step, MakeShape shape_at,
                      const hantei::MoveOptions<T>& how, const Sets&... sets) {
    for (int frame = 0; frame < frames; ++frame)
        from += hantei::move_and_slide(shape_at(from), step, how, sets...).motion;
    return from;
}

TEMPLATE_TEST_CASE("a gate blocks from the side that it faces, and from no other", "", float, int) {
    using T = TestType;
    using V = hantei::Vec2<T>;
    const std::vector<hantei::Aabb<T>> gates{{-10, -10, 10, 10}};
    const auto try_all = [&](auto shape_at) {
        const V sides[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
        for (const V& up : {V{0, 0}, V{0, -1}}) {
            hantei::MoveOptions<T> how;
            how.up = up;
            for (const V& facing : sides) {
                for (const V& from : sides) {
                    const V end = after(40, from * T{50}, from * T{-3}, shape_at, how,
                                        hantei::one_way(gates).facing(facing * T{7}));
                    CAPTURE(up.y, facing.x, facing.y, from.x, from.y);
                    CHECK(std::abs(end.x * from.x + end.y * from.y - T(from == facing ? 14 : -70)) < 0.01);
                }
            }
        }
    };
    try_all([](V at) { return hantei::Aabb<T>{at.x - 4, at.y - 4, at.x + 4, at.y + 4}; });
    try_all([](V at) { return hantei::Circle<T>{at, 4}; });
}

TEST_CASE("each gate may face its own way, and drop_through opens only those that are floors") {
    const std::vector<Gate> gates{{{20, -50, 22, 50}, {-1, 0}}, {{-50, 10, 50, 12}, {0, 0}}};
    const auto set = hantei::one_way(gates).facing(&Gate::side);
    hantei::MoveOptions<float> how;
    how.up = {0, -1};
    const auto stopped = hantei::move_and_slide(Box{0, 0, 8, 8}, {30, 30}, how, set);
    CHECK((stopped.motion == Vec2{12, 2} && stopped.on_floor && stopped.wall_normal == Vec2{-1, 0}));
    how.drop_through = true;
    CHECK(hantei::move_and_slide(Box{0, 0, 8, 8}, {30, 30}, how, set).motion == Vec2{12, 30});

    const auto touches = [&](const Box& box) {
        return hantei::query_touching(set, box, [](auto&, Vec2) {}).hits;
    };
    CHECK(touches({12, -20, 20, -12}) == 1);
    CHECK(touches({22, -20, 30, -12}) == 0);
}

TEST_CASE("a slanted one-way wall is slid along from the front, and passed from behind") {
    const std::vector<hantei::Segment<float>> walls{{{-400, 400}, {400, -400}}};
    const auto set = hantei::one_way(walls).facing(Vec2{-1, -1});
    const auto ball_at = [](Vec2 at) { return hantei::Circle<float>{at, 4}; };
    const Vec2 slid = after<float>(100, {-50, 0}, {2, 0}, ball_at, {}, set);
    CHECK(std::abs(slid.x + slid.y + 4 * std::sqrt(2.0)) < 0.01);
    CHECK(slid.y < -50);
    CHECK(after<float>(100, {50, 0}, {-2, 0}, ball_at, {}, set) == Vec2{-150, 0});
}

TEST_CASE("a one-way set that has no side raises Error") {
    const std::vector<Box> gates{{10, 0, 12, 8}};
    const auto is_refused = [](const auto& set) {
        return support::raises("facing", [&] {
            (void)hantei::move_and_slide(Box{0, 0, 8, 8}, {5, 0}, {}, set);
        });
    };
    CHECK(is_refused(hantei::one_way(gates)));
    CHECK(is_refused(hantei::one_way(gates).facing(Vec2{0, 0})));
    CHECK(is_refused(hantei::one_way(gates).facing(Vec2{std::numeric_limits<float>::quiet_NaN(), 0})));
}

}  // namespace
}  // namespace mover_tests::gates
