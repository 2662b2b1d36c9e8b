#include <SDL3/SDL_rect.h>

#include <hantei/adapters/sdl.hpp>

#include "agreement.hpp"

TEST_CASE("half-open edges agree with SDL3's integer rectangles") {
    require_agreement<SDL_Rect>(hantei::Edges::half_open, 1,
                                [](auto& p, auto& q) { return SDL_HasRectIntersection(&p, &q); });
}

TEST_CASE("closed edges agree with SDL3's floating rectangles") {
    require_agreement<SDL_FRect>(hantei::Edges::closed, 0.1F,
                                 [](auto& p, auto& q) { return SDL_HasRectIntersectionFloat(&p, &q); });
}
