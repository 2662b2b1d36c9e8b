// The candidates of a check in a world that wraps round.
//
// Each box is brought into the world as it is read, and the usual search pairs those. What it misses are the
// pairs that meet across the rim, where one of the two sticks out of the world. Such boxes are few. A second
// search pairs their other images with the other set, and its pairs are merged into those of the first.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "../narrowphase/images.hpp"
#include "run.hpp"

namespace hantei::detail {

// Whether a set lies in so few images of its world that searching each of those beats reading the set.
template <class T, class F>
bool is_compact(const Torus<T>& torus, const Aabb<F>& extent) {
    constexpr F most_periods = 3;
    const auto is_short = [](F length, F period) {
        return period == 0 || length <= times(period, F{most_periods});
    };
    return is_short(extent.x2 - extent.x1, torus.period.x) && is_short(extent.y2 - extent.y1, torus.period.y);
}

template <class T>
class WrappedPairs {
    using R = Raw<T>;
    using F = Precise<T>;
    using Size = Real<T>;

public:
    // Is told the set, 0 or 1, and the id of an object whose box is larger than half the world. That box may
    // cover a motion.
    using Oversize = FunctionRef<void(int, Id)>;

    // As `find_candidates`.
    HANTEI_DETAIL_NOINLINE static void find(Context& context, Scratch& scratch, const Torus<R>& torus,
                                            const Source<T>& a, const Source<T>& b, Problem& problem,
                                            Oversize oversize, Receiver receive, Result& result) {
        WrappedPairs pairs(context, scratch, torus, problem, oversize, receive);
        pairs.sides_[0].start(a, b);
        if (pairs.has_two_sets()) pairs.sides_[1].start(b, a);
        pairs.choose_insides();
        problem.keeps_order = true;
        const auto merge = [&](const Batch& batch) { return pairs.merge(batch.pairs); };
        find_candidates(context, scratch, pairs.sides_[0].source(), pairs.second().source(), problem,
                        Receiver(&merge), result);
        if (!pairs.has_stopped_) pairs.deliver_rim_pairs_before(highest<Pair>);
    }

private:
    // A box that may meet the other set across the rim.
    struct RimBox {
        Aabb<R> box;
        Layers layers;
        Id id;
        int set;
    };

    // One set, as the searches read it.
    struct Side {
        WrappedPairs* pairs;
        int number;
        Source<T> given{};
        bool is_kept = false;  // Whether it is an Index that is looked up as it is.
        Aabb<R> inside{};      // A box that lies strictly within this meets nothing across the rim.
        Aabb<F> extent{};      // Round its boxes.

        void start(const Source<T>& set, const Source<T>& other) {
            given = set;
            if (set.index && set.size > other.size && is_valid_box(set.index->extent)) {
                extent = search_box(raw_value(set.index->extent));
                is_kept = is_compact(pairs->torus_, extent);
            }
            if (!is_kept) extent = pairs->world();
        }

        Source<T> source() const {
            if (is_kept) return given;
            return {given.size, given.has_layers, given.handle_bytes, this,
                    &read,      nullptr,          given.first_bytes,  given.read_band ? &read_band : nullptr};
        }

        static std::size_t read(const void* erased, std::size_t first, std::size_t count, Aabb<T>* boxes,
                                Id* ids, Layers* layers) {
            const Side& side = *static_cast<const Side*>(erased);
            const std::size_t present = side.given.read(side.given.set, first, count, boxes, ids, layers);
            const Aabb<R> inside = side.inside;
            const Vec2<Size> half_size = side.pairs->half_size_;
            for (std::size_t k = 0; k < present; ++k) {
                const Aabb<R> box = raw_value(boxes[k]);
                if (HANTEI_DETAIL_LIKELY(is_within(inside, box) &&
                                         difference<Size>(box.x2, box.x1) <= half_size.x &&
                                         difference<Size>(box.y2, box.y1) <= half_size.y))
                    continue;
                const Id id = present == count ? static_cast<Id>(first + k) : ids[k];
                boxes[k] =
                    from_raw<T>(side.pairs->bring_in({box, layers ? layers[id] : Layers{}, id, side.number}));
            }
            return present;
        }

        // A band says where a shape lies within its own bounds, so a box that was changed has none.
        static Band read_band(const void* erased, Id id) {
            const Side& side = *static_cast<const Side*>(erased);
            const OneBox<T> one(side.given, id, nullptr);
            const bool is_unchanged =
                one.box() && side.pairs->in_world(raw_value(*one.box())) == raw_value(*one.box());
            return is_unchanged ? side.given.read_band(side.given.set, id) : Band{};
        }
    };

