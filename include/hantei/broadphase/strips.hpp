// Cuts a problem into strips of the world, each of which is a smaller problem of its own. A box that crosses
// a line goes into the next strip too, as a ghost.
//
// This is done for three reasons: to get pieces that fit the cache, to share the work among threads, and to
// take apart a layout that no single grid suits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernel_table.hpp"
#include "sides.hpp"
#include "strip_lines.hpp"
#include "tuning.hpp"
#include "workers.hpp"

namespace hantei::detail {

class Strips {
public:
    // The strips' boxes are taken from `arena`.
    HANTEI_DETAIL_NOINLINE Outcome cut(const Kernels& kernels, const Sides& sides, const Workers& workers,
                                       Arena& arena) {
        is_self_ = sides.is_self;
        const StripLines lines = choose_lines(sides, wanted_strips(sides.count(), workers.count()));
        count_ = lines.strips;
        if (!arena.fits(Dealer::bytes(sides.a, workers) + Dealer::bytes(sides.b, workers)))
            return Outcome::out_of_memory;
        const Dealer dealers[] = {{kernels, sides.a, lines, workers, arena},
                                  {kernels, sides.b, lines, workers, arena}};
        workers.run([&](std::size_t worker) {
            for (const Dealer& dealer : dealers) dealer.count(worker);
        });
        for (const std::size_t side : {0U, 1U}) dealers[side].lay_out(starts_[side]);

        // The lines came from a sample. The exact counts say whether they help.
        double largest = 0, total = 0;
        for (std::size_t strip = 0; strip < count_; ++strip) {
            const double a = size(0, strip), pairs = a * (is_self_ ? a / 2 : size(1, strip));
            largest = larger(largest, pairs);
            total += pairs;
        }
        if (largest > tuning::largest_strip_share * sides.possible_pairs() ||
            total > tuning::most_strip_pairs * sides.possible_pairs())
            return Outcome::unsuitable;

        if (!arena.fits(BoxStore::bytes(starts_[0][count_]) + BoxStore::bytes(starts_[1][count_])))
            return Outcome::out_of_memory;
        for (const std::size_t side : {0U, 1U}) {
            stores_[side] = BoxStore::take(arena, static_cast<std::size_t>(starts_[side][count_]));
            stores_[side].count = static_cast<std::size_t>(starts_[side][count_]);
        }
        workers.run([&](std::size_t worker) {
            for (const std::size_t side : {0U, 1U}) dealers[side].deal(worker, stores_[side]);
        });
        return Outcome::done;
    }

    std::size_t count() const { return count_; }

    Sides operator[](std::size_t strip) const { return {boxes(0, strip), boxes(1, strip), is_self_}; }

private:
    // Counting sorts one side's boxes by strip. Each worker takes a share of them.
    class Dealer {
    public:
        static Bytes bytes(const Boxes& boxes, const Workers& workers) {
            return bytes_for<std::uint8_t>(boxes.count) + bytes_for<PerStrip>(workers.count());
        }

        Dealer(const Kernels& kernels, const Boxes& boxes, const StripLines& lines, const Workers& workers,
               Arena& arena)
            : kernels_(kernels),
              boxes_(boxes),
              lines_(lines),
              workers_(workers.count()),
              homes_(arena.take<std::uint8_t>(boxes.count)),
              next_(arena.take<PerStrip>(workers_)) {}

        HANTEI_DETAIL_NOINLINE void count(std::size_t worker) const {
            const Boxes boxes = boxes_.share(worker, workers_);
            std::uint8_t* const homes = homes_ + (boxes.box - boxes_.box);
            PerStrip counts = {};
            constexpr std::size_t chunk = 256;
            alignas(cache_line) std::uint32_t strips[chunk];
            const Axis axis = lines_.axis;

            for (std::size_t first = 0; first < boxes.count; first += chunk) {
                const Boxes some = boxes.slice(first, smaller(first + chunk, boxes.count));
                kernels_.find_strips(some, axis, {lines_.last_key, lines_.strips - 1}, strips);
                for (std::size_t k = 0; k < some.count; ++k) {
                    std::size_t strip = strips[k];
                    homes[first + k] = static_cast<std::uint8_t>(strip);
                    const Key high = some.box[k].high(axis);
                    do ++counts.of[strip];
                    while (HANTEI_DETAIL_UNLIKELY(high > lines_.last_key[strip++]));
                }
            }
            next_[worker] = counts;
        }

        // Turns the counts into places, and writes where each strip starts and where the last one ends.
        HANTEI_DETAIL_NOINLINE void lay_out(std::uint64_t* starts) const {
            std::uint64_t place = 0;
            for (std::size_t strip = 0; strip < lines_.strips; ++strip) {
                starts[strip] = place;
                for (PerStrip& next : Span<PerStrip>{next_, workers_}) {
                    const std::size_t count = next.of[strip];
                    next.of[strip] = static_cast<std::size_t>(place);
                    place += count;
                }
            }
            starts[lines_.strips] = place;
        }

        HANTEI_DETAIL_NOINLINE void deal(std::size_t worker, const BoxStore out) const {
            const Boxes boxes = boxes_.share(worker, workers_);
            const std::uint8_t* const homes = homes_ + (boxes.box - boxes_.box);
            PerStrip next = next_[worker];
            const Axis axis = lines_.axis;
            for (std::size_t k = 0; k < boxes.count; ++k) {
                const Key high = boxes.box[k].high(axis);
                Id id = boxes.id[k];
                for (std::size_t strip = homes[k];; ++strip) {
                    const std::size_t place = next.of[strip]++;
                    out.box[place] = boxes.box[k];
                    out.id[place] = id;
                    // The CPU cannot follow this many streams of writes by itself.
                    HANTEI_DETAIL_PREFETCH(out.box + place + max_lanes / 2);
                    HANTEI_DETAIL_PREFETCH(out.id + place + max_lanes);
                    if (HANTEI_DETAIL_LIKELY(high <= lines_.last_key[strip])) break;
                    id |= strip_ghost(axis);
                }
            }
        }

    private:
        struct PerStrip {
            std::size_t of[StripLines::most_strips];
        };

        const Kernels& kernels_;
        const Boxes& boxes_;
        const StripLines& lines_;
        std::size_t workers_;
        std::uint8_t* homes_;  // Each box's first strip.
        PerStrip* next_;       // For each worker.
    };

    static std::size_t wanted_strips(std::size_t boxes, std::size_t workers) {
        const std::size_t least =
            workers > 1 ? tuning::strips_per_worker * workers
                        : smaller(tuning::strips_after_grid, boxes / tuning::least_strip_boxes + 2);
        return smaller(larger(least, boxes / tuning::strip_boxes), StripLines::most_strips);
    }

    double size(std::size_t side, std::size_t strip) const {
        return static_cast<double>(starts_[side][strip + 1] - starts_[side][strip]);
    }

    Boxes boxes(std::size_t side, std::size_t strip) const {
        return Boxes(stores_[side])
            .slice(static_cast<std::size_t>(starts_[side][strip]),
                   static_cast<std::size_t>(starts_[side][strip + 1]));
    }

    bool is_self_ = false;
    std::size_t count_ = 0;
    BoxStore stores_[2];
    std::uint64_t starts_[2][StripLines::most_strips + 1];
};

}  // namespace hantei::detail
