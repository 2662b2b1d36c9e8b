// An object that is made only if it is needed.
#pragma once

#include <cstddef>
#include <new>

#include "config.hpp"

namespace hantei::detail {

// GCC 12 warns wrongly that the destructor of a std::optional of a large object may read it uninitialised.
template <class T>
class Lazy {
public:
    // NOLINTNEXTLINE(*-member-init, modernize-use-equals-default): clearing the room is the cost to be saved
    HANTEI_DETAIL_INLINE Lazy() {}
    Lazy(const Lazy&) = delete;
    Lazy& operator=(const Lazy&) = delete;
    HANTEI_DETAIL_INLINE ~Lazy() {
        if (made_) made_->~T();
    }

    // The first call makes it from the argument.
    template <class Argument>
    T& get(Argument&& argument) {
        if (!made_) made_ = ::new (static_cast<void*>(room_)) T(argument);
        return *made_;
    }

private:
    T* made_ = nullptr;
    alignas(T) std::byte room_[sizeof(T)];
};

}  // namespace hantei::detail
