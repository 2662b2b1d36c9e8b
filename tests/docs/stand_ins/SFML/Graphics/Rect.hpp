// A stand-in with the one type of SFML 3 that the manual uses.
#pragma once

namespace sf {

template <class T>
class Rect {
public:
    struct {
        T x, y;
    } position, size;
};

}  // namespace sf
