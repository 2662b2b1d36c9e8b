// Tells which rows hit so much that scanning them, as far as the callbacks want, beats finding all their
// pairs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "problem.hpp"
#include "survey.hpp"

namespace hantei::detail {

class CrowdingSample {
public:
    explicit CrowdingSample(const Kernels& kernels, const Problem& problem)
        : kernels_(kernels), problem_(problem), columns_(problem.b.boxes, 0) {}

    // Whether more than one pair in 64 is a hit.
    bool is_crowded() const {
        const Group rows(problem_.a.boxes, 1);
        std::uint8_t hits[group_size];
        count_hits(rows, 16, hits);
        std::size_t total = 0;
        for (std::size_t k = 0; k < rows.count; ++k) total += hits[k];
        return total * 64 > rows.count * columns_.count;
    }

    // Sets a flag for each row that hits more than one of the sample, and returns whether any does.
    bool flag_crowded(const Boxes& rows, std::uint8_t* flags) const {
        unsigned any = 0;
        for (std::size_t first = 0; first < rows.count; first += group_size) {
            const Group group(rows.slice(first, smaller(first + group_size, rows.count)), 0);
            count_hits(group, 2, flags + first);
            for (std::size_t k = first; k < first + group.count; ++k) any |= flags[k] = flags[k] > 1;
        }
        return any != 0;
    }

private:
    // All of `boxes` if they fit, else a sample; another `variant` gives another one.
    struct Group {
        HANTEI_DETAIL_NOINLINE Group(const Boxes& boxes, std::size_t variant)
            : count(smaller(boxes.count, group_size)) {
            for (std::size_t k = 0; k < count; ++k) {
                const std::size_t at =
                    count == boxes.count ? k : sample_position(2 * k + variant, 2 * group_size, boxes.count);
                box[k] = boxes.box[at], id[k] = boxes.id[at];
            }
        }
        RawGroup raw() const { return {box, count, low_bits(count)}; }

        std::size_t count;
        KeyBox box[group_size];
        Id id[group_size];
    };

    HANTEI_DETAIL_NOINLINE void count_hits(const Group& rows, std::uint8_t enough, std::uint8_t* hits) const {
        SmallMatch match;
        kernels_.match_small(rows.raw(), columns_.raw(), {KeyKind::integers, 0}, match);
        for (std::size_t k = 0; k < rows.count; ++k) {
            const Layers layers = problem_.a.layers[rows.id[k]];
            std::uint8_t count = 0;
            for (std::uint64_t bits = match.rows_hit >> k & 1 ? match.row[k] : 0; bits != 0 && count < enough;
                 bits &= bits - 1) {
                if (may_meet(layers, problem_.b.layers[columns_.id[lowest_bit(bits)]])) ++count;
            }
            hits[k] = count;
        }
    }

    const Kernels& kernels_;
    const Problem& problem_;
    Group columns_;
};

}  // namespace hantei::detail
