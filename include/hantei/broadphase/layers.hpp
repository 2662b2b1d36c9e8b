// Joins objects that have layers, without finding the pairs that their masks rule out.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/edges.hpp"
#include "../core/memory.hpp"
#include "join.hpp"
#include "sample.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// One set's boxes, grouped by layer and mask.
class LayerGroups {
public:
    static Bytes bytes(std::size_t count) {
        const std::size_t groups = smaller(count, most_groups);
        return bytes_for<std::uint8_t>(count) + BoxStore::bytes(count) + bytes_for<Layers>(groups) +
               bytes_for<std::uint32_t>(groups + 1);
    }

    LayerGroups(const Boxes& boxes, LayerTable table, Arena& arena)
        : boxes_(boxes),
          group_of_(arena.take<std::uint8_t>(boxes.count)),
          layers_(arena.take<Layers>(smaller(boxes.count, most_groups))),
          start_(arena.take<std::uint32_t>(smaller(boxes.count, most_groups) + 1)) {
        start_[0] = 0;
        // Neighbours mostly share a group, so each run is looked up and counted once.
        for (std::size_t k = 0; k < boxes.count;) {
            const std::size_t run = k;
            const Layers layers = table[boxes.id[k]];
            const std::uint8_t group = find_or_add(layers);
            for (; k < boxes.count && table[boxes.id[k]] == layers; ++k) group_of_[k] = group;
            start_[group + 1] += static_cast<std::uint32_t>(k - run);
            ++runs_;
        }
        for (std::size_t group = 0; group < size_; ++group) start_[group + 1] += start_[group];
        HANTEI_DETAIL_ASSERT(start_[size_] == boxes.count);
    }

    std::size_t size() const { return size_; }
    const Layers& layers(std::size_t group) const { return layers_[group]; }
    double count(std::size_t group) const { return static_cast<double>(start_[group + 1] - start_[group]); }

    // Makes each group's boxes consecutive, as `boxes` needs them.
    void sort(Arena& arena) {
        if (runs_ == size_) return;
        BoxStore store = BoxStore::take(arena, boxes_.count);
        store.count = boxes_.count;
        std::uint32_t next[most_groups];
        for (std::size_t group = 0; group < size_; ++group) next[group] = start_[group];
        for (std::size_t k = 0; k < store.count; ++k) {
            const std::size_t place = next[group_of_[k]]++;
            store.box[place] = boxes_.box[k];
            store.id[place] = boxes_.id[k];
        }
        boxes_ = store;
    }

    Boxes boxes(std::size_t first_group, std::size_t last_group) const {
        return boxes_.slice(start_[first_group], start_[last_group]);
    }

private:
    // Each combination of a layer and a mask has a group, up to this many. Beyond that, boxes whose layers
    // have the same lowest bit share a group, which meets all that any of them meets.
    static constexpr std::size_t most_exact_groups = 191, most_groups = most_exact_groups + 64;
    static constexpr unsigned slot_bits = 9;

    std::uint8_t find_or_add(const Layers& layers) {
        auto slot = static_cast<std::size_t>(
            (layers.layer * 0x9e3779b97f4a7c15U + layers.mask) * 0xbf58476d1ce4e5b9U >> (64 - slot_bits));
        for (; exact_[slot] != 0; slot = (slot + 1) % sizeof exact_) {
            if (layers_[exact_[slot] - 1] == layers) return static_cast<std::uint8_t>(exact_[slot] - 1);
        }
        std::uint8_t& number = size_ < most_exact_groups
                                   ? exact_[slot]
                                   : shared_[layers.layer == 0 ? 0 : lowest_bit(layers.layer)];
        if (number == 0) {
            HANTEI_DETAIL_ASSERT(size_ < smaller(boxes_.count, most_groups));
            layers_[size_] = layers;
            start_[++size_] = 0;
            number = static_cast<std::uint8_t>(size_);
        }
        layers_[number - 1].layer |= layers.layer;
        layers_[number - 1].mask |= layers.mask;
        return static_cast<std::uint8_t>(number - 1);
    }

