// Contacts, Tracker, swept checks and queries, each against a plain loop over the tests between two shapes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "arcade.hpp"

namespace support {

// Of two sets, the second may be `Indexed`.
template <class T, bool Indexed>
class PatternChecks {
public:
    explicit PatternChecks(const ArcadePlan& plan) : plan_(plan), start_(plan), checker_(plan.options) {}

    // Empty if the library agrees with every reference.
    std::string first_fault() {
        if (std::string fault = contacts(); !fault.empty()) return "contacts: " + fault;
        if (std::string fault = tracker(); !fault.empty()) return "Tracker: " + fault;
        if (std::string fault = swept(); !fault.empty()) return "swept: " + fault;
        for (int k = 0; k < 3; ++k) {
            if (std::string fault = queries(start_.any_actor()); !fault.empty()) return "queries: " + fault;
        }
        return {};
    }

    Trace exact;  // The references' answers that no rounding can change.

private:
    using A = Actor<T>;
    using Flow = hantei::Flow;
    using IdPair = std::pair<std::uint32_t, std::uint32_t>;
    using Scored = std::tuple<double, std::uint32_t, std::uint32_t>;

    static auto first(Arcade<T>& world) { return Arcade<T>::viewed(world.a()); }
    static auto second(Arcade<T>& world) { return Arcade<T>::template viewed<Indexed>(world.b()); }

    // The compiler may round two copies of one formula differently.
    static bool is_close(double p, double q) { return std::abs(p - q) < 1e-3; }

    // Whether `actual` has the pairs of `expected`, with about their scores, in ascending order.
    static bool is_ranking_of(const std::vector<Scored>& expected, std::vector<Scored> actual) {
        const auto ids = [](const Scored& each) { return IdPair{std::get<1>(each), std::get<2>(each)}; };
        if (!std::is_sorted(actual.begin(), actual.end())) return false;
        std::sort(actual.begin(), actual.end(),
                  [&](const Scored& p, const Scored& q) { return ids(p) < ids(q); });
        return std::equal(
            expected.begin(), expected.end(), actual.begin(), actual.end(),
            [&](auto& p, auto& q) { return ids(p) == ids(q) && is_close(std::get<0>(p), std::get<0>(q)); });
    }

    bool may_meet(const A& p, const A& q) const {
        return !p.deleted && !q.deleted && (p.mask & q.layer) != 0 && (q.mask & p.layer) != 0 &&
               (!plan_.is_one_set || p.id < q.id);
    }

    // False if it was stopped.
    template <class Visit>
    bool nested_loop(Arcade<T>& world, Visit visit) const {
        const std::vector<A> a_at_start = world.a();
        const std::vector<A> b_at_start = world.b();
        for (const A& p : a_at_start) {
            for (const A& q : b_at_start) {
                if (!may_meet(p, q) || !may_meet(world.a()[p.id], world.b()[q.id])) continue;
                if (!hantei::overlaps(hantei::bounds(p.hitbox), hantei::bounds(q.hitbox))) continue;
                if (!hantei::overlaps(world.a()[p.id].hitbox, world.b()[q.id].hitbox)) continue;
                const Flow flow = visit(p.id, q.id);
                if (flow == Flow::stop) return false;
                if (flow == Flow::next_object) break;
            }
        }
        return true;
    }

    std::string compare_exact(const Arcade<T>& expected, const Arcade<T>& actual) {
        exact.insert(exact.end(), expected.trace.begin(), expected.trace.end());
        return first_difference(expected.trace, actual.trace);
    }

    std::string contacts() {
        Arcade<T> expected = start_, actual = start_;
        nested_loop(expected, [&](std::size_t i, std::size_t j) { return expected.call(Event::shot, i, j); });
        bool are_depths_right = true;
        const auto shot = [&](A& p, A& q, const hantei::Contact<T>& contact) {
            const auto own = hantei::contact(p.hitbox, q.hitbox);
            are_depths_right = are_depths_right && own && is_close(own->depth, contact.depth);
            return actual.call(Event::shot, p.id, q.id);
        };
        if (plan_.is_one_set) checker_.hitcheck_contacts_self(first(actual), shot);
        if (!plan_.is_one_set) checker_.hitcheck_contacts(first(actual), second(actual), shot);
        return are_depths_right ? compare_exact(expected, actual) : "a wrong depth";
    }

