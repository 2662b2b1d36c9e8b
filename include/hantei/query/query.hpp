// The course of every query: search each member of the set, choose or sort, and deliver.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

#include "../check/callbacks.hpp"
#include "search.hpp"

namespace hantei::detail {

// The readers of a set's members, for a call that runs callbacks. They are all made and captured before the
// first callback, so that a position means the same object to the end. Each has `for_each(visit)`, as
// `for_each_member`, and `visit(number, use)`, which returns `use(reader)`.
template <class Set, bool IsJoined = KindOf<Set>::is_joined>
class Members {
public:
    // It makes the reader only once, since that may walk a list.
    explicit Members(Set& set) : reader_(reader_of(set)), scratch_(reader_.memory()) {
        capture(reader_, scratch_, Purpose::first_handles);
    }

    Scratch& scratch() { return scratch_; }

    template <class Visit>
    HANTEI_DETAIL_INLINE bool for_each(const Visit& visit) const {
        return visit(reader_, Id{0});
    }

    template <class Use>
    HANTEI_DETAIL_INLINE bool visit(Id /*number*/, const Use& use) {
        return use(reader_);
    }

private:
    ReaderOf<Set> reader_;
    Scratch scratch_;
};

template <class Set>
class Members<Set, true> {
    using AnyReader = typename decltype(TypeList<>{} | ReadersOf<Set>{})::template As<std::variant>;
    static_assert(std::is_trivially_destructible_v<AnyReader>);

public:
    explicit Members(Set& set) {
        std::size_t count = 0;
        Bytes bytes = 0;
        for_each_member(set, [&](const auto& reader, Id /*number*/) {
            ++count;
            bytes += reader.capture_bytes();
            return true;
        });
        Arena arena = scratch_.take(Purpose::first_handles, bytes_for<AnyReader>(count) + bytes);
        readers_ = {arena.take<AnyReader>(count), count};
        for_each_member(set, [&](auto reader, Id number) {
            if (!reader.is_captured()) reader.capture(arena.take_arena(reader.capture_bytes()));
            ::new (static_cast<void*>(&readers_[number]))
                AnyReader(std::in_place_type<decltype(reader)>, reader);
            return true;
        });
    }

    Scratch& scratch() { return scratch_; }

    template <class Visit>
    bool for_each(const Visit& visit) const {
        for (Id number = 0; number < readers_.size; ++number) {
            if (!std::visit([&](const auto& reader) { return visit(reader, number); }, readers_[number]))
                return false;
        }
        return true;
    }

    template <class Use>
    bool visit(Id number, const Use& use) {
        return std::visit(use, readers_[number]);
    }

private:
    Scratch scratch_{Memory{}};
    Span<AnyReader> readers_;
};

// A pointer to the object, or the element itself where the set makes or copies its elements.
template <class Reader, class Element>
HANTEI_DETAIL_INLINE auto handle_of([[maybe_unused]] const Reader& reader, Element& element) {
    if constexpr (std::is_lvalue_reference_v<decltype(reader[0])>) {
        return address_of(object_of(element));
    } else {
        return Bare<Element>(element);
    }
}

template <class... Readers>
auto any_handle(TypeList<Readers...> /*readers*/) {
    using Handles = decltype((
        TypeList<>{} | ... |
        TypeList<decltype(handle_of(const_ref<Readers>(), std::declval<typename Readers::Element&>()))>{}));
    using Variant = typename Handles::template As<std::variant>;
    return std::enable_if<
        true, std::conditional_t<Handles::size == 1, std::variant_alternative_t<0, Variant>, Variant>>{};
}

// That of any member of a set.
template <class Set>
using HandleOf = typename decltype(any_handle(ReadersOf<Set>{}))::type;

// An object of a set's member, with its time or distance.
template <class F>
struct Ranked {
    F score;
    Id member;
    Position position;

    HANTEI_DETAIL_INLINE bool operator<(const Ranked& other) const {
        if (score < other.score || other.score < score) return score < other.score;
        return member != other.member ? member < other.member : position < other.position;
    }
};

// Lowers `limit` to the worst of the `wanted` best. Thinning out only now and then is linear in any order.
template <class F>
HANTEI_DETAIL_INLINE void keep_among_best(HitBuffer<Ranked<F>>& kept, std::size_t wanted,
                                          const Ranked<F>& ranked, F& limit) {
    HANTEI_DETAIL_ASSERT(kept.items().size < 2 * wanted && !(limit < ranked.score));
    kept.push_back(ranked);
    const Span<Ranked<F>> all = kept.items();
    if (all.size == 2 * wanted) {
        std::nth_element(all.begin(), all.begin() + wanted, all.end());
        kept.keep_first(wanted);
    }
    if (kept.items().size == wanted) limit = std::max_element(all.begin(), all.begin() + wanted)->score;
}

template <class Set, class Probe>
class Query {
    using F = Real<decltype(Probe::box.x1)>;

