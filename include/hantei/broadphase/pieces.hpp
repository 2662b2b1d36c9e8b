// A long diagonal shape, or the path of a fast mover, fills little of its bounds, and would be paired with
// all that lies in them. So its box is replaced by a staircase of small pieces along its band.
//
// In a check each piece gets an id of its own, in the order of the objects. The search is then the usual one,
// and its pairs are merged back into pairs of objects.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "../core/bits.hpp"
#include "../core/result.hpp"
#include "../core/sort.hpp"
#include "api.hpp"
#include "sample.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// How far rounding may move a coordinate from `low` to `high`, on its way to a key and then to one that is
// worked out from that. For floats this is twice the sum of those two roundings and `Encoding::high_offset`.
inline double key_error(double low, double high, KeyKind kind) {
    return kind == KeyKind::floats ? 0x1p-21 * larger(-low, high) : 2;
}

inline bool is_infinite(const KeyBox& box, KeyKind kind) {
    const Key infinity = infinity_bits<float>;
    return kind == KeyKind::floats &&
           (smaller(box.x1, box.y1) <= -infinity || larger(box.x2, box.y2) >= infinity);
}

// Splits boxes that are to be tested against a set.
class Splitter {
public:
    // `others` is a sample of that set, and `band_width` the mean width of its own shapes' bands.
    Splitter(const SetSample& others, KeyKind kind, double band_width = 1)
        : others_(others),
          kind_(kind),
          length_(tuning::piece_spacings * larger(std::sqrt(others.x.extent * others.y.extent / others.count),
                                                  band_width * smaller(others.x.typical, others.y.typical))) {
    }

    // A quick test, which spares most boxes the working out of their bands.
    HANTEI_DETAIL_INLINE bool is_large(const KeyBox& box) const {
        const double least = tuning::least_pieces * length_;
        return HANTEI_DETAIL_UNLIKELY(extent_of(box, Axis::x, kind_) >= least) &&
               extent_of(box, Axis::y, kind_) >= least;
    }

    // How many pieces a large box should become. With more, the extra probes would cost more than the
    // candidates that they save.
    std::size_t count(const KeyBox& box, const Band& band) const {
        if (is_infinite(box, kind_)) return 1;
        const double candidates =
            others_.count * covered(box, Axis::x, others_.x) * covered(box, Axis::y, others_.y);
        const double wanted =
            smaller(smaller(extent_of(box, Axis::x, kind_), extent_of(box, Axis::y, kind_)) / length_,
                    candidates / tuning::candidates_per_piece);
        const double pieces = smaller(smaller<double>(wanted, 2 / band.width), tuning::most_pieces);
        return pieces < tuning::least_pieces ? 1 : static_cast<std::size_t>(pieces);
    }

    // Piece `k` of `count`. Along each axis, the pieces' ends all ascend or all descend.
    KeyBox piece(const KeyBox& box, const Band& band, std::size_t k, std::size_t count) const {
        HANTEI_DETAIL_ASSERT(k < count && band.width < 1);
        const double step = (1.0 - band.width) / static_cast<double>(count), length = step + band.width;
        const double x = step * static_cast<double>(k),
                     y = step * static_cast<double>(band.rises ? k : count - 1 - k);
        return {key_at(box, Axis::x, x, -1), key_at(box, Axis::y, y, -1), key_at(box, Axis::x, x + length, 1),
                key_at(box, Axis::y, y + length, 1)};
    }

private:
    // The share of the set's extent that the box covers.
    double covered(const KeyBox& box, Axis axis, const AxisSample& sample) const {
        const double start = value_of(sample.start, kind_);
        const double from = larger(value_of(box.low(axis), kind_), start);
        return larger(0.0, smaller(value_of(box.high(axis), kind_), start + sample.extent) - from) /
               sample.extent;
    }

