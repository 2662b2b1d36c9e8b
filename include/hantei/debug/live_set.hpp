// Any set as it is now. An Index is looked through, since a stale one may point at objects that are gone.
#pragma once

#include <cstddef>
#include <type_traits>

#include "../snapshot/operand.hpp"
#include "../tiles/tile_map.hpp"

namespace hantei::detail {

// Calls `visit(accessor, element, position)` for the elements from `first` to before `last` that exist.
template <class Set, class Visit>
void for_each_live(Set& set, std::size_t first, std::size_t last, const Visit& visit) {
    const Operand<Set> operand(set);
    if constexpr (Operand<Set>::is_indexed) {
        if (const auto* view = operand.view()) detail::for_each_live(*view, first, last, visit);
    } else {
        const auto accessor = operand.accessor();
        last = smaller(last, accessor.size());
        if constexpr (is_tile_map<std::remove_const_t<Set>>) {
            for (std::size_t k = first; k < last; ++k) {
                Tile tile = accessor[k];
                visit(accessor, tile, k);
            }
        } else {
            auto at = begin_of(accessor.range());
            for (std::size_t k = 0; k < last; ++k, ++at) {
                if (k < first) continue;
                auto&& element = *at;
                visit(accessor, element, k);
            }
        }
    }
}

}  // namespace hantei::detail
