// The candidates of a check that is tiny, or that has one object on one side. Keys and a planner would cost
// such a check more than its tests do. So the larger set is read once, a vector of boxes at a time, and each
// vector is tested against every box of the smaller set.
#pragma once

#include <cstddef>
#include <type_traits>

#include "../simd/neon.hpp"
#include "../simd/scalar.hpp"
#include "../simd/sse2.hpp"
#include "../simd/wasm.hpp"
#include "../snapshot/snapshot.hpp"

namespace hantei::detail {

// The instruction set that every CPU of the platform has, and that can therefore be used within a template.
#if defined(HANTEI_DETAIL_X86)
namespace baseline = sse2;
#elif defined(HANTEI_DETAIL_NEON)
namespace baseline = neon;
#elif defined(HANTEI_DETAIL_WASM)
namespace baseline = wasm;
#else
namespace baseline = scalar;
#endif

// Whether the lanes can compare coordinates of this type as they are.
template <class T>
inline constexpr bool can_search_directly = is_raw<T> && (std::is_integral_v<T> || trusts_hardware_less<T>);

template <class T>
class DirectSearch {
public:
    // NOLINTNEXTLINE(*-member-init): clearing the arrays would cost more than the check
    HANTEI_DETAIL_INLINE DirectSearch(Pairing pairing, Edges edges) : pairing_(pairing), edges_(edges) {}

    HANTEI_DETAIL_INLINE static bool pays(std::size_t a, std::size_t b) {
        const std::size_t few = smaller(a, b), many = larger(a, b);
        return few <= 1 || (few <= most_few && few * many <= tuning::most_direct_pairs);
    }

    // False if the pairs are too many. It has then changed nothing, and the broad phase takes over.
    template <class Bounds, class ReaderA, class ReaderB>
    HANTEI_DETAIL_INLINE bool run(const ReaderA& a, const ReaderB& b, Result& result) {
        is_a_few_ = a.size() <= b.size();
        const Side first = side<Bounds>(a), second = side<Bounds>(b);
        if (!search(is_a_few_ ? first : second, is_a_few_ ? second : first)) return false;
        report_invalid(is_a_few_ ? few_invalid_ : many_invalid_, 0, result);
        if (pairing_ == Pairing::two_sets)
            report_invalid(is_a_few_ ? many_invalid_ : few_invalid_, 1, result);
        return true;
    }

    // In loop order.
    HANTEI_DETAIL_INLINE PairSpan pairs() { return {i_, j_, pair_count_}; }

private:
    using Lanes = baseline::BoxLanes;
    using Mask = baseline::Mask;

    // The room on the stack: for the smaller set, for the pairs, and for a batch of the larger set.
    static constexpr std::size_t most_few = 16, most_pairs = 256, batch = 128;
    static constexpr std::size_t lanes = baseline::lanes;
    static constexpr unsigned every_lane = (1U << lanes) - 1;

    struct Stretch {
        std::size_t first, count;
    };

    // The boxes of those objects of a stretch that are there.
    template <std::size_t Most>
    struct Part {
        std::size_t count, first;
        bool has_ids;
        Aabb<T> boxes[Most + lanes];
        Id ids[Most];

        HANTEI_DETAIL_INLINE Id id(std::size_t k) const {
            return has_ids ? ids[k] : static_cast<Id>(first + k);
        }
    };

    struct Side {
        const void* set;
        std::size_t size;
        typename Source<T>::Read read;
        Stretch (*pass_over)(const void* set, std::size_t first, const Lanes& window);
    };

    template <class Bounds, class Reader>
    HANTEI_DETAIL_INLINE static Side side(const Reader& reader) {
        return {&reader, reader.size(), Source<T>::template of<Bounds>(reader).read,
                &pass_over<Bounds, Reader>};
    }

    // Between denormals, a CPU may say yes wrongly.
    HANTEI_DETAIL_INLINE static Mask and_at_most(Mask mask, baseline::Keys a, baseline::Keys b) {
        return std::is_integral_v<T> ? baseline::and_at_most(mask, a, b)
                                     : baseline::and_floats_at_most(mask, a, b);
    }

    HANTEI_DETAIL_INLINE static Mask all() {
        return baseline::at_most(baseline::splat(0), baseline::splat(0));
    }

    HANTEI_DETAIL_INLINE static baseline::Keys spread(T value) {
        return baseline::splat(bit_cast<Key>(value));
    }

    HANTEI_DETAIL_INLINE static unsigned may_be_invalid(Lanes box) {
        // Only the file that compiles this once can get here with fast math.
        if constexpr (!can_search_directly<T>) return every_lane;
        if constexpr (!std::is_integral_v<T>) {
            box.x1 = baseline::add_floats(box.x1, spread(denormal_bias));
            box.y1 = baseline::add_floats(box.y1, spread(denormal_bias));
        }
        return every_lane ^
               baseline::to_bits(and_at_most(and_at_most(all(), box.x1, box.x2), box.y1, box.y2));
    }

    HANTEI_DETAIL_INLINE static unsigned may_overlap(const Lanes& p, const Lanes& q) {
        const Mask in_x = and_at_most(and_at_most(all(), p.x1, q.x2), q.x1, p.x2);
        return baseline::to_bits(and_at_most(and_at_most(in_x, p.y1, q.y2), q.y1, p.y2));
    }

