// The contract's nested loop. It shares no logic with the library.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "play.hpp"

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
        for (std::size_t set = 0; set < 2; ++set) indexes_[set] = note(set, !scenario_.rules.deleted_is_null);
    }

    hantei::Result check(Play& play) override {
        const std::size_t second = scenario_.second_set();
        const Notes a = scenario_.indexed[0] ? indexes_[0] : note(0, false);
        const Notes b = scenario_.indexed[second] ? indexes_[second] : note(second, false);
        const bool is_one_set = scenario_.pairing == Pairing::self || scenario_.pairing == Pairing::others;

        hantei::Result result;
        report_invalid(0, a, result);
        if (!is_one_set) report_invalid(1, b, result);

        const Shortlist shortlist(b.valid);
        for (const Noted& p : a.valid) {
            for (const Noted* q : shortlist.around(p.body.box)) {
                const std::size_t i = p.index;
                const std::size_t j = q->index;
                if (is_one_set && (scenario_.pairing == Pairing::self ? j <= i : j == i)) continue;
                if (sets_[0][i].deleted) break;
                if (sets_[second][j].deleted) continue;
                if (!noted_hit(p.body, q->body) || !live_hit(sets_[0][i].box, sets_[second][j].box)) continue;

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
    struct Noted {
        std::size_t index;
        Body body;
    };
    struct Notes {
        std::vector<Noted> valid;
        std::vector<std::size_t> invalid;
    };

    // Spares the inner loop most of a large set: lists the set for each of a few bands of x, and of y.
    class Shortlist {
    public:
        using List = std::vector<const Noted*>;

        explicit Shortlist(const std::vector<Noted>& set) {
            for (const Noted& noted : set) all_.push_back(&noted);
            if (set.size() > 500) x_ = {all_, &Box::x1, &Box::x2}, y_ = {all_, &Box::y1, &Box::y2};
        }

        // Ascending, and with all that `box` touches.
        const List& around(const Box& box) const {
            return y_.shorter(x_.shorter(all_, box.x1, box.x2), box.y1, box.y2);
        }

    private:
        // List k holds what reaches into band k or k + 1.
        struct Bands {
            Bands() = default;
            Bands(const List& all, int Box::*low, int Box::*high) : lists(129) {
                for (std::size_t k = 0; k < 128; ++k)
                    starts.push_back(all[k * all.size() / 128]->body.box.*low);
                std::sort(starts.begin(), starts.end());
                for (const Noted* noted : all) {
                    const std::size_t first = band(noted->body.box.*low);
                    const std::size_t last = band(noted->body.box.*high);
                    for (std::size_t k = first - (first > 0); k <= last; ++k) lists[k].push_back(noted);
                }
            }

            std::size_t band(int at) const {
                return static_cast<std::size_t>(std::upper_bound(starts.begin(), starts.end(), at) -
                                                starts.begin());
            }

            const List& shorter(const List& known, int low, int high) const {
                if (lists.empty() || band(high) > band(low) + 1) return known;
                return lists[band(low)].size() < known.size() ? lists[band(low)] : known;
            }

            std::vector<int> starts;
            std::vector<List> lists;
        };

        List all_;
        Bands x_, y_;
    };

    Notes note(std::size_t set, bool flagged_too) const {
        Notes notes;
        for (std::size_t index = 0; index < sets_[set].size(); ++index) {
            const Body& body = sets_[set][index];
            if (body.deleted && !flagged_too) continue;
            if (is_valid(body.box)) {
                notes.valid.push_back({index, body});
            } else {
                notes.invalid.push_back(index);
            }
        }
        return notes;
    }

    static void report_invalid(int set, const Notes& notes, hantei::Result& result) {
        if (!result.first_invalid && !notes.invalid.empty()) result.first_invalid = {set, notes.invalid[0]};
        result.invalid += notes.invalid.size();
    }

    bool noted_hit(const Body& p, const Body& q) const {
        const bool may_meet = (p.mask & q.layer) != 0 && (q.mask & p.layer) != 0;
        return valid_boxes_overlap(p.box, q.box, scenario_.edges) &&
               (may_meet || !scenario_.rules.has_layers);
    }

    bool live_hit(const Box& p, const Box& q) const {
        return is_valid(p) && is_valid(q) && valid_boxes_overlap(p, q, scenario_.edges);
    }

    const Scenario& scenario_;
    std::vector<Body> sets_[2];
    Notes indexes_[2];
};

inline Trace reference_trace(const Scenario& scenario) {
    ReferenceLoop loop(scenario);
    return Play(scenario, loop).perform();
}

}  // namespace support
