// The readers of a set's members, for a call that runs callbacks. They are all made and captured before the
// first callback, so that a position means the same object to the end.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <variant>

#include "../broadphase/keys.hpp"
#include "../core/scratch.hpp"
#include "../sets/set.hpp"

namespace hantei::detail {

// Each has `for_each(visit)`, as `for_each_member`, and `visit(number, use)`, which returns `use(reader)`.
template <class Set, bool IsJoined = KindOf<Set>::is_joined>
class Members {
public:
    HANTEI_DETAIL_INLINE explicit Members(Set& set) : reader_(reader_of(set)), scratch_(reader_.memory()) {
        capture(reader_, scratch_, Purpose::first_handles);
    }

    HANTEI_DETAIL_INLINE Scratch& scratch() { return scratch_; }

    template <class Visit>
    HANTEI_DETAIL_INLINE bool for_each(const Visit& visit) const {
        return visit(reader_, Id{0});
    }

    template <class Use>
    HANTEI_DETAIL_INLINE bool visit([[maybe_unused]] Id number, const Use& use) {
        HANTEI_DETAIL_ASSERT(number == 0);
        return use(reader_);
    }

private:
    ReaderOf<Set> reader_;
    Scratch scratch_;
};

template <class Set>
class Members<Set, true> {
    using AnyReader = typename decltype(TypeList<>{} | ReadersOf<Set>{})::template As<std::variant>;
    static_assert(std::is_trivially_destructible_v<AnyReader>);

public:
    explicit Members(Set& set) {
        std::size_t count = 0;
        Bytes bytes = 0;
        for_each_member(set, [&](const auto& reader, Id /*number*/) {
            ++count;
            bytes += reader.capture_bytes();
            return true;
        });
        Arena arena = scratch().take(Purpose::first_handles, bytes_for<AnyReader>(count) + bytes);
        readers_ = {arena.take<AnyReader>(count), count};
        for_each_member(set, [&](auto reader, Id number) {
            if (!reader.is_captured()) reader.capture(arena.take_arena(reader.capture_bytes()));
            ::new (static_cast<void*>(&readers_[number]))
                AnyReader(std::in_place_type<decltype(reader)>, reader);
            return true;
        });
    }

    Scratch& scratch() { return scratch_; }

    template <class Visit>
    bool for_each(const Visit& visit) const {
        for (Id number = 0; number < readers_.size; ++number) {
            if (!std::visit([&](const auto& reader) { return visit(reader, number); }, readers_[number]))
                return false;
        }
        return true;
    }

    template <class Use>
    bool visit(Id number, const Use& use) {
        return std::visit(use, readers_[number]);
    }

private:
    Scratch scratch_{Memory{}};
    Span<AnyReader> readers_;
};

}  // namespace hantei::detail
