// The course of every query: search, choose or sort, deliver.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "callbacks.hpp"
#include "deliver.hpp"
#include "measurable.hpp"
#include "probes.hpp"
#include "searched.hpp"

namespace hantei::detail {

// A query is delivered as a check of its probe, alone in the first set, against the searched set.
template <class Probe>
struct ProbeRoster {
    static constexpr bool has_layers = false;

    const Probe* probe;

    HANTEI_DETAIL_INLINE const Probe& operator[](Id /*i*/) const { return *probe; }
    HANTEI_DETAIL_INLINE static bool is_gone(const Probe& /*probe*/) { return false; }
    HANTEI_DETAIL_INLINE static std::size_t size() { return 1; }
    HANTEI_DETAIL_INLINE static void prefetch(Id /*i*/) {}
    HANTEI_DETAIL_INLINE static void require_intact() {}
};

// A probe has no layer, so it meets objects of any layer and mask.
template <class Roster>
struct Unlayered : Roster {
    static constexpr bool has_layers = false;
};

struct ProbeTest {
    template <class Probe, class Roster, class Element>
    HANTEI_DETAIL_INLINE auto operator()(const ProbeRoster<Probe>& /*probes*/, const Probe& probe,
                                         const Roster& roster, Element& element) const {
        return probe.test(roster.hitbox(element));
    }
};

template <class Callback>
struct Answer {
    Callback& callback;

    template <class Probes, class Roster, class Found>
    HANTEI_DETAIL_INLINE Flow operator()(Probes& /*probes*/, Id /*i*/, Roster& roster, Id j,
                                         [[maybe_unused]] const Found& found) const {
        auto&& element = roster[j];
        Flow flow = Flow::next;
        if constexpr (std::is_same_v<Found, bool>) {
            flow = call(callback, object_of(element));
        } else {
            flow = call(callback, object_of(element), *found);
        }
        roster.require_intact();
        return flow;
    }
};

// A pointer to the object, or the element itself where the set makes or copies its elements.
template <class Roster>
auto handle_of(const Roster& roster, Id j) {
    if constexpr (std::is_lvalue_reference_v<decltype(roster[j])>) {
        return std::addressof(object_of(roster[j]));
    } else {
        return roster[j];
    }
}

// Lowers `limit` to the worst of the `wanted` best. Thinning out only now and then is linear in any order.
template <class F>
HANTEI_DETAIL_INLINE void keep_among_best(Findings<Scored<F>>& kept, std::size_t wanted,
                                          const Scored<F>& scored, F& limit) {
    kept.push_back(scored);
    const Span<Scored<F>> all = kept.items();
    if (all.size == 2 * wanted)
        std::nth_element(all.begin(), all.begin() + wanted, all.end()), kept.keep_first(wanted);
    if (kept.items().size == wanted) limit = std::max_element(all.begin(), all.begin() + wanted)->score;
}

template <class Set, class Probe>
class Query {
    using Roster = RosterOf<Set>;
    using F = Real<typename Roster::Coordinate>;

public:
    HANTEI_DETAIL_INLINE Query(Set& set, const Probe& probe) : probe_(probe), searched_(set) {}

    template <class Filter>
    bool any(Filter& filter) {
        bool is_found = false;
        if (!probe_.is_valid()) return false;
        searched_.each_touching(probe_.box, [&](Id j) {
            is_found = test(searched_.roster(), j, filter);
            return !is_found;
        });
        return is_found;
    }

    template <class Callback>
    Result all_by_index(Callback& callback) {
        Findings<Pair> found(searched_.scratch());
        if (probe_.is_valid()) {
            searched_.each_touching(probe_.box, [&](Id j) {
                searched_.roster().prefetch(j), found.push_back(j);
                return true;
            });
        }
        if (Searched<Set>::is_indexed && found.items().size > 1) sort_row(found);
        auto delivery = delivery_to(callback);
        delivery.deliver(found.items());
        return result(delivery.hits);
    }

