// Calling the user's callbacks, and the loop that turns a check's candidates into such calls.
#pragma once

#include "../broadphase/problem.hpp"
#include "../sets/view.hpp"

namespace hantei::detail {

// A callback that takes an object by value flags a copy, and the object is hit again. These find that out.

// The reader's objects if they have a flag that a callback could set, and otherwise void.
template <class Reader, class Object = typename Reader::Object>
using FlaggedObject =
    std::conditional_t<Reader::has_flag && std::is_class_v<Object> && !std::is_const_v<Object> &&
                           (std::is_lvalue_reference_v<decltype(const_ref<Reader>()[0])> ||
                            !std::is_same_v<Object, typename Reader::Element>),
                       Object, void>;

template <class Parameter, class... Flagged>
inline constexpr bool is_copy_of = (std::is_base_of_v<Parameter, Flagged> || ...);

// Only declared, to deduce the parameters of a function or a member function.
template <class Returned, class... Parameters>
TypeList<Parameters...> parameters_of(Returned (*)(Parameters...));
template <class Returned, class Class, class... Parameters>
TypeList<Parameters...> parameters_of(Returned (Class::*)(Parameters...));
template <class Returned, class Class, class... Parameters>
TypeList<Parameters...> parameters_of(Returned (Class::*)(Parameters...) const);

template <class Callback>
using FunctionParameters = decltype(detail::parameters_of(std::declval<Callback&>()));
template <class Callback>
using OperatorParameters = decltype(detail::parameters_of(&Callback::operator()));
template <class Callback, class Signature>
using OperatorAs = decltype(static_cast<Signature Callback::*>(&Callback::operator()));

template <class Callback, class Returned, class... Flagged>
struct CopyFinder {
    template <class... Args>
    static constexpr bool find() {
        if constexpr (!(std::is_class_v<Flagged> || ...)) {
            return false;
        } else if constexpr (compiles<FunctionParameters, Callback>) {
            return has_copy(FunctionParameters<Callback>{});
        } else if constexpr (compiles<OperatorParameters, Callback>) {
            return has_copy(OperatorParameters<Callback>{});
        } else {
            return guess(TypeList<>{}, TypeList<Args...>{});
        }
    }

private:
    template <class... Parameters>
    static constexpr bool has_copy(TypeList<Parameters...> /*parameters*/) {
        return (is_copy_of<Parameters, Flagged...> || ...);
    }

