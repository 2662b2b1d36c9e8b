// Every number in the broad phase that was found by measuring.
#pragma once

#include <cstddef>
#include <cstdint>

#ifndef TUNE
#define TUNE(type, name, value) inline constexpr type name = value;
#endif

namespace hantei::detail::tuning {

TUNE(double, join_fixed_steps, 500)
TUNE(double, join_steps_per_box_self, 6)
TUNE(double, join_steps_per_box, 3)
TUNE(std::size_t, most_grid_boxes, 150000)
TUNE(std::size_t, strip_boxes, 16000)
TUNE(std::size_t, least_strip_boxes, 512)
TUNE(std::size_t, least_boxes_per_worker, 8192)
TUNE(std::size_t, strips_per_worker, 4)
TUNE(std::size_t, samples_per_strip, 16)
TUNE(double, starts_per_crossing, 4)
TUNE(double, largest_strip_share, 0.9)
TUNE(double, most_strip_pairs, 1.2)
inline constexpr unsigned most_depth = 48;

TUNE(std::size_t, many_per_culling_box, 8)
TUNE(std::size_t, lanes_per_window, 1)
TUNE(std::size_t, least_mapped, 1024)
TUNE(std::size_t, many_per_mapped_box, 16)
TUNE(std::int32_t, most_map_reach, 8)
TUNE(std::size_t, most_map_cells, 32768)
TUNE(std::size_t, targets_per_probe, 8)

inline constexpr std::size_t own_batch_hits = 64;
inline constexpr std::size_t scan_batch = 256;

constexpr std::size_t first_sweep_steps(unsigned lanes) { return lanes == 16 ? 6 : 4; }
TUNE(std::size_t, large_sample_boxes, 4096)
TUNE(double, row_height_self, 12)
TUNE(double, row_height, 24)
TUNE(double, most_row_boxes, 14)
TUNE(double, least_row_boxes, 2)
TUNE(double, most_column_boxes, 1)
TUNE(double, least_column_boxes, 0.125)
TUNE(double, slots_per_box, 1)
TUNE(double, slots_per_probe, 0.25)
TUNE(double, most_probe_slots, 8192)
TUNE(double, oversize_width, 3)
TUNE(double, entry_cost, 3.5)
TUNE(double, run_cost, 1.2)
TUNE(double, step_cost, 2.5)
TUNE(std::uint32_t, slots_per_run, 32)
TUNE(std::int64_t, first_tests_per_box, 8)
TUNE(std::int64_t, tests_per_box, 64)
TUNE(std::int64_t, tests_per_pair, 24)
TUNE(std::int64_t, tests_per_run, 8)

TUNE(std::size_t, first_pairs_per_object, 4)
TUNE(std::size_t, first_pairs, 64)
TUNE(std::size_t, least_sampled_pairs, 16384)
TUNE(std::size_t, least_page_rows, 16)
TUNE(double, most_forbidden_per_box, 2)
TUNE(double, least_allowed_share, 0.5)

TUNE(std::size_t, most_inserted_pairs, 12)
TUNE(std::size_t, least_prefetched_scatter, 4096)
TUNE(std::size_t, least_prefetched_bytes, 1 << 20)
TUNE(std::size_t, cull_pause_batches, 16)
TUNE(std::size_t, band_pairs, 16384)
TUNE(std::size_t, most_unbanded_pairs, 65536)
TUNE(std::size_t, most_buckets, 32768)
TUNE(std::size_t, pairs_per_bucket, 1)

}  // namespace hantei::detail::tuning
