// Reads a set's boxes. This is the last code on the way to the broad phase that knows the set's type.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>

#include "../broadphase/problem.hpp"
#include "../broadphase/tuning.hpp"
#include "../core/hitbox_kind.hpp"
#include "../core/layers.hpp"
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

// A set with its type erased, so that all that follows is compiled once for each coordinate type.
template <class T>
struct Source {
    // Writes the boxes of those of `count` objects from `first` on that are there, without gaps, and returns
    // how many those are. Only if some are missing need it write their `ids`. `layers` is by id, and null if
    // they are not wanted.
    using Read = std::size_t (*)(const void* set, std::size_t first, std::size_t count, Aabb<T>* boxes,
                                 Id* ids, Layers* layers);

    std::size_t size = 0;
    bool has_layers = false;
    std::size_t handle_bytes = 0;
    const void* set = nullptr;
    Read read = nullptr;
    const IndexData<T>* index = nullptr;     // If it is an Index, which has its snapshot already.
    Span<const std::byte> first_bytes = {};  // See `RangeReader::first_bytes`.
    decltype(BandSource::read) read_band = nullptr;

    // `Bounds` gives an object's box. An Index `TakesDeleted` objects too, since they may be revived.
    template <class Bounds, bool TakesDeleted = false, class Reader>
    HANTEI_DETAIL_INLINE static Source of(const Reader& reader) {
        Source source{reader.size(),
                      Reader::has_layers,
                      Reader::handle_bytes,
                      &reader,
                      &read_set<Bounds, TakesDeleted, Reader>,
                      nullptr,
                      reader.first_bytes()};
        if constexpr (Bounds::template has_band<Reader> && !TakesDeleted)
            source.read_band = &band_at<Bounds, Reader>;
        return source;
    }

    // The memory of the batch that starts with this object, or nothing.
    HANTEI_DETAIL_INLINE Span<const std::byte> storage_from(std::size_t first) const {
        const std::size_t each = first_bytes.size;
        if (size * each < tuning::least_prefetched_bytes) return {};
        return {first_bytes.data + first * each, smaller(RawBoxes::most, size - first) * each};
    }

private:
    template <class Bounds, class Reader>
    static Band band_at(const void* erased, Id id) {
        const Reader& reader = *static_cast<const Reader*>(erased);
        auto&& element = reader[id];
        return Bounds::band(reader, element);
    }

    // Without `__restrict`, each store would make the compiler fetch a view's projections again.
    template <class Bounds, bool TakesDeleted, class Reader>
    static std::size_t read_set(const void* erased, std::size_t first, std::size_t count,
                                Aabb<T>* __restrict boxes, Id* ids, [[maybe_unused]] Layers* layers) {
        const Reader reader = *static_cast<const Reader*>(erased);
        const auto is_gone = [&](auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
            return TakesDeleted ? reader.is_absent(element) : reader.is_gone(element);
        };
        const auto read = [&](std::size_t place, [[maybe_unused]] std::size_t id, auto& element)
                              HANTEI_DETAIL_INLINE_LAMBDA {
                                  put_box(boxes + place, Bounds{}(reader, element));
                                  if constexpr (Reader::has_layers) {
                                      if (layers) layers[id] = reader.layers(element);
                                  }
                              };

        // One branch serves a few flags, as long as none of them is set.
        constexpr std::size_t step = 4;
        const auto element_at = reader.elements_from(first);
        std::size_t unbroken = 0;
        for (; unbroken + step <= count; unbroken += step) {
            unsigned gone = 0;
            HANTEI_DETAIL_UNROLL_FULLY
            for (std::size_t k = 0; k < step; ++k) {
                auto&& element = element_at(unbroken + k);
                gone |= unsigned{is_gone(element)};
            }
            if (HANTEI_DETAIL_UNLIKELY(gone != 0)) break;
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
            listed += is_gone(element) ? 0 : 1;
        }
        for (std::size_t place = 0; listed < count && place < unbroken; ++place)
            ids[place] = static_cast<Id>(first + place);
        for (std::size_t place = unbroken; place < listed; ++place) {
            auto&& element = reader[ids[place]];
            read(place, ids[place], element);
        }
        return listed;
    }
};

// An Index has its boxes already, if its snapshot has every object and they are the boxes that are wanted.
template <class Bounds, class Reader, class T = typename Reader::Coordinate>
HANTEI_DETAIL_INLINE Source<T> source_of(const Reader& reader) {
    if constexpr (Reader::structure == Structure::index && !Bounds::template is_swept<Reader>) {
        if (const auto* const snapshot = reader.whole_snapshot())
            return snapshot->source(Reader::handle_bytes);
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
        is_present_ = set.read(set.set, id, 1, reinterpret_cast<Aabb<T>*>(room_), &unused, layers) == 1;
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
