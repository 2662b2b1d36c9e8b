// The course of every check: snapshot, broad phase, delivery.
#pragma once

#include <type_traits>
#include <utility>

#include "../core/hit_buffer.hpp"
#include "../core/sort.hpp"
#include "callbacks.hpp"
#include "candidates.hpp"
#include "deliver.hpp"
#include "options.hpp"

namespace hantei::detail {

// One object of a check, as a probe of the other set.
template <class T>
struct ObjectProbe {
    static constexpr bool has_band = false;

    const Source<T>& set;
    Id id;
    Aabb<T> box;

    // A band is read from the object, so it serves only while no callback has changed that.
    HANTEI_DETAIL_NOINLINE Band band() const {
        if (!set.read_band) return {};
        const OneBox now(set, id, nullptr);
        return now.box() && is_valid_box(*now.box()) && are_alike(*now.box(), box) ? set.read_band(set.set, id) : Band{};
    }
};

// The boxes of a set, as they are at the start of a check.
template <class T>
class BoxList {
public:
    HANTEI_DETAIL_INLINE BoxList(const Source<T>& set, Scratch& scratch) : set_(set) {
        Arena arena = scratch.take(Purpose::snapshots, bytes_for<Aabb<T>>(set.size) + bytes_for<Id>(set.size));
        boxes_ = arena.take<Aabb<T>>(set.size);
        ids_ = arena.take<Id>(set.size);
        count_ = set.size == 0 ? 0 : set.read(set.set, 0, set.size, boxes_, ids_, nullptr);
    }

    // Calls `visit(probe)` for each valid one until that returns false, and counts all the others.
    template <class Visit>
    HANTEI_DETAIL_INLINE InvalidCount for_each(Visit visit) const {
        InvalidCount invalid;
        bool goes_on = true;
        for (std::size_t k = 0; k < count_; ++k) {
            const ObjectProbe<T> probe{set_, count_ == set_.size ? static_cast<Id>(k) : ids_[k], boxes_[k]};
            if (HANTEI_DETAIL_UNLIKELY(!is_valid_box(probe.box))) {
                invalid.add(probe.id);
            } else if (goes_on) {
                goes_on = visit(probe);
            }
        }
        return invalid;
    }

private:
    const Source<T>& set_;
    Aabb<T>* boxes_;
    Id* ids_;
    std::size_t count_;
};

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
        } else if constexpr (has_two && ReaderB::structure == Structure::index) {
            a_.size() == 1 && !context_.hooks ? search_second(delivery, result) : join(delivery, order, result);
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
    HANTEI_DETAIL_NOINLINE void search_second(AnyDelivery& given, Result& result) {
        using Bounds = BoundsOf<AnyDelivery>;
        const Source<T> source = source_of<Bounds>(a_);
        // On a copy, the compiler knows that no callback changes it.
        AnyDelivery delivery = given;
        SearchOf<decltype(delivery.b), Bounds> search(delivery.b);
        const auto scratch = [this]() -> Scratch& { return scratch_; };
        const auto search_for = [&](const ObjectProbe<T>& probe) HANTEI_DETAIL_INLINE_LAMBDA {
            bool goes_on = true;
            search.overlap_in_order(probe, scratch, [&](Span<Id> ids) HANTEI_DETAIL_INLINE_LAMBDA {
                if (ids.size > 1) ids = keep_hits(delivery, probe, ids);
                goes_on = delivery.deliver_row(probe.id, {ids.data, ids.size});
                return !delivery.rows.is_closed(probe.id);
            });
            return goes_on;
        };
        report_invalid(BoxList<T>(source, scratch_).for_each(search_for), 0, result);
        report_invalid(search.invalid(), 1, result);
        given.hits = delivery.hits;
    }

    // A search knows neither layers nor any but the closed rule, and the first callback must not turn the
    // other candidates into hits.
    template <class AnyDelivery>
    HANTEI_DETAIL_INLINE static Span<Id> keep_hits(const AnyDelivery& delivery, const ObjectProbe<T>& probe, Span<Id> ids) {
        const Edges edges = delivery.test.template snapshot_edges<ReaderA, ReaderB>();
        if (!ReaderA::has_layers && !ReaderB::has_layers && edges == Edges::closed) return ids;
        auto&& own = delivery.a[probe.id];
        if (delivery.a.is_absent(own)) return ids;
        return keep_if(ids, [&, layers = delivery.a.layers(own)](Id j) {
            auto&& element = delivery.b[j];
            return !delivery.b.is_absent(element) && may_meet(layers, delivery.b.layers(element)) &&
                   (edges == Edges::closed || boxes_overlap(probe.box, HitboxBounds{}(delivery.b, element), edges));
        });
    }

    // Here the pairs come by their second objects, and have to be sorted.
    template <class AnyDelivery>
    void search_first(AnyDelivery& delivery, Result& result) {
        using Bounds = BoundsOf<AnyDelivery>;
        const Source<T> source = source_of<Bounds>(b_);
        SearchOf<ReaderA, Bounds> search(a_);
        HitBuffer<Pair> pairs(scratch_, Purpose::pairs, Purpose::pieces);
        const InvalidCount invalid = BoxList<T>(source, scratch_).for_each([&](const ObjectProbe<T>& probe) {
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
        Request request{Pairs, delivery.test.template snapshot_edges<ReaderA, ReaderB>(), order == Order::loop,
                        nullptr, nullptr};
        if constexpr (ReaderA::has_layers || ReaderB::has_layers) request.join_by_layers = &join_by_layers;
        if constexpr (Bounds::template has_band<ReaderA> || Bounds::template has_band<ReaderB>) {
            if (a.read_band || b.read_band) request.in_pieces = &search_in_pieces;
        }
        const auto take = [this](Purpose purpose, Bytes bytes) { return scratch_.take(purpose, bytes); };
        const Settings settings = context_.settings();
        bool is_done = false;
        if constexpr (Pairs == Pairing::two_sets &&
                      (ReaderA::structure == Structure::index || ReaderB::structure == Structure::index))
            is_done = Candidates<T>::look_up(settings, TakeScratch(&take), a, b, request, Receiver(&delivery),
                                             result);
        if (!is_done)
            Candidates<T>::find(settings, TakeScratch(&take), a, b, request, Receiver(&delivery), result);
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
        return Callbacks<Shot, Hit>::template require_callable<ReaderOf<A>, ReaderOf<B>, FoundBy<Test, A, B>>();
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
