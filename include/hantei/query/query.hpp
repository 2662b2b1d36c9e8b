// The course of every query: search, choose or sort, deliver.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

#include "../check/callbacks.hpp"
#include "../check/deliver.hpp"
#include "../check/measurable.hpp"
#include "probes.hpp"
#include "searched.hpp"

namespace hantei::detail {

// A query is delivered as a check of its probe, alone in the first set, against the searched set.
template <class Probe>
struct ProbeAccessor {
    static constexpr bool has_layers = false;

    const Probe* probe;

    HANTEI_DETAIL_INLINE const Probe& operator[](Id /*i*/) const { return *probe; }
    HANTEI_DETAIL_INLINE static bool is_gone(const Probe& /*probe*/) { return false; }
    HANTEI_DETAIL_INLINE static std::size_t size() { return 1; }
    HANTEI_DETAIL_INLINE static void prefetch(Id /*i*/) {}
    HANTEI_DETAIL_INLINE static void require_intact() {}
};

// A probe has no layer, so it meets objects of any layer and mask.
template <class Accessor>
struct Unlayered : Accessor {
    static constexpr bool has_layers = false;
};

struct ProbeTest {
    template <class Probe, class Accessor, class Element>
    HANTEI_DETAIL_INLINE auto operator()(const ProbeAccessor<Probe>& /*probes*/, const Probe& probe,
                                         const Accessor& accessor, Element& element) const {
        return probe.test(accessor.hitbox(element));
    }
};

template <class Callback>
struct Answer {
    Callback& callback;

    template <class Probes, class Accessor, class Found>
    HANTEI_DETAIL_INLINE Flow operator()(Probes& /*probes*/, Id /*i*/, Accessor& accessor, Id j,
                                         [[maybe_unused]] const Found& found) const {
        auto&& element = accessor[j];
        Flow flow = Flow::next;
        if constexpr (std::is_same_v<Found, bool>) {
            flow = call(callback, object_of(element));
        } else {
            flow = call(callback, object_of(element), *found);
        }
        accessor.require_intact();
        return flow;
    }
};

// A pointer to the object, or the element itself where the set makes or copies its elements.
template <class Accessor>
auto handle_of(const Accessor& accessor, Id j) {
    if constexpr (std::is_lvalue_reference_v<decltype(accessor[j])>) {
        return address_of(object_of(accessor[j]));
    } else {
        return accessor[j];
    }
}

// Lowers `limit` to the worst of the `wanted` best. Thinning out only now and then is linear in any order.
template <class F>
HANTEI_DETAIL_INLINE void keep_among_best(HitBuffer<Scored<F>>& kept, std::size_t wanted,
                                          const Scored<F>& scored, F& limit) {
    kept.push_back(scored);
    const Span<Scored<F>> all = kept.items();
    if (all.size == 2 * wanted) {
        std::nth_element(all.begin(), all.begin() + wanted, all.end());
        kept.keep_first(wanted);
    }
    if (kept.items().size == wanted) limit = std::max_element(all.begin(), all.begin() + wanted)->score;
}

template <class Set, class Probe>
class Query {
    using Accessor = AccessorOf<Set>;
    using F = Real<typename Accessor::Coordinate>;

public:
    HANTEI_DETAIL_INLINE Query(Set& set, const Probe& probe) : probe_(probe), searched_(set) {}

    template <class Filter>
    bool any(Filter& filter) {
        bool is_found = false;
        if (!probe_.is_valid()) return false;
        searched_.each_touching(probe_.box, [&](Id j) {
            is_found = test(searched_.accessor(), j, filter);
            return !is_found;
        });
        return is_found;
    }

    template <class Callback>
    Result all_by_index(Callback& callback) {
        HitBuffer<Id> found(searched_.scratch());
        if (probe_.is_valid()) {
            searched_.each_touching(probe_.box, [&](Id j) {
                searched_.accessor().prefetch(j);
                found.push_back(j);
                return true;
            });
        }
        if (Searched<Set>::is_indexed && found.items().size > 1) sort_ids(found);
        auto delivery = delivery_to(callback);
        deliver_items(delivery, found.items(), [](Id j) { return make_pair(0, j); });
        return result(delivery.hits);
    }

