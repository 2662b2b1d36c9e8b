// The candidates of a check in a world that wraps round, by one ordinary search.
//
// A box that lies far outside is first brought into the world. A box of the first set that is near a rim may
// also meet the second set through another of its images. Those few images are put in front of the first set,
// so the search finds their pairs before all others. These are kept, and merged into the rest as that comes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "../narrowphase/images.hpp"
#include "run.hpp"

namespace hantei::detail {

template <class T>
class WrappedPairs {
    using R = Raw<T>;
    using F = Precise<T>;

public:
    // Is told the set, 0 or 1, and the id of an object whose box is larger than half the world. That box may
    // cover a motion.
    using Oversize = FunctionRef<void(int, Id)>;

    // As `find_candidates`.
    template <bool MayLookUp>
    HANTEI_DETAIL_NOINLINE static void find(Context& context, Scratch& scratch, const Torus<R>& torus,
                                            const Source<T>& a, const Source<T>& b, Problem& problem,
                                            Oversize oversize, Receiver receive, Result& result) {
        WrappedPairs pairs(scratch, torus, problem.pairing, oversize, receive);
        const bool has_two_sets = problem.pairing == Pairing::two_sets;
        // An Index that may hold too large an object is read as a plain set, which raises the error.
        const bool keeps_index = has_two_sets && b.index && b.size > a.size &&
                                 pairs.is_near_world(b.index->extent) && torus.has_room_for(b.index->largest);
        const bool copies_b = has_two_sets && !keeps_index;
        Arena arena = scratch.take(Purpose::copies, Copy::bytes(a) + (copies_b ? Copy::bytes(b) : 0));
        Copy first(a, arena), second(copies_b ? b : Source<T>{}, arena);
        if (keeps_index) pairs.extent_ = raw_value(b.index->extent);
        if (copies_b) pairs.bring_in(second, 1);
        pairs.bring_in(first, 0);

        problem.keeps_order = true;
        const Source<T> with_images = first.source();
        const auto merge = [&](const Batch& batch) { return pairs.merge(batch.pairs); };
        find_candidates<MayLookUp>(context, scratch, with_images,
                                   copies_b      ? second.source()
                                   : keeps_index ? b
                                                 : with_images,
                                   problem, Receiver(&merge), result);
        pairs.finish();
        if (result.first_invalid && result.first_invalid->set == 0)
            result.first_invalid->index -= first.images.size;
    }

private:
    // Only the neighbouring images are tried. That is enough while no box lies further than these shares of
    // the world before it and after it.
    static constexpr F most_before = 0.25, most_after = 0.625;

    static constexpr std::size_t batch_size = 512;

    struct RimBox {
        Aabb<T> box;
        Id id;
    };

    // A set's boxes as the search sees them. Their ids follow those of the images.
    struct Copy {
        Source<T> given;
        Aabb<T>* boxes;
        Layers* layers;
        Present present;
        Span<RimBox> images{};

        static Bytes bytes(const Source<T>& set) {
            return bytes_for<Aabb<T>>(set.size) + bytes_for<Id>(set.size) +
                   (set.has_layers ? bytes_for<Layers>(set.size) : 0);
        }

        Copy(const Source<T>& set, Arena& arena)
            : given(set),
              boxes(arena.take<Aabb<T>>(set.size)),
              layers(set.has_layers ? arena.take<Layers>(set.size) : nullptr),
              present(set.read_stretch(0, set.size, boxes, arena.take<Id>(set.size), layers)) {}

        std::size_t place_of(std::size_t id) const {
            const Id* const ids = present.ids;
            return ids ? static_cast<std::size_t>(std::lower_bound(ids, ids + present.count, id) - ids) : id;
        }

        Source<T> source() const {
            return {images.size + given.size,
                    given.has_layers,
                    given.handle_bytes + sizeof(RimBox),
                    this,
                    &read,
                    nullptr,
                    {},
                    given.read_band ? &read_band : nullptr};
        }

        static std::size_t read(const void* erased, std::size_t first, std::size_t wanted, Aabb<T>* boxes,
                                Id* ids, Layers* layers) {
            const Copy& copy = *static_cast<const Copy*>(erased);
            const std::size_t shift = copy.images.size, end = first + wanted;
            std::size_t present = 0;
            for (; first < smaller(shift, end); ++first, ++present) {
                put_box(boxes + present, copy.images[first].box);
                ids[present] = static_cast<Id>(first);
                if (layers) layers[first] = copy.layers[copy.images[first].id];
            }
            if (first == end) return present;
            const std::size_t from = copy.place_of(first - shift), to = copy.place_of(end - shift);
            std::memcpy(static_cast<void*>(boxes + present), copy.boxes + from, (to - from) * sizeof *boxes);
            if (layers)
                std::memcpy(layers + first, copy.layers + (first - shift), (end - first) * sizeof *layers);
            for (std::size_t k = from; to - from < end - first && k < to; ++k)
                ids[present + k - from] = copy.present[k] + static_cast<Id>(shift);
            return present + to - from;
        }