    Boxes boxes_;
    std::uint8_t* group_of_;
    Layers* layers_;
    std::uint32_t* start_;
    std::size_t size_ = 0, runs_ = 0;

    // Each entry is a group's number plus 1, or 0 for none.
    std::uint8_t exact_[1U << slot_bits] = {};  // A hash table.
    std::uint8_t shared_[64] = {};              // By the lowest bit of the layer.
};

// Halves the two lists of groups until either all pairs of groups in a part may meet, or none. The former are
// joined.
class LayeredJoin {
public:
    // Some pairs that the masks rule out may be found too.
    static void run(const Problem& problem, const Join& join, const JoinSets& sets, Arena arena) {
        if (!arena.fits(LayerGroups::bytes(sets.a.count) + LayerGroups::bytes(sets.b.count)))
            return join.run(sets, arena);
        const Arena whole = arena;
        LayerGroups a(sets.a, problem.a.layers, arena);
        LayerGroups b(sets.b, problem.b.layers, arena);
        const LayeredJoin layered(join, a, sets.is_self ? a : b);
        const Range all_a{0, a.size()};
        const Range all_b{0, layered.b_.size()};
        const double allowed = layered.share_allowed(all_a, all_b);
        if (allowed == 1 ||
            (allowed > tuning::least_allowed_share && !has_many_forbidden_overlaps(problem, sets)))
            return join.run(sets, whole);
        a.sort(arena);
        b.sort(arena);
        layered.join_groups(all_a, all_b, sets.is_self, arena);
    }

private:
    struct Range {
        std::size_t first, last;

        std::size_t size() const { return last - first; }
        Range front() const { return {first, first + size() / 2}; }
        Range back() const { return {first + size() / 2, last}; }
    };

    LayeredJoin(const Join& join, const LayerGroups& a, const LayerGroups& b) : join_(join), a_(a), b_(b) {}

    // Whether many boxes overlap although their layers do not meet, as in a cloud of bullets.
    static bool has_many_forbidden_overlaps(const Problem& problem, const JoinSets& sets) {
        const double forbidden = estimate_pairs(sets.a, sets.is_self ? sets.a : sets.b,
                                                [&](Id i, Id j) { return !problem.layers_allow(i, j); });
        return forbidden > tuning::most_forbidden_per_box * static_cast<double>(sets.count());
    }

    // The share of these groups' pairs of boxes that may meet. It is exactly 0 for none and exactly 1 for
    // all.
    double share_allowed(Range of_a, Range of_b) const {
        double allowed = 0, excluded = 0;
        for (std::size_t p = of_a.first; p < of_a.last; ++p) {
            for (std::size_t q = of_b.first; q < of_b.last; ++q) {
                (may_meet(a_.layers(p), b_.layers(q)) ? allowed : excluded) += a_.count(p) * b_.count(q);
            }
        }
        constexpr double nearly_all = 0.999;  // So that rounding cannot turn a few excluded pairs into none.
        return excluded == 0 ? 1 : smaller(allowed / (allowed + excluded), nearly_all);
    }

    void join_groups(Range of_a, Range of_b, bool is_self, Arena arena) const {
        const double allowed = share_allowed(of_a, of_b);
        if (allowed == 0) return;
        if (allowed == 1) {
            const Boxes a = a_.boxes(of_a.first, of_a.last);
            join_.run(is_self ? JoinSets::within(a) : JoinSets::between(a, b_.boxes(of_b.first, of_b.last)),
                      arena);
        } else if (is_self) {
            HANTEI_DETAIL_ASSERT(of_a.size() > 1);
            join_groups(of_a.front(), of_a.front(), true, arena);
            join_groups(of_a.back(), of_a.back(), true, arena);
            join_groups(of_a.front(), of_a.back(), false, arena);
        } else if (of_a.size() >= of_b.size()) {
            for (const Range half : {of_a.front(), of_a.back()}) join_groups(half, of_b, false, arena);
        } else {
            for (const Range half : {of_b.front(), of_b.back()}) join_groups(of_a, half, false, arena);
        }
    }

    const Join& join_;
    const LayerGroups& a_;
    const LayerGroups& b_;
};

}  // namespace hantei::detail
