// The course of every check: snapshot, broad phase, delivery.
#pragma once

#include <type_traits>
#include <utility>

#include "../snapshot/operand.hpp"
#include "callbacks.hpp"
#include "candidates.hpp"
#include "deliver.hpp"
#include "options.hpp"

namespace hantei::detail {

// The two arguments of a check, ready to be read. Unless `Pairs` is two_sets, both are one set.
template <Pairing Pairs, class A, class B>
class Check {
public:
    using AccessorA = AccessorOf<A>;
    using AccessorB = AccessorOf<B>;
    using T = typename AccessorA::Coordinate;

    HANTEI_DETAIL_INLINE Check(Context& context, A& a, B& b)
        : context_(context),
          operand_a_(a),
          operand_b_(b),
          a_(operand_a_.accessor()),
          b_(second_accessor()),
          scratch_(context.pool, context.options.memory) {
        capture<A>(a_, scratch_, Purpose::first_handles);
        if constexpr (Pairs == Pairing::two_sets) {
            capture<B>(b_, scratch_, Purpose::second_handles);
        } else {
            b_ = a_;
        }
    }

    const AccessorA& a() const { return a_; }
    const AccessorB& b() const { return b_; }
    Scratch& scratch() { return scratch_; }

    template <class Test, class Action>
    HANTEI_DETAIL_INLINE Result run(const Test& test, const Action& action, Order order) {
        Delivery<AccessorA, AccessorB, Test, Action> delivery{a_, b_, test, action};
        return feed(delivery, order);
    }

    // Hands the candidates to a delivery that the caller has set up.
    template <class AnyDelivery>
    HANTEI_DETAIL_INLINE Result feed(AnyDelivery& delivery, [[maybe_unused]] Order order) {
        using Bounds = typename decltype(delivery.test)::Bounds;
        constexpr bool is_a_tiled = is_tile_map<std::remove_const_t<A>>,
                       is_b_tiled = is_tile_map<std::remove_const_t<B>>;
        Result result;
        // tiles/tile_search.hpp has these two.
        if constexpr (is_b_tiled && Pairs == Pairing::two_sets) {
            report_invalid(deliver_tiles(operand_a_.template source<Bounds>(a_), delivery, scratch_), 0,
                           result);
        } else if constexpr (is_a_tiled && !is_b_tiled) {
            report_invalid(deliver_by_tile(operand_b_.template source<Bounds>(b_), delivery, scratch_), 1,
                           result);
        } else if (!look_up_one(delivery, result)) {
            search(delivery, order, result);
        }
        result.hits = delivery.hits;
        return result;
    }

private:
    // One object against an Index is a query, which needs no snapshot. False if that is no help.
    template <class AnyDelivery>
    HANTEI_DETAIL_INLINE bool look_up_one([[maybe_unused]] AnyDelivery& delivery,
                                          [[maybe_unused]] Result& result) {
        if constexpr (Pairs == Pairing::two_sets && !Operand<A>::is_indexed && Operand<B>::is_indexed &&
                      has_exact_keys<T>) {
            const IndexData<T>* const index = operand_b_.data();
            if (a_.size() != 1 || !index || context_.hooks) return false;
            auto&& element = a_[0];
            if (a_.is_gone(element)) return false;
            const Aabb<T> box = typename decltype(delivery.test)::Bounds{}(a_, element);
            if (!is_valid_box(box)) return false;
            Id room[most_few + 1];
            Span<Id> hits{room, index->find_few(*index->lookup, index->map.keys_of(box), room)};
            if (hits.size > most_few) return false;
            const Edges edges = delivery.test.template snapshot_edges<AccessorA, AccessorB>();
            if (AccessorA::has_layers || AccessorB::has_layers || edges != Edges::closed) {
                hits = keep_if(hits, [&, layers = a_.layers(element)](Id j) {
                    return may_meet(layers, LayerTable{index->layers}[j]) &&
                           boxes_overlap(box, index->boxes()[j], edges);
                });
            }
            report_invalid(index->invalid, 1, result);
            delivery.deliver_row(0, {hits.data, hits.size});
            return true;
        } else {
            return false;
        }
    }

    template <class AnyDelivery>
    HANTEI_DETAIL_INLINE void search(AnyDelivery& delivery, Order order, Result& result) {
        using Bounds = typename decltype(delivery.test)::Bounds;
        Request request{Pairs, delivery.test.template snapshot_edges<AccessorA, AccessorB>(),
                        order == Order::loop, nullptr, nullptr};
        if constexpr (AccessorA::has_layers || AccessorB::has_layers)
            request.join_by_layers = &join_by_layers;
        if constexpr (has_bands<Bounds, A> || has_bands<Bounds, B>) request.in_pieces = &search_in_pieces;
        const auto take = [this](Purpose purpose, Bytes bytes) { return scratch_.take(purpose, bytes); };
        const Settings settings = context_.settings();
        const Source<T> a = operand_a_.template source<Bounds>(a_),
                        b = operand_b_.template source<Bounds>(b_);
        bool is_done = false;
        if constexpr (Pairs == Pairing::two_sets && (Operand<A>::is_indexed || Operand<B>::is_indexed))
            is_done = Candidates<T>::look_up(settings, TakeScratch(&take), a, b, request, Receiver(&delivery),
                                             result);
        if (!is_done)
            Candidates<T>::find(settings, TakeScratch(&take), a, b, request, Receiver(&delivery), result);
    }

    template <class Bounds, class Set>
    static constexpr bool has_bands = !Operand<Set>::is_indexed && Bounds::template has_band<AccessorOf<Set>>;

    HANTEI_DETAIL_INLINE AccessorB second_accessor() const {
        if constexpr (Pairs == Pairing::two_sets) {
            return operand_b_.accessor();
        } else {
            return a_;
        }
    }

    Context& context_;
    Operand<A> operand_a_;
    Operand<B> operand_b_;
    AccessorA a_;
    AccessorB b_;
    Scratch scratch_;
};

// What `Test` says of an object of each set.
template <class Test, class A, class B>
using FoundBy = decltype(std::declval<const Test&>()(
    std::declval<AccessorOf<A>&>(), std::declval<typename AccessorOf<A>::Element&>(),
    std::declval<AccessorOf<B>&>(), std::declval<typename AccessorOf<B>::Element&>()));

// True, or else one readable error.
template <class Test, class A, class B, class Shot, class Hit>
constexpr bool require_check() {
    if constexpr (require_sets<A, B>()) {
        return Callbacks<Shot, Hit>::template require_callable<
            typename AccessorOf<A>::Object, typename AccessorOf<B>::Object, FoundBy<Test, A, B>>();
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