    // The key at this share of the box's extent. To allow for rounding, it is moved a little in the direction
    // `outward`, which is 1 or -1, but it stays within the box.
    Key key_at(const KeyBox& box, Axis axis, double share, double outward) const {
        const double low = value_of(box.low(axis), kind_), high = value_of(box.high(axis), kind_);
        const Key key = key_near(low + (high - low) * share + outward * key_error(low, high, kind_), kind_);
        return larger(box.low(axis), smaller(key, box.high(axis)));
    }

    SetSample others_;
    KeyKind kind_;
    double length_;  // Of a piece's shorter side.
};

// Tells which boxes lie wholly outside a band.
class BandTest {
public:
    BandTest(const KeyBox& bounds, const Band& band, KeyKind kind) : kind_(kind), width_(band.width) {
        for (const Axis axis : {Axis::x, Axis::y}) {
            const double low = value_of(bounds.low(axis), kind), high = value_of(bounds.high(axis), kind);
            // Upside down, a falling band rises.
            (axis == Axis::x ? x_ : y_) =
                axis == Axis::x || band.rises ? Scale{low, 1 / (high - low)} : Scale{high, 1 / (low - high)};
            width_ += 2 * key_error(low, high, kind) / (high - low);
        }
    }

    // It has no branch, so that a loop over it can be vectorised.
    HANTEI_DETAIL_INLINE bool misses(const KeyBox& box) const {
        const double x1 = share(box.x1, x_), x2 = share(box.x2, x_), y1 = share(box.y1, y_),
                     y2 = share(box.y2, y_);
        return larger(x1 - larger(y1, y2), smaller(y1, y2) - x2) > width_;
    }

private:
    struct Scale {
        double start, factor;
    };

    HANTEI_DETAIL_INLINE double share(Key key, const Scale& scale) const {
        return (value_of(key, kind_) - scale.start) * scale.factor;
    }

    KeyKind kind_;
    double width_;
    Scale x_{}, y_{};
};

// One side of a check, with its long diagonals in pieces.
class SplitSide {
public:
    // What `split` takes for each box that it gives, and what the search then takes for each extra one.
    static constexpr std::size_t bytes_per_box =
        sizeof(KeyBox) + 2 * sizeof(Id) + sizeof(Layers) + sizeof(Band);
    static constexpr std::size_t bytes_per_piece = 128;

    // A side that stays whole.
    explicit SplitSide(const ProblemSide& side) : side_(side) {}

    // Decides which boxes are worth splitting for a search against `other`.
    void plan(const ProblemSide& other, KeyKind kind) {
        if (!side_.bands.read || other.boxes.count < tuning::least_split_against) return;
        const SetSample sample = sample_set(other.boxes, kind);
        if (sample.count == 0 || !has_large(Splitter(sample, kind, 0))) return;
        splitter_.emplace(sample, kind, mean_band_width(other));
        for (std::size_t k = 0; k < side_.boxes.count; ++k) extra_ += pieces_of(k).count - 1;
    }

    // How many more boxes it has than before.
    std::size_t extra() const { return extra_; }
    std::size_t boxes() const { return extra_ == 0 ? 0 : side_.boxes.count; }

    // Splits more coarsely, so that only this share of the extra boxes is made.
    void reduce(double share) {
        HANTEI_DETAIL_ASSERT(0 <= share && share < 1);
        share_ = share;
        extra_ = static_cast<std::size_t>(share * static_cast<double>(extra_) + 1) * (extra_ > 0 ? 1 : 0);
    }

    Bytes bytes() const {
        const std::size_t count = side_.boxes.count + extra_;
        return extra_ == 0
                   ? 0
                   : BoxStore::bytes(count) + bytes_for<Id>(count) + bytes_for<Band>(side_.boxes.count) +
                         (side_.layers.by_id ? bytes_for<Layers>(count) : 0);
    }

