// Reads a set's boxes. This is the last code on the way to the broad phase that knows the set's type.
#pragma once

#include <new>

#include "../broadphase/problem.hpp"
#include "../broadphase/tuning.hpp"
#include "../core/edges.hpp"
#include "../core/hitbox.hpp"
#include "../sets/reader.hpp"

namespace hantei::detail {

// The boxes by which a call finds objects. query/search.hpp and `source_of` take this or `SweptBounds`.
struct HitboxBounds {
    // Whether a box covers its object's motion.
    template <class Reader>
    static constexpr bool is_swept = false;

    template <class Reader, class Element>
    HANTEI_DETAIL_INLINE Aabb<typename Reader::Coordinate> operator()(const Reader& reader,
                                                                      Element& element) const {
        return HitboxKind<typename Reader::Hitbox>::bounds(reader.hitbox(element));
    }

    template <class Reader>
    static constexpr bool has_band = HitboxKind<typename Reader::Hitbox>::has_band;

    template <class Reader, class Element>
    static Band band(const Reader& reader, Element& element) {
        return HitboxKind<typename Reader::Hitbox>::band(reader.hitbox(element));
    }
};

// Whether the boxes that `Bounds` gives are a reader's very hitboxes.
template <class Bounds, class Reader>
inline constexpr bool is_own_bounds = is_box<typename Reader::Hitbox> && !Bounds::template is_swept<Reader>;

template <class T>
HANTEI_DETAIL_INLINE void put_box(Aabb<T>* place, const Aabb<T>& box) {
#ifdef HANTEI_DETAIL_X86
    // Left to itself, GCC often copies a box that a projection has made one coordinate at a time.
    if constexpr (std::is_arithmetic_v<T> && sizeof box == sizeof(__m128i)) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(place), bit_cast<__m128i>(box));
        return;
    }
#endif
    ::new (static_cast<void*>(place)) Aabb<T>(box);
}

template <class T>
struct IndexData;

// One branch serves a few flags, as long as none of them is set.
template <std::size_t Count, class Reader, class ElementAt>
HANTEI_DETAIL_INLINE bool is_any_gone(const Reader& reader, const ElementAt& element_at, std::size_t first) {
    unsigned gone = 0;
    HANTEI_DETAIL_UNROLL_FULLY
    for (std::size_t k = 0; k < Count; ++k) {
        auto&& element = element_at(first + k);
        gone |= unsigned{reader.is_gone(element)};
    }
    return HANTEI_DETAIL_UNLIKELY(gone != 0);
}

// Which objects of a stretch were there when it was read.
struct Present {
    std::size_t count;
    Id first;
    const Id* ids;  // Null if none was missing.

    HANTEI_DETAIL_INLINE Id operator[](std::size_t k) const {
        return ids ? ids[k] : first + static_cast<Id>(k);
    }
};

// Writes the boxes of those of `count` objects from `first` on that are there, without gaps, and returns
// how many those are. Only if some are missing need it write their `ids`. `layers` is by id, and null if
// they are not wanted.
template <class T>
using ReadBoxes = std::size_t (*)(const void* set, std::size_t first, std::size_t count, Aabb<T>* boxes,
                                  Id* ids, Layers* layers);

// Without `__restrict`, each store would make the compiler fetch a view's projections again.
template <class Bounds, class Reader>
std::size_t read_boxes(const void* erased, std::size_t first, std::size_t count,
                       Aabb<typename Reader::Coordinate>* __restrict boxes, Id* ids, Layers* layers) {
    const Reader reader = *static_cast<const Reader*>(erased);
    const auto read = [&](std::size_t place, [[maybe_unused]] std::size_t id, auto& element)
                          HANTEI_DETAIL_INLINE_LAMBDA {
                              put_box(boxes + place, Bounds{}(reader, element));
                              if constexpr (Reader::has_layers) {
                                  if (layers) layers[id] = reader.layers(element);
                              }
                          };

    constexpr std::size_t step = 4;
    const auto element_at = reader.elements_from(first);
    std::size_t unbroken = 0;
    for (; unbroken + step <= count; unbroken += step) {
        if (is_any_gone<step>(reader, element_at, unbroken)) break;
        HANTEI_DETAIL_UNROLL_FULLY
        for (std::size_t k = 0; k < step; ++k) {
            auto&& element = element_at(unbroken + k);
            read(unbroken + k, first + unbroken + k, element);
        }
    }

    // Where some are deleted a branch on each flag would be mispredicted, so the rest are listed without
    // one.
    std::size_t listed = unbroken;
    for (std::size_t id = first + unbroken; id < first + count; ++id) {
        auto&& element = reader[id];
        ids[listed] = static_cast<Id>(id);
        listed += reader.is_gone(element) ? 0 : 1;
    }
    for (std::size_t place = 0; listed < count && place < unbroken; ++place)
        ids[place] = static_cast<Id>(first + place);
    for (std::size_t place = unbroken; place < listed; ++place) {
        auto&& element = reader[ids[place]];
        read(place, ids[place], element);
    }
    return listed;
}

