// A counting-sort grid, as in particle codes. A box is only in the cell of its top-left corner, so its
// neighbours in a row are one run of the sorted boxes. Boxes larger than the reach are giants: they follow
// the last cell, and are tested against everything. The rows of a vast, empty world are folded over each
// other. Trials choose the cells' shape, the reach, and which set goes into the grid.
#include <cmath>

#include "expert.hpp"
#include "expert_hits.hpp"

namespace race::expert {
namespace {

struct GridAxis {
    // The bounds are those of the first frame. What leaves them is in the cells of the border.
    float low, high;
    float reach;  // No box but a giant is longer.
    float cell;

    // It goes through int because only AVX-512 converts vectors of floats to unsigned integers.
    u32 cell_of(float value) const {
        const float offset = std::min(high, std::max(low, value)) - low;
        return u32(int(offset * (1 / cell)));
    }

    // At least as many as there are.
    float cells() const { return (high - low) / cell + 2; }
};

struct GridPlan {
    GridAxis x, y;
    bool holds_a;       // Which set is in the grid. The boxes of the other one are the probes.
    bool sorts_probes;  // Sorted probes read the grid in order, which may pay for sorting them.
};

// The shares of a set that trials try to keep from being giants.
constexpr double regular_shares[] = {1.0, 0.997, 0.98, 0.85};

// A smaller share is tried only if it shrinks the area of the reach by this factor.
constexpr float least_reach_gain = 2;

// The reach is a little more than the boxes' size, and a giant a little less than the reach, because moving a
// box rounds its corners.
constexpr float reach_over_size = 1.03f;
constexpr float least_reach = 1e-3f;
constexpr float giant_over_reach = 0.999f;

// In reaches: the room around the first frame's boxes, and the cell that tuning starts from.
constexpr float border_reaches = 4;
constexpr float first_cell_reaches = 2;

// Cells grow by this factor until they are few enough.
constexpr float cell_growth = 1.5f;

// A plan that starts this many times slower than another is not tuned. On mixed_100k that would take minutes.
constexpr double hopeless_slowdown = 30;

// Tuning stretches the cells by each of these in turn, and keeps what takes less than this share of the time.
constexpr float stretches[] = {4, 2, 1.4f};
constexpr double clear_gain = 0.99;

// Every cell is cleared and summed in every frame, so their number follows the objects'. It also stays below
// 2^24, up to which floats count exactly.
constexpr double most_cells_an_object = 8;
constexpr double spare_cells = 64;
constexpr double most_cells = 8e6;

// A folded grid has about this much more columns than a square one, so that its rows do not line up.
constexpr double folded_stride_over_side = 1.3;

// A plan in which `share` of the set's boxes are regular on each axis.
GridPlan first_grid_plan(const Objects& set, double share, bool holds_a) {
    const auto axis = [&](float Object::*from, float Object::*to) {
        float low = INFINITY;
        float high = -INFINITY;
        std::vector<float> sizes;
        for (const Object& object : set) {
            low = std::min(low, object.*from);
            high = std::max(high, object.*from);
            sizes.push_back(object.*to - object.*from);
        }
        const auto largest_regular = sizes.begin() + std::ptrdiff_t(share * double(sizes.size() - 1));
        std::nth_element(sizes.begin(), largest_regular, sizes.end());
        const float reach = reach_over_size * *largest_regular + least_reach;
        const float border = border_reaches * reach;
        return GridAxis{low - border, high + border, reach, first_cell_reaches * reach};
    };
    return {axis(&Object::x1, &Object::x2), axis(&Object::y1, &Object::y2), holds_a, false};
}

GridPlan stretched(GridPlan plan, float wider, float taller) {
    plan.x.cell *= wider;
    plan.y.cell *= taller;
    return plan;
}

class CornerGrid : public Expert {
public:
    void prepare(const Scene& scene) override {
        Trials trials(scene);
        const std::vector<TimedPlan> starts = starting_plans(scene, trials);
        double fastest_start = Trials::never;
        for (const TimedPlan& start : starts) fastest_start = std::min(fastest_start, start.time);

        TimedPlan best{{}, Trials::never};
        for (const TimedPlan& start : starts) {
            if (start.time > hopeless_slowdown * fastest_start) continue;
            const TimedPlan tuned = tune(start, scene, trials);
            if (tuned.time < best.time) best = tuned;
        }
        adopt(best.plan, scene);
    }

private:
    struct TimedPlan {
        GridPlan plan;
        double time;
    };

