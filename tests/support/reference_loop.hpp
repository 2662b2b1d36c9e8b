// The contract's nested loop. It shares no logic with the library.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_set>
#include <vector>

#include "play.hpp"
#include "shortlist.hpp"

namespace support {

inline bool is_valid(const Box& box) {
    return box.x1 != not_a_number && box.y1 != not_a_number && box.x1 <= box.x2 && box.y1 <= box.y2;
}

inline bool valid_boxes_overlap(const Box& p, const Box& q, hantei::Edges edges) {
    if (edges == hantei::Edges::open) return p.x1 < q.x2 && q.x1 < p.x2 && p.y1 < q.y2 && q.y1 < p.y2;
    const int least = edges == hantei::Edges::closed ? 0 : 1;
    const auto shared = [](int p1, int p2, int q1, int q2) {
        return (p2 < q2 ? p2 : q2) - (p1 < q1 ? q1 : p1);
    };
    return shared(p.x1, p.x2, q.x1, q.x2) >= least && shared(p.y1, p.y2, q.y1, q.y2) >= least;
}

class ReferenceLoop final : public Stage {
public:
    // With an `order`, it takes its pairs as they come in that trace, as far as `Order::any` allows.
    ReferenceLoop(const Scenario& scenario, const Trace* order) : scenario_(scenario), order_(order) {}

    void put(std::size_t set, std::size_t index, const Body& body) override {
        if (index == sets_[set].size()) {
            sets_[set].emplace_back();
            changed_at_[set].emplace_back();
        }
        sets_[set][index] = body;
        changed_at_[set][index] = ++changes_;
    }

    void build_indexes() override {
        for (std::size_t set = 0; set < 2; ++set)
            indexes_[set] = take_snapshot(set, !scenario_.rules.deleted_is_null);
    }

    hantei::Result check(Play& play) override {
        const std::size_t second = scenario_.second_set();
        const Snapshot a = snapshot_of(0);
        const Snapshot b = snapshot_of(second);

        hantei::Result result;
        report_invalid(0, a, result);
        if (!is_one_set()) report_invalid(1, b, result);
        if (order_) {
            follow_order(a, b, play, result);
        } else {
            loop(a, b, play, result, [](std::size_t /*i*/, std::size_t /*j*/) { return false; });
        }
        return result;
    }

private:
    struct Snapshot {
        std::vector<Entry> valid;
        std::vector<std::size_t> invalid;
        std::size_t size = 0;

        const Entry* find(std::size_t index) const {
            const auto found = std::partition_point(valid.begin(), valid.end(),
                                                    [&](const Entry& entry) { return entry.index < index; });
            return found != valid.end() && found->index == index ? &*found : nullptr;
        }
    };

    template <class Skips>
    void loop(const Snapshot& a, const Snapshot& b, Play& play, hantei::Result& result, Skips skips) {
        Shortlist shortlist(b.valid);
        for (const Entry& p : a.valid) {
            for (const Entry* q : shortlist.around(p.body.box)) {
                if (!is_pair(p.index, q->index)) continue;
                if (sets_[0][p.index].deleted) break;
                if (!is_due(p, *q) || skips(p.index, q->index)) continue;
                const hantei::Flow flow = deliver(p.index, q->index, play, result);
                if (flow == hantei::Flow::stop) return;
                if (flow == hantei::Flow::next_object) break;
            }
        }
    }

