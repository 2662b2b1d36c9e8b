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
#include "../check/scored.hpp"
#include "../index/search.hpp"
#include "filters.hpp"
#include "probes.hpp"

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

template <class Filter>
struct ProbeTest {
    Filter& filter;

    template <class Probe, class Accessor, class Element>
    HANTEI_DETAIL_INLINE auto operator()(const ProbeAccessor<Probe>& /*probes*/, const Probe& probe,
                                         const Accessor& accessor, Element& element) const {
        using Found = decltype(probe.test(accessor.hitbox(element)));
        return admits(filter, accessor, element) ? filtered_test(probe, filter, accessor, element) : Found{};
    }
};

template <class Callback>
struct Answer {
    Callback& callback;

    template <class Probe, class Accessor, class Found>
    HANTEI_DETAIL_INLINE Flow operator()(ProbeAccessor<Probe>& /*probes*/, Id /*i*/, Accessor& accessor, Id j,
                                         [[maybe_unused]] const Found& found) const {
        auto&& element = accessor[j];
        Flow flow = Flow::next;
        if constexpr (std::is_same_v<Found, bool>) {
            flow = call(callback, object_of(element));
        } else {
            const auto answer = Probe::answer(found);
            flow = call(callback, object_of(element), answer);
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
    HANTEI_DETAIL_ASSERT(kept.items().size < 2 * wanted && !(limit < scored.score));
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
    using Search = SearchOf<Set>;
    using Accessor = typename Search::Accessor;
    using F = Real<typename Accessor::Coordinate>;

public:
    HANTEI_DETAIL_INLINE Query(Set& set, const Probe& probe)
        : probe_(probe), is_valid_(probe.is_valid()), search_(set) {}

    template <class Filter>
    bool any(Filter& filter) {
        bool is_found = false;
        if (!is_valid_) return false;
        search_.overlap(probe_, [&](Id j) {
            is_found = test(search_.accessor(), j, filter);
            return !is_found;
        });
        return is_found;
    }

    template <class Callback, class Filter>
    HANTEI_DETAIL_INLINE Result all_by_index(Callback& callback, Filter& filter) {
        if (!is_valid_) return result(0);
        auto delivery = delivery_to(callback, filter);
        if constexpr (Search::is_read_live) {
            search_.overlap(probe_, [&](Id j) HANTEI_DETAIL_INLINE_LAMBDA {
                delivery.b = {search_.accessor()};
                return delivery.deliver_row(0, {&j, 1}) && !delivery.rows.is_closed(0);
            });
        } else {
            const Span<Id> ids = search_.overlap_in_order(probe_);
            HANTEI_DETAIL_ASSERT(std::is_sorted(ids.begin(), ids.end()));
            if (!Search::skips_deleted && delivery.b.size() >= least_prefetched_objects) {
                for (const Id j : Span<Id>{ids.data, smaller(ids.size, most_prefetched)})
                    delivery.b.prefetch(j);
            }
            delivery.deliver_row(0, {ids.data, ids.size});
        }
        return result(delivery.hits);
    }

    // An optional of `make(handle, index, found)`.
    template <class Filter, class Make>
    auto best(Filter& filter, Make make) {
        Scored<F> least{probe_.limit(), highest<Pair>};
        decltype(test(search_.accessor(), 0, filter)) best{};
        const auto visit = [&](Id j) {
            const auto found = test(search_.accessor(), j, filter);
            if (!found) return;
            const Scored<F> scored{Probe::score(found), make_pair(Probe::yields(found) ? 1 : 0, j)};
            if (scored < least) {
                least = scored;
                best = found;
            }
        };
        // What the first attempt has found may stay, since finding it again changes nothing.
        if (is_valid_) search_within(least.score, visit, [] {});
        const Id j = second_of(least.pair);
        return best ? std::optional(make(handle_of(search_.accessor(), j), j, Probe::answer(best)))
                    : std::nullopt;
    }

    template <class Callback, class Filter>
    Result all_by_score(Callback& callback, Filter& filter) {
        HitBuffer<Scored<F>> found(search_.scratch());
        if (is_valid_) {
            const Ahead<Accessor, !Search::skips_deleted> accessor{search_.accessor()};
            Absent everything;
            probe_.search(search_, probe_.limit(), [&](Id j) {
                if (const auto hit = test(accessor, j, everything)) found.push_back({Probe::score(hit), j});
                return true;
            });
        }
        return deliver_sorted(found, max_set_size, callback, filter);
    }

    template <class Filter, class Callback>
    Result best_few(std::size_t wanted, Filter& filter, Callback& callback) {
        HitBuffer<Scored<F>> kept(search_.scratch());
        F limit = probe_.limit();
        constexpr std::size_t most_waiting = 16;
        Id waiting[most_waiting];
        std::size_t waiting_count = 0;
        const auto test_waiting = [&] {
            for (const Id j : Span<Id>{waiting, std::exchange(waiting_count, 0)}) {
                const auto found = test(search_.accessor(), j, filter);
                if (found && !(limit < Probe::score(found)))
                    keep_among_best(kept, wanted, {Probe::score(found), j}, limit);
            }
        };
        // The limit cannot fall before enough have come, so until then their cache misses may overlap.
        const auto visit = [&](Id j) {
            search_.accessor().prefetch(j);
            HANTEI_DETAIL_ASSERT(waiting_count < most_waiting);
            waiting[waiting_count++] = j;
            if (waiting_count == most_waiting || kept.items().size + waiting_count >= wanted) test_waiting();
        };
        if (is_valid_ && wanted > 0) {
            search_within(limit, visit, [&] {
                kept.keep_first(0);
                waiting_count = 0;
                limit = probe_.limit();
            });
            test_waiting();
        }
        Absent everything;
        return deliver_sorted(kept, wanted, callback, everything);
    }

private:
    // These are from the benchmarks `horde` and `box_of_side`.
    static constexpr std::size_t least_prefetched_objects = 16384, most_prefetched = 2048;

    // A structure takes this many times as long as a scan to pass over an object that is deleted or filtered
    // out (the benchmark `nearest_of_none`).
    static constexpr std::size_t cost_of_skipping = 64;

    template <class AnyAccessor, class Filter>
    HANTEI_DETAIL_INLINE auto test(const AnyAccessor& accessor, Id j, Filter& filter) {
        HANTEI_DETAIL_ASSERT(j < accessor.size());
        auto&& element = accessor[j];
        using Found = decltype(probe_.test(accessor.hitbox(element)));
        if (!accessor.is_gone(element) && admits(filter, accessor, element))
            return filtered_test(probe_, filter, accessor, element);
        ++skipped_;
        return Found{};
    }

    // Once a structure has offered so many objects in vain that a scan would have been done, it calls
    // `restart` and scans.
    template <class Visit, class Restart>
    HANTEI_DETAIL_INLINE void search_within(const F& limit, Visit visit, [[maybe_unused]] Restart restart) {
        const std::size_t most_skipped = search_.accessor().size() / cost_of_skipping + cost_of_skipping;
        probe_.search(search_, limit, [&](Id j) {
            visit(j);
            return Search::skips_deleted || skipped_ <= most_skipped;
        });
        if constexpr (!Search::skips_deleted) {
            if (HANTEI_DETAIL_LIKELY(skipped_ <= most_skipped)) return;
            restart();
            scan_instead(limit, visit);
        }
    }

    template <class Visit>
    HANTEI_DETAIL_NOINLINE void scan_instead(const F& limit, Visit& visit) const {
        InvalidCount counted_already;
        scan_within(search_.accessor(), counted_already, probe_, limit, [&](Id j) {
            visit(j);
            return true;
        });
    }

    template <class Callback, class Filter>
    HANTEI_DETAIL_INLINE auto delivery_to(Callback& callback, Filter& filter) const {
        return Delivery<ProbeAccessor<Probe>, Unlayered<Accessor>, ProbeTest<Filter>, Answer<Callback>>{
            {&probe_}, {search_.accessor()}, {filter}, {callback}};
    }

    template <class Callback, class Filter>
    Result deliver_sorted(HitBuffer<Scored<F>>& found, std::size_t most, Callback& callback,
                          Filter& filter) const {
        std::sort(found.items().begin(), found.items().end());
        found.keep_first(most);
        auto delivery = delivery_to(callback, filter);
        deliver_scored(delivery, found.items());
        return result(delivery.hits);
    }

    HANTEI_DETAIL_INLINE Result result(std::uint64_t hits) const {
        Result result;
        result.hits = hits;
        if (is_valid_) {
            report_invalid(search_.invalid(), 1, result);
        } else {
            report_invalid({1, 0}, 0, result);
        }
        return result;
    }

    const Probe& probe_;
    const bool is_valid_;
    Search search_;
    std::size_t skipped_ = 0;
};

}  // namespace hantei::detail
