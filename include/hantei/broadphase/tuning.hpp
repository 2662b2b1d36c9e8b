// Every number in the broad phase that was found by measuring. None can change which pairs are found.
//
// The names in brackets are the benchmarks that set each: scenes of bench/race, `sizes` for its suite of that
// name, and cases of the bench_ programs. Most numbers lie on a plateau, where half or twice the value costs
// a few percent.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hantei::detail::tuning {

// The direct search

// It takes a check whose smaller set has at most this many, or whose two sizes have at most this product.
// [sizes]
inline constexpr std::size_t most_direct_few = 16;
inline constexpr std::size_t most_direct_pairs = 1024;

// Up to this many objects, copying them all costs less than sifting them where they lie. [sizes]
inline constexpr std::size_t most_unsifted = 32;

// From this many pairs on, it judges by their rate whether the broad phase should take over.
inline constexpr std::size_t least_foreseen_pairs = 64;

// In a large set, the broad phase is faster once there is a pair for fewer objects than this.
inline constexpr std::size_t least_objects_per_direct_pair = 24;

// The planner

// What any other method costs, counted in the vector tests that brute force would make in that time: once,
// and for each box. [sizes, asteroids_200, arcade_100x100, breakout_3x200]
inline constexpr std::uint64_t join_fixed_steps = 500;
inline constexpr std::uint64_t join_steps_per_box_self = 3;
inline constexpr std::uint64_t join_steps_per_box = 3;

// A larger grid misses the cache so often that cutting strips first is faster. [sizes, armies_50kx50k]
inline constexpr std::size_t most_grid_boxes = 150'000;

// Brute force

// With up to this many targets for each probe, probes fill the lanes even if they are few.
// [bench_hidden_costs]
inline constexpr std::size_t targets_per_probe = 8;

// Pairs are handed over about this many at a time. [pile_2k]
inline constexpr std::size_t scan_batch = 256;

// The grid's cells

// From this many boxes on, a larger sample pays for itself. [sizes]
inline constexpr std::size_t large_sample_boxes = 4096;

// The square of a row's height, in mean distances between boxes. [uniform_10k; shooter_2kx200,
// respawn_4kx500]
inline constexpr double row_height_self = 12;
inline constexpr double row_height = 24;

// A point counts as a box of this size, in mean distances between boxes.
inline constexpr double point_spacings = 1.0 / 16;

// Limits on a row's height and a column's width, in boxes. [islands_100k, crossroads_20k, mixed_100k,
// horde_10k]
inline constexpr double most_row_boxes = 20;
inline constexpr double least_row_boxes = 2;
inline constexpr double most_column_boxes = 1;
inline constexpr double least_column_boxes = 0.125;

// The size of the table. Many probes make more slots pay, while those stay in the cache. [uniform_10k,
// bullet_cloud]
inline constexpr double slots_per_box = 1;
inline constexpr double slots_per_probe = 0.25;
inline constexpr double most_probe_slots = 8192;

// A box this many times as wide as the sample's large ones is oversize. [mixed_100k]
inline constexpr double oversize_width = 3;

// In nanoseconds: entering a box, finding a run, and testing a vector of it. They choose the set that goes
// into the table. [shooter_2kx200, survivors_300x3k, tower_2kx5k, pools_8kx4k]
inline constexpr double entry_cost = 3;
inline constexpr double run_cost = 1.2;
inline constexpr double step_cost = 2.5;

// The grid's search

// The sweep tests each entry against this many that follow, before it asks whether it must go on.
// [uniform_10k]
constexpr std::size_t first_sweep_steps(unsigned lanes) { return lanes == 16 ? 6 : 4; }

// Finding a run costs as much as reading the entries of this many slots. [beams_200x20k, one_infinite_box]
inline constexpr std::uint32_t slots_per_run = 32;

// The budget, in box tests: what a grid starts with, what it earns, and what finding a run costs.
// [bench_layouts]
inline constexpr std::int64_t first_tests_per_box = 8;
inline constexpr std::int64_t tests_per_box = 64;
inline constexpr std::int64_t tests_per_pair = 24;
inline constexpr std::int64_t tests_per_run = 8;

// Strips and workers

// A strip that is cut to fit the cache gets this many boxes. [uniform_1m]
inline constexpr std::size_t strip_boxes = 32'000;

// Where a grid has failed, this many strips are cut, unless they would have fewer boxes than this.
// [bench_layouts]
inline constexpr std::size_t strips_after_grid = 16;
inline constexpr std::size_t least_strip_boxes = 512;

