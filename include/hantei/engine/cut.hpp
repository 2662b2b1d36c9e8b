// Cuts the world into parallel strips. The lines go where a histogram of the boxes says that a strip is full
// and few boxes cross, so strips follow the boxes and giants cannot multiply without bound.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../core/arena.hpp"
#include "crew.hpp"
#include "kernel_table.hpp"

namespace hantei::detail {

struct CutPlan {
    Stretch stretch;
    std::size_t least_starts;  // A line is drawn once this many boxes have started in a strip,
    double most_crossing;      // and at most this share of that number cross it.
};

class Cut {
public:
    static constexpr std::size_t max_strips = 256;

    // Enough to plan a cut, and to carry it out if few boxes cross its lines.
    static Bytes typical_bytes(std::size_t count) { return Bytes{count} * 32 + 1024; }

    // Plans the cut. No box moves yet.
    Cut(const Kernels& kernels, const Crew& crew, const Sides& sides, const CutPlan& plan, Arena& arena)
        : crew_(crew),
          sides_(sides),
          ruler_(plan.stretch, static_cast<std::uint32_t>(
                                   smaller<std::size_t>(sides.count() / 32 / crew.size() + 8, 2048))),
          side_count_(sides.self ? 1 : 2),
          bins_(arena.take<Bins>(sides.count() + 2 * crew.size() * max_lanes)),
          tallies_(arena.take<Tally>(side_count_ * crew.size() * ruler_.bins)),
          strip_of_(arena.take<std::uint8_t>(ruler_.bins)),
          offsets_(arena.take<std::uint32_t>(
              2 * std::size_t{smaller<std::uint32_t>(ruler_.bins, max_strips) + 1})) {
        crew.run([&](std::size_t member) {
            for (std::size_t side = 0; side < side_count_; ++side) count(kernels, part(side, member));
        });
        draw_lines(plan);
        place_strips();
    }

    std::size_t strips() const { return strips_; }
    std::size_t copies() const { return copies_; }

    // Its counts are known from the plan; its boxes are there after `carry_out`.
    HANTEI_DETAIL_NOINLINE Sides strip(std::size_t k) const {
        const auto side = [&](std::size_t at) {
            return store_.box ? Boxes(store_).slice(offsets_[at], offsets_[at + 1])
                              : Boxes{nullptr, nullptr, offsets_[at + 1] - offsets_[at]};
        };
        return {side(2 * k), side(2 * k + 1), sides_.self, sides_.one_set};
    }

    // Needs BoxStore::bytes(copies()).
    void carry_out(Arena& arena) {
        store_ = BoxStore::take(arena, copies_);
        crew_.run([&](std::size_t member) {
            for (std::size_t side = 0; side < side_count_; ++side) scatter(part(side, member));
        });
    }

private:
    // Of the boxes in one bin; after `place_strips`, `starts` of entry k is where strip k is written next.
    struct Tally {
        std::uint32_t starts, ends;
    };

    // One crew member's share of one side.
    struct Part {
        Boxes boxes;
        Bins* bins;
        Tally* tallies;
    };

    HANTEI_DETAIL_NOINLINE Part part(std::size_t side, std::size_t member) const {
        const Boxes& whole = side == 0 ? sides_.a : sides_.b;
        const Boxes share = whole.share(member, crew_.size());
        const std::size_t number = side * crew_.size() + member;
        const std::size_t before = side * sides_.a.count + static_cast<std::size_t>(share.box - whole.box);
        return {share, bins_ + before + number * max_lanes, tallies_ + number * ruler_.bins};
    }

    void count(const Kernels& kernels, const Part& part) const {
        std::memset(part.tallies, 0, sizeof(Tally) * ruler_.bins);
        kernels.measure(part.boxes, ruler_, part.bins);
        Tally* const tallies = part.tallies;
        HANTEI_DETAIL_UNROLL
        for (const Bins bins : Span<Bins>{part.bins, part.boxes.count}) {
            ++tallies[low_bin(bins)].starts;
            ++tallies[high_bin(bins)].ends;
        }
    }