    // The parameters of a generic lambda cannot be deduced, so each way to take each argument is tried.
    template <class... Chosen, class Next, class... Rest>
    static constexpr bool guess(TypeList<Chosen...> /*chosen*/, TypeList<Next, Rest...> /*left*/) {
        if constexpr (guess(TypeList<Chosen..., Bare<Next>>{}, TypeList<Rest...>{})) {
            return true;
        } else if constexpr (guess(TypeList<Chosen..., Next>{}, TypeList<Rest...>{})) {
            return true;
        } else {
            return guess(TypeList<Chosen..., const Bare<Next>&>{}, TypeList<Rest...>{});
        }
    }
    template <class... Chosen>
    static constexpr bool guess(TypeList<Chosen...> /*chosen*/, TypeList<> /*left*/) {
        if constexpr (has_copy(TypeList<Chosen...>{}) && !(std::is_abstract_v<Chosen> || ...)) {
            return compiles<OperatorAs, Callback, Returned(Chosen...) const> ||
                   compiles<OperatorAs, Callback, Returned(Chosen...)>;
        } else {
            return false;
        }
    }
};

// A callback that is left out or is `nullptr` is skipped.
template <class Callback>
inline constexpr bool is_callback = is_given<Callback> && !std::is_null_pointer_v<Callback>;

// These two are true, or else give one readable error. `Args` are references, and `Readers` those of the
// objects among them.
template <class Callback, class... Readers, class... Args>
constexpr bool require_no_copy(TypeList<Args...> /*arguments*/) {
    using Finder =
        CopyFinder<Bare<Callback>, std::invoke_result_t<Callback&, Args...>, FlaggedObject<Readers>...>;
    static_assert(!Finder::template find<Args...>(),
                  "hantei: the callback takes an object by value, so it would flag a copy; take it as T&, "
                  "const T& or auto&");
    return true;
}

template <class Callback, class... Readers, class... Args>
constexpr bool require_callback(TypeList<Args...> /*arguments*/) {
    constexpr bool is_rule = std::is_same_v<Bare<Callback>, Edges>,
                   is_callable = std::is_invocable_v<Callback&, Args...>;
    static_assert(
        !is_rule,
        "hantei: an Edges stands in the place of a callback; it comes first in a free check, and in "
        "the constructor of a Checker or Tracker");
    static_assert(is_rule || is_callable || !is_callback<Callback>,
                  "hantei: the callback cannot take these objects; write [](A& a, B& b), in the order of the "
                  "sets (the other way round for a second callback), with references for pointers, const for "
                  "const sets, and the Contact or Impact last where the check has one");
    if constexpr (is_callable) {
        using Returned = std::invoke_result_t<Callback&, Args...>;
        constexpr bool is_flow = std::is_void_v<Returned> || std::is_same_v<Bare<Returned>, Flow>;
        static_assert(is_flow,
                      "hantei: a callback must return void or hantei::Flow (next, next_object or stop)");
        return is_flow && require_no_copy<Callback, Readers...>(TypeList<Args...>{});
    } else {
        return !is_callback<Callback>;
    }
}

// One that holds null is skipped.
template <class Callback, class... Args>
HANTEI_DETAIL_INLINE Flow call(Callback& callback, Args&... args) {
    if constexpr (!is_callback<Callback>) {
        return Flow::next;
    } else if constexpr (std::is_void_v<std::invoke_result_t<Callback&, Args&...>>) {
        if (!is_null_callback(callback)) std::invoke(callback, args...);
        return Flow::next;
    } else {
        return is_null_callback(callback) ? Flow::next : std::invoke(callback, args...);
    }
}

// The callback for a pair. Where the test finds more than a yes, it gets that too.
template <class Callback, class P, class Q, class Found>
constexpr bool require_pair_callback() {
    using First = typename P::Object&;
    using Second = typename Q::Object&;
    if constexpr (std::is_same_v<Found, bool>) {
        return require_callback<Callback, P, Q>(TypeList<First, Second>{});
    } else {
        return require_callback<Callback, P, Q>(TypeList<First, Second, const typename Found::value_type&>{});
    }
}

template <class Callback, class P, class Q, class Found>
HANTEI_DETAIL_INLINE Flow call_for_pair(Callback& callback, P&& p, Q&& q, const Found& found) {
    if constexpr (std::is_same_v<Found, bool>) {
        return detail::call(callback, object_of(p), object_of(q));
    } else {
        return detail::call(callback, object_of(p), object_of(q), *found);
    }
}

// The actions of a check's Delivery follow. `accepts` is true for two readers and what the test finds, or
// else gives one readable error.

// Calls `shot(a, b)`, and then `hit(b, a)` with the normal turned round.
template <class Shot, class Hit>
struct Callbacks {
    Shot& shot;
    Hit& hit;

    template <class ReaderA, class ReaderB, class Found>
    static constexpr bool accepts() {
        if constexpr (require_pair_callback<Shot, ReaderA, ReaderB, Found>())
            return require_pair_callback<Hit, ReaderB, ReaderA, Found>();
        return false;
    }

    template <class ReaderA, class ReaderB, class Found>
    HANTEI_DETAIL_INLINE Flow operator()(ReaderA& a, Position i, ReaderB& b, Position j, Found found) const {
        const Flow flow = detail::call_for_pair(shot, a[i], b[j], found);
        if constexpr (is_callback<Hit>) {
            a.require_intact();
            b.require_intact();
            auto&& element_a = a[i];
            auto&& element_b = b[j];
            if constexpr (!std::is_same_v<Found, bool>) found->normal = {-found->normal.x, -found->normal.y};
            if (!is_null(element_a) && !is_null(element_b))
                return larger(flow, detail::call_for_pair(hit, element_b, element_a, found));
        }
        return flow;
    }
};

template <class Shot, class Hit>
Callbacks(Shot&, Hit&) -> Callbacks<Shot, Hit>;

template <class Out>
using PushPair =
    decltype(std::declval<Out&>().push_back(typename Out::value_type{AnyInteger{}, AnyInteger{}}));

// Appends the two positions to a container.
template <class Out>
struct AppendPair {
    Out& out;

    template <class ReaderA, class ReaderB, class Found>
    static constexpr bool accepts() {
        static_assert(compiles<PushPair, Out>,
                      "hantei: this container cannot take pairs of indices; pass one such as "
                      "std::vector<std::pair<std::size_t, std::size_t>>");
        return compiles<PushPair, Out>;
    }

