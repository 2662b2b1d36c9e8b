// The checks as free functions, each on a Checker of its own.
#pragma once

#include <type_traits>
#include <utility>

#include "checker.hpp"

// Declares `name(arguments...)` and `name(edges, arguments...)`, which call the Checker's member of that
// name.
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
