/// SFML 2's `sf::FloatRect` and `sf::IntRect` as hitboxes. Include SFML yourself, before or after this.
///
/// `Edges::half_open` agrees with `sf::Rect::intersects`. A negative size mirrors the box, as in SFML.
#pragma once

#include "../core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "../core/hitbox.hpp"

namespace sf {
template <class T>
class Rect;
}

namespace hantei {

template <class T>
struct Traits<sf::Rect<T>> {
    static Aabb<T> hitbox(const sf::Rect<T>& rect) {
        return Aabb<T>::from_xywh(rect.left, rect.top, rect.width, rect.height);
    }
};

}  // namespace hantei

HANTEI_DETAIL_END_HEADER
#endif
