// The contract's nested loop. It shares no logic with the library.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "play.hpp"
#include "shortlist.hpp"

namespace support {

inline bool is_valid(const Box& box) {
    return box.x1 != not_a_number && box.y1 != not_a_number && box.x1 <= box.x2 && box.y1 <= box.y2;
}

inline bool valid_boxes_overlap(const Box& p, const Box& q, hantei::Edges edges) {
    const int least = edges == hantei::Edges::closed ? 0 : 1;
    const auto shared = [](int p1, int p2, int q1, int q2) {
        return (p2 < q2 ? p2 : q2) - (p1 < q1 ? q1 : p1);
    };
    return shared(p.x1, p.x2, q.x1, q.x2) >= least && shared(p.y1, p.y2, q.y1, q.y2) >= least;
}

class ReferenceLoop final : public Stage {
public:
    explicit ReferenceLoop(const Scenario& scenario) : scenario_(scenario) {}

    void put(std::size_t set, std::size_t index, const Body& body) override {
        if (index == sets_[set].size()) sets_[set].emplace_back();
        sets_[set][index] = body;
    }

    void build_indexes() override {
        for (std::size_t set = 0; set < 2; ++set) indexes_[set] = take_snapshot(set, !scenario_.rules.deleted_is_null);
    }

    hantei::Result check(Play& play) override {
        const std::size_t second = scenario_.second_set();
        const Snapshot a = scenario_.indexed[0] ? indexes_[0] : take_snapshot(0, false);
        const Snapshot b = scenario_.indexed[second] ? indexes_[second] : take_snapshot(second, false);
        const bool is_one_set = scenario_.pairing == Pairing::self || scenario_.pairing == Pairing::others;

        hantei::Result result;
        report_invalid(0, a, result);
        if (!is_one_set) report_invalid(1, b, result);

        Shortlist shortlist(b.valid);
        for (const Entry& p : a.valid) {
            for (const Entry* q : shortlist.around(p.body.box)) {
                const std::size_t i = p.index;
                const std::size_t j = q->index;
                if (is_one_set && (scenario_.pairing == Pairing::self ? j <= i : j == i)) continue;
                if (sets_[0][i].deleted) break;
                if (sets_[second][j].deleted) continue;
                if (!hit(p.body, q->body) || !hit(sets_[0][i], sets_[second][j])) continue;

                ++result.hits;
                hantei::Flow flow = play.call(Event::shot, i, j);
                const bool is_null =
                    scenario_.rules.deleted_is_null && (sets_[0][i].deleted || sets_[second][j].deleted);
                if (scenario_.rules.has_second_callback && !is_null)
                    flow = (std::max)(flow, play.call(Event::hit, i, j));
                if (flow == hantei::Flow::stop) return result;
                if (flow == hantei::Flow::next_object) break;
            }
        }
        return result;
    }

private:
    struct Snapshot {
        std::vector<Entry> valid;
        std::vector<std::size_t> invalid;
    };

    Snapshot take_snapshot(std::size_t set, bool flagged_too) const {
        Snapshot snapshot;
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
        if (!result.first_invalid && !snapshot.invalid.empty()) result.first_invalid = {set, snapshot.invalid[0]};
        result.invalid += snapshot.invalid.size();
    }

    bool hit(const Body& p, const Body& q) const {
        if (!is_valid(p.box) || !is_valid(q.box) || !valid_boxes_overlap(p.box, q.box, scenario_.edges))
            return false;
        return !scenario_.rules.has_layers || ((p.mask & q.layer) != 0 && (q.mask & p.layer) != 0);
    }

    const Scenario& scenario_;
    std::vector<Body> sets_[2];
    Snapshot indexes_[2];
};

inline Trace reference_trace(const Scenario& scenario) {
    ReferenceLoop loop(scenario);
    return Play(scenario, loop).perform();
}

}  // namespace support
