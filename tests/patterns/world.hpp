// Two sets, and callbacks that flag, revive, move, spawn, nest and stop by a seed. A copy of a world that is
// given the same calls does the same things, so the library and a plain loop can each be run on one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hantei/hantei.hpp>
#include <limits>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

#include "support/random.hpp"

namespace patterns {

using hantei::Edges;
using hantei::Flow;
using Point = hantei::Vec2<float>;
using Box = hantei::Aabb<float>;
using Circle = hantei::Circle<float>;
using Part = std::variant<Circle, hantei::Triangle<float>>;
using Pieces = hantei::Compound<Part, 2>;

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

// Whole coordinates, so that touching and ties are common.
struct Dice : support::Random {
    int side;

    float whole(int low, int high) { return static_cast<float>(between(low, high)); }
    Point place() { return {one_in(50) ? not_a_number : whole(0, side), whole(0, side)}; }
    Point offset(int most) { return {whole(-most, most), whole(-most, most)}; }

    void draw(Box& box, Point at) { box = {at.x, at.y, at.x + whole(0, 8), at.y + whole(0, 8)}; }
    void draw(Circle& circle, Point at) { circle = {at, whole(0, 5)}; }
    void draw(Part& part, Point at) {
        part = one_in(2) ? Part{Circle{at, whole(0, 5)}}
                         : hantei::Triangle<float>{at, at + offset(7), at + offset(7)};
    }
    void draw(Pieces& pieces, Point at) {
        pieces = {Part{}, Part{}};
        for (Part& part : pieces) draw(part, at + offset(3));
    }
};

template <class Hitbox>
struct Body {
    Hitbox hitbox{};
    Point step{};
    int id = 0;
    unsigned layer = 1, mask = 1;
    bool deleted = false;
};

using Thing = Body<Box>;
using Things = std::vector<Thing>;

template <class Set>
auto in_full(Set& set) {
    using Object = typename Set::value_type;
    return hantei::view(set).layers(&Object::layer, &Object::mask).motion(&Object::step).id(&Object::id);
}

// The two ids, and the numbers that came with them.
using Call = std::tuple<int, int, float, float, float>;

template <class HitboxA, class HitboxB>
struct World {
    using A = Body<HitboxA>;
    using B = Body<HitboxB>;

    Dice dice;
    std::vector<A> a;
    std::vector<B> b;
    std::vector<Call> calls;
    std::function<void()> nested;
    int next_id = -50;

    // Sizes are on both sides of that at which checks change method.
    explicit World(std::uint64_t seed) : dice{support::Random(seed), seed % 3 == 0 ? 100 : 25} {
        const std::size_t most = seed % 3 == 0 ? 200 : 20;
        for (std::size_t count = dice.below(most); count > 0; --count) spawn(a);
        for (std::size_t count = dice.below(most); count > 0; --count) spawn(b);
    }

    template <class Object>
    void spawn(std::vector<Object>& set) {
        Object body;
        dice.draw(body.hitbox, dice.place());
        if (!dice.one_in(4))
            body.step = dice.one_in(50) ? Point{0, not_a_number} : dice.offset(dice.one_in(8) ? 40 : 3);
        body.id = next_id++;
        body.layer = dice.one_in(4) ? 2 : 1, body.mask = dice.one_in(4) ? 1 : 3;
        body.deleted = dice.one_in(8);
        set.push_back(body);
    }

    template <class P, class Q>
    Flow react(P& p, Q& q, float amount = 0, Point normal = {}) {
        calls.emplace_back(p.id, q.id, amount, normal.x, normal.y);
        switch (dice.below(24)) {
            case 0: p.deleted = true; break;
            case 1: q.deleted = true; break;
            case 2: dice.draw(p.hitbox, dice.place()); break;
            case 3: p.step = -p.step; break;
            case 4: q.mask = 2; break;
            case 5: spawn(a), a.shrink_to_fit(); break;
            case 6: spawn(b), b.shrink_to_fit(); break;
            case 7:
                if (!b.empty()) b[dice.below(b.size())].deleted = false;
                break;
            case 8:
                if (nested) nested();
                break;
            case 9: return Flow::next_object;
            case 10: return dice.one_in(10) ? Flow::stop : Flow::next;
            default: break;
        }
        return Flow::next;
    }
};

template <class P, class Q>
bool may_meet(const P& p, const Q& q) {
    return (p.mask & q.layer) != 0 && (q.mask & p.layer) != 0;
}

struct Turn {
    float time;
    std::size_t i, j;
};

// The contract's loop. `at_start(p, q)` gives an optional time for a pair as it is at the start; `deliver(i,
// j)` gives a Flow if the pair still hits. `b` is `a` for one set.
template <class SetA, class SetB, class AtStart, class Deliver>
std::uint64_t plain_loop(SetA& a, SetB& b, bool is_b_indexed, AtStart at_start, Deliver deliver) {
    const bool is_one_set = static_cast<void*>(&a) == &b;
    std::vector<Turn> turns;
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (std::size_t j = is_one_set ? i + 1 : 0; j < b.size(); ++j) {
            if (a[i].deleted || (b[j].deleted && !is_b_indexed) || !may_meet(a[i], b[j])) continue;
            if (const std::optional<float> time = at_start(a[i], b[j])) turns.push_back({*time, i, j});
        }
    }
    std::stable_sort(turns.begin(), turns.end(),
                     [](const Turn& p, const Turn& q) { return p.time < q.time; });

    std::uint64_t hits = 0;
    std::vector<bool> is_done(a.size());
    for (const auto& [time, i, j] : turns) {
        if (a[i].deleted) is_done[i] = true;
        if (is_done[i] || b[j].deleted || !may_meet(a[i], b[j])) continue;
        const std::optional<Flow> flow = deliver(i, j);
        if (flow) ++hits;
        if (flow == Flow::stop) break;
        if (flow == Flow::next_object) is_done[i] = true;
    }
    return hits;
}

inline auto bounds_at_start(Edges edges) {
    return [edges](const auto& p, const auto& q) {
        return hantei::overlaps(hantei::bounds(p.hitbox), hantei::bounds(q.hitbox), edges)
                   ? std::optional(0.0F)
                   : std::nullopt;
    };
}

}  // namespace patterns
