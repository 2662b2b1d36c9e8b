// Calling the user's callbacks.
#pragma once

#include <functional>
#include <type_traits>
#include <utility>

#include "../broadphase/keys.hpp"
#include "../core/meta.hpp"
#include "../core/number.hpp"
#include "../core/result.hpp"
#include "../sets/reader.hpp"
#include "parameters.hpp"

namespace hantei::detail {

// True, or else one readable error.
template <class Callback, class... Args>
constexpr bool require_callback() {
    constexpr bool is_callable = std::is_invocable_v<Callback&, Args...>;
    static_assert(is_callable,
                  "hantei: the callback cannot take these objects; write [](A& a, B& b), in the order of the "
                  "sets (the other way round for a second callback), with references for pointers, const for "
                  "const sets, and the Contact or Impact last where the check has one");
    if constexpr (is_callable) {
#ifdef HANTEI_STRICT
        static_assert(!copies_an_object<Callback, Args...>(),
                      "hantei: the callback takes an object by value, so it would change a copy; take it as "
                      "T&, or as const T&");
#endif
        using Returned = std::invoke_result_t<Callback&, Args...>;
        constexpr bool is_flow = std::is_void_v<Returned> || std::is_same_v<Bare<Returned>, Flow>;
        static_assert(is_flow,
                      "hantei: a callback must return void or hantei::Flow (next, next_object or stop)");
        return is_flow;
    } else {
        return false;
    }
}

// Pointers to functions and members, and `std::function`.
template <class Callback>
using Nullable = decltype(Callback(nullptr) == nullptr);

template <class Callback>
HANTEI_DETAIL_INLINE bool is_null_callback([[maybe_unused]] const Callback& callback) {
    if constexpr (compiles<Nullable, Callback>) {
        return callback == nullptr;
    } else {
        return false;
    }
}

// One that holds null is skipped.
template <class Callback, class... Args>
HANTEI_DETAIL_INLINE Flow call(Callback& callback, Args&... args) {
    if (is_null_callback(callback)) return Flow::next;
    if constexpr (std::is_void_v<std::invoke_result_t<Callback&, Args&...>>) {
        std::invoke(callback, args...);
        return Flow::next;
    } else {
        return std::invoke(callback, args...);
    }
}

// The action of a Delivery that calls `shot(a, b)`, then `hit(b, a)` unless that is Absent. Where the test
// finds more than a yes, each gets that too; `hit` with the normal turned round.
template <class Shot, class Hit>
struct Callbacks {
    Shot& shot;
    Hit& hit;

    template <class A, class B, class Found>
    static constexpr bool require_callable() {
        if constexpr (!require_one<Shot, A, B, Found>()) {
            return false;
        } else if constexpr (is_given<Bare<Hit>>) {
            return require_one<Hit, B, A, Found>();
        } else {
            return true;
        }
    }

    template <class AccessorA, class AccessorB, class Found>
    HANTEI_DETAIL_INLINE Flow operator()(AccessorA& a, Id i, AccessorB& b, Id j, const Found& found) const {
        const Flow flow = call_one(shot, a, i, b, j, found);
        if constexpr (is_given<Bare<Hit>>) {
            auto&& element_a = a[i];
            auto&& element_b = b[j];
            if (!is_null(element_a) && !is_null(element_b))
                return larger(flow, call_one(hit, b, j, a, i, reversed(found)));
        }
        return flow;
    }

private:
    template <class Callback, class P, class Q, class Found>
    static constexpr bool require_one() {
        if constexpr (std::is_same_v<Found, bool>) {
            return require_callback<Callback, P&, Q&>();
        } else {
            return require_callback<Callback, P&, Q&, const typename Found::value_type&>();
        }
    }

    template <class Found>
    HANTEI_DETAIL_INLINE static Found reversed(Found found) {
        if constexpr (!std::is_same_v<Found, bool>) found->normal = {-found->normal.x, -found->normal.y};
        return found;
    }

    template <class Callback, class AccessorP, class AccessorQ, class Found>
    HANTEI_DETAIL_INLINE static Flow call_one(Callback& callback, AccessorP& p, Id i, AccessorQ& q, Id j,
                                              [[maybe_unused]] const Found& found) {
        auto&& element_p = p[i];
        auto&& element_q = q[j];
        Flow flow = Flow::next;
        if constexpr (std::is_same_v<Found, bool>) {
            flow = call(callback, object_of(element_p), object_of(element_q));
        } else {
            flow = call(callback, object_of(element_p), object_of(element_q), *found);
        }
        p.require_intact();
        q.require_intact();
        return flow;
    }
};

template <class Shot, class Hit>
HANTEI_DETAIL_INLINE Callbacks<Shot, Hit> callbacks(Shot& shot, Hit& hit) {
    return {shot, hit};
}

}  // namespace hantei::detail
