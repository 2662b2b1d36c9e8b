// Changes a set at random, tells its Index of each change, and compares the two's answers. The property tests
// and the fuzzer share it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <hantei/index.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "random.hpp"

namespace support {

struct HistoryPlan {
    std::uint64_t seed = 0;
    std::size_t first_size = 0, steps = 0;
    int side = 100;             // Of the first bounds.
    bool has_far_town = false;  // So far away that wide types need ranks.
    hantei::Options options;
};

template <class T>
class IndexHistory {
public:
    explicit IndexHistory(const HistoryPlan& plan)
        : plan_(plan), random_(plan.seed), checker_(plan.options) {}

    // Empty if there is none.
    std::string first_fault() {
        while (set_.size() < plan_.first_size) set_.push_back(any_element());
        index_.rebuild(view());
        for (std::size_t step = 0; step < plan_.steps; ++step) {
            change();
            if (const char* fault = compare()) return "step " + std::to_string(step) + ": " + fault;
        }
        return "";
    }

    std::size_t answers() const { return answers_; }

private:
    using Box = hantei::Aabb<T>;
    using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

    struct Body {
        Box hitbox;
        unsigned layer;
        bool deleted;
    };
    using Set = std::vector<std::optional<Body>>;

    static auto view_of(Set& set) { return hantei::view(set).layers(&Body::layer, 3U); }
    auto view() { return view_of(set_); }

    static T at(std::int64_t value) { return static_cast<T>(value); }

    Box any_box(int largest) {
        std::int64_t x = random_.between(0, plan_.side), y = random_.between(0, plan_.side) + drift_;
        if (random_.one_in(10)) x = y = 7;
        if (plan_.has_far_town && random_.one_in(2)) x += sizeof(T) > 4 ? std::int64_t{1} << 48 : 1 << 20;
        if constexpr (!std::is_unsigned_v<T>) x -= plan_.side / 2;
        if (random_.one_in(25)) largest *= 12;
        return {at(x), at(y), at(x + random_.between(0, largest)), at(y + random_.between(0, largest))};
    }

    // An Index counts the invalid among the deleted too, and a plain set does not. So none is both.
    std::optional<Body> any_element() {
        if (random_.one_in(30)) return std::nullopt;
        if (random_.one_in(40)) return Body{{at(1), at(0), at(0), at(0)}, 1, false};
        return Body{any_box(8), 1U << random_.below(3), random_.one_in(8)};
    }

    void change() {
        const std::size_t kind = random_.below(24);
        if (kind == 0) drift_ += plan_.side;
        if (kind == 1) {
            set_.resize(random_.below(plan_.first_size + 2));
            for (auto& element : set_) element = any_element();
            return index_.rebuild(view());
        }
        if (kind == 2) {
            set_.resize(random_.one_in(8) ? 0 : set_.size() - random_.below(set_.size() / 4 + 1));
            return index_.update(set_.size());
        }
        if (kind == 3) {
            for (std::size_t left = 1 + random_.below(100); left > 0; --left) set_.push_back(any_element());
            return index_.update(set_.size() - 1);
        }
        for (std::size_t left = random_.below(kind == 4 ? 300 : 8); left > 0; --left) {
            const std::size_t i = random_.below(set_.size() + 1), how = random_.below(8);
            if (i == set_.size() || how == 0) {
                set_.push_back(any_element());
                index_.update(set_.size() - 1);
                continue;
            }
            set_[i] = how == 1 ? set_.back() : any_element();
            if (how == 1) set_.pop_back();
            index_.update(i);
        }
    }

    // Null if they agree.
    const char* compare() {
        if (index_.size() != set_.size() || index_.is_stale()) return "the Index is stale";
        const hantei::Edges edges = plan_.options.edges;
        const Box box = any_box(random_.one_in(8) ? plan_.side / 12 : 12);
        const auto differ = [&](auto ask) {
            const auto expected = ask(view());
            answers_ += expected.size();
            return ask(index_) != expected;
        };
        if (differ([&](const auto& set) {
                std::vector<const void*> found;
                const hantei::Result result =
                    hantei::query(set, box, edges, [&](const Body& body) { found.push_back(&body); });
                found.resize(found.size() + result.invalid);
                if (result.first_invalid) found.push_back(&set_[result.first_invalid->index]);
                if (hantei::query_any(set, box, edges, hantei::in_layers(2))) found.push_back(this);
                return found;
            }))
            return "overlap queries differ";
        if constexpr (std::is_arithmetic_v<T>) {
            const hantei::Vec2<double> motion{random_.uniform(-1, 1) * plan_.side,
                                              random_.uniform(-1, 1) * plan_.side};
            const unsigned layers = random_.one_in(4) ? 8 : 3;
            if (differ([&](const auto& set) {
                    std::vector<const void*> found;
                    const auto keep = [&](const Body& body, const auto& /*how*/) { found.push_back(&body); };
                    hantei::raycast_all(set, box, motion, edges, keep);
                    hantei::k_nearest(set, box, 5, keep, hantei::in_layers(layers));
                    if (const auto hit = hantei::raycast(set, box, motion, edges, hantei::in_layers(layers)))
                        keep(*hit->object, 0);
                    return found;
                }))
                return "rays or neighbours differ";
        }
        std::vector<Box> probes(random_.one_in(3) ? 1 : random_.below(80));
        for (Box& probe : probes) probe = any_box(12);
        const auto layered = hantei::view(probes).layers(1U, 5U);
        const std::size_t side = random_.below(8);
        if (differ([&](const auto& set) {
                Pairs pairs;
                if (side == 0) checker_.hitcheck_pairs_self(set, pairs);
                if (side == 1 || side == 2) checker_.hitcheck_pairs(set, layered, pairs);
                if (side > 2) checker_.hitcheck_pairs(layered, set, pairs);
                return pairs;
            }))
            return "checks differ";
        return nullptr;
    }

    HistoryPlan plan_;
    Random random_;
    hantei::Checker checker_;
    Set set_;
    hantei::Index<decltype(view_of(std::declval<Set&>()))> index_{plan_.options.memory};
    std::int64_t drift_ = 0;
    std::size_t answers_ = 0;
};

}  // namespace support