    // It departs from the trace at a pair that must not come, and at the end adds those that had to.
    void follow_order(const Snapshot& a, const Snapshot& b, Play& play, hantei::Result& result) {
        const std::size_t start = changes_;
        std::unordered_set<std::uint64_t> delivered;
        const auto key = [](std::uint64_t i, std::uint64_t j) { return i << 32 | j; };
        std::vector<bool> is_closed(sets_[0].size());
        while (play.events() < order_->size() && (*order_)[play.events()].kind == Event::shot) {
            const std::size_t i = (*order_)[play.events()].first, j = (*order_)[play.events()].second;
            const Entry* const p = a.find(i);
            const Entry* const q = b.find(j);
            if (!p || !q || !is_pair(i, j) || is_closed[i] || !is_due(*p, *q)) return;
            if (!delivered.insert(key(i, j)).second) return;
            const hantei::Flow flow = deliver(i, j, play, result);
            if (flow == hantei::Flow::stop) return;
            if (flow == hantei::Flow::next_object) is_closed[i] = true;
        }
        // If a callback changed an object, its pairs may have had their turns while they did not hit.
        loop(a, b, play, result, [&](std::size_t i, std::size_t j) {
            return delivered.count(key(i, j)) != 0 || is_closed[i] || changed_at_[0][i] > start ||
                   changed_at_[scenario_.second_set()][j] > start;
        });
    }

    bool is_one_set() const {
        return scenario_.pairing == Pairing::self || scenario_.pairing == Pairing::others;
    }

    bool is_pair(std::size_t i, std::size_t j) const {
        return !is_one_set() || (scenario_.pairing == Pairing::self ? i < j : i != j);
    }

    // Whether the two hit at the start, and still do.
    bool is_due(const Entry& p, const Entry& q) const {
        const Body& p_now = sets_[0][p.index];
        const Body& q_now = sets_[scenario_.second_set()][q.index];
        return !p_now.deleted && !q_now.deleted && hit(p.body, q.body) && hit(p_now, q_now);
    }

    hantei::Flow deliver(std::size_t i, std::size_t j, Play& play, hantei::Result& result) {
        ++result.hits;
        const hantei::Flow flow = play.call(Event::shot, i, j);
        const bool is_null = scenario_.rules.deleted_is_null &&
                             (sets_[0][i].deleted || sets_[scenario_.second_set()][j].deleted);
        if (!scenario_.rules.has_second_callback || is_null) return flow;
        return (std::max)(flow, play.call(Event::hit, i, j));
    }

    // An indexed set that has grown is read as a plain one.
    Snapshot snapshot_of(std::size_t set) const {
        return scenario_.indexed[set] && indexes_[set].size == sets_[set].size() ? indexes_[set]
                                                                                 : take_snapshot(set, false);
    }

    Snapshot take_snapshot(std::size_t set, bool flagged_too) const {
        Snapshot snapshot;
        snapshot.size = sets_[set].size();
        for (std::size_t index = 0; index < sets_[set].size(); ++index) {
            const Body& body = sets_[set][index];
            if (body.deleted && !flagged_too) continue;
            if (is_valid(body.box)) {
                snapshot.valid.push_back({index, body});
            } else {
                snapshot.invalid.push_back(index);
            }
        }
        return snapshot;
    }

    static void report_invalid(int set, const Snapshot& snapshot, hantei::Result& result) {
        if (!result.first_invalid && !snapshot.invalid.empty())
            result.first_invalid = {set, snapshot.invalid[0]};
        result.invalid += snapshot.invalid.size();
    }

    bool hit(const Body& p, const Body& q) const {
        if (!is_valid(p.box) || !is_valid(q.box) || !valid_boxes_overlap(p.box, q.box, scenario_.edges))
            return false;
        return !scenario_.rules.has_layers || ((p.mask & q.layer) != 0 && (q.mask & p.layer) != 0);
    }

    const Scenario& scenario_;
    const Trace* order_;
    std::vector<Body> sets_[2];
    std::vector<std::size_t> changed_at_[2];  // What `changes_` was after each object's latest change.
    std::size_t changes_ = 0;
    Snapshot indexes_[2];
};

inline Trace reference_trace(const Scenario& scenario) {
    ReferenceLoop loop(scenario, nullptr);
    return Play(scenario, loop).perform();
}

// Where a trace breaks the promises of `Order::any`; empty if it keeps them.
inline std::string fault_in_any_order(const Scenario& scenario, const Trace& actual) {
    ReferenceLoop loop(scenario, &actual);
    return first_difference(Play(scenario, loop).perform(), actual);
}

}  // namespace support
