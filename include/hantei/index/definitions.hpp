// The functions that api.hpp declares.
#pragma once

#include <new>
#include <type_traits>

#include "api.hpp"
#include "lookup.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): they are inline, or else only one file includes this
namespace hantei::detail {
inline namespace HANTEI_DETAIL_MODE {

HANTEI_DETAIL_API Lookup* build_lookup(const BoxesById& boxes, Arena memory, Arena spare) {
    static_assert(std::is_trivially_destructible_v<Lookup>);
    HANTEI_DETAIL_ASSERT(boxes.valid.size <= boxes.size && memory.fits(LookupSizes::permanent(boxes.size)));
    void* const place = memory.take<std::byte>(LookupSizes::own_bytes);
    return ::new (place) Lookup(boxes, memory, spare);
}

HANTEI_DETAIL_API void optimise(const Lookup& lookup) { lookup.optimise(); }
HANTEI_DETAIL_API void charge(const Lookup& lookup, std::size_t nanoseconds) { lookup.charge(nanoseconds); }
HANTEI_DETAIL_API void release_spare(Lookup& lookup) { lookup.release_spare(); }

HANTEI_DETAIL_API void allow_moves(Lookup& lookup, std::size_t capacity, Arena memory) {
    lookup.moved() = MovedBoxes(lookup.grid().square_cells(), lookup.size(), capacity, memory);
}

HANTEI_DETAIL_API bool has_room_for_moves(const Lookup& lookup, std::size_t count) {
    return lookup.moved().has_room_for(count);
}

HANTEI_DETAIL_API void record_move(Lookup& lookup, Id id) { lookup.moved().move(id, lookup.boxes()[id]); }

HANTEI_DETAIL_API bool look_up_pairs(const Problem& problem, const Settings& settings, TakeScratch take,
                                     Receiver receive) {
    return LookupCheck(problem, settings, take).run(receive);
}

HANTEI_DETAIL_API std::size_t find_few(const Lookup& lookup, const KeyBox& probe, Id* out) {
    // One small probe mostly waits for each step to end, and those of AVX-512 take longer (the benchmark
    // `horde`).
    const Simd simd = lookup.simd() == Simd::avx512 ? Simd::avx2 : lookup.simd();
    return LookupSearch(lookup_kernels(simd), lookup).find_few(probe, out);
}

HANTEI_DETAIL_API void find_touching(const Lookup& lookup, Among among, const KeyBox& probe, Band band,
                                     IdVisitor found) {
    LookupSearch(lookup.kernels(), lookup).find_touching(among, probe, band, found);
}

HANTEI_DETAIL_API void sort_ids(Span<Id> ids, std::size_t end, Arena arena) {
    HANTEI_DETAIL_ASSERT(arena.fits(NumberSort::bytes(ids.size)));
    NumberSort::sort(best_kernels(), ids, static_cast<std::uint32_t>(end), arena);
}

HANTEI_DETAIL_API Hierarchy hierarchy_of(const Lookup& lookup) {
    return {&lookup.bvh(), lookup.moved().empty() ? nullptr : lookup.moved().bits(), lookup.is_optimised()};
}

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail
// NOLINTEND(misc-definitions-in-headers)
