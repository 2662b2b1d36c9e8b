// How little of its bounds a long, thin, slanted shape fills.
#pragma once

namespace hantei::detail {

// With the bounds scaled to a unit square, the shape lies where |x - y| <= `width`; or |x + y - 1|, if it
// does not rise.
struct Band {
    float width = 1;  // 1 or more says nothing.
    bool rises = true;
};

}  // namespace hantei::detail
