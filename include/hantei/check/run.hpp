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
    HANTEI_DETAIL_INLINE Result feed(AnyDelivery& delivery, Order order) {
        using Bounds = typename decltype(delivery.test)::Bounds;
        Request request{Pairs, delivery.test.template snapshot_edges<AccessorA, AccessorB>(),
                        order == Order::loop, nullptr, nullptr};
        if constexpr (AccessorA::has_layers || AccessorB::has_layers)
            request.join_by_layers = &join_by_layers;
        if constexpr (has_bands<Bounds, A> || has_bands<Bounds, B>) request.in_pieces = &search_in_pieces;
        const auto take = [this](Purpose purpose, Bytes bytes) { return scratch_.take(purpose, bytes); };
        Result result;
        const Settings settings = context_.settings();
        const Source<T> a = operand_a_.template source<Bounds>(a_),
                        b = operand_b_.template source<Bounds>(b_);
        bool is_done = false;
        if constexpr (Pairs == Pairing::two_sets && (Operand<A>::is_indexed || Operand<B>::is_indexed))
            is_done = Candidates<T>::look_up(settings, TakeScratch(&take), a, b, request, Receiver(&delivery),
                                             result);
        if (!is_done)
            Candidates<T>::find(settings, TakeScratch(&take), a, b, request, Receiver(&delivery), result);
        result.hits = delivery.hits;
        return result;
    }

private:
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