        // A band says where a shape lies within its own bounds, so a box that was changed has none.
        static Band read_band(const void* erased, Id id) {
            const Copy& copy = *static_cast<const Copy*>(erased);
            if (id < copy.images.size) return {};
            id -= static_cast<Id>(copy.images.size);
            const OneBox<T> own(copy.given, id, nullptr);
            return own.box() && are_alike(*own.box(), copy.boxes[copy.place_of(id)])
                       ? copy.given.read_band(copy.given.set, id)
                       : Band{};
        }
    };

    WrappedPairs(Scratch& scratch, const Torus<R>& torus, Pairing pairing, Oversize oversize,
                 Receiver receive)
        : torus_(torus),
          pairing_(pairing),
          oversize_(oversize),
          receive_(receive),
          extent_(nearest_box<R>(torus.world())),
          near_world_(nearest_box<R>(box_around(moved_by(torus.world(), torus.period * -most_before),
                                                moved_by(torus.world(), torus.period * most_after)))),
          images_(scratch, Purpose::first_list, Purpose::more_first_list),
          rim_pairs_(scratch, Purpose::second_list, Purpose::more_second_list) {}

    bool is_near_world(const Aabb<T>& box) const {
        return is_valid_box(box) && box_around(near_world_, raw_value(box)) == near_world_;
    }

    // A box that starts within this and ends before its far sides is in the world, and no other image of it
    // meets a set of that extent.
    Aabb<R> inside_of(const Aabb<R>& extent) const {
        const Aabb<F> world = torus_.world(), other = search_box(extent);
        const auto side = [](F of_world, F of_other, F period, F inward) {
            const F margin = times<F>(std::abs(of_world) + period, 4 * search_margin<T>) +
                             (is_whole<T> && inward > 0 ? 1 : 0);
            return period == 0 ? of_world
                               : inward * (larger(inward * of_world, inward * of_other - period) + margin);
        };
        const Vec2<F>& period = torus_.period;
        return nearest_box<R>(
            Aabb<F>{side(world.x1, other.x2, period.x, 1), side(world.y1, other.y2, period.y, 1),
                    side(world.x2, other.x1, period.x, -1), side(world.y2, other.y1, period.y, -1)});
    }

    // Whether a box lies inside, and is no larger than half the world. An invalid one may get either answer.
    HANTEI_DETAIL_INLINE static bool is_plain(const Aabb<R>& box, const Aabb<R>& inside,
                                              const Aabb<Real<T>>& half_size) {
        if constexpr (is_ieee<R>) {
            const auto own = bit_cast<Quad<R>>(box), size = Quad<R>::of(box.x2, box.y2, box.x2, box.y2) - own;
            constexpr unsigned far_sides = 0b1100;
            return ((own.below(bit_cast<Quad<R>>(inside)) ^ far_sides) |
                    bit_cast<Quad<R>>(half_size).below(size)) == 0;
        } else {
            return inside.x1 <= box.x1 && inside.y1 <= box.y1 && box.x2 < inside.x2 && box.y2 < inside.y2 &&
                   difference<Real<T>>(box.x2, box.x1) <= half_size.x1 &&
                   difference<Real<T>>(box.y2, box.y1) <= half_size.y1;
        }
    }

    // The second set comes first, since the images of the other depend on its extent. A set that is checked
    // against itself needs images only of the boxes that stick out, since one of any two that meet across the
    // rim does.
    void bring_in(Copy& copy, int set) {
        const auto half = [](F period) {
            return period > 0 ? static_cast<Real<T>>(period / 2) : highest<Real<T>>;
        };
        const Aabb<Real<T>> half_size{half(torus_.period.x), half(torus_.period.y), 0, 0};
        const bool grows_extent = set == 1 || pairing_ != Pairing::two_sets;
        const Aabb<R> inside = inside_of(extent_);
        Aabb<T>* const boxes = copy.boxes;
        for (std::size_t k = 0, count = copy.present.count; k < count; ++k) {
            if (HANTEI_DETAIL_LIKELY(is_plain(raw_value(boxes[k]), inside, half_size)) ||
                !is_valid_box(boxes[k]))
                continue;
            if (!is_plain(raw_value(boxes[k]), near_world_, half_size))
                boxes[k] = from_raw<T>(in_world(raw_value(boxes[k]), set, copy.present[k]));
            if (grows_extent) extent_ = box_around(extent_, raw_value(boxes[k]));
            if (set == 0) images_.push_back({boxes[k], copy.present[k]});
        }
        if (set == 0) copy.images = replace_by_images();
    }

