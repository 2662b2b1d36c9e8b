// The checks, as members of an object that keeps their memory.
#pragma once

#include "run.hpp"

namespace hantei {

namespace detail {

struct TestAccess;

}  // namespace detail

/// Runs checks, and keeps their scratch memory so that a load it has seen before allocates nothing. It holds
/// nothing of the sets between calls. Callbacks may use it again and may throw. One thread at a time may use
/// it.
///
/// A set is any forward range, `Index`, tile map or wrapper. A callback takes the two objects and returns
/// `void` or a `Flow`. One that takes an object with a delete flag by value does not compile.
class Checker {
    using Feature = detail::Feature;
    using Pairing = detail::Pairing;

public:
    Checker() : Checker(Edges::closed) {}
    explicit Checker(const Options& options) : context_(options) {}
    explicit Checker(Edges edges, const Memory& memory = {}) : context_(edges, memory) {}
    explicit Checker(const Memory& memory) : Checker(Edges::closed, memory) {}

    /// A copy has the same options, and scratch memory of its own.
    Checker(const Checker& other) : Checker(other.options()) {}
    Checker& operator=(const Checker& other) { return *this = Checker(other); }
    Checker(Checker&&) noexcept = default;
    Checker& operator=(Checker&&) noexcept = default;
    ~Checker() = default;

    const Options& options() const { return context_.options; }

    /// For each `a[i]` and `b[j]` that overlap, ascending by `i` and then `j`, calls `shot(a[i], b[j])` and
    /// then, if given, `hit(b[j], a[i])`. A pair is skipped if by its turn either object is deleted or they
    /// no longer overlap. Callbacks may append to a set; erasing from one raises `Error`. With `Order::any`
    /// the same pairs come in another order.
    template <class A, class B, class Shot, class Hit = detail::Absent>
    Result hitcheck(A&& a, B&& b, Shot&& shot, Hit&& hit = {}) {
        return run_check<Feature::overlaps, Pairing::two_sets>(a, b, detail::Callbacks{shot, hit});
    }

    /// As `hitcheck`, for each `i < j` of one set.
    template <class Set, class Shot, class Hit = detail::Absent>
    Result hitcheck_self(Set&& set, Shot&& shot, Hit&& hit = {}) {
        return run_check<Feature::overlaps, Pairing::self>(set, set, detail::Callbacks{shot, hit});
    }

    /// As `hitcheck`, for each `i != j` of one set: every pair comes in both orders.
    template <class Set, class Shot, class Hit = detail::Absent>
    Result hitcheck_others(Set&& set, Shot&& shot, Hit&& hit = {}) {
        return run_check<Feature::overlaps, Pairing::others>(set, set, detail::Callbacks{shot, hit});
    }

    /// As `hitcheck`, with `contact` of the two hitboxes, as they are at the pair's turn, for a third
    /// argument: `shot(a[i], b[j], const Contact<T>&)`. `hit` gets the same contact with its normal turned
    /// round. Needs `<hantei/shapes.hpp>`.
    template <class A, class B, class Shot, class Hit = detail::Absent>
    Result hitcheck_contacts(A&& a, B&& b, Shot&& shot, Hit&& hit = {}) {
        return run_check<Feature::contacts, Pairing::two_sets>(a, b, detail::Callbacks{shot, hit});
    }

    /// As `hitcheck_contacts`, for each `i < j` of one set.
    template <class Set, class Shot, class Hit = detail::Absent>
    Result hitcheck_contacts_self(Set&& set, Shot&& shot, Hit&& hit = {}) {
        return run_check<Feature::contacts, Pairing::self>(set, set, detail::Callbacks{shot, hit});
    }

    /// For each `a[i]` and `b[j]` that meet as both make their motions, ascending by time, `i` and `j`, calls
    /// `shot(a[i], b[j], const Impact<T>&)` and then, if given, `hit` with the objects and the normal turned
    /// round. Needs `<hantei/swept.hpp>`, and memory for every impact.
    ///
    /// A hitbox is where its object stands before the motion, which is named by `view(set).motion(...)` or in
    /// `Traits` and is anything with an `x` and a `y`. One set may have none, and then stands still. Hitboxes
    /// that overlap at the start give time 0, also with no motion. An object whose motion is NaN, infinite or
    /// beyond 1e60 is skipped and counted as invalid. With `Edges::open`, a shape that slides along another
    /// or leaves it does not hit.
    ///
    /// The order is fixed before the first callback. At its turn a pair is swept again, as it is by then, and
    /// is skipped or delivered with that impact. An `a[i]` gets no more pairs once a callback has returned
    /// `Flow::next_object` for it, or it was deleted at one of its turns.
    template <class A, class B, class Shot, class Hit = detail::Absent>
    Result hitcheck_swept(A&& a, B&& b, Shot&& shot, Hit&& hit = {}) {
        return run_check<Feature::swept, Pairing::two_sets>(a, b, detail::Callbacks{shot, hit});
    }

