// Shapes in checks, contacts, swept checks and pairs as data.
#include <array>
#include <cmath>
#include <cstdint>
#include <list>
#include <utility>

#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/memory.hpp"
#include "support/rounds.hpp"
#include "world.hpp"

namespace pattern_checks {

using namespace patterns;

using Contact = hantei::Contact<float>;
using Impact = hantei::Impact<float>;

enum class Kind { overlaps, contacts, swept };
enum class Sides { two_sets, indexed, indexed_and_moving, one_set };

template <Kind Checked, Sides With, class HitboxA, class HitboxB>
struct Trial {
    World<HitboxA, HitboxB> world;
    Edges edges;
    hantei::Checker checker{edges};

    auto& second() {
        if constexpr (With == Sides::one_set) {
            return world.a;
        } else {
            return world.b;
        }
    }

    std::uint64_t by_library() {
        const auto react = [&](auto& p, auto& q, const auto&... found) {
            return world.react(p, q, amount(found)..., found.normal...);
        };
        const auto check = [&](auto&& b, auto... callbacks) {
            if constexpr (Checked == Kind::overlaps) {
                return checker.hitcheck(in_full(world.a), b, callbacks...);
            } else if constexpr (Checked == Kind::contacts && With == Sides::one_set) {
                return checker.hitcheck_contacts_self(b, callbacks...);
            } else if constexpr (Checked == Kind::contacts) {
                return checker.hitcheck_contacts(in_full(world.a), b, callbacks...);
            } else if constexpr (With == Sides::one_set) {
                return checker.hitcheck_swept_self(b, callbacks...);
            } else {
                return checker.hitcheck_swept(in_full(world.a), b, callbacks...);
            }
        };
        world.nested = [&, still = Things(70)] {
            CHECK(checker.hitcheck_swept_self(in_full(still), [](auto&&...) {}).hits ==
                  70 * 69 / 2 * (edges == Edges::closed));
        };
        if constexpr (With == Sides::indexed) {
            using Object = Body<HitboxB>;
            return check(hantei::Index{hantei::view(world.b).layers(&Object::layer, &Object::mask)}, react,
                         react)
                .hits;
        } else if constexpr (With == Sides::indexed_and_moving) {
            return check(hantei::Index{in_full(world.b)}, react, react).hits;
        } else {
            return check(in_full(second()), react, react).hits;
        }
    }

    std::uint64_t by_plain_loop() {
        const auto at_start = [&](const auto& p, const auto& q) -> std::optional<float> {
            if constexpr (Checked == Kind::swept) {
                if (const auto impact = test(p, q)) return impact->time;
                return std::nullopt;
            } else {
                return bounds_at_start(std::is_same_v<HitboxA, Box> && std::is_same_v<HitboxB, Box>
                                           ? edges
                                           : Edges::closed)(p, q);
            }
        };
        return plain_loop(
            world.a, second(), With == Sides::indexed, at_start,
            [&](std::size_t i, std::size_t j) -> std::optional<Flow> {
                const auto found = test(world.a[i], second()[j]);
                if (!found) return std::nullopt;
                const Flow flow = world.react(world.a[i], second()[j], amount(*found), found->normal);
                return std::max(flow, world.react(second()[j], world.a[i], amount(*found), -found->normal));
            });
    }

    static float amount(const Contact& contact) { return contact.depth; }
    static float amount(const Impact& impact) { return impact.time; }