// The sample that places the lines has this many boxes for each strip. [bench_layouts, bench_threads]
inline constexpr std::size_t samples_per_strip = 16;

// A line is drawn only once this many boxes have started for each one that crosses it. [thin_pinwheel]
inline constexpr double starts_per_crossing = 4;

// Strips are of no use if the largest, or all together, keep more than this share of the possible pairs.
// [thin_nested_corners]
inline constexpr double largest_strip_share = 0.9;
inline constexpr double most_strip_pairs = 1.2;

// A worker needs this many boxes to be worth waking, and this many strips to get a fair share.
// [bench_threads]
inline constexpr std::size_t least_boxes_per_worker = 8192;
inline constexpr std::size_t strips_per_worker = 4;

// Culling

// A set is culled if it is this many times as large as the other. [shooter_2kx200, survivors_300x3k]
inline constexpr std::size_t many_per_culling_box = 8;

// A map pays from this many boxes on, plus so many for each that is drawn on it. [digger_500x20k,
// respawn_4kx500]
inline constexpr std::size_t least_mapped = 1024;
inline constexpr std::size_t many_per_mapped_box = 16;

// A map fits the first cache, and judges boxes of up to this many cells. [rain_100kx100, digger_500x20k]
inline constexpr std::size_t most_map_cells = 32'768;
inline constexpr std::int32_t most_mapped_extent = 8;

// If culling keeps more than this many boxes of a batch, it pauses for this many batches. [beams_200x20k,
// shooter_2kx200]
inline constexpr std::size_t most_kept_of_batch = 192;
inline constexpr std::size_t cull_pause_batches = 16;

// Objects that take this much memory are prefetched while others are culled. [danmaku_20kx1, spiral_10kx4]
inline constexpr std::size_t least_prefetched_bytes = std::size_t{1} << 16;

// Long diagonals

// They are split only against a set of this many. [bench_cliffs]
inline constexpr std::size_t least_split_against = 256;

// A piece's shorter side is this many mean distances between that set's boxes. [bench_cliffs]
inline constexpr double piece_spacings = 2;

// A box gets at most one piece for this many candidates that it would have if it stayed whole. [bench_cliffs]
inline constexpr double candidates_per_piece = 8;

// A box that is split becomes at least and at most this many pieces. [bench_cliffs]
inline constexpr double least_pieces = 4;
inline constexpr double most_pieces = 1024;

// Parallel ones are sheared instead, if that leaves at most this share of the boxes' area. [bench_cliffs]
inline constexpr double most_sheared_share = 1.0 / 32;

// Layers

// Layers are searched apart if they allow less than this share of all pairs, or rule out this many overlaps
// for each box. [bullet_cloud]
inline constexpr double least_allowed_share = 0.5;
inline constexpr double most_forbidden_per_box = 2;

// The pair buffer

// Its first size, and the factor by which it grows. [horde_10k, board_10k]
inline constexpr std::size_t first_pairs = 64;
inline constexpr std::size_t first_pairs_per_object = 4;
inline constexpr std::size_t buffer_growth = 4;

// Before a buffer for more pairs than this is filled, a sample looks for dense rows. [pile_stop_at_first]
inline constexpr std::size_t least_sampled_pairs = 16'384;

// A row is dense if it hits this many of the sample.
inline constexpr std::size_t dense_row_hits = 2;

// A whole check is judged by this many rows. Each counts for at most this many hits, so that one huge box
// does not decide.
inline constexpr std::size_t density_rows = 24;
inline constexpr std::size_t most_counted_hits = 12;

// If the pairs do not all fit, the first page has the rows divided by this. After that, a page is meant to
// fill this share of the buffer, and grows or shrinks by at most this factor. Very few rows are brute force.
// [growth]
inline constexpr std::size_t first_page_part = 8;
inline constexpr double page_fill = 0.75;
inline constexpr std::size_t page_step = 4;
inline constexpr std::size_t least_page_rows = 16;

// Sorting

// Up to this many pairs get an insertion sort. [sizes]
inline constexpr std::size_t most_inserted_pairs = 12;

// Beyond this many pairs the sort works in partitions of about this many, and several for each worker.
// [uniform_1m, bench_threads]
inline constexpr std::size_t most_unpartitioned_pairs = 65'536;
inline constexpr std::size_t partition_pairs = 16'384;
inline constexpr std::size_t partitions_per_worker = 8;

// The counters of more buckets than this would not fit the cache. [horde_10k]
inline constexpr std::size_t most_buckets = 32'768;

}  // namespace hantei::detail::tuning
