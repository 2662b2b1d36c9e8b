// The course of every check: snapshot, broad phase, delivery.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include "../core/scratch.hpp"
#include "../core/sort.hpp"
#include "callbacks.hpp"
#include "candidates.hpp"
#include "deliver.hpp"
#include "direct.hpp"
#include "options.hpp"

namespace hantei::detail {

// One object of a check, as a probe of the other set.
template <class Bounds, class Reader>
struct ObjectProbe {
    static constexpr bool has_band = false;

    const Reader& reader;
    Position id;
    Aabb<typename Reader::Coordinate> box;

    // A band is read from the object, so it serves only while no callback has changed that.
    HANTEI_DETAIL_INLINE Band band() const {
        if constexpr (Bounds::template has_band<Reader>) {
            auto&& element = reader[id];
            if (reader.is_absent(element)) return {};
            const auto now = Bounds{}(reader, element);
            if (is_valid_box(now) && are_alike(now, box)) return Bounds::band(reader, element);
        }
        return {};
    }
};

// Calls `visit(probe)` for each object of a set, with the box that it had at the start, until that returns
// false. It counts all those that are invalid. The box of an `IsSingle` object needs no snapshot, and tiles
// are read live.
template <class Bounds, bool IsSingle, class Reader, class Visit>
HANTEI_DETAIL_INLINE InvalidCount for_each_probe(const Reader& reader, [[maybe_unused]] Scratch& scratch,
                                                 Visit visit) {
    using T = typename Reader::Coordinate;
    InvalidCount invalid;
    bool goes_on = true;
    const auto offer = [&](Position id, const Aabb<T>& box) HANTEI_DETAIL_INLINE_LAMBDA {
        if (HANTEI_DETAIL_UNLIKELY(!is_valid_box(box))) return invalid.add(static_cast<std::size_t>(id));
        goes_on = goes_on && visit(ObjectProbe<Bounds, Reader>{reader, id, box});
    };
    if constexpr (Reader::structure == Structure::grid) {
        reader.for_each(0, [&](Position id, auto& tile) {
            if (!reader.is_gone(tile)) offer(id, Bounds{}(reader, tile));
            return goes_on;
        });
    } else if constexpr (IsSingle) {
        HANTEI_DETAIL_ASSERT(reader.size() == 1);
        if (auto&& element = reader[0]; !reader.is_gone(element)) offer(0, Bounds{}(reader, element));
    } else {
        const Source<T> set = source_of<Bounds>(reader);
        Arena arena =
            scratch.take(Purpose::snapshots, bytes_for<Aabb<T>>(set.size) + bytes_for<Id>(set.size));
        Aabb<T>* const boxes = arena.take<Aabb<T>>(set.size);
        Id* const ids = arena.take<Id>(set.size);
        const Present present = set.read_stretch(0, set.size, boxes, ids, nullptr);
        for (std::size_t k = 0; k < present.count; ++k) offer(present[k], boxes[k]);
    }
    return invalid;
}

// check/wrapped_pairs.hpp has it.
template <class T>
class WrappedPairs;

// Hands a problem's candidates to the receiver, by a lookup if that is possible.
template <bool MayLookUp, class T>
HANTEI_DETAIL_INLINE void find_candidates(Context& context, Scratch& scratch, const Source<T>& a,
                                          const Source<T>& b, Problem& problem, Receiver receive,
                                          Result& result) {
    const auto take = [&](Purpose purpose, Bytes bytes) { return scratch.take(purpose, bytes); };
    const Settings settings = context.settings();
    if constexpr (MayLookUp) {
        if (Candidates<T>::look_up(settings, TakeScratch(&take), a, b, problem, receive, result)) return;
    }
    Candidates<T>::find(settings, TakeScratch(&take), a, b, problem, receive, result);
}

// The two sets of a check, ready to be read. Unless `Pairs` is two_sets, both are one set.
template <Pairing Pairs, class A, class B>
class Check {
public:
    using ReaderA = ReaderOf<A>;
    using ReaderB = ReaderOf<B>;
    using T = typename ReaderA::Coordinate;

    HANTEI_DETAIL_INLINE Check(Context& context, A& a, B& b)
        : context_(context),
          scratch_(context.options.memory, &context.pool),
          a_(captured(a, Purpose::first_handles)),
          b_(second_reader(b)) {}

    const ReaderA& a() const { return a_; }
    const ReaderB& b() const { return b_; }
    Scratch& scratch() { return scratch_; }

    template <class Test, class Action>
    HANTEI_DETAIL_INLINE Result run(const Test& test, const Action& action, Order order) {
        Delivery<ReaderA, ReaderB, Test, Action> delivery{a_, b_, test, action};
        return feed(delivery, order);
    }

