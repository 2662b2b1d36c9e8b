// The candidates of a check that is tiny, or that has only a few objects on one side. Keys and a planner
// would cost such a check more than its tests do. So the larger set is read once, a vector of boxes at a
// time, and each vector is tested against every box of the smaller set.
#pragma once

#include "../core/sort.hpp"
#include "../simd/inlined.hpp"
#include "../snapshot/snapshot.hpp"

namespace hantei::detail {

// Whether the lanes can compare coordinates of this type as they are.
template <class T>
inline constexpr bool can_search_directly = is_raw<T> && (std::is_integral_v<T> || trusts_hardware_less<T>);

// What a direct search finds. Whatever adds to it returns false if there is no room.
class DirectPairs {
public:
    HANTEI_DETAIL_INLINE static bool pays(std::size_t size_a, std::size_t size_b) {
        const std::size_t few = smaller(size_a, size_b), many = larger(size_a, size_b);
        return few <= tuning::most_direct_few || (few <= most_few && few * many <= tuning::most_direct_pairs);
    }

    // NOLINTNEXTLINE(*-member-init): clearing the room would cost more than the check
    HANTEI_DETAIL_INLINE explicit DirectPairs(TakeScratch take) : take_(take) {}

    // Without a branch on whether it `is_hit`.
    HANTEI_DETAIL_INLINE bool add(Id i, Id j, bool is_hit) {
        if (count_ == capacity_) return false;
        words_[count_] = make_pair(i, j);
        count_ += std::size_t{is_hit};
        return true;
    }

    HANTEI_DETAIL_INLINE bool add_reversed() {
        for (const Pair pair : Span<Pair>{words_, count_}) {
            if (!add(second_of(pair), first_of(pair), true)) return false;
        }
        return true;
    }

    // Makes room for the pairs of `size` objects, at the rate of the first `done`. False if they come so fast
    // that the broad phase is better.
    HANTEI_DETAIL_INLINE bool foresee(std::size_t done, std::size_t size) {
        if (count_ <= tuning::least_foreseen_pairs || Bytes{count_} * size <= Bytes{capacity_} * done)
            return true;
        const std::size_t wanted = size / tuning::least_objects_per_direct_pair;
        if (Bytes{count_} * size > Bytes{wanted} * done) return false;
        auto* const room = take_(Purpose::pairs, bytes_for<Pair>(2 * wanted)).take<Pair>(2 * wanted);
        words_ = static_cast<Pair*>(std::memcpy(room, words_, count_ * sizeof(Pair)));
        capacity_ = wanted;
        return true;
    }

    // Puts them in loop order, where `sorted` finds them.
    HANTEI_DETAIL_INLINE void sort() {
        if (count_ > 1) sort_by_key(Span<Pair>{words_, count_}, words_ + capacity_);
        const PairSpan pairs = sorted();
        for (std::size_t k = 0; k < pairs.count; ++k) {
            ::new (static_cast<void*>(pairs.i + k)) Id(first_of(words_[k]));
            ::new (static_cast<void*>(pairs.j + k)) Id(second_of(words_[k]));
        }
    }

    HANTEI_DETAIL_INLINE PairSpan sorted() const {
        Id* const ids = reinterpret_cast<Id*>(words_ + capacity_);
        return {ids, ids + count_, count_};
    }

private:
    static constexpr std::size_t most_few = 32, first_capacity = 512;

    TakeScratch take_;
    std::size_t count_ = 0, capacity_ = first_capacity;
    Pair* words_ = first_room_;  // Room for as many again follows them.
    Pair first_room_[2 * first_capacity];
};

HANTEI_DETAIL_BEGIN_INLINED
template <class T>
class DirectSearch {
    using Lanes = inlined::BoxLanes;
    using Mask = inlined::Mask;

    static constexpr std::size_t lanes = inlined::lanes;
    static constexpr unsigned every_lane = (1U << lanes) - 1;

public:
    // The boxes of some objects of a set, with room to fill up the last vector.
    struct Part {
        static constexpr std::size_t most = 128;

        Present present;
        Aabb<T> boxes[most + lanes];
        Id ids[most];
    };

    struct Side {
        const void* set;
        std::size_t size;
        ReadBoxes<T> read;
        std::size_t (*sift)(const void* set, std::size_t first, const Part& few, Part& out);  // May be null.
    };