    /// As `hitcheck_swept`, for each `i < j` of one set.
    template <class Set, class Shot, class Hit = detail::Absent>
    Result hitcheck_swept_self(Set&& set, Shot&& shot, Hit&& hit = {}) {
        return run_check<Feature::swept, Pairing::self>(set, set, detail::Callbacks{shot, hit});
    }

    /// Appends `{i, j}` to `out` for each pair that `hitcheck` would deliver, in that order. `out` has a
    /// `push_back` and a `value_type` that braces make from two integers: a `std::pair`, or a struct of
    /// yours. An index that its integer type cannot hold raises `Error`.
    template <class A, class B, class Out>
    Result hitcheck_pairs(A&& a, B&& b, Out& out) {
        return run_check<Feature::overlaps, Pairing::two_sets>(a, b, detail::AppendPair<Out>{out});
    }

    /// As `hitcheck_pairs`, for each `i < j` of one set.
    template <class Set, class Out>
    Result hitcheck_pairs_self(Set&& set, Out& out) {
        return run_check<Feature::overlaps, Pairing::self>(set, set, detail::AppendPair<Out>{out});
    }

    /// Counts the pairs that `hitcheck` would deliver, as the `hits` of its result.
    template <class A, class B>
    [[nodiscard]] Result hitcheck_count(A&& a, B&& b) {
        return hitcheck(a, b, nullptr);
    }

    /// As `hitcheck_count`, for each `i < j` of one set.
    template <class Set>
    [[nodiscard]] Result hitcheck_count_self(Set&& set) {
        return hitcheck_self(set, nullptr);
    }

    /// Moves a set of convex actors by their motions, as far as the other actors and the `solids` let them.
    /// Once all is decided, it calls `callback(actor, Vec2<T> motion)` for each that is not deleted, in
    /// order, with what to add to its position. The solids are any sets that `move_and_slide` takes, seen
    /// top-down. Needs `<hantei/crowd.hpp>`.
    ///
    /// A motion that nothing obstructs comes back exactly. No actor ends in a solid. Actors that start apart
    /// end apart, to 2% of their size, unless a solid crushes them together; those that overlap part
    /// gradually. Actors whose layers do not meet pass through each other, and through solids that have such
    /// layers.
    ///
    /// An actor with an invalid or infinite hitbox or motion gets a motion of zero, and is counted in the
    /// result as of set 0. The solids count as set 1, and `hits` is the number of callbacks.
    template <class Actors, class Callback, class... Sets>
    Result move_crowd(Actors&& actors, Callback&& callback, Sets&&... solids) {
        return run<Feature::crowd>(actors, callback, solids...);
    }

private:
    friend struct detail::TestAccess;

    template <Feature Wanted, Pairing Pairs, class A, class B, class Action>
    Result run_check(A& a, B& b, const Action& action) {
        if constexpr (detail::require_check<Wanted, A, B, Action>()) {
            detail::CheckOf<Wanted, Pairs, A, B> sets(context_, a, b);
            const detail::Procedure<Wanted> test{options().edges};
            return test.run(sets, test, action, options().order);
        } else {
            return {};
        }
    }

    template <Feature Wanted, class... Args>
    Result run(Args&... args) {
        if constexpr (detail::Procedure<Wanted>::template accepts<Args...>()) {
            return detail::Procedure<Wanted>::run(context_, args...);
        } else {
            return {};
        }
    }

    detail::Context context_;
};

namespace detail {

// For hantei's own tests and benchmarks.
struct TestAccess {
    // `hooks` must outlive the checks that use it.
    static void attach(Checker& checker, PlannerHooks* hooks) { checker.context_.hooks = hooks; }
};

}  // namespace detail

}  // namespace hantei

// Declares `name(arguments...)` and `name(edges, arguments...)`, which call that member of a Checker of their
// own.
#define HANTEI_DETAIL_FREE_CALL(name)                                                                       \
    template <class... Args>                                                                                \
    auto name(Edges edges, Args&&... args) {                                                                \
        return Checker(edges).name(std::forward<Args>(args)...);                                            \
    }                                                                                                       \
    template <class First, class... Args, detail::Require<!std::is_same_v<detail::Bare<First>, Edges>> = 0> \
    auto name(First&& first, Args&&... args) {                                                              \
        constexpr bool has_edges = (std::is_same_v<detail::Bare<Args>, Edges> || ...);                      \
        static_assert(!has_edges, "hantei: an Edges comes first in a check, before the sets");              \
        if constexpr (has_edges) {                                                                          \
            return Result{};                                                                                \
        } else {                                                                                            \
            return Checker().name(std::forward<First>(first), std::forward<Args>(args)...);                 \
        }                                                                                                   \
    }
