// What the functions of api.hpp take and give.
#pragma once

#include <cstdint>

#include "../core/function_ref.hpp"
#include "bvh.hpp"

namespace hantei::detail {

// Is told the ids of some boxes. Returns whether to go on.
using IdVisitor = FunctionRef<bool(Span<const Id>)>;

enum class Among { all, moved };

// What a best-first search walks.
struct Hierarchy {
    const Bvh* bvh;
    const std::uint64_t* moved;  // A bit for each id that is no longer where the BVH has it. Null if none.
    bool is_optimised;
};

}  // namespace hantei::detail
