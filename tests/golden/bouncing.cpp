// Every bit of a pinball's flight, of a rider on turning solids, and of turning sweeps. Each frame starts
// where the last one ended, so one wrong bit shows in all that follow.
#include <cstdint>
#include <cstring>
#include <hantei/hantei.hpp>
#include <type_traits>
#include <vector>

#include "ledger.hpp"

namespace {

using namespace hantei;

template <class... Numbers>
void record(golden::Ledger& ledger, Numbers... each) {
    for (const double number : {static_cast<double>(each)...}) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &number, sizeof bits);
        ledger.add(bits);
    }
}

template <class T>
void play_pinball(golden::Ledger& ledger, support::Random& random) {
    using Real = decltype(Spin<T>::angle);
    struct Bar {
        Capsule<T> hitbox;
        Vec2<T> step;
        Spin<T> spin;
    };
    // A quotient is rounded alike everywhere. A product of the test's own might be fused with what follows.
    const auto number = [&](int low, int high) {
        return static_cast<T>(random.between(low, high)) / (std::is_integral_v<T> ? 1 : 10);
    };
    const auto point = [&](int most) { return Vec2<T>{number(-most, most), number(-most, most)}; };
    const Vec2<T> corners[] = {{number(-900, -700), number(-900, -700)},
                               {number(700, 900), number(-900, -700)},
                               {number(-100, 100), number(700, 900)}};
    std::vector<Bar> bars;
    for (int k = 0; k < 3; ++k) {
        bars.push_back({{corners[k], corners[(k + 1) % 3], T{}}, {}, {}});
        const Vec2<T> pivot = point(400);
        const Real angle = static_cast<Real>(random.between(-20, 20)) / 70;
        bars.push_back({{pivot, pivot + point(300), number(0, 30)}, point(5), {pivot, angle}});
    }

    BounceOptions<T> bouncing;
    bouncing.restitution = random.between(4, 10) / 10.0;
    bouncing.friction = random.between(0, 2) / 10.0;
    MoveOptions<T> sliding;
    sliding.up = {0, number(-1, 0)};
    sliding.corner_slip = number(0, 40);
    Circle<T> ball{point(200), number(0, 50)}, rider{point(200), number(20, 50)};
    Vec2<T> velocity = point(200);
    const auto solids = view(bars).motion(&Bar::step).spin(&Bar::spin);
    for (int frame = 0; frame < 30; ++frame) {
        const auto bounced = move_and_bounce(ball, velocity + Vec2<T>{0, number(5, 5)}, bouncing, solids);
        const auto moved = move_and_slide(rider, point(80), sliding, solids);
        ball.center += bounced.motion;
        rider.center += moved.motion;
        velocity = bounced.velocity;
        record(ledger, ball.center.x, ball.center.y, velocity.x, velocity.y, bounced.bounces,
               bounced.is_stuck, rider.center.x, rider.center.y, moved.on_floor);
        for (Bar& bar : bars) {
            if (const auto impact = sweep(bar.hitbox, bar.step, bar.spin, ball))
                record(ledger, impact->time, impact->normal.x, impact->normal.y);
            bar.hitbox = place(bar.hitbox, {bar.spin.pivot + bar.step, bar.spin.angle, 1, bar.spin.pivot});
            bar.spin.pivot += bar.step;
        }
    }
}

}  // namespace

golden::Ledger golden::check_bouncing() {
    Ledger ledger;
    support::Random random(21);
    for (int table = 0; table < 20; ++table) {
        play_pinball<float>(ledger, random);
        play_pinball<int>(ledger, random);
    }
    return ledger;
}
