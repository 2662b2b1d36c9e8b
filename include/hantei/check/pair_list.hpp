// Pairs as data: a check that fills a container with indices.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "../core/error.hpp"
#include "run.hpp"

namespace hantei::detail {

template <class Out>
using PushPair =
    decltype(std::declval<Out&>().push_back(typename Out::value_type{AnyInteger{}, AnyInteger{}}));

template <class Out>
struct AppendPair {
    Out& out;

    template <class ReaderA, class ReaderB>
    HANTEI_DETAIL_INLINE Flow operator()(ReaderA& a, Position i, ReaderB& b, Position j,
                                         bool /*found*/) const {
        out.push_back(typename Out::value_type{AnyInteger{i}, AnyInteger{j}});
        a.require_intact();
        b.require_intact();
        return Flow::next;
    }
};

template <Pairing Pairs, class A, class B, class Out>
Result list_pairs([[maybe_unused]] Context& context, [[maybe_unused]] A& a, [[maybe_unused]] B& b,
                  [[maybe_unused]] Out& out) {
    static_assert(compiles<PushPair, Out>,
                  "hantei: this container cannot take pairs of indices; pass one such as "
                  "std::vector<std::pair<std::size_t, std::size_t>>");
    if constexpr (compiles<PushPair, Out> && require_sets<A, B>()) {
        return Check<Pairs, A, B>(context, a, b)
            .run(OverlapTest{context.options.edges}, AppendPair<Out>{out}, context.options.order);
    } else {
        return {};
    }
}

}  // namespace hantei::detail