    template <class Reader>
    using Search = SearchOf<Bare<Reader>, HitboxBounds>;

public:
    HANTEI_DETAIL_INLINE Query(Set& set, const Probe& probe) : set_(set), probe_(probe) {}

    template <class Filter>
    bool any(Filter& filter) {
        return probe_.is_valid() && !for_each_member(set_, [&](const auto& reader, Id /*number*/) {
                   return search_of(reader).overlap(
                       probe_, [&](Position /*j*/, auto& element) { return !test(reader, element, filter); });
               });
    }

    // By score, and then by member and position.
    template <class Callback, class Filter>
    HANTEI_DETAIL_INLINE Result all(Callback& callback, Filter& filter) {
        if (!probe_.is_valid()) return no_result();
        if constexpr (Probe::is_cast || KindOf<Set>::is_joined) {
            // All are found before the first callback, which may move the objects of a later member.
            Members<Set> members(set_);
            HitBuffer<Ranked<F>> found(members.scratch());
            search_each(members, [&]([[maybe_unused]] const auto& reader, auto& search, Id number) {
                if constexpr (Probe::is_cast) {
                    // An Index's flags are read only at delivery.
                    search.within(probe_, probe_.limit(), [&](Position j, auto& element) {
                        if (reader.is_absent(element)) return true;
                        if (const auto hit = probe_.test(reader.hitbox(element)))
                            found.push_back({Probe::score(hit), number, j});
                        return true;
                    });
                } else {
                    search.overlap(probe_, [&](Position j, const auto& /*element*/) {
                        found.push_back({0, number, j});
                        return true;
                    });
                }
            });
            return deliver_sorted(members, found, highest<std::size_t>, callback, filter);
        } else {
            // Members would keep the reader out of registers.
            auto reader = reader_of(set_);
            Scratch scratch(reader.memory());
            capture(reader, scratch, Purpose::first_handles);
            auto search = search_of(reader);
            search.overlap_in_order(probe_, scratch, [&](auto ids) HANTEI_DETAIL_INLINE_LAMBDA {
                HANTEI_DETAIL_ASSERT(std::is_sorted(ids.begin(), ids.end()));
                for (const Position j : ids) {
                    if (!deliver(reader, j, callback, filter)) return false;
                }
                return true;
            });
            report_invalid(search.invalid(), 1, result_);
            return result_;
        }
    }

    // An optional of `make(handle, number, index, found)`.
    template <class Filter, class Make>
    auto best(Filter& filter, Make make) {
        Ranked<F> least{probe_.limit(), highest<Id>, 0};
        std::optional<decltype(make(std::declval<HandleOf<Set>>(), 0, 0, Probe::answer({})))> best;
        if (!probe_.is_valid()) return best;
        for_each_member(set_, [&](const auto& reader, Id number) {
            const auto take = [&](Position j, auto& element, const auto& found) HANTEI_DETAIL_INLINE_LAMBDA {
                const Ranked<F> ranked{Probe::score(found), number | (Probe::yields(found) ? yielding : 0),
                                       j};
                if (!(ranked < least)) return;
                least = ranked;
                best.emplace(make(HandleOf<Set>(handle_of(reader, element)), number,
                                  static_cast<std::size_t>(j), Probe::answer(found)));
            };
            const auto visit = [&](Position j, auto& element) {
                if (const auto found = test(reader, element, filter)) take(j, element, found);
                return true;
            };
            auto search = search_of(reader);
            using Reader = Bare<decltype(reader)>;
            if constexpr (Probe::is_cast && Reader::structure == Structure::grid && !Reader::wraps &&
                          !KindOf<Set>::is_joined && !is_given<Filter>) {
                search.within(probe_, least.score, visit, take);
            } else {
                // What the first attempt has found may stay, since finding it again changes nothing.
                search_within(reader, search, least.score, visit, [] {});
            }
            return true;
        });
        return best;
    }

    template <class Filter, class Callback>
    Result best_few(std::size_t wanted, Filter& filter, Callback& callback) {
        if (!probe_.is_valid()) return no_result();
        Members<Set> members(set_);
        HitBuffer<Ranked<F>> kept(members.scratch());
        F limit = probe_.limit();
        search_each(members, [&](const auto& reader, auto& search, Id number) {
            static constexpr std::size_t most_waiting = 16;
            Position waiting[most_waiting];
            std::size_t waiting_count = 0;
            const auto test_waiting = [&] {
                for (const Position j : Span<Position>{waiting, std::exchange(waiting_count, 0)}) {
                    auto&& element = reader[j];
                    const auto found = test(reader, element, filter);
                    if (found && !(limit < Probe::score(found)))
                        keep_among_best(kept, wanted, {Probe::score(found), number, j}, limit);
                }
            };
            // The limit cannot fall before enough have come, so until then their cache misses may overlap.
            const auto visit = [&](Position j, const auto& /*element*/) {
                reader.prefetch(j);
                HANTEI_DETAIL_ASSERT(waiting_count < std::size(waiting));
                waiting[waiting_count++] = j;
                if (waiting_count == std::size(waiting) || kept.items().size + waiting_count >= wanted)
                    test_waiting();
                return true;
            };
            const auto restart = [&] {
                const auto is_earlier = [&](const Ranked<F>& ranked) { return ranked.member < number; };
                kept.keep_first(keep_if(kept.items(), is_earlier).size);
                waiting_count = 0;
                limit = probe_.limit();
            };
            if (wanted > 0) search_within(reader, search, limit, visit, restart);
            test_waiting();
        });
        Absent everything;
        return deliver_sorted(members, kept, wanted, callback, everything);
    }

private:
    // Set in the number of an object's set, so that it loses a tie.
    static constexpr Id yielding = Id{1} << 31;
    // An Index takes this many times as long as a scan to pass over an object that is deleted or filtered out
    // (the benchmark `nearest_of_none`).
    static constexpr std::size_t cost_of_skipping = 64;