    // A set in the order of its cells. Cell c has the places from start[c] to before start[c + 1].
    struct Table {
        std::vector<u32> start, order;
        std::vector<float> room;
        Columns boxes;
    };

    static constexpr u32 not_folded = ~0U;

    // A usable plan for each set that may go into the grid, and for each reach that is worth trying.
    std::vector<TimedPlan> starting_plans(const Scene& scene, Trials& trials) {
        std::vector<TimedPlan> plans;
        for (const bool holds_a : {false, true}) {
            if (holds_a ? scene.b_is_static : scene.same_set()) continue;
            float last_area = INFINITY;
            for (const double share : regular_shares) {
                GridPlan plan = first_grid_plan(holds_a ? scene.a : scene.b, share, holds_a);
                const float area = plan.x.reach * plan.y.reach;
                if (least_reach_gain * area > last_area) continue;
                last_area = area;
                while (!adopt(plan, scene)) plan = stretched(plan, cell_growth, cell_growth);
                plans.push_back({plan, trials.time(*this)});
            }
        }
        return plans;
    }

    // Changes the plan step by step, in coarse steps first, for as long as that makes it faster.
    TimedPlan tune(TimedPlan best, const Scene& scene, Trials& trials) {
        const auto improves = [&](const GridPlan& plan) {
            if (!adopt(plan, scene)) return false;
            const double time = trials.time(*this);
            if (time >= clear_gain * best.time) return false;
            best = {plan, time};
            return true;
        };
        const auto improves_by = [&](float wider, float taller) {
            return improves(stretched(best.plan, wider, taller));
        };
        for (const float more : stretches) {
            if (!scene.same_set()) {
                GridPlan toggled = best.plan;
                toggled.sorts_probes = !toggled.sorts_probes;
                improves(toggled);
            }
            const float less = 1 / more;
            bool has_improved = true;
            while (has_improved) {
                has_improved = improves_by(more, 1) || improves_by(1, more) || improves_by(less, 1) ||
                               improves_by(1, less) || improves_by(more, less) || improves_by(less, more);
            }
        }
        return best;
    }

    // Returns false if the plan cannot be used. Another must then be adopted before the next frame.
    bool adopt(const GridPlan& plan, const Scene& scene) {
        const double objects = double(scene.a.size() + scene.b.size());
        const double budget = std::min(most_cells, most_cells_an_object * objects + spare_cells);
        if (plan.x.cells() > budget || plan.y.cells() > most_cells) return false;
        plan_ = plan;
        stride_ = plan.x.cell_of(plan.x.high) + 1;
        fold_ = not_folded;
        cells_ = stride_ * (plan.y.cell_of(plan.y.high) + 1);
        if (plan.x.cells() * plan.y.cells() > budget) {
            if (!scene.same_set()) return false;
            // Rows start within a power of two of cells, between one and two for each object.
            const u32 size = 2U << std::ilogb(budget / most_cells_an_object);
            cells_ = size + stride_;
            fold_ = size - 1;
            stride_ = u32(folded_stride_over_side * std::sqrt(size)) | 1;
            // Rows within reach of each other must not share cells, or a pair could be found twice.
            const float columns_in_reach = 2 * (plan.x.reach / plan.x.cell + 2);
            const float rows_in_reach = plan.y.reach / plan.y.cell + 4;
            if (columns_in_reach > float(stride_) || rows_in_reach * float(stride_) > float(size))
                return false;
        }
        if (scene.b_is_static) build(grid_, scene.b);
        return true;
    }