    void draw_lines(const CutPlan& plan) {
        const std::size_t parts = side_count_ * crew_.size();
        std::size_t strip = 0, started = 0, crossing = 0, to_come = sides_.count();
        for (std::size_t bin = 0; bin < ruler_.bins; ++bin) {
            strip_of_[bin] = static_cast<std::uint8_t>(strip);
            for (std::size_t number = 0; number < parts; ++number) {
                const Tally& tally = tallies_[number * ruler_.bins + bin];
                started += tally.starts, to_come -= tally.starts;
                crossing = crossing + tally.starts - tally.ends;
            }
            const bool is_full = started >= plan.least_starts && to_come > plan.least_starts / 4;
            if (is_full && double(crossing) <= plan.most_crossing * double(started) &&
                strip + 1 < max_strips) {
                ++strip, started = 0;
            }
        }
        strips_ = strip + 1;
    }

    // Turns each part's tallies by bin into its counts by strip, and those into places.
    void place_strips() {
        for (std::size_t number = 0; number < side_count_ * crew_.size(); ++number) {
            Tally* const tallies = tallies_ + number * ruler_.bins;
            std::uint32_t present = 0, ended = 0;
            for (std::size_t bin = 0; bin < ruler_.bins; ++bin) {
                present += tallies[bin].starts, ended += tallies[bin].ends;
                if (bin + 1 < ruler_.bins && strip_of_[bin + 1] == strip_of_[bin]) continue;
                tallies[strip_of_[bin]].starts = present;
                present -= ended, ended = 0;
            }
        }
        for (std::size_t at = 0; at < 2 * strips_; ++at) {
            offsets_[at] = static_cast<std::uint32_t>(copies_);
            for (std::size_t member = 0; member < crew_.size() && at % 2 < side_count_; ++member) {
                std::uint32_t& place =
                    tallies_[(at % 2 * crew_.size() + member) * ruler_.bins + at / 2].starts;
                copies_ += std::exchange(place, static_cast<std::uint32_t>(copies_));
            }
        }
        offsets_[2 * strips_] = static_cast<std::uint32_t>(copies_);
    }

    // Boxes that cross a line are set aside and copied in a second loop, which keeps the first free of
    // branches.
    void scatter(const Part part) const {
        constexpr std::size_t batch = 256;
        const std::uint8_t* const strip_of = strip_of_;
        const BoxStore store = store_;
        const Id guest = guest_mark(ruler_.axis);
        const auto copy = [&](std::size_t k, std::size_t strip, Id mark) {
            const std::uint32_t place = part.tallies[strip].starts++;
            store.box[place] = part.boxes.box[k];
            store.id[place] = part.boxes.id[k] | mark;
            // There are more strips than the hardware follows streams.
            prefetch_ahead(store.box + place, 2 * cache_line), prefetch_ahead(store.id + place, cache_line);
        };
        for (std::size_t first = 0; first < part.boxes.count; first += batch) {
            std::uint32_t crossers[batch];
            std::size_t crossing = 0;
            for (std::size_t k = first, last = smaller(first + batch, part.boxes.count); k < last; ++k) {
                const Bins bins = part.bins[k];
                const std::size_t strip = strip_of[low_bin(bins)];
                crossers[crossing] = static_cast<std::uint32_t>(k);
                crossing += strip_of[high_bin(bins)] != strip;
                copy(k, strip, 0);
            }
            for (const std::uint32_t k : Span<std::uint32_t>{crossers, crossing}) {
                const std::size_t home = strip_of[low_bin(part.bins[k])];
                for (std::size_t strip = strip_of[high_bin(part.bins[k])]; strip > home; --strip)
                    copy(k, strip, guest);
            }
        }
    }

    const Crew& crew_;
    const Sides& sides_;
    Ruler ruler_;
    std::size_t side_count_;
    Bins* bins_;
    Tally* tallies_;
    std::uint8_t* strip_of_;
    std::uint32_t* offsets_;  // Where each strip's a and b start in the store.
    std::size_t strips_ = 0, copies_ = 0;
    BoxStore store_;
};

}  // namespace hantei::detail
