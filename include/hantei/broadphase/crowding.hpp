// Tells which rows hit so much that brute force, which goes only as far as the callbacks want, beats finding
// and sorting all their pairs. It tests a row against a sample of the second set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernel_table.hpp"
#include "sample.hpp"

namespace hantei::detail {

class Crowding {
public:
    // Both sets have boxes.
    HANTEI_DETAIL_NOINLINE Crowding(const Kernels& kernels, const Problem& problem)
        : kernels_(kernels), problem_(problem), count_(smaller(block_size, problem.b.boxes.count)) {
        const Boxes& targets = problem.b.boxes;
        const Sampler positions(count_, targets.count);
        for (std::size_t k = 0; k < count_; ++k) {
            const std::size_t position = positions[k];
            x1_[k] = targets.box[position].x1;
            y1_[k] = targets.box[position].y1;
            x2_[k] = targets.box[position].x2;
            y2_[k] = targets.box[position].y2;
            ids_[k] = targets.id[position];
        }
    }

    // `row` is a position among the first set's boxes.
    bool is_crowded(std::size_t row) { return count_hits(row, 2) == 2; }

    // Whether a row hits more than one of the sample on average.
    HANTEI_DETAIL_NOINLINE bool is_mostly_crowded() {
        constexpr std::size_t rows = 24, most_counted = 12;
        const Sampler positions(rows, problem_.a.boxes.count);
        std::size_t hits = 0;
        for (std::size_t k = 0; k < rows; ++k) hits += count_hits(positions[k], most_counted);
        return hits * block_size > rows * count_;
    }

private:
    HANTEI_DETAIL_NOINLINE std::size_t count_hits(std::size_t row, std::size_t enough) {
        const Boxes& rows = problem_.a.boxes;
        std::size_t hits = 0;
        for (std::uint64_t bits = kernels_.test_block(rows.box[row], {x1_, y1_, x2_, y2_}, count_);
             bits != 0 && hits < enough; bits &= bits - 1) {
            if (problem_.layers_allow(rows.id[row], ids_[lowest_bit(bits)])) ++hits;
        }
        return hits;
    }

    const Kernels& kernels_;
    const Problem& problem_;
    std::size_t count_;
    alignas(cache_line) Key x1_[block_size], y1_[block_size], x2_[block_size], y2_[block_size];
    Id ids_[block_size];
};

}  // namespace hantei::detail
