// The counting sort before a sweep: by row, and within a row along the sweep's axis.
//
// Rows are a cut that moves no box, for pieces that fit the cache and are spread evenly enough. As in a cut,
// a box is a guest in each further row that it reaches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../core/arena.hpp"
#include "kernel_table.hpp"

namespace hantei::detail {

// Where one side's boxes lie in a grid.
class Located {
public:
    static Bytes bytes(std::size_t count, bool has_rows) {
        return (has_rows ? 3 : 1) * bytes_for<Bins>(count + max_lanes);
    }

    HANTEI_DETAIL_NOINLINE Located(const Kernels& kernels, const Boxes& boxes, const Grid& grid, Arena& arena)
        : boxes_(boxes), row_cells_(1U << grid.row_shift), guest_(guest_mark(grid.across.axis)) {
        const std::size_t padded = boxes.count + max_lanes;
        places_.cells = arena.take<Bins>(padded);
        if (grid.across.bins == 1) {
            places_.reach = kernels.measure(boxes, grid.along, places_.cells);
            return;
        }
        places_.further_rows = arena.take<std::uint32_t>(padded),
        places_.crossers = arena.take<std::uint32_t>(padded);
        kernels.locate(boxes, grid, places_);
        for (const std::uint32_t k : crossers()) guests_ += places_.further_rows[k];
    }

    const Boxes& boxes() const { return boxes_; }
    const Bins* cells() const { return places_.cells; }  // In each box's first row.
    std::uint32_t reach() const { return places_.reach; }
    std::size_t entries() const { return boxes_.count + guests_; }

    // Calls `visit(position, cells, id)` for each box in each of its further rows.
    template <class Visit>
    HANTEI_DETAIL_INLINE void for_each_guest(Visit visit) const {
        for (const std::uint32_t k : crossers()) {
            Bins cells = places_.cells[k];
            for (std::uint32_t rows = places_.further_rows[k]; rows > 0; --rows)
                visit(k, cells += row_cells_ * 0x10001, boxes_.id[k] | guest_);
        }
    }

    // The cell `offset` from the low one, but no earlier than the start of its row.
    HANTEI_DETAIL_INLINE static std::size_t offset_cell(Bins cells, int offset, std::uint32_t row_cells) {
        return static_cast<std::size_t>(larger(static_cast<int>(low_bin(cells)) + offset,
                                               static_cast<int>(low_bin(cells) & ~(row_cells - 1))));
    }

private:
    Span<std::uint32_t> crossers() const { return {places_.crossers, places_.crosser_count}; }

    Boxes boxes_;
    std::uint32_t row_cells_;
    Id guest_;
    GridPlaces places_;
    std::size_t guests_ = 0;
};

// Counts first, so that it can be asked what a sweep would cost before anything is moved.
class GridSort {
public:
    static Bytes bytes(std::size_t entries, std::size_t cells) {
        return bytes_for<Position>(cells + 2) + 2 * bytes_for<Position>(entries + max_lanes) +
               bytes_for<Id>(entries) + bytes_for<Bins>(entries + table_padding) + Columns::bytes(entries);
    }

    GridSort(const Located& side, const Grid& grid, Arena arena)
        : side_(side),
          row_cells_(1U << grid.row_shift),
          starts_(arena.take<Position>(grid.cells() + 2)),
          arena_(arena) {
        Position* const counts = starts_ + 2;
        std::memset(starts_, 0, static_cast<std::size_t>(bytes_for<Position>(grid.cells() + 2)));
        HANTEI_DETAIL_UNROLL
        for (const Bins cells : Span<const Bins>{side.cells(), side.boxes().count}) ++counts[low_bin(cells)];
        side.for_each_guest([counts](std::size_t, Bins cells, Id) { ++counts[low_bin(cells)]; });
        accumulate({starts_, grid.cells() + 2});
    }

    // About how many entries all the probes together would pass, starting `offset` cells from their own.
    HANTEI_DETAIL_NOINLINE double passed_by(const Located& probes, int offset) const {
        const std::size_t step = probes.boxes().count < 512 ? 5 : 17;
        std::uint64_t passed = 0;
        for (std::size_t k = 0; k < probes.boxes().count; k += step) {
            const Bins cells = probes.cells()[k];
            passed += static_cast<Position>(starts_[high_bin(cells) + 2] -
                                            starts_[Located::offset_cell(cells, offset, row_cells_) + 1]);
        }
        return static_cast<double>(passed * step);
    }

    // Once only. It moves each cell's start down to where `starts` has it.
    SweepTable sort(const Kernels& kernels, bool with_cells) {
        const std::size_t count = side_.entries();
        auto* const order = order_ = arena_.take<Position>(count + max_lanes);
        auto* const ids = arena_.take<Id>(count);
        auto* const sorted_cells = arena_.take<Bins>(count + table_padding);
        const Boxes boxes = side_.boxes();
        const Bins* const cells = side_.cells();
        Position* const next = starts_ + 1;

        // Stores that miss the cache cost far more than loads that do, so only the small positions are
        // scattered.
        HANTEI_DETAIL_UNROLL
        for (std::size_t k = 0; k < boxes.count; ++k)
            order[next[low_bin(cells[k])]++] = static_cast<Position>(k);
        Position* const guest_places = arena_.take<Position>(count - boxes.count);
        Position* place = guest_places;
        side_.for_each_guest([&](std::size_t k, Bins at, Id) {
            order[*place++ = next[low_bin(at)]++] = static_cast<Position>(k);
        });
        if (with_cells) {
            HANTEI_DETAIL_UNROLL
            for (std::size_t k = 0; k < count; ++k)
                ids[k] = boxes.id[order[k]], sorted_cells[k] = cells[order[k]];
        } else {
            HANTEI_DETAIL_UNROLL
            for (std::size_t k = 0; k < count; ++k) ids[k] = boxes.id[order[k]];
        }
        place = guest_places;
        side_.for_each_guest(
            [&](std::size_t, Bins at, Id id) { ids[*place] = id, sorted_cells[*place++] = at; });
        std::memset(order + count, 0, sizeof(Position) * max_lanes);
        for (Bins& padding : Span<Bins>{sorted_cells + count, table_padding}) padding = no_cells;

        const SweepTable table{Columns::take(arena_, count), ids, sorted_cells, count};
        kernels.fill_columns({boxes.box, nullptr, count}, order, table.columns);
        return table;
    }

    const Position* starts() const { return starts_; }
    const Position* order() const { return order_; }  // For each entry, its box's position on its side.

private:
    // Four running sums at a time, in one word: none can carry into the next.
    static void accumulate(Span<Position> counts) {
        constexpr std::uint64_t ones = 0x0001000100010001U;
        std::uint64_t sum = 0;
        HANTEI_DETAIL_UNROLL
        for (Position* at = counts.begin(); at < counts.end(); at += 4) {
            std::uint64_t four =
                at[0] | std::uint64_t{at[1]} << 16 | std::uint64_t{at[2]} << 32 | std::uint64_t{at[3]} << 48;
            four *= ones;
            const std::uint64_t sums = four + sum;
            sum += (four >> 48) * ones;
            at[0] = Position(sums), at[1] = Position(sums >> 16), at[2] = Position(sums >> 32),
            at[3] = Position(sums >> 48);
        }
    }

    const Located& side_;
    std::uint32_t row_cells_;
    Position* starts_;
    Position* order_ = nullptr;
    Arena arena_;
};

}  // namespace hantei::detail