    // False if the pairs are too many, and the broad phase must take over. `result` is then unchanged.
    HANTEI_DETAIL_NOINLINE static bool between(const Side& a, const Side& b, Edges edges, DirectPairs& pairs,
                                               Result& result) {
        const bool is_a_few = a.size <= b.size;
        const Side &smaller_set = is_a_few ? a : b, &many = is_a_few ? b : a;

        InvalidCount invalid_few, invalid_many;
        Part few, part;
        copy(smaller_set, 0, few);
        for (std::size_t k = 0; k < few.present.count; k += lanes) load(few, k, invalid_few);

        // A sift ends at a deleted object. More will follow that, and a copy takes no branch for each.
        bool sifts = many.size > tuning::most_unsifted && many.sift;
        for (std::size_t done = 0; done < many.size; sifts = !sifts && many.sift) {
            done = sifts ? many.sift(many.set, done, few, part) : copy(many, done, part);
            for (std::size_t k = 0; k < part.present.count; k += lanes) {
                const Group group = load(part, k, invalid_many);
                for (std::size_t w = 0; w < few.present.count; ++w) {
                    const unsigned bits = may_overlap(group.box, few.boxes[w]) & group.real;
                    if (!add_hits(few, w, part, k, bits, is_a_few, edges, pairs)) return false;
                }
            }
            if (!pairs.foresee(done, many.size)) return false;
        }
        report_invalid(is_a_few ? invalid_few : invalid_many, 0, result);
        report_invalid(is_a_few ? invalid_many : invalid_few, 1, result);
        pairs.sort();
        return true;
    }

    // The same for one set, whose objects each meet those before them. With `both_orders`, each pair also
    // comes the other way round.
    HANTEI_DETAIL_NOINLINE static bool within(const Side& set, bool both_orders, Edges edges,
                                              DirectPairs& pairs, Result& result) {
        InvalidCount invalid;
        Part all;
        copy(set, 0, all);
        for (std::size_t k = 0; k < all.present.count; k += lanes) {
            const Group group = load(all, k, invalid);
            for (std::size_t w = 0, end = smaller(k + lanes, all.present.count) - 1; w < end; ++w) {
                const unsigned bits = may_overlap(group.box, all.boxes[w]) & group.real & ~1U << w >> k;
                if (!add_hits(all, w, all, k, bits, true, edges, pairs)) return false;
            }
        }
        if (both_orders && !pairs.add_reversed()) return false;
        report_invalid(invalid, 0, result);
        pairs.sort();
        return true;
    }

    // Tests the objects from `first` on where they lie, and copies only those that may be invalid or may
    // overlap one of the few. It returns how far it got.
    template <class Bounds, class Reader>
    static std::size_t sift(const void* erased, std::size_t first, const Part& few, Part& out) {
        const Reader reader = *static_cast<const Reader*>(erased);
        const auto element_at = reader.elements_from(0);
        const Span<const Aabb<T>> others{few.boxes, few.present.count};
        std::size_t kept = 0;
        for (const std::size_t end = reader.size() - (reader.size() - first) % lanes; first < end;
             first += lanes) {
            if (is_any_gone<lanes>(reader, element_at, first)) break;
            Aabb<T> boxes[lanes];
            HANTEI_DETAIL_UNROLL_FULLY
            for (std::size_t k = 0; k < lanes; ++k) {
                auto&& element = element_at(first + k);
                put_box(boxes + k, Bounds{}(reader, element));
            }
            const Lanes box = inlined::load_boxes(boxes);
            unsigned bits = may_be_invalid(box);
            for (const Aabb<T>& other : others) bits |= may_overlap(box, other);
            if (HANTEI_DETAIL_LIKELY(bits == 0)) continue;
            if (kept + lanes > Part::most) break;
            for (; bits != 0; bits &= bits - 1, ++kept) {
                auto&& element = element_at(out.ids[kept] = static_cast<Id>(first + lowest_bit(bits)));
                put_box(out.boxes + kept, Bounds{}(reader, element));
            }
        }
        out.present = {kept, 0, out.ids};
        fill_last_vector(out);
        return first;
    }

private:
    struct Group {
        Lanes box;
        unsigned real;  // The lanes that hold an object.
    };

