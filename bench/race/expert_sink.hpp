// How the experts deliver the pairs that they find.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "contender.hpp"
#include "expert_lanes.hpp"

namespace race::expert {

// Takes the pairs of one frame. In any order it delivers them at once. In the loop's order it owes what
// hantei owes: it keeps them, sorts them, and reads each pair's flags and boxes again at delivery.
class Sink {
public:
    void set_order(Order order) { keeps_order_ = order == Order::loop; }

    void start(const Scene& scene, Tally& tally) {
        const Objects& b = scene.same_set() ? scene.a : scene.b;
        a_ = scene.a.data();
        b_ = b.data();
        tally_ = &tally;
        count_ = 0;
        j_bits_ = bit_width(b.size());
        pair_bits_ = j_bits_ + bit_width(scene.a.size());
    }

    // Takes a[is[k]] with b[js[k]], for each k below `count`. `a` and `b` point into the scene's sets.
    void take(const Object* a, const u32* is, const Object* b, const u32* js, size_t count) {
        if (keeps_order_) {
            keep(u32(a - a_), is, u32(b - b_), js, count);
            return;
        }
        Tally& tally = *tally_;
        for (size_t k = 0; k < count; ++k) {
            const Object& p = a[is[k]];
            const Object& q = b[js[k]];
            if (!p.deleted && !q.deleted) tally(p.id, q.id);
        }
    }

    void finish() {
        // Here and below, members are copied first, or the compiler would read them again after every store.
        Tally& tally = *tally_;
        const Object* const a = a_;
        const Object* const b = b_;
        const u32 j_bits = j_bits_;
        const u64* const pairs = sorted_pairs();
        const u64* const end = pairs + count_;
        for (const u64* pair = pairs; pair != end; ++pair) {
            const Object& p = a[*pair >> j_bits];
            const Object& q = b[*pair & ((1U << j_bits) - 1)];
            if (!p.deleted && !q.deleted && overlap(p, q)) tally(p.id, q.id);
        }
    }

private:
    // With fewer pairs than this, clearing the radix sort's counters costs more than std::sort does.
    static constexpr size_t fewest_for_radix_sort = 24;

    // The counters of a wider digit would not stay in the first-level cache.
    static constexpr u32 most_digit_bits = 12;

    // What a pair costs in one pass of the radix sort, if a counter costs 1.
    static constexpr size_t cost_of_a_pair = 3;

    static u32 bit_width(size_t size) { return 32 - u32(__builtin_clz(u32(size))); }

    // A pair is kept as one number with i above j, so that sorting the numbers gives the loop's order.
    void keep(u32 first_i, const u32* is, u32 first_j, const u32* js, size_t count) {
        if (pairs_.size() < count_ + count) {
            pairs_.resize(2 * (count_ + count));
            spare_.resize(pairs_.size());
        }
        u64* const out = pairs_.data() + count_;
        const u32 j_bits = j_bits_;
        const bool same_set = tally_->same_set;
        for (size_t k = 0; k < count; ++k) {
            const u32 i = first_i + is[k];
            const u32 j = first_j + js[k];
            const u32 outer = same_set ? std::min(i, j) : i;
            const u32 inner = same_set ? std::max(i, j) : j;
            out[k] = u64{outer} << j_bits | inner;
        }
        count_ += count;
    }

    u32 digit_bits(u32 passes) const { return (pair_bits_ + passes - 1) / passes; }

    u32 cheapest_passes() const {
        const auto cost = [&](u32 passes) {
            return passes * (cost_of_a_pair * count_ + (size_t{1} << digit_bits(passes)));
        };
        u32 passes = 1;
        while (digit_bits(passes) > most_digit_bits || cost(passes + 1) < cost(passes)) ++passes;
        return passes;
    }

    const u64* sorted_pairs() {
        u64* from = pairs_.data();
        u64* to = spare_.data();
        const size_t count = count_;
        if (count < fewest_for_radix_sort) {
            std::sort(from, from + count);
            return from;
        }
        const u32 passes = cheapest_passes();
        const u32 bits = digit_bits(passes);
        const u32 mask = (1U << bits) - 1;
        u32 start[1U << most_digit_bits];
        for (u32 shift = 0; shift < passes * bits; shift += bits) {
            std::fill_n(start, mask + 1, 0U);
            for (size_t k = 0; k < count; ++k) ++start[from[k] >> shift & mask];
            std::exclusive_scan(start, start + mask + 1, start, 0U);
            for (size_t k = 0; k < count; ++k) {
                const u32 place = start[from[k] >> shift & mask]++;
                to[place] = from[k];
            }
            std::swap(from, to);
        }
        return from;
    }

    bool keeps_order_ = false;
    const Object* a_ = nullptr;
    const Object* b_ = nullptr;
    Tally* tally_ = nullptr;
    std::vector<u64> pairs_, spare_;
    size_t count_ = 0;
    u32 j_bits_ = 0;
    u32 pair_bits_ = 0;
};

}  // namespace race::expert