    // An optional of `make(handle, index, found)`.
    template <class Filter, class Make>
    auto best(Filter& filter, Make make) {
        Scored<F> least{probe_.limit(), highest<Pair>};
        decltype(test(searched_.roster(), 0, filter)) best;
        if (probe_.is_valid()) {
            searched_.each_within(probe_, least.score, [&](Id j) {
                const auto found = test(searched_.roster(), j, filter);
                if (found && Scored<F>{probe_.score(*found), j} < least)
                    least = {probe_.score(*found), j}, best = found;
            });
        }
        const Id j = second_of(least.pair);
        return best ? std::optional(make(handle_of(searched_.roster(), j), j, *best)) : std::nullopt;
    }

    template <class Callback>
    Result all_by_score(Callback& callback) {
        Findings<Scored<F>> found(searched_.scratch());
        if (probe_.is_valid()) {
            const Ahead<Roster, Searched<Set>::is_indexed> roster{searched_.roster()};
            None everything;
            searched_.each_within(probe_, probe_.limit(), [&](Id j) {
                if (const auto hit = test(roster, j, everything)) found.push_back({probe_.score(*hit), j});
            });
        }
        return deliver_sorted(found, max_set_size, callback);
    }

    template <class Filter, class Callback>
    Result best_few(std::size_t wanted, Filter& filter, Callback& callback) {
        Findings<Scored<F>> kept(searched_.scratch());
        F limit = probe_.limit();
        Id waiting[16];
        std::size_t waiting_count = 0;
        const auto test_waiting = [&] {
            for (const Id j : Span<Id>{waiting, std::exchange(waiting_count, 0)}) {
                const auto found = test(searched_.roster(), j, filter);
                if (found && !(limit < probe_.score(*found)))
                    keep_among_best(kept, wanted, {probe_.score(*found), j}, limit);
            }
        };
        if (probe_.is_valid() && wanted > 0) {
            // The limit cannot fall before enough have come, so until then their cache misses may overlap.
            searched_.each_within(probe_, limit, [&](Id j) {
                searched_.roster().prefetch(j), waiting[waiting_count++] = j;
                if (waiting_count == std::size(waiting) || kept.items().size + waiting_count >= wanted)
                    test_waiting();
            });
            test_waiting();
        }
        return deliver_sorted(kept, wanted, callback);
    }

private:
    template <class AnyRoster, class Filter>
    HANTEI_DETAIL_INLINE auto test(const AnyRoster& roster, Id j, [[maybe_unused]] Filter& filter) const {
        auto&& element = roster[j];
        using Found = decltype(probe_.test(roster.hitbox(element)));
        if (roster.is_gone(element)) return Found{};
        if constexpr (is_given<Bare<Filter>>) {
            if (!std::invoke(filter, object_of(element))) return Found{};
        }
        return probe_.test(roster.hitbox(element));
    }

    template <class Callback>
    HANTEI_DETAIL_INLINE auto delivery_to(Callback& callback) const {
        return Delivery<ProbeRoster<Probe>, Unlayered<Roster>, ProbeTest, Answer<Callback>>{
            {&probe_}, {searched_.roster()}, {}, {callback}};
    }

    template <class Callback>
    Result deliver_sorted(Findings<Scored<F>>& found, std::size_t most, Callback& callback) const {
        std::sort(found.items().begin(), found.items().end());
        found.keep_first(most);
        auto delivery = delivery_to(callback);
        deliver_scored(delivery, found.items());
        return result(delivery.hits);
    }

    HANTEI_DETAIL_INLINE Result result(std::uint64_t hits) const {
        Result result;
        result.hits = hits;
        (probe_.is_valid() ? searched_.invalid() : InvalidCount{1, 0})
            .report(probe_.is_valid() ? 1 : 0, result);
        return result;
    }

    const Probe& probe_;
    Searched<Set> searched_;
};

}  // namespace hantei::detail