    template <class Reader>
    HANTEI_DETAIL_INLINE Search<Reader> search_of(const Reader& reader) const {
        if constexpr (Reader::wraps) reader.require_room_for(raw_value(hantei::bounds(probe_.shape)));
        return Search<Reader>(reader);
    }

    // What the probe finds of an element, unless that is deleted or the filter rejects it.
    template <class Reader, class Element, class Filter>
    HANTEI_DETAIL_INLINE auto test(const Reader& reader, Element& element, Filter& filter) {
        if (HANTEI_DETAIL_UNLIKELY(reader.is_gone(element)) || !admits(filter, reader, element)) {
            ++skipped_;
            return decltype(probe_.test(reader.hitbox(element))){};
        }
        auto found = probe_.test(reader.hitbox(element));
        if constexpr (!filters_objects<Filter, typename Reader::Object>) {
            if (found && !is_null_callback(filter)) {
                const auto answer = Probe::answer(found);
                if (!std::invoke(filter, object_of(element), answer)) found = {};
            }
            reader.require_unchanged();
        }
        return found;
    }

    // Tests an object as it is at its turn, and calls back if it is hit. Returns whether to go on.
    template <class Reader, class Callback, class Filter>
    HANTEI_DETAIL_INLINE bool deliver(Reader& reader, Position j, Callback& callback, Filter& filter) {
        HANTEI_DETAIL_ASSERT(j < reader.size());
        auto&& element = reader[j];
        const auto found = test(reader, element, filter);
        if (!found) return true;
        ++result_.hits;
        Flow flow = Flow::next;
        if constexpr (std::is_same_v<decltype(found), const bool>) {
            flow = call(callback, object_of(element));
        } else {
            const auto answer = Probe::answer(found);
            flow = call(callback, object_of(element), answer);
        }
        reader.require_intact();
        return flow == Flow::next;
    }

    template <class Use>
    HANTEI_DETAIL_INLINE void search_each(Members<Set>& members, Use use) {
        members.for_each([&](const auto& reader, Id number) HANTEI_DETAIL_INLINE_LAMBDA {
            auto search = search_of(reader);
            use(reader, search, number);
            report_invalid(search.invalid(), static_cast<int>(number) + 1, result_);
            return true;
        });
    }

    // Once an Index has offered so many objects in vain that a scan would have been done, this calls
    // `restart` and scans.
    template <class Reader, class Visit, class Restart>
    HANTEI_DETAIL_INLINE void search_within(const Reader& reader, Search<Reader>& search, const F& limit,
                                            Visit& visit, [[maybe_unused]] Restart restart) {
        if constexpr (Reader::structure == Structure::index && !Reader::wraps) {
            const Position most_skipped = skipped_ + reader.size() / cost_of_skipping + cost_of_skipping;
            const auto while_it_pays = [&](Position j, auto& element) {
                return visit(j, element) && skipped_ <= most_skipped;
            };
            if (HANTEI_DETAIL_LIKELY(search.within(probe_, limit, while_it_pays))) return;
            restart();
            SetSearch<Structure::none, Reader, HitboxBounds>(reader).within(probe_, limit, visit);
        } else {
            search.within(probe_, limit, visit);
        }
    }

    template <class Callback, class Filter>
    Result deliver_sorted(Members<Set>& members, HitBuffer<Ranked<F>>& found, std::size_t most,
                          Callback& callback, Filter& filter) {
        std::sort(found.items().begin(), found.items().end());
        found.drop_repeats();
        found.keep_first(most);
        for (const Ranked<F>& each : found.items()) {
            const auto deliver_from = [&](auto& reader) {
                // The callback for another member may have changed this one.
                reader.require_intact();
                return deliver(reader, each.position, callback, filter);
            };
            if (!members.visit(each.member, deliver_from)) break;
        }
        return result_;
    }

    Result no_result() {
        if (!is_empty(probe_.shape)) report_invalid({1, 0}, 0, result_);
        return result_;
    }

    Set& set_;
    const Probe& probe_;
    Result result_;
    std::size_t skipped_ = 0;
};

}  // namespace hantei::detail