    // An optional of `make(handle, index, found)`.
    template <class Filter, class Make>
    auto best(Filter& filter, Make make) {
        Scored<F> least{probe_.limit(), highest<Pair>};
        decltype(test(searched_.accessor(), 0, filter)) best;
        if (probe_.is_valid()) {
            searched_.each_within(probe_, least.score, [&](Id j) {
                const auto found = test(searched_.accessor(), j, filter);
                if (found && Scored<F>{probe_.score(*found), j} < least) {
                    least = {probe_.score(*found), j};
                    best = found;
                }
            });
        }
        const Id j = second_of(least.pair);
        return best ? std::optional(make(handle_of(searched_.accessor(), j), j, *best)) : std::nullopt;
    }

    template <class Callback>
    Result all_by_score(Callback& callback) {
        HitBuffer<Scored<F>> found(searched_.scratch());
        if (probe_.is_valid()) {
            const Ahead<Accessor, Searched<Set>::is_indexed> accessor{searched_.accessor()};
            None everything;
            searched_.each_within(probe_, probe_.limit(), [&](Id j) {
                if (const auto hit = test(accessor, j, everything)) found.push_back({probe_.score(*hit), j});
            });
        }
        return deliver_sorted(found, max_set_size, callback);
    }

    template <class Filter, class Callback>
    Result best_few(std::size_t wanted, Filter& filter, Callback& callback) {
        HitBuffer<Scored<F>> kept(searched_.scratch());
        F limit = probe_.limit();
        constexpr std::size_t most_waiting = 16;
        Id waiting[most_waiting];
        std::size_t waiting_count = 0;
        const auto test_waiting = [&] {
            for (const Id j : Span<Id>{waiting, std::exchange(waiting_count, 0)}) {
                const auto found = test(searched_.accessor(), j, filter);
                if (found && !(limit < probe_.score(*found)))
                    keep_among_best(kept, wanted, {probe_.score(*found), j}, limit);
            }
        };
        if (probe_.is_valid() && wanted > 0) {
            // The limit cannot fall before enough have come, so until then their cache misses may overlap.
            searched_.each_within(probe_, limit, [&](Id j) {
                searched_.accessor().prefetch(j);
                waiting[waiting_count++] = j;
                if (waiting_count == most_waiting || kept.items().size + waiting_count >= wanted)
                    test_waiting();
            });
            test_waiting();
        }
        return deliver_sorted(kept, wanted, callback);
    }

private:
    template <class AnyAccessor, class Filter>
    HANTEI_DETAIL_INLINE auto test(const AnyAccessor& accessor, Id j, [[maybe_unused]] Filter& filter) const {
        auto&& element = accessor[j];
        using Found = decltype(probe_.test(accessor.hitbox(element)));
        if (accessor.is_gone(element)) return Found{};
        if constexpr (is_given<Bare<Filter>>) {
            if (!std::invoke(filter, object_of(element))) return Found{};
        }
        return probe_.test(accessor.hitbox(element));
    }

    template <class Callback>
    HANTEI_DETAIL_INLINE auto delivery_to(Callback& callback) const {
        return Delivery<ProbeAccessor<Probe>, Unlayered<Accessor>, ProbeTest, Answer<Callback>>{
            {&probe_}, {searched_.accessor()}, {}, {callback}};
    }

    template <class Callback>
    Result deliver_sorted(HitBuffer<Scored<F>>& found, std::size_t most, Callback& callback) const {
        std::sort(found.items().begin(), found.items().end());
        found.keep_first(most);
        auto delivery = delivery_to(callback);
        deliver_scored(delivery, found.items());
        return result(delivery.hits);
    }

    HANTEI_DETAIL_INLINE Result result(std::uint64_t hits) const {
        Result result;
        result.hits = hits;
        if (probe_.is_valid()) {
            report_invalid(searched_.invalid(), 1, result);
        } else {
            report_invalid({1, 0}, 0, result);
        }
        return result;
    }

    const Probe& probe_;
    Searched<Set> searched_;
};

}  // namespace hantei::detail
