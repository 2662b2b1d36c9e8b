// The candidates of a check that is tiny, or that has only a few objects on one side. Keys and a planner
// would cost such a check more than its tests do. So the larger set is read once, a vector of boxes at a
// time, and each vector is tested against every box of the smaller set.
#pragma once

#include <cstddef>
#include <type_traits>

#include "../core/sort.hpp"
#include "../simd/inlined.hpp"
#include "../snapshot/snapshot.hpp"

namespace hantei::detail {

// Whether the lanes can compare coordinates of this type as they are.
template <class T>
inline constexpr bool can_search_directly = is_raw<T> && (std::is_integral_v<T> || trusts_hardware_less<T>);

// What a direct search is asked, and what it finds. It lies on the stack.
template <class T>
struct DirectPairs {
    static constexpr std::size_t most_few = 32, most_pairs = 512;

    struct Stretch {
        std::size_t first, count;
    };

    struct Side {
        const void* set;
        std::size_t size;
        typename Source<T>::Read read;
        Stretch (*pass_over)(const void* set, std::size_t first, Span<const Aabb<T>> few);  // May be null.
        InvalidCount invalid{};
    };

    // NOLINTNEXTLINE(*-member-init): clearing the arrays would cost more than the check
    HANTEI_DETAIL_INLINE DirectPairs(Pairing own_pairing, Edges own_edges, const Side& first,
                                     const Side& second)
        : pairing(own_pairing), edges(own_edges), a(first), b(second) {}

    HANTEI_DETAIL_INLINE static bool pays(std::size_t size_a, std::size_t size_b) {
        const std::size_t few = smaller(size_a, size_b), many = larger(size_a, size_b);
        return few <= tuning::most_direct_few || (few <= most_few && few * many <= tuning::most_direct_pairs);
    }

    Pairing pairing;
    Edges edges;
    Side a, b;
    std::size_t count = 0;
    Id i[most_pairs], j[most_pairs];  // In loop order.
};

HANTEI_DETAIL_BEGIN_INLINED
template <class T>
class DirectSearch {
    using Pairs = DirectPairs<T>;
    using Stretch = typename Pairs::Stretch;
    using Side = typename Pairs::Side;

public:
    // False if the pairs are too many, and the broad phase must take over.
    HANTEI_DETAIL_NOINLINE static bool run(Pairs& pairs) {
        const bool is_a_few = pairs.a.size <= pairs.b.size;
        Side &few_side = is_a_few ? pairs.a : pairs.b, &many = is_a_few ? pairs.b : pairs.a;
        Found found(pairs, is_a_few);
        Part<Pairs::most_few> few;
        read(few_side, {0, few_side.size}, few);
        if (!test<true>(few, few, pairs.pairing == Pairing::self, few_side, found)) return false;
        Part<batch> part;
        for (Stretch next{0, 0}; next.first < many.size && pairs.pairing != Pairing::self;
             next.first += next.count) {
            const std::size_t first = next.first;
            if (many.size - first > tuning::least_passed_over && many.pass_over)
                next = many.pass_over(many.set, first, {few.boxes, few.present.count});
            // Where it stops so soon it would stop again, and each stop repeats the tests of a vector.
            if (next.first - first < tuning::least_passed_over) next.count = batch;
            next.count = smaller(next.count, many.size - next.first);
            read(many, next, part);
            if (!test<false>(few, part, true, many, found) ||
                found.would_overflow(next.first + next.count, many.size))
                return false;
        }
        found.hand_over();
        return true;
    }

    // Goes past the objects that are there, are valid and miss the few, and copies none of them. It returns
    // the next that need a closer look.
    template <class Bounds, class Reader>
    static Stretch pass_over(const void* erased, std::size_t first, Span<const Aabb<T>> few) {
        const Reader reader = *static_cast<const Reader*>(erased);
        const auto element_at = reader.elements_from(first);
        const std::size_t count = (reader.size() - first) / lanes * lanes;
        std::size_t done = 0;
        for (; done < count; done += lanes) {
            // Where one is deleted more will be, and a batch is read without a branch for each.
            if (is_any_gone<lanes, false>(reader, element_at, done)) return {first + done, batch};
            Aabb<T> boxes[lanes];
            HANTEI_DETAIL_UNROLL_FULLY
            for (std::size_t k = 0; k < lanes; ++k) {
                auto&& element = element_at(done + k);
                put_box(boxes + k, Bounds{}(reader, element));
            }
            const Lanes box = inlined::load_boxes(boxes);
            unsigned bits = may_be_invalid(box);
            for (const Aabb<T>& other : few) bits |= may_overlap(box, other);
            if (HANTEI_DETAIL_UNLIKELY(bits != 0)) break;
        }
        return {first + done, lanes};
    }

private:
    using Lanes = inlined::BoxLanes;
    using Mask = inlined::Mask;

    static constexpr std::size_t lanes = inlined::lanes, batch = 128;
    static constexpr unsigned every_lane = (1U << lanes) - 1;

    // The boxes of those objects of a stretch that are there.
    template <std::size_t Most>
    struct Part {
        Present present;
        Aabb<T> boxes[Most + lanes];
        Id ids[Most];
    };

    // The pairs, in the order in which they are found.
    class Found {
    public:
        // NOLINTNEXTLINE(*-member-init): clearing the array would cost more than the check
        HANTEI_DETAIL_INLINE Found(Pairs& pairs, bool is_a_few) : pairs_(pairs), is_a_few_(is_a_few) {}

