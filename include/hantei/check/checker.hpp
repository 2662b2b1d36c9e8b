// The checks, as members of an object that keeps their memory.
#pragma once

#include <utility>

#include "options.hpp"
#include "run.hpp"

namespace hantei {

/// Runs checks, and keeps their scratch memory so that a load it has seen before allocates nothing. It holds
/// nothing of the sets between calls. Callbacks may use it again and may throw. One thread at a time may use
/// it.
///
/// A set is any forward range, `view` or `Index`. A callback takes the two objects and returns `void` or a
/// `Flow`.
class Checker {
public:
    Checker() : Checker(Options{}) {}
    explicit Checker(const Options& options) : context_(options) {}
    explicit Checker(Edges edges, const Memory& memory = {}) : Checker(with(edges, memory)) {}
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
    /// no longer overlap. Callbacks may append to a set; erasing from one raises `Error`.
    template <class A, class B, class Shot, class Hit = detail::None>
    Result hitcheck(A&& a, B&& b, Shot&& shot, Hit&& hit = {}) {
        return detail::run_check<detail::Pairing::two_sets>(context_, overlap(), a, b, shot, hit);
    }

    /// As `hitcheck`, for each `i < j` of one set.
    template <class Set, class Shot, class Hit = detail::None>
    Result hitcheck_self(Set&& set, Shot&& shot, Hit&& hit = {}) {
        return detail::run_check<detail::Pairing::self>(context_, overlap(), set, set, shot, hit);
    }

    /// As `hitcheck`, for each `i != j` of one set: every pair comes in both orders.
    template <class Set, class Shot, class Hit = detail::None>
    Result hitcheck_others(Set&& set, Shot&& shot, Hit&& hit = {}) {
        return detail::run_check<detail::Pairing::others>(context_, overlap(), set, set, shot, hit);
    }

private:
    static Options with(Edges edges, const Memory& memory) {
        Options options;
        options.edges = edges;
        options.memory = memory;
        return options;
    }

    detail::OverlapTest overlap() const { return {context_.options.edges}; }

    detail::Context context_;
};

}  // namespace hantei