    HANTEI_DETAIL_NOINLINE ProblemSide split(Arena& arena) {
        if (extra_ == 0) return side_;
        const std::size_t most = side_.boxes.count + extra_;
        BoxStore store = BoxStore::take(arena, most);
        Id* const owners = arena.take<Id>(most);
        bands_used_ = arena.take<Band>(side_.boxes.count);
        Layers* const layers = side_.layers.by_id ? arena.take<Layers>(most) : nullptr;
        for (std::size_t k = 0; k < side_.boxes.count; ++k) {
            const Pieces pieces = pieces_of(k);
            const KeyBox& box = side_.boxes.box[k];
            bands_used_[k] = pieces.count == 1 ? Band{} : pieces.band;
            for (std::size_t piece = 0; piece < pieces.count; ++piece) {
                owners[store.count] = static_cast<Id>(k);
                if (layers) layers[store.count] = side_.layers[side_.boxes.id[k]];
                store.push_back(
                    pieces.count == 1 ? box : splitter_->piece(box, pieces.band, piece, pieces.count),
                    static_cast<Id>(store.count));
            }
        }
        HANTEI_DETAIL_ASSERT(store.count <= most);
        owners_ = owners;
        return {{store.box, store.id, store.count, true}, store.count, {layers}, {}};
    }

    // The object of a box that `split` gave.
    HANTEI_DETAIL_INLINE Id owner(Id id) const { return owners_ ? side_.boxes.id[owners_[id]] : id; }

    // The test of that object's band, if the object was split.
    std::optional<BandTest> band_test(Id id, KeyKind kind) const {
        if (!owners_ || bands_used_[owners_[id]].width >= 1) return std::nullopt;
        return BandTest(side_.boxes.box[owners_[id]], bands_used_[owners_[id]], kind);
    }

private:
    struct Pieces {
        std::size_t count;
        Band band;
    };

    bool has_large(const Splitter splitter) const {
        for (const KeyBox& box : Span<const KeyBox>{side_.boxes.box, side_.boxes.count}) {
            if (splitter.is_large(box)) return true;
        }
        return false;
    }

    static double mean_band_width(const ProblemSide& side) {
        if (!side.bands.read) return 1;
        const Sampler positions(small_sample, side.boxes.count);
        double sum = 0;
        for (std::size_t k = 0; k < small_sample; ++k) sum += side.bands(side.boxes.id[positions[k]]).width;
        return sum / small_sample;
    }

    HANTEI_DETAIL_INLINE Pieces pieces_of(std::size_t position) const {
        const KeyBox& box = side_.boxes.box[position];
        if (!splitter_->is_large(box)) return {1, {}};
        const Band band = side_.bands(side_.boxes.id[position]);
        return {1 + static_cast<std::size_t>(share_ * static_cast<double>(splitter_->count(box, band) - 1)),
                band};
    }

    const ProblemSide& side_;
    std::optional<Splitter> splitter_;
    std::size_t extra_ = 0;
    double share_ = 1;
    const Id* owners_ = nullptr;  // For each box that `split` gave, its position before.
    Band* bands_used_ = nullptr;  // By that position.
};

// Turns sorted pairs of pieces into sorted pairs of objects, a row at a time.
class PieceMerger {
public:
    static Bytes bytes(std::size_t columns) {
        return 2 * bytes_for<Id>(columns) + bytes_for<std::uint64_t>(words_for(columns));
    }

    PieceMerger(const SplitSide& a, const SplitSide& b, const Problem& problem, Arena arena, Receiver receive)
        : a_(a),
          b_(b),
          keys_of_b_(problem.b.boxes.ids_are_positions ? problem.b.boxes.box : nullptr),
          kind_(problem.kind),
          is_one_set_(problem.pairing != Pairing::two_sets),
          receive_(receive),
          row_{arena.take<Id>(problem.b.size), arena.take<Id>(problem.b.size), 0},
          is_in_row_(arena.take_zeroed<std::uint64_t>(words_for(problem.b.size))) {}