    WrappedPairs(Context& context, Scratch& scratch, const Torus<R>& torus, const Problem& problem,
                 Oversize oversize, Receiver receive)
        : context_(context),
          torus_(torus),
          problem_(problem),
          oversize_(oversize),
          receive_(receive),
          rim_boxes_(scratch, Purpose::first_list, Purpose::more_first_list),
          rim_pairs_(scratch, Purpose::second_list, Purpose::more_second_list) {}

    bool has_two_sets() const { return problem_.pairing == Pairing::two_sets; }
    Side& second() { return sides_[has_two_sets() ? 1 : 0]; }
    Side& other_than(int set) { return set == 0 ? second() : sides_[0]; }

    Aabb<F> world() const {
        const Vec2<F> low = torus_.corner, high = low + torus_.period;
        const Aabb<F> all = finite_box(everywhere<F>());
        return {torus_.period.x > 0 ? low.x : all.x1, torus_.period.y > 0 ? low.y : all.y1,
                torus_.period.x > 0 ? high.x : all.x2, torus_.period.y > 0 ? high.y : all.y2};
    }

    // The inside of a set is the part of the world that no other image of the other set reaches.
    void choose_insides() {
        const Aabb<F> own = world();
        for (int set = 0; set < (has_two_sets() ? 2 : 1); ++set) {
            const Aabb<F>& other = other_than(set).extent;
            const auto limit = [&](F of_world, F of_other, F period, F inward) {
                if (period == 0) return nearest_coordinate<R>(of_world);
                const F tighter = inward * larger(inward * of_world, inward * (of_other - inward * period));
                const bool is_exact = inward > 0 && !other_than(set).is_kept;
                return nearest_coordinate<R>(
                    is_exact
                        ? of_world
                        : tighter + inward * (times<F>(std::abs(tighter) + period, 2 * search_margin<T>) +
                                              (is_whole<T> && inward > 0 ? 1 : 0)));
            };
            const Vec2<F>& period = torus_.period;
            sides_[set].inside = {limit(own.x1, other.x2, period.x, 1), limit(own.y1, other.y2, period.y, 1),
                                  limit(own.x2, other.x1, period.x, -1),
                                  limit(own.y2, other.y1, period.y, -1)};
        }
        const auto half = [](F period) { return period > 0 ? static_cast<Size>(period / 2) : highest<Size>; };
        half_size_ = {half(torus_.period.x), half(torus_.period.y)};
    }

    // The image of a valid box that starts within the world. On an axis where it is longer than the world, it
    // becomes the whole of that.
    Aabb<R> in_world(const Aabb<R>& box) const {
        const Aabb<F> own = search_box(box);
        const auto offset = [](F from, F corner, F period) {
            return period == 0 ? 0 : -times(Torus<R>::rounded_down((from - corner) / period), period);
        };
        Aabb<R> image = Torus<R>::image_of(box, {offset(own.x1, torus_.corner.x, torus_.period.x),
                                                 offset(own.y1, torus_.corner.y, torus_.period.y)});
        const auto shorten = [](R& low, R& high, F corner, F period) {
            if (period == 0 || difference<F>(high, low) <= period) return;
            low = nearest_coordinate<R>(corner);
            high = nearest_coordinate<R>(corner + period);
        };
        shorten(image.x1, image.x2, torus_.corner.x, torus_.period.x);
        shorten(image.y1, image.y2, torus_.corner.y, torus_.period.y);
        return image;
    }

    // For a box that is not plainly small and inside. Returns what the searches are to see of it.
    HANTEI_DETAIL_NOINLINE Aabb<R> bring_in(RimBox rim) {
        if (!is_valid_box(rim.box)) return rim.box;
        if (!torus_.has_room_for(rim.box)) oversize_(rim.set, rim.id);
        rim.box = in_world(rim.box);
        Side& side = sides_[rim.set];
        if (has_rim_pairs_ || is_within(side.inside, rim.box)) return rim.box;
        side.extent = box_around(side.extent, search_box(rim.box));
        rim_boxes_.push_back(rim);
        return rim.box;
    }

    HANTEI_DETAIL_INLINE static int is_within(const Aabb<R>& inside, const Aabb<R>& box) {
        return int{inside.x1 <= box.x1} & int{inside.y1 <= box.y1} & int{box.x2 < inside.x2} &
               int{box.y2 < inside.y2};
    }

