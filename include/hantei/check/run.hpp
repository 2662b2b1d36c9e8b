// The course of every check: note, search, deliver.
#pragma once

#include <type_traits>
#include <utility>

#include "callbacks.hpp"
#include "candidates.hpp"
#include "deliver.hpp"
#include "few_probes.hpp"
#include "operand.hpp"
#include "options.hpp"
#include "small_candidates.hpp"

namespace hantei::detail {

// The two arguments of a check, ready to be noted. Unless `Pairs` is two_sets, both are one set.
template <Pairing Pairs, class A, class B>
class Check {
public:
    using RosterA = RosterOf<A>;
    using RosterB = RosterOf<B>;
    using T = typename RosterA::Coordinate;

    HANTEI_DETAIL_INLINE Check(Context& context, A& a, B& b)
        : context_(context),
          operand_a_(a),
          operand_b_(b),
          a_(operand_a_.roster()),
          b_(second_roster()),
          scratch_(context.pool, context.options.memory) {
        capture<A>(a_, scratch_, Purpose::first_roster);
        if constexpr (Pairs == Pairing::two_sets) {
            capture<B>(b_, scratch_, Purpose::second_roster);
        } else {
            b_ = a_;
        }
    }

    const RosterA& a() const { return a_; }
    const RosterB& b() const { return b_; }
    Scratch& scratch() { return scratch_; }

    template <class Test, class Action>
    HANTEI_DETAIL_INLINE Result run(const Test& test, const Action& action) {
        return search(test, [&](auto& candidates) {
            Delivery<RosterA, RosterB, Test, Action> delivery{a_, b_, test, action};
            return delivery.drain(candidates);
        });
    }

    // Hands the candidates to a delivery that the caller has set up.
    template <class AnyDelivery>
    HANTEI_DETAIL_INLINE Result feed(AnyDelivery& delivery) {
        return search(delivery.test, [&](auto& candidates) { return delivery.drain(candidates); });
    }

private:
    static constexpr bool has_layers = RosterA::has_layers || RosterB::has_layers;
    static constexpr bool has_index = Operand<A>::is_indexed || Operand<B>::is_indexed;
    static constexpr bool can_be_small = !has_layers && !has_index;

    // `drain(candidates)` returns the number of hits.
    template <class Test, class Drain>
    HANTEI_DETAIL_INLINE Result search(const Test& test, Drain drain) {
        using Bounds = typename Test::Bounds;
        const Edges edges = test.template noted_edges<RosterA, RosterB>();
        Result result;
        if constexpr (can_be_small) {
            if (HANTEI_DETAIL_LIKELY(a_.size() <= group_size && b_.size() <= group_size)) {
                SmallCandidates<T, Pairs> candidates(*context_.kernels, a_, b_, Bounds{}, edges);
                candidates.report_invalid(result);
                if (!candidates.empty()) result.hits = drain(candidates);
                return result;
            }
        }
        if constexpr (!has_layers && !Operand<A>::is_indexed && Operand<B>::is_indexed) {
            FewProbes<T> candidates;
            if (a_.size() <= group_size && operand_b_.data() &&
                candidates.find(*context_.kernels, a_, Bounds{}, *operand_b_.data(), edges)) {
                candidates.report_invalid(result);
                result.hits = drain(candidates);
                return result;
            }
        }
        Candidates<T, has_index> candidates(context_, scratch_, operand_a_.template source<Bounds>(a_),
                                            operand_b_.template source<Bounds>(b_), Pairs, edges,
                                            layered_join());
        candidates.report_invalid(result);
        result.hits = drain(candidates);
        return result;
    }

    HANTEI_DETAIL_INLINE RosterB second_roster() const {
        if constexpr (Pairs == Pairing::two_sets) {
            return operand_b_.roster();
        } else {
            return a_;
        }
    }

    static decltype(Problem::join_layered) layered_join() {
        if constexpr (has_layers) return &LayeredJoin::run;
        return nullptr;
    }

    Context& context_;
    Operand<A> operand_a_;
    Operand<B> operand_b_;
    RosterA a_;
    RosterB b_;
    Scratch scratch_;
};

// What `Test` says of an object of each set.
template <class Test, class A, class B>
using FoundBy = decltype(std::declval<const Test&>()(
    std::declval<RosterOf<A>&>(), std::declval<typename RosterOf<A>::Element&>(),
    std::declval<RosterOf<B>&>(), std::declval<typename RosterOf<B>::Element&>()));

// True, or else one readable error.
template <class Test, class A, class B, class Shot, class Hit>
constexpr bool require_check() {
    if constexpr (require_sets<A, B>()) {
        return Callbacks<Shot, Hit>::template require_callable<
            typename RosterOf<A>::Object, typename RosterOf<B>::Object, FoundBy<Test, A, B>>();
    } else {
        return false;
    }
}

template <Pairing Pairs, class Test, class A, class B, class Shot, class Hit>
Result run_check([[maybe_unused]] Context& context, [[maybe_unused]] const Test& test, [[maybe_unused]] A& a,
                 [[maybe_unused]] B& b, [[maybe_unused]] Shot& shot, [[maybe_unused]] Hit& hit) {
    if constexpr (require_check<Test, A, B, Shot, Hit>()) {
        return Check<Pairs, A, B>(context, a, b).run(test, callbacks(shot, hit));
    } else {
        return {};
    }
}

}  // namespace hantei::detail
