// The course of every check: snapshot, broad phase, delivery.
#pragma once

#include <type_traits>
#include <utility>

#include "../core/scratch.hpp"
#include "../core/sort.hpp"
#include "callbacks.hpp"
#include "candidates.hpp"
#include "deliver.hpp"
#include "options.hpp"

namespace hantei::detail {

// One object of a check, as a probe of the other set.
template <class Bounds, class Reader>
struct ObjectProbe {
    static constexpr bool has_band = false;

    const Reader& reader;
    Id id;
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
// false. It counts all those that are invalid. The box of an `IsSingle` object needs no snapshot.
template <class Bounds, bool IsSingle, class Reader, class Visit>
HANTEI_DETAIL_INLINE InvalidCount for_each_probe(const Reader& reader, [[maybe_unused]] Scratch& scratch,
                                                 Visit visit) {
    using T = typename Reader::Coordinate;
    InvalidCount invalid;
    bool goes_on = true;
    const auto offer = [&](Id id, const Aabb<T>& box) HANTEI_DETAIL_INLINE_LAMBDA {
        if (HANTEI_DETAIL_UNLIKELY(!is_valid_box(box))) return invalid.add(id);
        goes_on = goes_on && visit(ObjectProbe<Bounds, Reader>{reader, id, box});
    };
    if constexpr (IsSingle) {
        HANTEI_DETAIL_ASSERT(reader.size() == 1);
        if (auto&& element = reader[0]; !reader.is_gone(element)) offer(0, Bounds{}(reader, element));
    } else {
        const Source<T> set = source_of<Bounds>(reader);
        Arena arena =
            scratch.take(Purpose::snapshots, bytes_for<Aabb<T>>(set.size) + bytes_for<Id>(set.size));
        Aabb<T>* const boxes = arena.take<Aabb<T>>(set.size);
        Id* const ids = arena.take<Id>(set.size);
        const std::size_t count = set.size == 0 ? 0 : set.read(set.set, 0, set.size, boxes, ids, nullptr);
        for (std::size_t k = 0; k < count; ++k)
            offer(count == set.size ? static_cast<Id>(k) : ids[k], boxes[k]);
    }
    return invalid;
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
          scratch_(context.pool, context.options.memory),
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
        constexpr bool has_two = Pairs == Pairing::two_sets;
        Result result;
        if constexpr (has_two && ReaderB::structure == Structure::grid) {
            search_second(delivery, result);
        } else if constexpr (has_two && ReaderA::structure == Structure::grid) {
            search_first(delivery, result);
        } else if constexpr (has_two && ReaderA::structure == Structure::none &&
                             ReaderB::structure == Structure::index) {
            const bool searches = a_.size() == 1 && !context_.hooks && b_.whole_snapshot();
            searches ? search_second(delivery, result) : join(delivery, order, result);
        } else {
            join(delivery, order, result);
        }
        result.hits = delivery.hits;
        return result;
    }

private:
    template <class AnyDelivery>
    using BoundsOf = typename decltype(AnyDelivery::test)::Bounds;

    template <class AnyDelivery>
    HANTEI_DETAIL_INLINE void search_second(AnyDelivery& given, Result& result) {
        using Bounds = BoundsOf<AnyDelivery>;
        // On a copy, the compiler knows that no callback changes it.
        AnyDelivery delivery = given;
        SearchOf<decltype(delivery.b), Bounds> search(delivery.b);
        const auto scratch = [this]() -> Scratch& { return scratch_; };
        const auto search_for = [&](const ObjectProbe<Bounds, ReaderA>& probe) HANTEI_DETAIL_INLINE_LAMBDA {
            bool goes_on = true;
            search.overlap_in_order(probe, scratch, [&](Span<Id> ids) HANTEI_DETAIL_INLINE_LAMBDA {
                if (ids.size > 1) ids = keep_hits(delivery, probe, ids);
                goes_on = delivery.deliver_row(probe.id, {ids.data, ids.size});
                return !delivery.rows.is_closed(probe.id);
            });
            return goes_on;
        };
        report_invalid(
            for_each_probe<Bounds, ReaderB::structure == Structure::index>(a_, scratch_, search_for), 0,
            result);
        report_invalid(search.invalid(), 1, result);
        given.hits = delivery.hits;
    }

    // A search knows neither layers nor any but the closed rule, and the first callback must not turn the
    // other candidates into hits.
    template <class AnyDelivery, class Probe>
    HANTEI_DETAIL_INLINE static Span<Id> keep_hits(const AnyDelivery& delivery, const Probe& probe,
                                                   Span<Id> ids) {
        const Edges edges = delivery.test.template snapshot_edges<ReaderA, ReaderB>();
        if (!ReaderA::has_layers && !ReaderB::has_layers && edges == Edges::closed) return ids;
        auto&& own = delivery.a[probe.id];
        if (delivery.a.is_absent(own)) return ids;
        return keep_if(ids, [&, layers = delivery.a.layers(own)](Id j) {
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
        SearchOf<ReaderA, Bounds> search(a_);
        HitBuffer<Pair> pairs(scratch_, Purpose::pairs, Purpose::pieces);
        const InvalidCount invalid = for_each_probe<Bounds, false>(b_, scratch_, [&](const auto& probe) {
            return search.overlap(probe, [&](Id i, const auto& /*element*/) {
                pairs.push_back(make_pair(i, probe.id));
                return true;
            });
        });
        report_invalid(search.invalid(), 0, result);
        report_invalid(invalid, 1, result);
        sort_by_key(pairs.items(), pairs.spare(), [](Pair pair) { return pair; });
        for (const Pair pair : pairs.items()) {
            const Id j = second_of(pair);
            if (!delivery.deliver_row(first_of(pair), {&j, 1})) break;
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
        const auto take = [this](Purpose purpose, Bytes bytes) { return scratch_.take(purpose, bytes); };
        const Settings settings = context_.settings();
        bool is_done = false;
        if constexpr (Pairs == Pairing::two_sets &&
                      (ReaderA::structure == Structure::index || ReaderB::structure == Structure::index))
            is_done = Candidates<T>::look_up(settings, TakeScratch(&take), a, b, problem, Receiver(&delivery),
                                             result);
        if (!is_done)
            Candidates<T>::find(settings, TakeScratch(&take), a, b, problem, Receiver(&delivery), result);
    }

    template <class Set>
    HANTEI_DETAIL_INLINE ReaderOf<Set> captured(Set& set, Purpose purpose) {
        ReaderOf<Set> reader = reader_of(set);
        capture(reader, scratch_, purpose);
        return reader;
    }

    HANTEI_DETAIL_INLINE ReaderB second_reader([[maybe_unused]] B& b) {
        if constexpr (Pairs == Pairing::two_sets) {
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
