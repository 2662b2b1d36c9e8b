// The join for sets whose neighbours in memory are neighbours in the world: tiles, ranks, trails. Each run of
// up to `stride` boxes is a bundle. Only the bundles' bounds are joined and sorted; opening those that meet
// then gives the pairs in order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "join.hpp"
#include "pair_buffer.hpp"

namespace hantei::detail {

class BundleJoin {
public:
    BundleJoin(const Kernels& kernels, KeyKind kind) : kernels_(kernels), kind_(kind) {}

    HANTEI_DETAIL_NOINLINE Yield attempt(const Sides& sides, Arena arena, PairSink& sink) const {
        const Roles roles(sides);
        if (roles.probes.count == 0 || !is_orderly(roles.targets)) return Yield::nothing;
        const bool bundles_both = sides.self || is_orderly(roles.probes);
        const bool is_swapped = roles.swapped && !bundles_both;

        // Past this many, opening them costs more than a plain join.
        const std::size_t most_meetings = sides.count() * (bundles_both ? 6 : 3) / kernels_.stride;
        if (!arena.fits(2 * bytes_for<Pair>(most_meetings) + bytes(sides.a.count) + bytes(sides.b.count)))
            return Yield::nothing;
        const Crew alone;
        PairBuffer buffer({arena.take<Pair>(most_meetings), most_meetings}, alone);
        const Bundles targets = bundle(is_swapped || sides.self ? sides.a : sides.b, arena);
        const Boxes others = is_swapped ? sides.b : sides.a;
        const Bundles probes = sides.self     ? targets
                               : bundles_both ? bundle(others, arena)
                                              : singles(others, arena);

        Join(kernels_, kind_, alone, buffer.sinks().data)
            .run(sides.self ? Sides::within(targets.bounds) : Sides::between(probes.bounds, targets.bounds),
                 arena);
        if (buffer.overflowed()) return Yield::nothing;
        const Span<Pair> meetings =
            buffer.sort(arena.take<Pair>(most_meetings), all_of(probes.bounds), all_of(targets.bounds));

        kernels_.open_bundles(probes, targets, sides.self, meetings, sink);
        if (targets.members.has_gaps()) {
            const Id* const ids = targets.members.id;
            for (Pair& pair : sink.found()) pair = make_pair(first_of(pair), ids[second_of(pair)]);
        }
        return is_swapped ? Yield::swapped_pairs : Yield::sorted_pairs;
    }

private:
    static constexpr std::size_t least_boxes = 256;
    static constexpr std::size_t samples = 8;

    static IdRange all_of(const Boxes& bounds) { return {0, static_cast<Id>(bounds.count - 1)}; }

    // For the columns, and for two bundles a run.
    Bytes bytes(std::size_t count) const {
        return Columns::bytes(count) + Bytes{count / kernels_.stride + 16} * 56;
    }

    HANTEI_DETAIL_INLINE static std::int64_t step(Key from, Key to) {
        return std::abs(std::int64_t{to} - from);
    }

    // Whether, on some axis, a box is mostly many steps clear of one that comes a few dozen later.
    HANTEI_DETAIL_NOINLINE bool is_orderly(const Boxes& boxes) const {
        constexpr std::size_t tries = 16, most_failures = 5, lag = 24;
        if (boxes.count < least_boxes) return false;
        std::size_t failures = 0;
        for (std::size_t k = 0; k < tries && failures <= most_failures; ++k) {
            const KeyBox* const box = boxes.box + sample_position(k, tries, boxes.count - lag - tries);
            const auto advances = [box, &later = box[lag + k]](Axis axis) {
                const Key low = box->low(axis);
                return int{8 * step(low, box[1].low(axis)) + step(low, box->high(axis)) <=
                           step(low, later.low(axis))};
            };
            failures += (advances(Axis::x) | advances(Axis::y)) == 0;
        }
        return failures <= most_failures;
    }

    HANTEI_DETAIL_INLINE double length_of(const KeyBox& box) const {
        return std::abs(value_of(box.x2, kind_) - value_of(box.x1, kind_)) +
               std::abs(value_of(box.y2, kind_) - value_of(box.y1, kind_));
    }

    // The box after the longest step.
    static const KeyBox* break_in(const KeyBox* first, const KeyBox* last) {
        std::int64_t longest = 0;  // With its place in the low bits.
        for (const KeyBox* box = first + 1; box != last; ++box)
            longest =
                larger(longest, (step(box[-1].x1, box->x1) + step(box[-1].y1, box->y1)) << 8 | (box - first));
        return first + (longest & 0xff);
    }

    // A run that jumps to the next row or group would meet all that lies between, so it becomes two bundles.
    // The bounds of the runs wait in the upper half of the array that the bundles fill.
    HANTEI_DETAIL_NOINLINE Bundles bundle(const Boxes& boxes, Arena& arena) const {
        const std::size_t size = kernels_.stride, most = 2 * (boxes.count / size + 1);
        KeyBox* const bounds = arena.take<KeyBox>(most);
        KeyBox* const of_runs = bounds + most / 2;
        const std::size_t enclosed = kernels_.enclose_runs(boxes, of_runs);
        double lengths[samples];
        for (std::size_t k = 0; k < samples; ++k)
            lengths[k] = length_of(of_runs[sample_position(k, samples, enclosed)]);
        insertion_sort(Span<double>{lengths, samples}, [](double length) { return length; });
        const double too_long = 2 * lengths[samples / 4];

        Id* const starts = arena.take<Id>(most + 1);
        std::size_t count = 0;
        for (std::size_t run = 0; run * size < boxes.count; ++run) {
            const KeyBox* const first = boxes.box + run * size;
            const KeyBox* const last = boxes.box + smaller(run * size + size, boxes.count);
            starts[count] = static_cast<Id>(run * size);
            bounds[count] = run < enclosed ? of_runs[run] : bounds_of(first, last);
            if (length_of(bounds[count++]) <= too_long || last == first + 1) continue;
            const KeyBox* const middle = break_in(first, last);
            starts[count] = static_cast<Id>(middle - boxes.box);
            bounds[count - 1] = bounds_of(first, middle), bounds[count] = bounds_of(middle, last), ++count;
        }
        starts[count] = static_cast<Id>(boxes.count);
        const Bundles bundles{
            boxes, {bounds, numbers(count, arena), count}, starts, Columns::take(arena, boxes.count)};
        kernels_.fill_columns(boxes, nullptr, bundles.columns);
        return bundles;
    }

    static Bundles singles(const Boxes& boxes, Arena& arena) {
        const Id* const starts = numbers(boxes.count + 1, arena);
        return {boxes, {boxes.box, starts, boxes.count}, starts, {}};
    }

    static const Id* numbers(std::size_t count, Arena& arena) {
        Id* const all = arena.take<Id>(count);
        for (Id k = 0; k < count; ++k) all[k] = k;
        return all;
    }

    const Kernels& kernels_;
    KeyKind kind_;
};

}  // namespace hantei::detail