    template <class P, class Q>
    auto test(const P& p, const Q& q) const {
        if constexpr (Checked == Kind::swept) {
            return hantei::sweep(p.hitbox, With == Sides::indexed ? p.step : p.step - q.step, q.hitbox,
                                 edges);
        } else if constexpr (Checked == Kind::contacts) {
            return hantei::overlaps(p.hitbox, q.hitbox, edges) ? hantei::contact(p.hitbox, q.hitbox)
                                                               : std::nullopt;
        } else {
            return hantei::overlaps(p.hitbox, q.hitbox, edges) ? std::optional(Contact{}) : std::nullopt;
        }
    }
};

template <Kind Checked, Sides With, class HitboxA, class HitboxB = HitboxA>
void require_agreement() {
    std::uint64_t all_hits = 0, seed = 0;
    for (; seed < support::rounds(120U); ++seed) {
        const Edges edges = static_cast<Edges>(seed % 3);
        Trial<Checked, With, HitboxA, HitboxB> ours{World<HitboxA, HitboxB>(seed), edges},
            plain{ours.world, edges};
        const std::uint64_t hits = ours.by_library();
        if (hits != plain.by_plain_loop() || ours.world.calls != plain.world.calls) break;
        all_hits += hits;
    }
    REQUIRE(seed == support::rounds(120U));
    REQUIRE(all_hits > support::rounds(500U));
}

Thing body(int id, float x, float y, float w, float h, Point step = {}) {
    return {Box::from_xywh(x, y, w, h), step, id};
}

struct Swept {
    hantei::Result result;
    std::vector<Call> calls;
};

Swept sweep_bullets(Things bullets, Things targets, Edges edges = Edges::closed) {
    Swept swept;
    swept.result = hantei::hitcheck_swept(edges, hantei::view(bullets).motion(&Thing::step), targets,
                                          [&](Thing& bullet, Thing& target, const Impact& impact) {
                                              swept.calls.emplace_back(bullet.id, target.id, impact.time,
                                                                       impact.normal.x, impact.normal.y);
                                              bullet.deleted = true;
                                          });
    return swept;
}

TEST_CASE("shapes, variants and compounds are hitboxes") {
    require_agreement<Kind::overlaps, Sides::two_sets, Pieces, Circle>();
    require_agreement<Kind::overlaps, Sides::indexed, Box, Part>();
}

TEST_CASE("contacts come as the plain loop has them") {
    require_agreement<Kind::contacts, Sides::one_set, Box>();
    require_agreement<Kind::contacts, Sides::indexed, Box, Part>();
}

TEST_CASE("impacts come as the plain loop has them") {
    require_agreement<Kind::swept, Sides::one_set, Box>();
    require_agreement<Kind::swept, Sides::two_sets, Pieces, Circle>();
    require_agreement<Kind::swept, Sides::indexed, Box, Part>();
    require_agreement<Kind::swept, Sides::indexed_and_moving, Box>();
}

TEST_CASE("a fast bullet neither tunnels nor hits the wrong victim") {
    const Things bullet{body(0, 0, 0, 2, 2, {100, 0})};
    CHECK(sweep_bullets(bullet, {body(0, 50, -10, 1, 20)}).calls == std::vector<Call>{{0, 0, 0.48F, 1, 0}});
    CHECK(sweep_bullets(bullet, {body(0, 70, 0, 10, 10), body(1, 30, 0, 10, 10)}).calls ==
          std::vector<Call>{{0, 1, 0.28F, 1, 0}});
    CHECK(sweep_bullets(bullet, {}).calls.empty());
    CHECK(sweep_bullets({}, bullet).calls.empty());
}

TEST_CASE("no motion hits at time 0, and an invalid one is counted") {
    const float infinity = std::numeric_limits<float>::infinity();
    const Swept swept = sweep_bullets(
        {body(0, 0, 0, 2, 2), body(1, 0, 0, 2, 2, {not_a_number, 0}), body(2, 0, 0, 2, 2, {0, infinity})},
        {body(7, 1, -5, 9, 9)});
    CHECK(swept.calls == std::vector<Call>{{0, 7, 0, 1, 0}});
    CHECK(swept.result.invalid == 2);
    CHECK(swept.result.first_invalid.value().index == 1);
}

TEST_CASE("a half-open box slides along a floor and leaves it") {
    const Things floor{body(0, 0, 10, 10, 10), body(1, 10, 10, 10, 10)};
    const auto hits = [&](Point step, Edges edges) {
        return sweep_bullets({body(0, 2, 5, 5, 5, step)}, floor, edges).result.hits;
    };
    CHECK(hits({12, 0}, Edges::half_open) == 0);
    CHECK(hits({0, -3}, Edges::half_open) == 0);
    CHECK(hits({0, 3}, Edges::half_open) == 1);
    CHECK(hits({12, 0}, Edges::closed) == 1);
}

TEST_CASE("a swept check of many impacts is in order, and allocates once") {
    support::MeteredMemory memory;
    hantei::Checker checker{hantei::Memory(&memory)};
    World<Box, Box> world(1);
    while (world.a.size() < 400) world.spawn(world.a);
    const auto run = [&] {
        std::tuple<float, int, int> last{-1, 0, 0};
        std::uint64_t in_order = 0;
        const auto hits = checker
                              .hitcheck_swept_self(in_full(world.a),
                                                   [&](auto& p, auto& q, const Impact& impact) {
                                                       const std::tuple now{impact.time, p.id, q.id};
                                                       in_order += std::exchange(last, now) < now;
                                                   })
                              .hits;
        return hits > 4000 && in_order == hits;
    };
    CHECK(run());
    const std::size_t requests = memory.requests;
    CHECK(run());
    CHECK(memory.requests == requests);
}

TEST_CASE("impacts in long double come by their times, and then in loop order") {
    using Wide = hantei::Aabb<long double>;
    const std::vector<Wide> shots(2, Wide{0, 0, 1, 1}), walls{{9, 0, 10, 1}, {3, 0, 4, 1}, {9, 0, 11, 1}};
    std::vector<std::ptrdiff_t> order;
    hantei::hitcheck_swept(hantei::view(shots).motion(hantei::Vec2<long double>{16, 0}), walls,
                           [&](const Wide& shot, const Wide& wall, const auto& /*impact*/) {
                               order.push_back(10 * (&shot - shots.data()) + (&wall - walls.data()));
                           });
    CHECK(order == std::vector<std::ptrdiff_t>{1, 11, 0, 2, 10, 12});
}

TEST_CASE("pairs as data are the pairs of the check") {
    struct Job {
        std::uint32_t first;
        std::int16_t second;
    };
    World<Box, Box> world(3);
    std::vector<std::pair<std::size_t, std::size_t>> pairs{{9, 9}}, expected = pairs;
    plain_loop(world.a, world.b, false, bounds_at_start(Edges::closed), [&](std::size_t i, std::size_t j) {
        expected.emplace_back(i, j);
        return Flow::next;
    });
    REQUIRE(expected.size() > 10);
    CHECK(hantei::hitcheck_pairs(in_full(world.a), in_full(world.b), pairs).hits == expected.size() - 1);
    CHECK(pairs == expected);
    CHECK(hantei::hitcheck_count(in_full(world.a), in_full(world.b)).hits == expected.size() - 1);

    const Things row{body(0, 0, 0, 1, 1), body(1, 5, 0, 1, 1), body(2, 1, 0, 1, 1)};
    std::list<Job> jobs;
    hantei::hitcheck_pairs_self(row, jobs);
    REQUIRE(jobs.size() == 1);
    CHECK((jobs.front().first == 0 && jobs.front().second == 2));
    CHECK(hantei::hitcheck_count_self(Edges::half_open, row).hits == 0);

    const Things pile(257);
    std::vector<std::array<std::uint8_t, 2>> narrow;
    CHECK(support::raises("wider integer", [&] { hantei::hitcheck_pairs_self(pile, narrow); }));
}

}  // namespace pattern_checks