    template <class ReaderA, class ReaderB>
    HANTEI_DETAIL_INLINE Flow operator()(ReaderA& /*a*/, Position i, ReaderB& /*b*/, Position j,
                                         bool /*found*/) const {
        out.push_back(typename Out::value_type{AnyInteger{i}, AnyInteger{j}});
        return Flow::next;
    }
};

// `test(reader_a, element_a, reader_b, element_b)` says whether two objects hit now: with a bool, or with an
// optional that the callbacks are given. Then `action(reader_a, i, reader_b, j, found)` returns a Flow. It is
// a local object with copies of the readers, so the compiler knows that no callback changes them.
template <class ReaderA, class ReaderB, class Test, class Action>
struct Delivery {
    ReaderA a;
    ReaderB b;
    Test test;
    Action action;
    std::uint64_t hits = 0;

    // Objects are fetched this many pairs ahead. It is from the race's `uniform` scenes.
    static constexpr std::size_t prefetch_distance = 32;

    // Each row's pairs come together, so of the rows that want no more, only the latest can still come up.
    // That is `closed_row`.
    HANTEI_DETAIL_INLINE BatchResult deliver_batch(const Batch& batch, Id closed_row) {
        HANTEI_DETAIL_ASSERT(batch.pairs.count > 0);
        // Where the compiler sees that no callback changes the sets, this first look at their sizes lets it
        // drop all the later ones.
        require_intact();
        const PairSpan pairs = batch.pairs;
        const bool is_sorted = batch.is_sorted;
        // With `i` fixed, all that concerns `a` can stay in registers.
        if (const Id i = pairs.i[0]; is_sorted && i == pairs.i[pairs.count - 1] && i != closed_row) {
            const Flow flow = deliver_row(i, Span<Id>{pairs.j, pairs.count});
            return {flow == Flow::stop, flow == Flow::next ? closed_row : i, {}};
        }
        // The first pair from `k` on that is not in a row.
        const auto past_row = [&](std::size_t k, Id row) HANTEI_DETAIL_INLINE_LAMBDA {
            while (k < pairs.count && pairs.i[k] == row) ++k;
            return k;
        };
        for (std::size_t k = past_row(0, closed_row), prefetch_end = prefetched_of(pairs.count);
             k < pairs.count;) {
            const Id i = pairs.i[k];
            if (k < prefetch_end) prefetch(pairs.i[k + prefetch_distance], pairs.j[k + prefetch_distance]);
            // Out of order, a callback may revive an object before its next pair.
            const Flow flow = deliver(i, pairs.j[k++], is_sorted ? Flow::next_object : Flow::next);
            if (HANTEI_DETAIL_LIKELY(flow == Flow::next)) continue;
            if (flow == Flow::stop) return {true, i, {}};
            if (!is_sorted) return {false, i, pairs.slice(k, pairs.count)};
            closed_row = i;
            k = past_row(k, i);
        }
        return {false, closed_row, {}};
    }

    // Ends at the first Flow that is not `next`, and returns that.
    template <class Target>
    HANTEI_DETAIL_INLINE Flow deliver_row(Position i, Span<Target> targets) {
        for (const Position j : targets) {
            if (const Flow flow = deliver(i, j); flow != Flow::next) return flow;
        }
        return Flow::next;
    }

    // Returns `if_gone` if the first object is.
    HANTEI_DETAIL_INLINE Flow deliver(Position i, Position j, Flow if_gone = Flow::next_object) {
        HANTEI_DETAIL_ASSERT(i < a.size() && j < b.size());
        auto&& element_a = a[i];
        if (HANTEI_DETAIL_UNLIKELY(a.is_gone(element_a))) return if_gone;
        auto&& element_b = b[j];
        if (HANTEI_DETAIL_UNLIKELY(b.is_gone(element_b))) return Flow::next;
        if constexpr (ReaderA::has_layers || ReaderB::has_layers) {
            if (!may_meet(a.layers(element_a), b.layers(element_b))) return Flow::next;
        }
        const auto found = test(a, element_a, b, element_b);
        if (!found) return Flow::next;
        ++hits;
        const Flow flow = action(a, i, b, j, found);
        require_intact();
        return flow;
    }

    // How many of `count` pairs should prefetch a later one.
    HANTEI_DETAIL_INLINE std::size_t prefetched_of(std::size_t count) const {
        // Larger sets are taken to lie outside the cache.
        constexpr std::size_t most_cached_objects = 16384;
        const bool pays =
            count > prefetch_distance && larger<Position>(a.size(), b.size()) > most_cached_objects;
        return pays ? count - prefetch_distance : 0;
    }

    HANTEI_DETAIL_INLINE void prefetch(Position i, Position j) const {
        a.prefetch(i);
        b.prefetch(j);
    }

    HANTEI_DETAIL_INLINE void require_intact() {
        a.require_intact();
        b.require_intact();
    }
};

}  // namespace hantei::detail
