// Drops, as they are noted, the boxes of a large set that are nowhere near a small one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include "kernel_table.hpp"

namespace hantei::detail {

class Sieve {
public:
    // Keeps everything.
    Sieve() {}  // NOLINT(modernize-use-equals-default): `Sieve()` would then clear the room for the map

    // `many` is the size of the large set.
    Sieve(const Kernels& kernels, const Boxes& few, KeyKind kind, std::size_t many)
        : kernels_(&kernels), few_(few), kind_(kind) {
        if (few.count <= kernels.stride / 2) {
            filter_.windows = {few.box, few.count};
            return;
        }
        bounds_ = bounds_of(few.box, few.box + few.count);
        filter_.windows = {&bounds_, 1};
        wants_map_ = many >= 4096 + 32 * few.count;
    }

    Sieve(const Sieve&) = delete;
    Sieve& operator=(const Sieve&) = delete;

    bool keeps_all() const { return !kernels_; }
    const Filter& filter() const { return filter_; }

    // Told of the progress after each group, it draws a map once it has seen how large the many are, and
    // gives up a test that keeps most of them.
    HANTEI_DETAIL_INLINE void adapt(const Boxes& kept, std::size_t seen) {
        if (wants_map_ && kept.count >= group_size / 2) {
            wants_map_ = false;
            draw_map(kept);
        } else if (filter_.map && kept.count > 1024 + seen / 2) {
            filter_.map = nullptr;
        } else if (!filter_.map && kept.count > 128 + seen / 4 * 3) {
            filter_ = {};
        }
    }

private:
    Ruler ruler(Axis axis) const {
        return {{axis, bounds_.low(axis), bounds_.high(axis), kind_ == KeyKind::floats}, Occupancy::side};
    }

    HANTEI_DETAIL_NOINLINE void draw_map(const Boxes& sample) {
        Occupancy& map = map_.emplace(ruler(Axis::x), ruler(Axis::y));
        Bins columns[2 * group_size + max_lanes], rows[2 * group_size + max_lanes];
        map.reach_x = larger(1U, kernels_->measure(sample, map.x, columns));
        map.reach_y = larger(1U, kernels_->measure(sample, map.y, rows));
        std::memset(map.cells, 0, sizeof map.cells);
        map.cells[Occupancy::always] = 1;

        std::size_t painted = 0;
        for (std::size_t first = 0; first < few_.count; first += group_size) {
            const Boxes group = few_.slice(first, smaller(first + group_size, few_.count));
            kernels_->measure(group, map.x, columns), kernels_->measure(group, map.y, rows);
            for (std::size_t k = 0; k < group.count; ++k) {
                const std::uint32_t left = larger(low_bin(columns[k]), map.reach_x) - map.reach_x;
                const std::uint32_t width = high_bin(columns[k]) + 1 - left;
                for (std::uint32_t y = larger(low_bin(rows[k]), map.reach_y) - map.reach_y;
                     y <= high_bin(rows[k]); ++y) {
                    std::memset(map.cells + std::size_t{y} * Occupancy::side + left, 1, width);
                    painted += width;
                }
                if (painted > Occupancy::always / 2) return;
            }
        }
        filter_.map = &map;
    }

    const Kernels* kernels_ = nullptr;
    Boxes few_;
    KeyKind kind_ = KeyKind::integers;
    KeyBox bounds_ = no_keys;
    Filter filter_;
    bool wants_map_ = false;
    std::optional<Occupancy> map_;
};

}  // namespace hantei::detail