    // Enter is recorded as `shot`, stay as `hit`, and exit as `totals`.
    std::string tracker() {
        Arcade<T> expected = start_, actual = start_;
        std::vector<IdPair> entered;
        hantei::Tracker<std::uint32_t> tracker(plan_.options);
        for (int frame = 0; frame < 3; ++frame) {
            std::set<IdPair> missing(entered.begin(), entered.end());
            const bool is_complete = nested_loop(expected, [&](std::uint32_t i, std::uint32_t j) {
                const bool is_new = missing.erase({i, j}) == 0;
                if (is_new) entered.emplace_back(i, j);
                return expected.call(is_new ? Event::shot : Event::hit, i, j);
            });
            for (const IdPair& pair : std::exchange(entered, {})) {
                const bool exits = is_complete && missing.count(pair) != 0;
                exits ? expected.record(Event::totals, pair.first, pair.second) : entered.push_back(pair);
            }

            const auto enter = [&](A& p, A& q) { return actual.call(Event::shot, p.id, q.id); };
            const auto stay = [&](A& p, A& q) { return actual.call(Event::hit, p.id, q.id); };
            const auto exit = [&](std::uint32_t i, std::uint32_t j) { actual.record(Event::totals, i, j); };
            if (plan_.is_one_set) tracker.update_self(first(actual), enter, stay, exit);
            if (!plan_.is_one_set) tracker.update(first(actual), second(actual), enter, stay, exit);
        }
        return compare_exact(expected, actual);
    }

    auto impact_of(const A& p, const A& q) const {
        return hantei::sweep(p.hitbox, p.step - q.step, q.hitbox);
    }

    // Near ties may fall either way. So the order comes from a first run whose callbacks change nothing, and
    // is checked; a run with the script must then follow it.
    std::string swept() {
        Arcade<T> expected = start_, actual = start_;
        std::vector<Scored> impacts, order;
        for (const A& p : start_.a()) {
            for (const A& q : start_.b()) {
                if (!may_meet(p, q)) continue;
                if (const auto impact = impact_of(p, q)) impacts.emplace_back(impact->time, p.id, q.id);
            }
        }
        for (const bool is_scripted : {false, true}) {
            const auto shot = [&](A& p, A& q, const hantei::Impact<T>& impact) {
                if (is_scripted) return actual.call(Event::shot, p.id, q.id);
                order.emplace_back(impact.time, p.id, q.id);
                return Flow::next;
            };
            if (plan_.is_one_set) checker_.hitcheck_swept_self(first(actual), shot);
            if (!plan_.is_one_set) checker_.hitcheck_swept(first(actual), second(actual), shot);
        }
        if (!is_ranking_of(impacts, order)) return "not every impact, earliest first";

        std::set<std::uint32_t> closed;
        for (const auto& [time, i, j] : order) {
            const A &p = expected.a()[i], &q = expected.b()[j];
            if (closed.count(i) != 0 || !may_meet(p, q) || !impact_of(p, q)) continue;
            const Flow flow = expected.call(Event::shot, i, j);
            if (flow == Flow::stop) break;
            if (flow == Flow::next_object) closed.insert(i);
        }
        return first_difference(expected.trace, actual.trace);
    }

    std::string queries(const A& probe) {
        constexpr double range = 10.3217;  // Unlike a whole number, no distance falls on it.
        Arcade<T> expected = start_, actual = start_;
        std::vector<Scored> along, around;
        for (const A& q : start_.b()) {
            if (q.deleted) continue;
            if (hantei::overlaps(probe.hitbox, q.hitbox)) expected.record(Event::shot, 0, q.id);
            if (const auto impact = hantei::sweep(probe.hitbox, probe.step, q.hitbox))
                along.emplace_back(impact->time, 0, q.id);
            if (const double apart = hantei::distance(probe.hitbox, q.hitbox); apart <= range)
                around.emplace_back(apart, 0, q.id);
        }
        std::string fault;
        const auto set = second(actual);
        hantei::query(set, probe.hitbox, [&](A& q) { actual.record(Event::shot, 0, q.id); });
        if (hantei::query_any(set, probe.hitbox) == expected.trace.empty()) fault = "query_any";

        std::vector<Scored> found;
        hantei::raycast_all(set, probe.hitbox, probe.step,
                            [&](A& q, auto& impact) { found.emplace_back(impact.time, 0, q.id); });
        if (!is_ranking_of(along, found)) fault = "raycast_all";
        const auto hit = hantei::raycast(set, probe.hitbox, probe.step);
        if (hit ? found.empty() || !is_close(hit->time, std::get<0>(found[0])) : !found.empty())
            fault = "raycast";

        found.clear();
        hantei::k_nearest(set, probe.hitbox, 100000, range,
                          [&](A& q, double apart) { found.emplace_back(apart, 0, q.id); });
        if (!is_ranking_of(around, found)) fault = "k_nearest";
        const auto best = hantei::nearest(set, probe.hitbox, range);
        if (best ? found.empty() || !is_close(best->distance, std::get<0>(found[0])) : !found.empty())
            fault = "nearest";
        return fault.empty() ? compare_exact(expected, actual) : fault;
    }

    const ArcadePlan& plan_;
    Arcade<T> start_;
    hantei::Checker checker_;
};

}  // namespace support