    // Hands the candidates to a delivery that the caller has set up. The objects of one set may each search
    // the other, as queries would. That is always the way through a tile map, and through an Index it is the
    // way for one object.
    template <class AnyDelivery>
    HANTEI_DETAIL_INLINE Result feed(AnyDelivery& delivery, [[maybe_unused]] Order order) {
        static_assert(
            !has_two_sets || !ReaderA::wraps,
            "hantei: wrapped() is the second set of a check, or the only one; pass the first as it is");
        constexpr bool is_a_grid = ReaderA::structure == Structure::grid,
                       is_b_grid = ReaderB::structure == Structure::grid;
        Result result;
        if constexpr (has_two_sets && is_a_grid && is_b_grid) {
            a_.size() <= b_.size() ? search_second(delivery, result) : search_first(delivery, result);
        } else if constexpr (is_b_grid) {
            search_second(delivery, result);
        } else if constexpr (is_a_grid) {
            search_first(delivery, result);
        } else if constexpr (has_two_sets && ReaderA::structure == Structure::none &&
                             ReaderB::structure == Structure::index) {
            const bool searches = a_.size() == 1 && !context_.hooks && b_.whole_snapshot();
            searches ? search_second(delivery, result) : join(delivery, order, result);
        } else if (!search_directly(delivery, result)) {
            join(delivery, order, result);
        }
        result.hits = delivery.hits;
        return result;
    }

private:
    static constexpr bool has_two_sets = Pairs == Pairing::two_sets;

    // In a wrapped world, raises Error if an object of either set is too large.
    template <class Reader>
    HANTEI_DETAIL_INLINE void require_room_for([[maybe_unused]] const Reader& reader,
                                               [[maybe_unused]] Position k) const {
        if constexpr (ReaderB::wraps) {
            auto&& element = reader[k];
            if (!reader.is_absent(element)) b_.require_room_for(raw_value(HitboxBounds{}(reader, element)));
        }
    }

    template <class AnyDelivery>
    using BoundsOf = typename decltype(AnyDelivery::test)::Bounds;

    template <class AnyDelivery>
    HANTEI_DETAIL_INLINE void search_second(AnyDelivery& given, Result& result) {
        using Bounds = BoundsOf<AnyDelivery>;
        // On a copy, the compiler knows that no callback changes it.
        AnyDelivery delivery = given;
        SearchOf<decltype(delivery.b), Bounds> search(delivery.b);

        const auto search_for = [&](const ObjectProbe<Bounds, ReaderA>& probe) HANTEI_DETAIL_INLINE_LAMBDA {
            bool goes_on = true;
            require_room_for(a_, probe.id);
            search.overlap_in_order(probe, scratch_, [&](auto ids) HANTEI_DETAIL_INLINE_LAMBDA {
                if constexpr (!has_two_sets)
                    ids = keep_if(ids, [&](Position j) {
                        return Pairs == Pairing::self ? probe.id < j : probe.id != j;
                    });
                if (ids.size > 1) ids = keep_hits(delivery, probe, ids);
                goes_on = delivery.deliver_row(probe.id, ids);
                return !delivery.rows.is_closed(probe.id);
            });
            return goes_on;
        };
        report_invalid(
            for_each_probe<Bounds, ReaderB::structure == Structure::index>(a_, scratch_, search_for), 0,
            result);
        if constexpr (has_two_sets) report_invalid(search.invalid(), 1, result);
        given.hits = delivery.hits;
    }

    // A search knows neither layers nor any but the closed rule, and the first callback must not turn the
    // other candidates into hits.
    template <class AnyDelivery, class Probe, class Target>
    HANTEI_DETAIL_INLINE static Span<Target> keep_hits(const AnyDelivery& delivery, const Probe& probe,
                                                       Span<Target> ids) {
        const Edges edges = delivery.test.template snapshot_edges<ReaderA, ReaderB>();
        if (!ReaderA::has_layers && !ReaderB::has_layers && edges == Edges::closed) return ids;
        auto&& own = delivery.a[probe.id];
        if (delivery.a.is_absent(own)) return ids;
        return keep_if(ids, [&, layers = delivery.a.layers(own)](Position j) {
            auto&& element = delivery.b[j];
            return !delivery.b.is_absent(element) && may_meet(layers, delivery.b.layers(element)) &&
                   (edges == Edges::closed ||
                    boxes_overlap(probe.box, HitboxBounds{}(delivery.b, element), edges));
        });
    }

    // Here the pairs come by their second objects, and have to be sorted.
    template <class AnyDelivery>
    void search_first(AnyDelivery& delivery, Result& result) {
        using Bounds = BoundsOf<AnyDelivery>;
        auto search = search_of_first<Bounds>();
        CandidateList<std::array<Position, 2>> pairs(scratch_);
        const InvalidCount invalid = for_each_probe<Bounds, false>(b_, scratch_, [&](const auto& probe) {
            require_room_for(b_, probe.id);
            return search.overlap(probe, [&](Position i, const auto& /*element*/) {
                pairs.push_back({i, probe.id});
                return true;
            });
        });
        report_invalid(search.invalid(), 0, result);
        report_invalid(invalid, 1, result);
        sort_by_key(pairs.items(), pairs.spare(), [](const auto& pair) { return pair[0]; });
        if constexpr (ReaderB::wraps) pairs.drop_repeats();
        for (auto& [i, j] : pairs.items()) {
            if (!delivery.deliver_row(i, Span<Position>{&j, 1})) break;
        }
    }