    void find_pairs(const Scene& scene, Sink& sink) override {
        const Objects& held = plan_.holds_a ? scene.a : scene.b;
        if (scene.b_is_static) {
            // It was built once, but perhaps from another copy of the scene.
            grid_.boxes.objects = held.data();
        } else {
            build(grid_, held);
        }
        const Columns all = grid_.boxes;
        const size_t first_giant = grid_.start[cells_];

        if (scene.same_set()) {
            search_own_rows(first_giant, sink);
            search(all, 0, first_giant, Rows::below, sink);
            // A giant could reach a cell of a folded grid twice, so there it is tested against every box.
            const bool is_folded = fold_ != not_folded;
            if (!is_folded) search(all, first_giant, all.size, Rows::all, sink);
            all_against_earlier(all, first_giant, is_folded ? 0 : first_giant, sink);
            return;
        }

        const Objects& others = plan_.holds_a ? scene.b : scene.a;
        const auto probe = [&](const Columns& probes, size_t /*first*/) {
            search(probes, 0, probes.size, Rows::all, sink);
            all_against_all(all, first_giant, probes, !plan_.holds_a, sink);
        };
        if (plan_.sorts_probes) {
            build(probes_, others);
            probe(probes_.boxes, 0);
        } else {
            in_batches(room_, others, probe);
        }
    }

    // Notes the cell of each box in keys_. The giants have one more cell, after the last.
    void note_keys(const Objects& set) {
        keys_.resize(std::max(keys_.size(), set.size()));
        // Here and below, members are copied first, or the compiler would read them again after every store.
        u32* const keys = keys_.data();
        const GridAxis x = plan_.x;
        const GridAxis y = plan_.y;
        const u32 stride = stride_;
        const u32 fold = fold_;
        const u32 giants_cell = cells_;
        in_batches(room_, set, [=](const Columns boxes, size_t first) {
            u32* const key = keys + first;
            for (size_t k = 0; k < boxes.size; ++k) {
                const u32 is_wide = boxes.x2[k] - boxes.x1[k] > giant_over_reach * x.reach;
                const u32 is_tall = boxes.y2[k] - boxes.y1[k] > giant_over_reach * y.reach;
                const u32 cell = (y.cell_of(boxes.y1[k]) * stride & fold) + x.cell_of(boxes.x1[k]);
                key[k] = std::max(cell, (is_wide | is_tall) * giants_cell);
            }
        });
    }

    void build(Table& table, const Objects& set) {
        // Cells are counted two entries on and filled one entry on, which leaves each start where it belongs.
        table.start.assign(cells_ + 3, 0);
        table.order.resize(set.size() + lanes);
        note_keys(set);
        u32* const start = table.start.data();
        u32* const order = table.order.data();
        const u32* const keys = keys_.data();
        const u32 count = u32(set.size());
        for (u32 k = 0; k < count; ++k) ++start[keys[k] + 2];
        std::partial_sum(table.start.begin(), table.start.end(), start);
        for (u32 k = 0; k < count; ++k) {
            const u32 place = start[keys[k] + 1]++;
            order[place] = k;
        }
        table.boxes = gather(table.room, set.data(), count, order);
    }

    // Finds the pairs within each row, among the first `count` boxes. It tests a vector of boxes against
    // those 1, 2, 3... places on, until none of them reaches that far.
    void search_own_rows(size_t count, Sink& sink) {
        const Columns boxes = grid_.boxes;
        const GridAxis x = plan_.x;
        const GridAxis y = plan_.y;
        const u32 stride = stride_;
        const u32 fold = fold_;

        // The first and last cell that each box covers in its row, as floats so that the same tests serve.
        constexpr size_t padding = 2 * lanes;
        spans_.resize(2 * (count + padding));
        float* __restrict const first_cell = spans_.data();
        float* __restrict const last_cell = first_cell + count + padding;
        for (size_t k = 0; k < count; ++k) {
            const u32 row_start = y.cell_of(boxes.y1[k]) * stride & fold;
            first_cell[k] = float(int(row_start + x.cell_of(boxes.x1[k])));
            last_cell[k] = float(int(row_start + x.cell_of(boxes.x2[k])));
        }
        std::fill_n(first_cell + count, padding, NAN);

        collect<Against::own_lanes>(boxes, boxes, false, sink, [=](auto note) {
            for (size_t k = 0; k < count; k += lanes) {
                const Boxes these = boxes.from(k);
                const Floats end = load(last_cell + k);
                for (size_t j = k + 1;; ++j) {
                    const u32 in_reach = at_most(load(first_cell + j), end);
                    if (!in_reach) break;
                    note(k, j, in_reach & meet(these, boxes.from(j)));
                }
            }
        });
    }

