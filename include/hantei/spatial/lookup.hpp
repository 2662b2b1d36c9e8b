// What an Index searches.
#pragma once

#include "bvh.hpp"
#include "loose_grid.hpp"

namespace hantei::detail {

// Both hold all the boxes. The grid answers where it can, and the BVH everywhere else.
struct Lookup {
    LooseGrid grid;
    Bvh bvh;
};

}  // namespace hantei::detail
