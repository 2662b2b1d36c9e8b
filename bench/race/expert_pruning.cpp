// Box pruning: sort the boxes by where they start on one axis, and test each against those that start within
// it. Trials choose the axis, and whether to sort afresh or to mend the last frame's order.
#include <cstring>

#include "expert.hpp"
#include "expert_hits.hpp"

namespace race::expert {
namespace {

class BoxPruning : public Expert {
public:
    void prepare(const Scene& scene) override {
        Trials trials(scene);
        double best_time = Trials::never;
        Plan best_plan{};
        for (const bool mends : {false, true}) {
            for (const bool along_y : {false, true}) {
                adopt({along_y, mends}, scene);
                const double time = trials.time(*this);
                if (time < best_time) {
                    best_time = time;
                    best_plan = plan_;
                }
            }
        }
        adopt(best_plan, scene);
    }

private:
    struct Plan {
        bool along_y, mends;
    };

    struct Item {
        u32 key, index;
    };

    // A set in order. Its columns are swapped if need be, so that x is always the axis of the sweep.
    struct Sorted {
        std::vector<Item> items;
        std::vector<u32> order;
        std::vector<float> room;
        Columns boxes;
    };

    // Beyond this many moves an item, mending costs more than a radix sort.
    static constexpr size_t most_moves_an_item = 16;

    // Wide digits save a pass, which pays for their counters only in a large set.
    static constexpr u32 narrow_digit_bits = 8;
    static constexpr u32 wide_digit_bits = 11;
    static constexpr size_t fewest_for_wide_digits = 4096;

    void adopt(const Plan& plan, const Scene& scene) {
        plan_ = plan;
        a_ = {};
        b_ = {};
        sort(b_, scene.b);
    }

    void find_pairs(const Scene& scene, Sink& sink) override {
        sort(a_, scene.a);
        if (scene.same_set()) {
            sweep(a_.boxes, a_.boxes, false, sink, [](size_t i, size_t j, float, float) { return j <= i; });
            return;
        }
        if (scene.b_is_static) {
            // It was sorted once, but perhaps from another copy of the scene.
            b_.boxes.objects = scene.b.data();
        } else {
            sort(b_, scene.b);
        }
        // A pair is found from the box that starts first. A tie goes to the first set.
        sweep(a_.boxes, b_.boxes, false, sink,
              [](size_t, size_t, float p_x1, float q_x1) { return q_x1 < p_x1; });
        sweep(b_.boxes, a_.boxes, true, sink,
              [](size_t, size_t, float p_x1, float q_x1) { return q_x1 <= p_x1; });
    }

    // An integer that sorts as the float does: a negative one has all its bits flipped, any other its sign.
    static u32 key_of(const float& value) {
        u32 bits;
        std::memcpy(&bits, &value, sizeof bits);
        const u32 all_if_negative = 0 - (bits >> 31);
        return bits ^ (all_if_negative | 1U << 31);
    }

    // An insertion sort, which gives up and returns false if the items are far from sorted.
    static bool mend(std::vector<Item>& items) {
        const size_t most_moves = most_moves_an_item * items.size();
        size_t moves = 0;
        for (size_t k = 1; k < items.size() && moves <= most_moves; ++k) {
            const Item item = items[k];
            size_t place = k;
            for (; place > 0 && items[place - 1].key > item.key; --place) items[place] = items[place - 1];
            items[place] = item;
            moves += k - place;
        }
        return moves <= most_moves;
    }

    template <u32 DigitBits>
    void radix_sort(std::vector<Item>& items) {
        constexpr u32 passes = (32 + DigitBits - 1) / DigitBits;
        constexpr u32 mask = (1U << DigitBits) - 1;
        const auto digit = [](const Item& item, u32 pass) { return item.key >> (pass * DigitBits) & mask; };
        u32 start[passes][mask + 1] = {};
        for (const Item& item : items) {
            for (u32 pass = 0; pass < passes; ++pass) ++start[pass][digit(item, pass)];
        }
        for (u32 pass = 0; pass < passes; ++pass) {
            std::exclusive_scan(start[pass], start[pass] + mask + 1, start[pass], 0U);
            spare_.resize(items.size());
            for (const Item& item : items) {
                const u32 place = start[pass][digit(item, pass)]++;
                spare_[place] = item;
            }
            items.swap(spare_);
        }
    }

    void sort(Sorted& to, const Objects& set) {
        // The last order is only a first guess, so it does no harm if the set has been reordered since.
        const bool reuses_order = plan_.mends && to.items.size() == set.size();
        to.items.resize(set.size());
        for (u32 k = 0; k < set.size(); ++k) {
            const u32 index = reuses_order ? to.items[k].index : k;
            to.items[k] = {key_of(plan_.along_y ? set[index].y1 : set[index].x1), index};
        }
        if (!reuses_order || !mend(to.items)) {
            if (set.size() < fewest_for_wide_digits) {
                radix_sort<narrow_digit_bits>(to.items);
            } else {
                radix_sort<wide_digit_bits>(to.items);
            }
        }
        to.order.resize(set.size() + lanes);
        std::transform(to.items.begin(), to.items.end(), to.order.begin(),
                       [](Item item) { return item.index; });
        to.boxes = gather(to.room, set.data(), set.size(), to.order.data());
        if (plan_.along_y) {
            std::swap(to.boxes.x1, to.boxes.y1);
            std::swap(to.boxes.x2, to.boxes.y2);
        }
    }

    // Tests each of p's boxes against those of q that start within it. is_behind(i, j, p.x1[i], q.x1[j]) says
    // that q's box j comes before p's box i. The NaNs after the last box end both inner loops.
    template <class IsBehind>
    static void sweep(const Columns p, const Columns q, bool flipped, Sink& sink, IsBehind is_behind) {
        collect(p, q, flipped, sink, [=](auto note) {
            size_t first = 0;
            for (size_t i = 0; i < p.size; ++i) {
                while (is_behind(i, first, p.x1[i], q.x1[first])) ++first;
                const Boxes box = p.one(i);
                const auto meets_in_y = [&](size_t j) {
                    return both_at_most(box.y1, load(q.y2 + j), load(q.y1 + j), box.y2);
                };
                // While a whole vector starts within the box, x needs no test.
                const float end = p.x2[i];
                size_t j = first;
                for (; q.x1[j + lanes - 1] <= end; j += lanes) {
                    const u32 mask = meets_in_y(j);
                    if (mask) note(i, j, mask);
                }
                note(i, j, meets_in_y(j) & at_most(load(q.x1 + j), box.x2));
            }
        });
    }

    Plan plan_{};
    Sorted a_{}, b_{};
    std::vector<Item> spare_;
};

}  // namespace

std::unique_ptr<Expert> make_box_pruning() { return std::make_unique<BoxPruning>(); }

}  // namespace race::expert
