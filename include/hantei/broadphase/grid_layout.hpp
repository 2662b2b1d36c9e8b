// Chooses the size of a grid's cells and of its table, and which set goes into it, from a sample of the
// boxes.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "../core/bits.hpp"
#include "kernel_table.hpp"
#include "set_sample.hpp"
#include "sides.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// The cells for one choice of the set that goes into the table.
class CellSize {
public:
    // For a set against itself, `probes` is all zeros.
    HANTEI_DETAIL_NOINLINE CellSize(const SetSample& table, const SetSample& probes, KeyKind kind)
        : table_(table), probes_(probes), kind_(kind) {
        const bool is_self = probes.count == 0;
        const double area = table.x.extent * table.y.extent;
        const double spacing = std::sqrt(area / table.count);
        slots_ = larger(tuning::slots_per_box * table.count,
                        smaller(tuning::slots_per_probe * probes.count, tuning::most_probe_slots));

        // Taller rows make fewer ghosts but longer runs. The sum of those two costs is least at this height.
        // Points count as small boxes, which spares a division by zero.
        const double point = spacing / 16;
        const double crossing =
            is_self ? table.y.typical
                    : probes.y.typical + table.y.typical * smaller(1.0, table.count / probes.count);
        const double reach = table.x.typical + probes.x.typical;
        double height = spacing * std::sqrt((is_self ? tuning::row_height_self : tuning::row_height) *
                                            (crossing + point) / (reach + point));

        // Boxes in clusters lie far closer together than `spacing`, so cells also stay near the boxes' own
        // size.
        height = at_most_unless_zero(height, tuning::most_row_boxes * (table.y.mean + probes.y.mean));
        y_exponent_ = nearest_exponent(larger(height, tuning::least_row_boxes * table.y.large));

        double width = area / (slots_ * smaller(row_height(), table.y.extent));
        width = at_most_unless_zero(width, tuning::most_column_boxes * (table.x.mean + probes.x.mean));
        x_exponent_ =
            nearest_exponent(larger(width, tuning::least_column_boxes * (table.x.large + probes.x.typical)));
    }

    // Of building the table and probing it, in about nanoseconds.
    HANTEI_DETAIL_NOINLINE double cost(unsigned lanes) const {
        const double entries = table_.count * (1 + table_.y.typical / row_height());
        const double runs = probes_.count * (1 + smaller(probes_.y.mean, table_.y.extent) / row_height());
        const double run_length =
            entries * smaller(1.0, row_height() / table_.y.extent) *
            smaller(1.0, (table_.x.large + probes_.x.typical + column_width()) / table_.x.extent);
        const double steps = smaller(run_length, 1 + run_length / lanes);
        return tuning::entry_cost * entries + runs * (tuning::run_cost + tuning::step_cost * steps);
    }

    HANTEI_DETAIL_NOINLINE GridLayout layout() const {
        constexpr double least_slots = 64, most_slots = 1 << 29;
        const double span = tuning::oversize_width * table_.x.large / column_width() + 2;
        const double columns = table_.x.extent / column_width() + 2 * span + 2;
        const double rows = table_.y.extent / row_height() + 1;

        GridLayout layout;
        layout.is_self = probes_.count == 0;
        layout.x = Quantiser(kind_, x_exponent_, table_.x.start);
        layout.y = Quantiser(kind_, y_exponent_, table_.y.start);
        const double wanted = rows * columns <= 2 * slots_ ? rows * columns : slots_;
        layout.slot_bits =
            bit_width(static_cast<std::uint32_t>(larger(least_slots, smaller(wanted, most_slots))) - 1);

        // The sweep would pair a box with a ghost twice if rows that are one or two apart began within twice
        // the span of each other. Either step keeps them further apart than that.
        layout.max_span = static_cast<Key>(smaller(span, layout.slot_count() / 16.0));
        const bool fits_whole = rows >= 3 && rows * columns <= layout.slot_count();
        layout.row_step = fits_whole ? static_cast<std::uint32_t>(layout.slot_count() / rows)
                                           << (32 - layout.slot_bits)
                                     : golden_step;
        // The sample's first cell gets the first slot, so that a world which fits does not wrap round the
        // table's end.
        layout.first_slot = 0 - layout.slot(static_cast<std::uint32_t>(layout.y.origin),
                                            static_cast<std::uint32_t>(layout.x.origin));
        return layout;
    }

private:
    static double at_most_unless_zero(double value, double limit) {
        return limit > 0 ? smaller(value, limit) : value;
    }

    int nearest_exponent(double size) const { return Quantiser::nearest_exponent(size, kind_); }
    double column_width() const { return power_of_two(x_exponent_); }
    double row_height() const { return power_of_two(y_exponent_); }

    const SetSample& table_;
    const SetSample& probes_;
    KeyKind kind_;
    double slots_;  // About how many the table should have.
    int x_exponent_, y_exponent_;
};

struct GridPlan {
    GridLayout layout;
    bool stores_a;  // Whether the first set goes into the table, and the second probes it.
};

HANTEI_DETAIL_NOINLINE inline GridPlan plan_grid(const Sides& sides, KeyKind kind, unsigned lanes) {
    const SetSample a = sample_set(sides.a, kind);
    const SetSample b = sides.is_self ? SetSample{} : sample_set(sides.b, kind);
    const CellSize of_a(a, b, kind);
    if (sides.is_self) return {of_a.layout(), true};
    const CellSize of_b(b, a, kind);
    const bool stores_a = of_a.cost(lanes) < of_b.cost(lanes);
    return {(stores_a ? of_a : of_b).layout(), stores_a};
}

}  // namespace hantei::detail
