// The checks, as members of an object that keeps their memory.
#pragma once

#include <utility>

#include "options.hpp"
#include "pair_list.hpp"
#include "run.hpp"

namespace hantei {

namespace detail {

// A callback that does nothing.
struct Ignore {
    template <class... Args>
    HANTEI_DETAIL_INLINE void operator()(Args&... /*arguments*/) const {}
};

enum class Feature { overlaps, contacts, swept, crowd };

// A check that needs geometry. Its own header specialises this, so that the box check need not include it.
template <Feature Wanted, Pairing Pairs>
struct Extension {
    template <class... Args>
    static Result run(Args&... /*arguments*/) {
        require_callable<Args...>();
        return {};
    }

    template <class... Args>
    static constexpr bool require_callable() {
        static_assert(always_false<Args...>,
                      "hantei: this check needs another header; include <hantei/shapes.hpp> for contacts, "
                      "<hantei/swept.hpp> for swept checks, <hantei/crowd.hpp> for move_crowd, or "
                      "<hantei/hantei.hpp> for all");
        return false;
    }
};

struct TestAccess;

}  // namespace detail

/// Runs checks, and keeps their scratch memory so that a load it has seen before allocates nothing. It holds
/// nothing of the sets between calls. Callbacks may use it again and may throw. One thread at a time may use
/// it.
///
/// A set is any forward range, `Index`, tile map or wrapper. A callback takes the two objects and returns
/// `void` or a `Flow`. One that takes an object with a delete flag by value does not compile.
class Checker {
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
        return detail::run_check<detail::Pairing::two_sets>(context_, overlap(), a, b, shot, hit);
    }

    /// As `hitcheck`, for each `i < j` of one set.
    template <class Set, class Shot, class Hit = detail::Absent>
    Result hitcheck_self(Set&& set, Shot&& shot, Hit&& hit = {}) {
        return detail::run_check<detail::Pairing::self>(context_, overlap(), set, set, shot, hit);
    }

    /// As `hitcheck`, for each `i != j` of one set: every pair comes in both orders.
    template <class Set, class Shot, class Hit = detail::Absent>
    Result hitcheck_others(Set&& set, Shot&& shot, Hit&& hit = {}) {
        return detail::run_check<detail::Pairing::others>(context_, overlap(), set, set, shot, hit);
    }

    /// As `hitcheck`, with `contact` of the two hitboxes, as they are at the pair's turn, for a third
    /// argument: `shot(a[i], b[j], const Contact<T>&)`. `hit` gets the same contact with its normal turned
    /// round. Needs `<hantei/shapes.hpp>`.
    template <class A, class B, class Shot, class Hit = detail::Absent>
    Result hitcheck_contacts(A&& a, B&& b, Shot&& shot, Hit&& hit = {}) {
        return extended<detail::Feature::contacts, detail::Pairing::two_sets>(a, b, shot, hit);
    }

    /// As `hitcheck_contacts`, for each `i < j` of one set.
    template <class Set, class Shot, class Hit = detail::Absent>
    Result hitcheck_contacts_self(Set&& set, Shot&& shot, Hit&& hit = {}) {
        return extended<detail::Feature::contacts, detail::Pairing::self>(set, set, shot, hit);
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
        return extended<detail::Feature::swept, detail::Pairing::two_sets>(a, b, shot, hit);
    }

    /// As `hitcheck_swept`, for each `i < j` of one set.
    template <class Set, class Shot, class Hit = detail::Absent>
    Result hitcheck_swept_self(Set&& set, Shot&& shot, Hit&& hit = {}) {
        return extended<detail::Feature::swept, detail::Pairing::self>(set, set, shot, hit);
    }

    /// Appends `{i, j}` to `out` for each pair that `hitcheck` would deliver, in that order. `out` has a
    /// `push_back` and a `value_type` that braces make from two integers: a `std::pair`, or a struct of
    /// yours. An index that its integer type cannot hold raises `Error`.
    template <class A, class B, class Out>
    Result hitcheck_pairs(A&& a, B&& b, Out& out) {
        return detail::list_pairs<detail::Pairing::two_sets>(context_, a, b, out);
    }

    /// As `hitcheck_pairs`, for each `i < j` of one set.
    template <class Set, class Out>
    Result hitcheck_pairs_self(Set&& set, Out& out) {
        return detail::list_pairs<detail::Pairing::self>(context_, set, set, out);
    }

    /// Counts the pairs that `hitcheck` would deliver, as the `hits` of its result.
    template <class A, class B>
    [[nodiscard]] Result hitcheck_count(A&& a, B&& b) {
        return hitcheck(a, b, detail::Ignore{});
    }

    /// As `hitcheck_count`, for each `i < j` of one set.
    template <class Set>
    [[nodiscard]] Result hitcheck_count_self(Set&& set) {
        return hitcheck_self(set, detail::Ignore{});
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
        return extended<detail::Feature::crowd, detail::Pairing::self>(actors, callback, solids...);
    }

private:
    friend struct detail::TestAccess;

    template <detail::Feature Wanted, detail::Pairing Pairs, class... Args>
    Result extended(Args&... args) {
        return detail::Extension<Wanted, Pairs>::run(context_, args...);
    }

    detail::OverlapTest overlap() const { return {context_.options.edges}; }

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