        // Notes a pair if its boxes do overlap. False if there is no room.
        HANTEI_DETAIL_INLINE bool add(Id of_few, const Aabb<T>& p, Id of_many, const Aabb<T>& q) {
            if (!boxes_overlap(p, q, pairs_.edges) ||
                (pairs_.pairing == Pairing::others && of_few == of_many))
                return true;
            if (count_ == Pairs::most_pairs) return false;
            words_[count_++] = is_a_few_ ? make_pair(of_few, of_many) : make_pair(of_many, of_few);
            return true;
        }

        // Whether the pairs have come so fast that the rest of the set would only be read in vain.
        HANTEI_DETAIL_INLINE bool would_overflow(std::size_t done, std::size_t size) const {
            return count_ > tuning::least_foreseen_pairs &&
                   Bytes{count_} * size > Bytes{Pairs::most_pairs} * done;
        }

        HANTEI_DETAIL_INLINE void hand_over() {
            Pair spare[Pairs::most_pairs];
            if (count_ > 1) sort_by_key(Span<Pair>{words_, count_}, spare);
            pairs_.count = count_;
            for (std::size_t k = 0; k < count_; ++k) {
                pairs_.i[k] = first_of(words_[k]);
                pairs_.j[k] = second_of(words_[k]);
            }
        }

    private:
        Pairs& pairs_;
        bool is_a_few_;
        std::size_t count_ = 0;
        Pair words_[Pairs::most_pairs];
    };

    // Between denormals, a CPU may say yes wrongly.
    HANTEI_DETAIL_INLINE static Mask and_at_most(Mask mask, inlined::Keys a, inlined::Keys b) {
        return std::is_integral_v<T> ? inlined::and_at_most(mask, a, b)
                                     : inlined::and_floats_at_most(mask, a, b);
    }

    HANTEI_DETAIL_INLINE static Mask all() { return inlined::at_most(inlined::splat(0), inlined::splat(0)); }
    HANTEI_DETAIL_INLINE static inlined::Keys spread(T value) { return inlined::splat(bit_cast<Key>(value)); }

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

    // It fills the last vector up with zeros.
    template <std::size_t Most>
    HANTEI_DETAIL_INLINE static void read(const Side& side, Stretch part, Part<Most>& out) {
        HANTEI_DETAIL_ASSERT(part.count <= Most);
        const Source<T> source{side.size, false, 0, side.set, side.read};
        out.present = source.read_stretch(part.first, part.count, out.boxes, out.ids, nullptr);
        auto* const spare = reinterpret_cast<std::byte*>(out.boxes + out.present.count);
        HANTEI_DETAIL_UNROLL_FULLY
        for (std::size_t k = 0; k < sizeof(Lanes); k += sizeof(inlined::Keys))
            inlined::store(spare + k, spread(T{}));
    }

    // Counts the invalid objects of a part, and if it `meets_few`, finds their pairs with those. Within the
    // few themselves, each meets only those before it. False if there is no room.
    template <bool IsFew, std::size_t Most>
    HANTEI_DETAIL_INLINE static bool test(const Part<Pairs::most_few>& few, const Part<Most>& part,
                                          bool meets_few, Side& side, Found& found) {
        const std::size_t count = part.present.count;
        for (std::size_t k = 0; k < count; k += lanes) {
            const Lanes box = inlined::load_boxes(part.boxes + k);
            const std::size_t end = smaller(k + lanes, count), met = !meets_few ? 0
                                                                     : IsFew    ? end - 1
                                                                                : few.present.count;
            const unsigned real = (1U << (end - k)) - 1;
            for (unsigned bits = may_be_invalid(box) & real; HANTEI_DETAIL_UNLIKELY(bits != 0);
                 bits &= bits - 1) {
                const std::size_t place = k + lowest_bit(bits);
                if (!is_valid_box(part.boxes[place])) side.invalid.add(part.present[place]);
            }
            for (std::size_t w = 0; w < met; ++w) {
                const unsigned wanted = IsFew ? real & ~1U << w >> k : real;
                for (unsigned bits = may_overlap(box, few.boxes[w]) & wanted;
                     HANTEI_DETAIL_UNLIKELY(bits != 0); bits &= bits - 1) {
                    const std::size_t place = k + lowest_bit(bits);
                    if (!found.add(few.present[w], few.boxes[w], part.present[place], part.boxes[place]))
                        return false;
                }
            }
        }
        return true;
    }
};
HANTEI_DETAIL_END_INLINED

// Beside working out the bounds of another shape or of a motion, copying them costs little.
template <class Bounds, class Reader, class T = typename Reader::Coordinate>
HANTEI_DETAIL_INLINE typename DirectPairs<T>::Side direct_side(const Reader& reader) {
    typename DirectPairs<T>::Side side{&reader, reader.size(), Source<T>::template of<Bounds>(reader).read,
                                       nullptr};
    if constexpr (is_box<typename Reader::Hitbox> && !Bounds::template is_swept<Reader>)
        side.pass_over = &DirectSearch<T>::template pass_over<Bounds, Reader>;
    return side;
}

// implementation.hpp instantiates these.
#ifdef HANTEI_SEPARATE_COMPILATION
extern template class DirectSearch<float>;
extern template class DirectSearch<int>;
#endif

}  // namespace hantei::detail