    // The image of a valid box that starts within the world. On an axis where it is long, it becomes the
    // whole of that.
    HANTEI_DETAIL_NOINLINE Aabb<R> in_world(const Aabb<R>& box, int set, Id id) const {
        Aabb<R> image = Torus<R>::image_of(box, torus_.offset_into_world(search_box(box)));
        if (HANTEI_DETAIL_LIKELY(torus_.has_room_for(image))) return image;
        oversize_(set, id);
        const Aabb<R> world = nearest_box<R>(torus_.world());
        const auto is_long = [](R low, R high, F period) {
            return period > 0 && difference<F>(high, low) > times(period, most_after);
        };
        if (is_long(image.x1, image.x2, torus_.period.x)) image = {world.x1, image.y1, world.x2, image.y2};
        if (is_long(image.y1, image.y2, torus_.period.y)) image = {image.x1, world.y1, image.x2, world.y2};
        return image;
    }

    Span<RimBox> replace_by_images() {
        const Aabb<R> inside = inside_of(extent_);
        const std::size_t count = images_.items().size;
        for (std::size_t k = 0; k < count; ++k) {
            const Aabb<R> box = raw_value(images_.items()[k].box);
            const Id id = images_.items()[k].id;
            const auto first = [](R high, R limit, F period) { return period > 0 && high >= limit ? -1 : 0; };
            const auto last = [](R low, R limit, F period) { return period > 0 && low < limit ? 1 : 0; };
            const Vec2<F>& period = torus_.period;
            for (int y = first(box.y2, inside.y2, period.y); y <= last(box.y1, inside.y1, period.y); ++y) {
                for (int x = first(box.x2, inside.x2, period.x); x <= last(box.x1, inside.x1, period.x);
                     ++x) {
                    if (x != 0 || y != 0)
                        images_.push_back(
                            {from_raw<T>(Torus<R>::image_of(box, {period.x * x, period.y * y})), id});
                }
            }
        }
        found_images_ = {images_.items().data + count, images_.items().size - count};
        return found_images_;
    }

    void keep_pair_of_image(Id image, Id j) {
        const bool is_one_set = pairing_ != Pairing::two_sets;
        const Id own = found_images_[image].id,
                 other = j - (is_one_set ? static_cast<Id>(found_images_.size) : 0);
        if (is_one_set && (j < found_images_.size || own == other)) return;
        if (pairing_ != Pairing::self || own < other) rim_pairs_.push_back(make_pair(own, other));
        if (pairing_ == Pairing::others || (is_one_set && other < own))
            rim_pairs_.push_back(make_pair(other, own));
    }

    // All of them have come by the first call. The highest Pair ends the list.
    const Pair* next_rim_pair() {
        if (next_rim_pair_) return next_rim_pair_;
        sort_by_key(rim_pairs_.items(), rim_pairs_.spare());
        rim_pairs_.drop_repeats();
        rim_pairs_.push_back(highest<Pair>);
        return next_rim_pair_ = rim_pairs_.items().data;
    }

    BatchResult merge(PairSpan pairs) {
        const auto shift = static_cast<Id>(found_images_.size),
                   second_shift = pairing_ == Pairing::two_sets ? 0 : shift;
        if (pairing_ == Pairing::others)
            pairs = pairs.filtered([=](Id i, Id j) { return i < shift || j >= shift; });
        std::size_t k = 0;
        for (; k < pairs.count && pairs.i[k] < shift; ++k) keep_pair_of_image(pairs.i[k], pairs.j[k]);

        BatchResult result;
        while (k < pairs.count && !result.stops) {
            Id i[batch_size], j[batch_size];
            const Pair* rim = next_rim_pair();
            std::size_t count = 0;
            for (; count < batch_size && k < pairs.count; ++count) {
                Pair pair = make_pair(pairs.i[k] - shift, pairs.j[k] - second_shift);
                ++k;
                if (HANTEI_DETAIL_UNLIKELY(*rim <= pair)) {
                    k -= *rim < pair ? 1 : 0;
                    pair = *rim++;
                }
                i[count] = first_of(pair);
                j[count] = second_of(pair);
            }
            next_rim_pair_ = rim;
            result = receive_({{i, j, count}, true});
        }
        has_stopped_ = result.stops;
        if (result.closed_row != no_row) result.closed_row += shift;
        return result;
    }

    // Delivers the pairs across the rim that come after all others.
    void finish() {
        for (const Pair* rim = next_rim_pair(); *rim != highest<Pair> && !has_stopped_; ++rim) {
            Id i = first_of(*rim), j = second_of(*rim);
            has_stopped_ = receive_({{&i, &j, 1}, true}).stops;
        }
    }

    const Torus<R>& torus_;
    Pairing pairing_;
    Oversize oversize_;
    Receiver receive_;
    Aabb<R> extent_;  // Round the world and the second set.
    Aabb<R> near_world_;
    HitBuffer<RimBox> images_;
    Span<RimBox> found_images_;
    HitBuffer<Pair> rim_pairs_;
    const Pair* next_rim_pair_ = nullptr;
    bool has_stopped_ = false;
};

}  // namespace hantei::detail