    // It runs before the first callback, when the first search has read both sets.
    void find_rim_pairs() {
        has_rim_pairs_ = true;
        if (rim_boxes_.items().size == 0) return;
        for (int set = 0; set < (has_two_sets() ? 2 : 1); ++set) {
            Scratch scratch(context_.pool, context_.options.memory);
            HitBuffer<RimBox> images(scratch);
            for (const RimBox& rim : rim_boxes_.items()) {
                if (rim.set != set) continue;
                torus_.for_each_offset(
                    other_than(set).extent, {}, search_box(rim.box), [&](const Vec2<F>& offset) {
                        if (offset != Vec2<F>{})
                            images.push_back({Torus<R>::image_of(rim.box, offset), rim.layers, rim.id, set});
                        return true;
                    });
            }
            if (images.items().size > 0) pair_images(images.items(), set, scratch);
        }
        std::sort(rim_pairs_.items().begin(), rim_pairs_.items().end());
        rim_pairs_.drop_repeats();
    }

    void pair_images(const Span<RimBox>& images, int set, Scratch& scratch) {
        const auto read = [](const void* erased, std::size_t first, std::size_t count, Aabb<T>* boxes,
                             Id* /*ids*/, Layers* layers) {
            const RimBox* const all = static_cast<const RimBox*>(erased);
            for (std::size_t k = 0; k < count; ++k) {
                put_box(boxes + k, from_raw<T>(all[first + k].box));
                if (layers) layers[first + k] = all[first + k].layers;
            }
            return count;
        };
        const auto keep = [&](const Batch& batch) {
            for (std::size_t k = 0; k < batch.pairs.count; ++k) {
                const Id own = images[batch.pairs.i[k]].id, other = batch.pairs.j[k];
                const bool is_first = has_two_sets() ? set == 0 : own < other;
                if (!has_two_sets() && own == other) continue;
                if (is_first || problem_.pairing == Pairing::others)
                    rim_pairs_.push_back(make_pair(own, other));
                if (!is_first || problem_.pairing == Pairing::others)
                    rim_pairs_.push_back(make_pair(other, own));
            }
            return BatchResult{};
        };
        Problem problem{Pairing::two_sets, Edges::closed, false, problem_.join_by_layers};
        Result counted_already;
        find_candidates(context_, scratch,
                        Source<T>{images.size, sides_[set].given.has_layers, 0, images.data, read},
                        other_than(set).source(), problem, Receiver(&keep), counted_already);
    }

    // Returns the next one that is left, if any.
    Pair deliver_rim_pairs_before(Pair end) {
        if (!has_rim_pairs_) find_rim_pairs();
        const Span<Pair> all = rim_pairs_.items();
        for (; !has_stopped_ && delivered_ < all.size && all[delivered_] <= end; ++delivered_) {
            Id i = first_of(all[delivered_]), j = second_of(all[delivered_]);
            if (all[delivered_] != end) has_stopped_ = receive_({{&i, &j, 1}, true}).stops;
        }
        return delivered_ < all.size ? all[delivered_] : highest<Pair>;
    }

    BatchResult merge(const PairSpan& pairs) {
        BatchResult result;
        const auto pair_at = [&](std::size_t k) { return make_pair(pairs.i[k], pairs.j[k]); };
        for (std::size_t first = 0, last = 0; first < pairs.count && !has_stopped_; first = last) {
            const Pair next = deliver_rim_pairs_before(pair_at(first));
            if (has_stopped_) break;
            last = static_cast<std::size_t>(
                std::lower_bound(pairs.i + first, pairs.i + pairs.count, first_of(next)) - pairs.i);
            while (last < pairs.count && pair_at(last) < next) ++last;
            HANTEI_DETAIL_ASSERT(last > first);
            result = receive_({pairs.slice(first, last), true});
            has_stopped_ = result.stops;
        }
        result.stops = has_stopped_;
        return result;
    }

    Context& context_;
    const Torus<R>& torus_;
    const Problem& problem_;
    Oversize oversize_;
    Receiver receive_;
    Side sides_[2] = {{this, 0}, {this, 1}};
    Vec2<Size> half_size_{};  // Of the world.
    HitBuffer<RimBox> rim_boxes_;
    HitBuffer<Pair> rim_pairs_;
    std::size_t delivered_ = 0;  // Of those pairs.
    bool has_rim_pairs_ = false, has_stopped_ = false;
};

}  // namespace hantei::detail