template <class Bounds, class Reader>
Band read_band_of(const void* erased, Id id) {
    const Reader& reader = *static_cast<const Reader*>(erased);
    auto&& element = reader[id];
    return Bounds::band(reader, element);
}

// A set with its type erased, so that all that follows is compiled once for each coordinate type.
template <class T>
struct Source {
    std::size_t size = 0;
    bool has_layers = false;
    std::size_t handle_bytes = 0;
    const void* set = nullptr;
    ReadBoxes<T> read = nullptr;
    const IndexData<T>* index = nullptr;     // If it is an Index, which has its snapshot already.
    Span<const std::byte> first_bytes = {};  // See `RangeReader::first_bytes`.
    decltype(BandSource::read) read_band = nullptr;
    // Of an Index. As a pointer, only a program that has one compiles it.
    PairSearch look_up_pairs = nullptr;

    // `Bounds` gives an object's box.
    template <class Bounds, class Reader>
    HANTEI_DETAIL_INLINE static Source of(const Reader& reader) {
        Source source{reader.size(), Reader::has_layers, Reader::handle_bytes, &reader,
                      &read_boxes<Bounds, Reader>};
        source.first_bytes = reader.first_bytes();
        if constexpr (Bounds::template has_band<Reader>) source.read_band = &read_band_of<Bounds, Reader>;
        return source;
    }

    HANTEI_DETAIL_INLINE Present read_stretch(std::size_t first, std::size_t count, Aabb<T>* boxes, Id* ids,
                                              Layers* layers) const {
        const std::size_t present = count == 0 ? 0 : read(set, first, count, boxes, ids, layers);
        HANTEI_DETAIL_ASSERT(present <= count);
        return {present, static_cast<Id>(first), present < count ? ids : nullptr};
    }

    // The memory of the batch that starts with this object, or nothing.
    HANTEI_DETAIL_INLINE Span<const std::byte> storage_from(std::size_t first) const {
        const std::size_t each = first_bytes.size;
        if (size * each < tuning::least_prefetched_bytes) return {};
        return {first_bytes.data + first * each, smaller(RawBoxes::most, size - first) * each};
    }
};

// An Index has its boxes already, if its snapshot has every object and they are the boxes that are wanted.
template <class Bounds, class Reader, class T = typename Reader::Coordinate>
HANTEI_DETAIL_INLINE Source<T> source_of(const Reader& reader) {
    if constexpr (Reader::structure == Structure::index && !Bounds::template is_swept<Reader>) {
        if (const auto* const snapshot = reader.whole_snapshot())
            return snapshot->source(Reader::handle_bytes, Reader::pair_search);
    }
    return Source<T>::template of<Bounds>(reader);
}

// For valid boxes, of any type that `<` orders.
template <class T>
bool are_alike(const Aabb<T>& p, const Aabb<T>& q) {
    const auto same = [](const T& a, const T& b) { return !less(a, b) && !less(b, a); };
    return same(p.x1, q.x1) && same(p.y1, q.y1) && same(p.x2, q.x2) && same(p.y2, q.y2);
}

// One object's box, read from a set.
template <class T>
class OneBox {
public:
    // `layers` is by id, and may be null.
    HANTEI_DETAIL_INLINE OneBox(const Source<T>& set, Id id, Layers* layers) {
        Id unused = 0;
        is_present_ = set.read_stretch(id, 1, reinterpret_cast<Aabb<T>*>(room_), &unused, layers).count == 1;
    }

    // Null if the element is.
    HANTEI_DETAIL_INLINE const Aabb<T>* box() const {
        return is_present_ ? std::launder(reinterpret_cast<const Aabb<T>*>(room_)) : nullptr;
    }

private:
    alignas(Aabb<T>) std::byte room_[sizeof(Aabb<T>)];
    bool is_present_;
};

}  // namespace hantei::detail
