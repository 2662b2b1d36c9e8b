// Every bit of the narrow phase's and the mover's answers, on inputs that rounding matters to. There is no
// reference for those bits: the property tests show that the answers are right, and the pinned hash that they
// are the same here.
#include <cstdint>
#include <cstring>
#include <hantei/hantei.hpp>
#include <type_traits>
#include <variant>
#include <vector>

#include "ledger.hpp"

namespace {

using namespace hantei;

template <class T>
class Lockstep {
public:
    explicit Lockstep(golden::Ledger& ledger) : ledger_(ledger) {}

    void test_shapes() {
        const Placement<T> at{point(), angle(), angle() / 8, point()};
        const Vec2<T> corner = point(), far_corner = corner + Vec2<T>{length(), length()};
        const Aabb<T> box{corner.x, corner.y, far_corner.x, far_corner.y};
        const Circle<T> circle = place(Circle<T>{point(), length()}, at);
        const Capsule<T> capsule{point(), point(), length()};
        const Triangle<T> triangle{point(), point(), point()};
        const RotatedBox<T> turned{point(), {length(), length()}, angle()};
        const auto polygon =
            place(hantei::Polygon<T>::hull_of({point(), point(), point(), point(), point()}), at);
        // One pair for each shortcut.
        test_pair(circle, Circle<T>{corner, length()});
        test_pair(circle, capsule);
        test_pair(box, circle);
        test_pair(corner, polygon);
        test_pair(turned, circle);
        test_pair(triangle, polygon);
        test_pair(capsule, box);
        test_pair(box, bounds(turned));
    }

    void test_solids() {
        const Placement<T> at{point(), angle(), 1, point()};
        const auto outline = place(Outline<T>::from_rings({{point(), point(), point(), point(), point()},
                                                           {point(), point(), point()}}),
                                   at);
        const Circle<T> circle{point(), length()};
        test_pair(circle, outline);
        // Compilers differ in which argument they work out first.
        test_pair(Outline<T>::sector(at.pivot, circle.radius, angle(), 2, static_cast<Real>(0.05)), outline);

        const auto map = tiles(9, 9, Vec2<T>{number(7, 9), number(7, 9)},
                               [](int column, int row) { return (column + row * row) % 3 != 0; });
        hitcheck_contacts(one(circle), map,
                          [&](const auto& /*circle*/, const Tile& tile, const Contact<T>& push) {
                              add(tile.column, push.depth, push.normal.x);
                          });
        if (const auto hit = raycast(map, circle, point(), Edges::open))
            add(hit->index, hit->time, hit->normal.y);
    }

    void order_impacts() {
        struct Ball {
            Circle<T> hitbox;
            Vec2<T> step;
            int id;
        };
        std::vector<Ball> balls;
        for (int id = 0; id < 200; ++id) balls.push_back({{point() * T{20}, length()}, point() * T{5}, id});
        hitcheck_swept_self(view(balls).motion(&Ball::step),
                            [&](Ball& p, const Ball& q, const Impact<T>& impact) {
                                add(p.id, q.id, impact.time);
                                p.hitbox.center += p.step * impact.time;
                            });
    }

    // Each move starts where the last one ended, so one wrong bit shows in all that follow.
    void move_character() {
        struct Rock {
            Triangle<T> hitbox;
            Vec2<T> step;
        };
        std::vector<Rock> rocks;
        for (int k = 0; k < 12; ++k) {
            const Triangle<T> shape{point(), point(), point()};
            const Vec2<T> at = point(), step = point();
            rocks.push_back({translated(shape, at + at), k % 4 == 0 ? step / T{8} : Vec2<T>{}});
        }
        const Triangle<T> sharp{point() / T{4}, point() / T{4}, point() / T{4}};
        const Capsule<T> round{sharp.a, sharp.b, number(1, 8)};
        MoveOptions<T> how;
        how.up = {number(-1, 1), number(-4, 0)};
        how.snap = number(0, 6);
        how.step_height = number(0, 6);
        const auto solids = on_touch(
            one_way(view(rocks).motion(&Rock::step), [&](const Rock& rock) { return &rock == &rocks[1]; })
                .facing(how.up == Vec2<T>{} ? Vec2<T>{1, -2} : Vec2<T>{}),
            [&](const Rock& /*rock*/, const Vec2<Real>& normal) { add(normal.x); });
        const bool is_round = random_.one_in(2);
        Vec2<T> at{};
        for (int frame = 0; frame < 20; ++frame) {
            using Body = std::variant<Triangle<T>, Capsule<T>>;
            const Body body = is_round ? Body{translated(round, at)} : Body{translated(sharp, at)};
            const Vec2<T> motion = point() / T{2};
            const Moved<T> moved = move_and_slide(body, motion, how, solids);
            at += moved.motion;
            add(at.x, at.y, moved.on_floor, moved.on_wall, moved.is_stuck, moved.clip(motion).y);
            for (Rock& rock : rocks) rock.hitbox = translated(rock.hitbox, rock.step);
        }
    }

private:
    using Real = decltype(Contact<T>::depth);

    // A quotient is rounded alike everywhere. A product of the test's own might be fused with what follows.
    T number(int low, int high) {
        return static_cast<T>(random_.between(low, high)) / (std::is_integral_v<T> ? 1 : 10);
    }
    T length() { return number(0, 30); }
    Vec2<T> point() { return {number(-40, 40), number(-40, 40)}; }
    Real angle() {
        return static_cast<Real>(random_.between(-240, 240)) / static_cast<Real>(19.098593171027442);
    }

    template <class... Numbers>
    void add(Numbers... each) {
        for (const double number : {static_cast<double>(each)...}) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, &number, sizeof bits);
            ledger_.add(bits);
        }
    }

    template <class P, class Q>
    void test_pair(const P& p, const Q& q) {
        const Aabb<T> box = bounds(p);
        add(box.x1, box.y1, box.x2, box.y2, overlaps(p, q), distance(p, q), contains(p, q));
        if (const auto push = contact(p, q)) add(push->depth, push->normal.x, push->normal.y);
        if (const auto closest = closest_points(p, q)) add(closest->first.x, closest->second.y);
        for (const auto& [at, depth] : contact_points(p, q)) add(at.x, at.y, depth);
        const Vec2<T> motion = point();
        for (const Edges edges : {Edges::closed, Edges::open}) {
            if (const auto hit = sweep(p, motion, q, edges)) add(hit->time, hit->normal.x, hit->normal.y);
        }
    }

    golden::Ledger& ledger_;
    support::Random random_{12};
};

template <class T>
void play(golden::Ledger& ledger) {
    Lockstep<T> lockstep(ledger);
    for (int k = 0; k < 1000; ++k) lockstep.test_shapes();
    // These take long to compile, and work in doubles whatever T is.
    if constexpr (std::is_same_v<T, float>) {
        for (int k = 0; k < 300; ++k) lockstep.test_solids();
    }
    lockstep.order_impacts();
}

}  // namespace

golden::Ledger golden::check_lockstep() {
    Ledger ledger;
    play<float>(ledger);
    play<double>(ledger);
    play<int>(ledger);
    return ledger;
}

golden::Ledger golden::check_mover() {
    Ledger ledger;
    Lockstep<float> floats(ledger);
    Lockstep<int> integers(ledger);
    for (int level = 0; level < 100; ++level) {
        floats.move_character();
        integers.move_character();
    }
    return ledger;
}
