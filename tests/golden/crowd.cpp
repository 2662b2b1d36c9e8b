// Every bit of the moves of crowds that start in a heap, and then press through a door. As in lockstep.cpp
// there is no reference for those bits, but every instruction set must give the same.
#include <cstdint>
#include <cstring>
#include <hantei/crowd.hpp>
#include <variant>
#include <vector>

#include "ledger.hpp"
#include "support/kernels.hpp"

namespace crowds {
namespace {

using namespace hantei;

template <class Shape, class T>
struct Actor {
    Shape hitbox;
    Vec2<T> step;
};

// `shape_at(k, center)` makes an actor of about 12 units. Only sums and quotients make the input, and those
// round alike everywhere.
template <class T, class ShapeAt>
golden::Ledger play(Simd simd, ShapeAt shape_at) {
    using Member = Actor<decltype(shape_at(0, Vec2<T>{})), T>;
    support::Random random(7);
    const auto number = [&](int low, int high) {
        return static_cast<T>(random.between(7 * low, 7 * high)) / 7;
    };
    std::vector<Member> actors;
    for (int k = 0; k < 90; ++k)
        actors.push_back({shape_at(k, Vec2<T>{number(20, 130), number(20, 130)}), {}});
    const auto map = tiles(11, 10, Vec2<T>{16, 16}, [](int column, int row) {
        return row % 9 == 0 || (column == 10 && row != 4 && row != 5);
    });
    const std::vector<Triangle<T>> slopes{{{140, 10}, {165, 10}, {165, 60}},
                                          {{110, 50}, {104, 100}, {116, 100}}};

    Options options;
    options.simd = simd;
    Checker checker(options);
    golden::Ledger ledger;
    const auto move = [&](Member& actor, Vec2<T> motion) {
        actor.hitbox = translated(actor.hitbox, motion);
        for (const T value : {motion.x, motion.y}) {
            const double wide = value == 0 ? 0.0 : static_cast<double>(value);
            std::uint64_t bits = 0;
            std::memcpy(&bits, &wide, sizeof bits);
            ledger.add(bits);
        }
    };
    for (int frame = 0; frame < 60; ++frame) {
        for (Member& actor : actors) actor.step = {number(1, 4), (75 - bounds(actor.hitbox).y1) / 23};
        checker.move_crowd(view(actors).motion(&Member::step), move, map, slopes);
    }
    return ledger;
}

template <class T, class ShapeAt>
void check(golden::Ledger& ledger, ShapeAt shape_at) {
    const golden::Ledger best = play<T>(Simd::best, shape_at);
    ledger.add(best.hash);
    ledger.entries += best.entries;
    for (const Simd simd : support::supported_kernels()) {
        if (play<T>(simd, shape_at).hash != best.hash)
            ledger.report("the instruction set has changed a move");
    }
}

}  // namespace
}  // namespace crowds

golden::Ledger golden::check_crowd() {
    using namespace crowds;
    Ledger ledger;
    check<float>(ledger, [](int /*k*/, Vec2<float> center) { return Circle<float>{center, 5.3F}; });
    check<int>(ledger, [](int /*k*/, Vec2<int> center) { return Circle<int>{center, 5}; });
    check<double>(ledger, [](int k, Vec2<double> center) -> std::variant<Aabb<double>, Capsule<double>> {
        if (k % 2 == 0) return Aabb<double>{center.x - 5, center.y - 4, center.x + 5, center.y + 4};
        return Capsule<double>{center, center + Vec2<double>{2, 3}, 4};
    });
    return ledger;
}