    // Adds those of the lanes `bits`, of the vector at `first`, that do overlap box `w` of the few.
    HANTEI_DETAIL_INLINE static bool add_hits(const Part& few, std::size_t w, const Part& part,
                                              std::size_t first, unsigned bits, bool is_a_few, Edges edges,
                                              DirectPairs& pairs) {
        for (; HANTEI_DETAIL_UNLIKELY(bits != 0); bits &= bits - 1) {
            const std::size_t place = first + lowest_bit(bits);
            const Id own = part.present[place], other = few.present[w];
            const bool is_hit = boxes_overlap(few.boxes[w], part.boxes[place], edges);
            if (!pairs.add(is_a_few ? other : own, is_a_few ? own : other, is_hit)) return false;
        }
        return true;
    }

    // Takes as many objects from `first` on as fit, and returns how far it got.
    HANTEI_DETAIL_INLINE static std::size_t copy(const Side& side, std::size_t first, Part& out) {
        const std::size_t count = smaller(Part::most, side.size - first);
        out.present = Source<T>{side.size, false, 0, side.set, side.read}.read_stretch(
            first, count, out.boxes, out.ids, nullptr);
        fill_last_vector(out);
        return first + count;
    }

    HANTEI_DETAIL_INLINE static void fill_last_vector(Part& part) {
        auto* const spare = reinterpret_cast<std::byte*>(part.boxes + part.present.count);
        HANTEI_DETAIL_UNROLL_FULLY
        for (std::size_t k = 0; k < sizeof(Lanes); k += sizeof(inlined::Keys))
            inlined::store(spare + k, spread(T{}));
    }

    // The vector of boxes from `first` on. It counts those that are invalid.
    HANTEI_DETAIL_INLINE static Group load(const Part& part, std::size_t first, InvalidCount& invalid) {
        const Group group{inlined::load_boxes(part.boxes + first),
                          (1U << smaller(part.present.count - first, lanes)) - 1};
        for (unsigned bits = may_be_invalid(group.box) & group.real; HANTEI_DETAIL_UNLIKELY(bits != 0);
             bits &= bits - 1) {
            const std::size_t place = first + lowest_bit(bits);
            if (!is_valid_box(part.boxes[place])) invalid.add(part.present[place]);
        }
        return group;
    }

    HANTEI_DETAIL_INLINE static unsigned may_be_invalid(Lanes box) {
        // Only the file that compiles this once can get here with fast math.
        if constexpr (!can_search_directly<T>) return every_lane;
        if constexpr (!std::is_integral_v<T>) {
            box.x1 = inlined::add_floats(box.x1, spread(denormal_bias));
            box.y1 = inlined::add_floats(box.y1, spread(denormal_bias));
        }
        return every_lane ^ inlined::to_bits(and_at_most(and_at_most(all(), box.x1, box.x2), box.y1, box.y2));
    }

    HANTEI_DETAIL_INLINE static unsigned may_overlap(const Lanes& p, const Aabb<T>& q) {
        const Mask in_x = and_at_most(and_at_most(all(), p.x1, spread(q.x2)), spread(q.x1), p.x2);
        return inlined::to_bits(and_at_most(and_at_most(in_x, p.y1, spread(q.y2)), spread(q.y1), p.y2));
    }

    // Between denormals, a CPU may say yes wrongly.
    HANTEI_DETAIL_INLINE static Mask and_at_most(Mask mask, inlined::Keys a, inlined::Keys b) {
        return std::is_integral_v<T> ? inlined::and_at_most(mask, a, b)
                                     : inlined::and_floats_at_most(mask, a, b);
    }

    HANTEI_DETAIL_INLINE static Mask all() { return inlined::at_most(inlined::splat(0), inlined::splat(0)); }
    HANTEI_DETAIL_INLINE static inlined::Keys spread(T value) { return inlined::splat(bit_cast<Key>(value)); }
};
HANTEI_DETAIL_END_INLINED

// Beside working out the bounds of another shape or of a motion, copying them costs little.
template <class Bounds, class Reader, class Search = DirectSearch<typename Reader::Coordinate>>
HANTEI_DETAIL_INLINE typename Search::Side direct_side(const Reader& reader) {
    typename Search::Side side{&reader, reader.size(), &read_boxes<Bounds, Reader>, nullptr};
    if constexpr (is_own_bounds<Bounds, Reader>) side.sift = &Search::template sift<Bounds, Reader>;
    return side;
}

// implementation.hpp instantiates these.
#ifdef HANTEI_SEPARATE_COMPILATION
extern template class DirectSearch<float>;
extern template class DirectSearch<int>;
#endif

}  // namespace hantei::detail
