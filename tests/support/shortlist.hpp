// Spares the reference loop's inner loop most of a large set, by listing the set for bands of x and of y.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "scenario.hpp"

namespace support {

struct Entry {
    std::size_t index;
    Body body;
};

class Shortlist {
public:
    using List = std::vector<const Entry*>;

    explicit Shortlist(const std::vector<Entry>& set)
        : x_(set, &Box::x1, &Box::x2), y_(set, &Box::y1, &Box::y2) {
        for (const Entry& entry : set) all_.push_back(&entry);
    }

    // Ascending, and with all that `box` touches. Valid until the next call.
    const List& around(const Box& box) {
        const Span x = x_.crossed_by(box), y = y_.crossed_by(box);
        const Span span = x.last - x.first < y.last - y.first ? x : y;
        if (static_cast<std::size_t>(span.last - span.first) >= all_.size()) return all_;
        found_.clear();
        for (const Entry* const* at = span.first; at != span.last; ++at) {
            const Box& other = (*at)->body.box;
            if (other.x1 > box.x2 || other.x2 < box.x1 || other.y1 > box.y2 || other.y2 < box.y1) continue;
            found_.push_back(*at);
        }
        std::sort(found_.begin(), found_.end());
        found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
        return found_;
    }

private:
    struct Span {
        const Entry *const *first, *const *last;
    };

    class Bands {
    public:
        Bands(const std::vector<Entry>& set, int Box::*low, int Box::*high) : low_(low), high_(high) {
            // Small sets get one band, and so the plain loop.
            const std::size_t count = set.size() < 128 ? 0 : (std::min)(set.size() / 48, std::size_t{512});
            for (std::size_t k = 0; k < count; ++k)
                lines_.push_back(set[k * set.size() / count].body.box.*low);
            std::sort(lines_.begin(), lines_.end());
            lines_.erase(std::unique(lines_.begin(), lines_.end()), lines_.end());

            std::vector<List> lists(lines_.size() + 1);
            for (const Entry& entry : set) {
                const std::size_t last = band(entry.body.box.*high);
                for (std::size_t k = band(entry.body.box.*low); k <= last; ++k) lists[k].push_back(&entry);
            }
            for (const List& list : lists) {
                members_.insert(members_.end(), list.begin(), list.end());
                starts_.push_back(members_.size());
            }
        }

        Span crossed_by(const Box& box) const {
            return {members_.data() + starts_[band(box.*low_)],
                    members_.data() + starts_[band(box.*high_) + 1]};
        }

    private:
        std::size_t band(int at) const {
            return static_cast<std::size_t>(std::upper_bound(lines_.begin(), lines_.end(), at) -
                                            lines_.begin());
        }

        int Box::*low_, Box::*high_;
        std::vector<int> lines_;
        std::vector<std::size_t> starts_{0};
        List members_;
    };

    Bands x_, y_;
    List all_, found_;
};

}  // namespace support