    enum class Rows { all, below };

    // Tests the probes from `begin` to before `end` against the runs that they reach, in all rows or only in
    // those below their own. Each step is a loop over a batch, so that few branches depend on the data.
    void search(const Columns probes, size_t begin, size_t end, Rows rows, Sink& sink) const {
        const Columns all = grid_.boxes;
        const GridAxis x = plan_.x;
        const GridAxis y = plan_.y;
        const u32 stride = stride_;
        const u32 fold = fold_;
        const u32* const start = grid_.start.data();
        const bool skips_own_row = rows == Rows::below;
        const float reach_up = skips_own_row ? 0 : y.reach;
        collect(probes, all, plan_.holds_a, sink, [=](auto note) {
            for (size_t base = begin; base < end; base += batch) {
                const size_t count = std::min(batch, end - base);

                // The cells that each probe reaches. `right` is one beyond them.
                u32 row[batch], last_row[batch], left[batch], right[batch];
                for (size_t k = 0; k < count; ++k) {
                    row[k] = y.cell_of(probes.y1[base + k] - reach_up) + skips_own_row;
                    last_row[k] = y.cell_of(probes.y2[base + k]);
                    left[k] = x.cell_of(probes.x1[base + k] - x.reach);
                    right[k] = x.cell_of(probes.x2[base + k]) + 1;
                }

                // The probes that have rows left.
                u32 active[batch];
                size_t active_count = 0;
                for (u32 k = 0; k < count; ++k) {
                    active[active_count] = k;
                    active_count += row[k] <= last_row[k];
                }

                // A pass lists the run in the next row of each, unless it is empty, and then tests the runs.
                while (active_count > 0) {
                    u32 run_probe[batch], run_begin[batch], run_end[batch];
                    size_t runs = 0;
                    size_t still_active = 0;
                    for (size_t i = 0; i < active_count; ++i) {
                        const u32 k = active[i];
                        const u32* const cells = start + (row[k] * stride & fold);
                        const u32 from = cells[left[k]];
                        const u32 to = cells[right[k]];
                        run_probe[runs] = k;
                        run_begin[runs] = from;
                        run_end[runs] = to;
                        runs += from < to;
                        active[still_active] = k;
                        still_active += row[k] < last_row[k];
                        ++row[k];
                    }
                    active_count = still_active;

                    for (size_t run = 0; run < runs; ++run) {
                        const size_t k = base + run_probe[run];
                        const Boxes probe = probes.one(k);
                        size_t j = run_begin[run];
                        for (; j + lanes < run_end[run]; j += lanes) note(k, j, meet(probe, all.from(j)));
                        const u32 within_run = (1U << (run_end[run] - j)) - 1;
                        note(k, j, meet(probe, all.from(j)) & within_run);
                    }
                }
            }
        });
    }

    GridPlan plan_{};
    u32 stride_ = 0;  // Row r starts at cell r * stride_ & fold_.
    u32 fold_ = 0;
    u32 cells_ = 0;
    Table grid_{}, probes_{};
    std::vector<u32> keys_;
    std::vector<float> room_, spans_;
};

}  // namespace

std::unique_ptr<Expert> make_corner_grid() { return std::make_unique<CornerGrid>(); }

}  // namespace race::expert