    BatchResult operator()(const Batch& batch) {
        HANTEI_DETAIL_ASSERT(batch.is_sorted);
        for (std::size_t k = 0; k < batch.pairs.count && !has_stopped_; ++k) {
            const Id i = a_.owner(batch.pairs.i[k]), j = b_.owner(batch.pairs.j[k]);
            HANTEI_DETAIL_ASSERT(i_ == no_row || i_ <= i);
            if (i != i_) finish_row();
            i_ = i;
            latest_piece_ = batch.pairs.i[k];
            if (has_bit(is_in_row_, j) || (is_one_set_ && i == j)) continue;
            set_bit(is_in_row_, j);
            row_.j[row_.count++] = j;
            if (keys_of_b_) HANTEI_DETAIL_PREFETCH(keys_of_b_ + j);
        }
        return {has_stopped_, no_row, {}};
    }

    void finish_row() {
        Span<Id> row{row_.j, std::exchange(row_.count, 0)};
        if (row.size == 0 || has_stopped_) return;
        for (const Id j : row) is_in_row_[j / 64] = 0;
        // About half of what a staircase touches misses the band, and this test costs far less than the
        // shapes'.
        if (const std::optional<BandTest> band =
                keys_of_b_ ? a_.band_test(latest_piece_, kind_) : std::nullopt)
            row = keep_if(row, [test = *band, keys = keys_of_b_](Id j) { return !test.misses(keys[j]); });
        if (row.size == 0) return;
        sort_by_key(row, row_.i);
        for (Id& i : Span<Id>{row_.i, row.size}) i = i_;
        has_stopped_ = receive_({{row_.i, row_.j, row.size}, true}).stops;
    }

private:
    const SplitSide &a_, &b_;
    const KeyBox* keys_of_b_;  // By id, or null if they are not stored so.
    KeyKind kind_;
    bool is_one_set_;
    Receiver receive_;
    Id i_ = no_row, latest_piece_ = 0;
    PairSpan row_;
    std::uint64_t* is_in_row_;
    bool has_stopped_ = false;
};

// See `search_in_pieces` in api.hpp.
inline void split_and_search(const Problem& problem, Settings settings, TakeScratch take, Receiver receive) {
    const bool has_two_sets = problem.pairing == Pairing::two_sets;
    SplitSide a(problem.a), second(problem.b);
    a.plan(problem.b, problem.kind);
    if (has_two_sets) second.plan(problem.a, problem.kind);
    const SplitSide& b = has_two_sets ? second : a;

    // The pieces get half of what is allowed for pairs.
    const Bytes allowed = settings.pair_buffer_bytes / 2, extra = Bytes{a.extra()} + second.extra();
    const Bytes fixed =
        SplitSide::bytes_per_box * (Bytes{a.boxes()} + second.boxes()) + PieceMerger::bytes(problem.b.size);
    if (extra == 0 || fixed >= allowed || problem.objects() > max_set_size / 2)
        return find_pairs(problem, settings, take, receive);
    const Bytes most = smaller<Bytes>(
        (allowed - fixed) / (SplitSide::bytes_per_box + SplitSide::bytes_per_piece), max_set_size / 4);
    for (SplitSide* side : {&a, &second}) {
        if (extra > most) side->reduce(static_cast<double>(most) / static_cast<double>(extra));
    }
    settings.pair_buffer_bytes /= 2;

    Arena arena = take(Purpose::pieces, a.bytes() + second.bytes());
    Problem split = problem;
    split.a = a.split(arena);
    split.b = has_two_sets ? second.split(arena) : split.a;
    split.keeps_order = true;
    PieceMerger merger(a, b, problem, take(Purpose::piece_rows, PieceMerger::bytes(problem.b.size)), receive);
    find_pairs(split, settings, take, Receiver(&merger));
    merger.finish_row();
}

}  // namespace hantei::detail