    template <class Bounds>
    auto search_of_first() const {
        if constexpr (ReaderB::wraps) {
            return WrappedSearch<ReaderA, Bounds>(a_, *b_.torus);
        } else {
            return SearchOf<ReaderA, Bounds>(a_);
        }
    }

    // False if it has done nothing, and the broad phase is needed.
    template <class AnyDelivery>
    HANTEI_DETAIL_INLINE bool search_directly([[maybe_unused]] AnyDelivery& delivery,
                                              [[maybe_unused]] Result& result) {
        using Bounds = BoundsOf<AnyDelivery>;
        constexpr bool are_plain =
            ReaderA::structure == Structure::none && ReaderB::structure == Structure::none && !ReaderB::wraps;
        if constexpr (are_plain && can_search_directly<T>) {
            if (!DirectPairs<T>::pays(a_.size(), b_.size()) || !may_use_inlined(context_.options.simd) ||
                context_.hooks)
                return false;
            DirectPairs<T> found(Pairs, delivery.test.template snapshot_edges<ReaderA, ReaderB>(),
                                 direct_side<Bounds>(a_), direct_side<Bounds>(b_));
            if (!DirectSearch<T>::run(found)) return false;
            report_invalid(found.a.invalid, 0, result);
            if constexpr (has_two_sets) report_invalid(found.b.invalid, 1, result);
            PairSpan pairs{found.i, found.j, found.count};
            if constexpr (ReaderA::has_layers || ReaderB::has_layers) {
                pairs = pairs.filtered([this](Id i, Id j) {
                    auto&& first = a_[i];
                    auto&& second = b_[j];
                    return may_meet(a_.layers(first), b_.layers(second));
                });
            }
            if (pairs.count > 0) delivery(Batch{pairs, true});
            return true;
        } else {
            return false;
        }
    }

    template <class AnyDelivery>
    HANTEI_DETAIL_INLINE void join(AnyDelivery& delivery, Order order, Result& result) {
        using Bounds = BoundsOf<AnyDelivery>;
        const Source<T> a = source_of<Bounds>(a_), b = source_of<Bounds>(b_);
        Problem problem{Pairs, delivery.test.template snapshot_edges<ReaderA, ReaderB>(),
                        order == Order::loop};
        if constexpr (ReaderA::has_layers || ReaderB::has_layers) problem.join_by_layers = &join_by_layers;
        if constexpr (Bounds::template has_band<ReaderA> || Bounds::template has_band<ReaderB>) {
            if (a.read_band || b.read_band) problem.in_pieces = &search_in_pieces;
        }
        constexpr bool may_look_up = has_two_sets && (ReaderA::structure == Structure::index ||
                                                      ReaderB::structure == Structure::index);
        if constexpr (ReaderB::wraps) {
            const auto oversize = [this](int set, Id k) {
                set == 0 ? require_room_for(a_, k) : require_room_for(b_, k);
            };
            WrappedPairs<T>::template find<may_look_up>(context_, scratch_, *b_.torus, a, b, problem,
                                                        FunctionRef<void(int, Id)>(&oversize),
                                                        Receiver(&delivery), result);
        } else {
            find_candidates<may_look_up>(context_, scratch_, a, b, problem, Receiver(&delivery), result);
        }
    }

    template <class Set>
    HANTEI_DETAIL_INLINE ReaderOf<Set> captured(Set& set, Purpose purpose) {
        ReaderOf<Set> reader = reader_of(set);
        capture(reader, scratch_, purpose);
        return reader;
    }

    HANTEI_DETAIL_INLINE ReaderB second_reader([[maybe_unused]] B& b) {
        if constexpr (has_two_sets) {
            return captured(b, Purpose::second_handles);
        } else {
            return a_;
        }
    }

    Context& context_;
    Scratch scratch_;
    ReaderA a_;
    ReaderB b_;
};

// What `Test` says of an object of each set.
template <class Test, class A, class B>
using FoundBy = decltype(std::declval<const Test&>()(
    std::declval<ReaderOf<A>&>(), std::declval<typename ReaderOf<A>::Element&>(),
    std::declval<ReaderOf<B>&>(), std::declval<typename ReaderOf<B>::Element&>()));

// True, or else one readable error.
template <class Test, class A, class B, class Shot, class Hit>
constexpr bool require_check() {
    if constexpr (require_sets<A, B>()) {
        return Callbacks<Shot, Hit>::template require_callable<ReaderOf<A>, ReaderOf<B>,
                                                               FoundBy<Test, A, B>>();
    } else {
        return false;
    }
}

template <Pairing Pairs, class Test, class A, class B, class Shot, class Hit>
Result run_check([[maybe_unused]] Context& context, [[maybe_unused]] const Test& test, [[maybe_unused]] A& a,
                 [[maybe_unused]] B& b, [[maybe_unused]] Shot& shot, [[maybe_unused]] Hit& hit) {
    if constexpr (require_check<Test, A, B, Shot, Hit>()) {
        return Check<Pairs, A, B>(context, a, b).run(test, callbacks(shot, hit), context.options.order);
    } else {
        return {};
    }
}

}  // namespace hantei::detail