    // Goes past the objects that are there, are valid and miss the window, and copies none of them. It
    // returns the next that need a closer look.
    template <class Bounds, class Reader>
    static Stretch pass_over(const void* erased, std::size_t first, const Lanes& given) {
        const Reader reader = *static_cast<const Reader*>(erased);
        const Lanes window = given;
        const auto element_at = reader.elements_from(first);
        const std::size_t count = (reader.size() - first) / lanes * lanes;
        std::size_t done = 0;
        for (; done < count; done += lanes) {
            unsigned gone = 0;
            HANTEI_DETAIL_UNROLL_FULLY
            for (std::size_t k = 0; k < lanes; ++k) {
                auto&& element = element_at(done + k);
                gone |= unsigned{reader.is_gone(element)};
            }
            // Where one is deleted more will be, and a batch is read without a branch for each.
            if (HANTEI_DETAIL_UNLIKELY(gone != 0)) return {first + done, batch};
            Aabb<T> boxes[lanes];
            HANTEI_DETAIL_UNROLL_FULLY
            for (std::size_t k = 0; k < lanes; ++k) {
                auto&& element = element_at(done + k);
                put_box(boxes + k, Bounds{}(reader, element));
            }
            const Lanes box = baseline::load_boxes(boxes);
            if (HANTEI_DETAIL_UNLIKELY((may_be_invalid(box) | may_overlap(box, window)) != 0)) break;
        }
        return {first + done, lanes};
    }

    template <std::size_t Most>
    HANTEI_DETAIL_INLINE static void read(const Side& side, Stretch part, Part<Most>& out,
                                          InvalidCount& invalid) {
        HANTEI_DETAIL_ASSERT(part.count <= Most);
        const std::size_t count =
            part.count == 0 ? 0 : side.read(side.set, part.first, part.count, out.boxes, out.ids, nullptr);
        out.count = count;
        out.first = part.first;
        out.has_ids = count < part.count;
        HANTEI_DETAIL_UNROLL_FULLY
        for (std::size_t k = 0; k + 1 < lanes; ++k) put_box(out.boxes + count + k, Aabb<T>{0, 0, 1, 1});
        for (std::size_t k = 0; k < count; k += lanes) {
            for (unsigned bits = may_be_invalid(baseline::load_boxes(out.boxes + k));
                 HANTEI_DETAIL_UNLIKELY(bits != 0); bits &= bits - 1) {
                const std::size_t place = k + lowest_bit(bits);
                if (!is_valid_box(out.boxes[place])) invalid.add(out.id(place));
            }
        }
    }

    HANTEI_DETAIL_NOINLINE bool search(const Side& few, const Side& many) {
        read(few, {0, few.size}, few_, few_invalid_);
        for (std::size_t k = 0; k < few_.count; ++k) {
            const Aabb<T>& box = few_.boxes[k];
            windows_[k] = {spread(box.x1), spread(box.y1), spread(box.x2), spread(box.y2)};
        }
        if (pairing_ == Pairing::self) return test<true>(few_);
        Part<batch> part;
        for (Stretch next{0, 0}; next.first < many.size; next.first += next.count) {
            next.count = batch;
            if (few_.count == 1) next = many.pass_over(many.set, next.first, windows_[0]);
            next.count = smaller(next.count, many.size - next.first);
            read(many, next, part, many_invalid_);
            if (!test<false>(part)) return false;
        }
        return true;
    }

    // Notes the pairs that these objects have with the smaller set. False if there is no room.
    template <bool IsSelf, std::size_t Most>
    HANTEI_DETAIL_INLINE bool test(const Part<Most>& part) {
        const std::size_t count = part.count, few = few_.count;
        for (std::size_t k = 0; k < count; k += lanes) {
            const Lanes box = baseline::load_boxes(part.boxes + k);
            const std::size_t end = smaller(k + lanes, count);
            const unsigned real = (1U << (end - k)) - 1;
            for (std::size_t w = 0; w < (IsSelf ? end - 1 : few); ++w) {
                const unsigned wanted = IsSelf ? real & ~0U << (w + 1) >> k : real;
                for (unsigned bits = may_overlap(box, windows_[w]) & wanted;
                     HANTEI_DETAIL_UNLIKELY(bits != 0); bits &= bits - 1) {
                    const std::size_t place = k + lowest_bit(bits);
                    if (boxes_overlap(few_.boxes[w], part.boxes[place], edges_) &&
                        !note(few_.id(w), part.id(place)))
                        return false;
                }
            }
        }
        return true;
    }

    HANTEI_DETAIL_INLINE bool note(Id of_few, Id of_many) {
        const Id i = is_a_few_ ? of_few : of_many, j = is_a_few_ ? of_many : of_few;
        if (pairing_ == Pairing::others && i == j) return true;
        if (pair_count_ == most_pairs) return false;
        // The pairs of one row come in order.
        std::size_t place = pair_count_++;
        for (; place > 0 && i_[place - 1] > i; --place) {
            i_[place] = i_[place - 1];
            j_[place] = j_[place - 1];
        }
        i_[place] = i;
        j_[place] = j;
        return true;
    }

    Pairing pairing_;
    Edges edges_;
    bool is_a_few_;
    std::size_t pair_count_ = 0;
    InvalidCount few_invalid_, many_invalid_;
    Part<most_few> few_;
    Lanes windows_[most_few];  // Each has one box of the smaller set in all its lanes.
    Id i_[most_pairs], j_[most_pairs];
};

// implementation.hpp instantiates these.
#ifdef HANTEI_SEPARATE_COMPILATION
extern template class DirectSearch<float>;
extern template class DirectSearch<int>;
#endif

}  // namespace hantei::detail
