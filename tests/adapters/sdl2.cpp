#include <hantei/adapters/sdl.hpp>
#include <hantei/shapes.hpp>

#include <SDL_rect.h>

#include "agreement.hpp"

TEST_CASE("half-open edges agree with SDL2") {
    require_agreement<SDL_Rect>(hantei::Edges::half_open, 1,
                                [](auto& p, auto& q) { return SDL_HasIntersection(&p, &q); });
    require_agreement<SDL_FRect>(hantei::Edges::half_open, 0.1F,
                                 [](auto& p, auto& q) { return SDL_HasIntersectionF(&p, &q); });
}

TEST_CASE("an SDL rectangle serves as a member, and one of negative size is counted") {
    struct Sprite {
        SDL_Rect hitbox;
    };
    const Sprite sprites[] = {{{0, 0, 10, 10}}, {{8, 8, -4, 4}}, {{5, 5, 10, 10}}};
    const hantei::Result result = hantei::hitcheck_self(sprites, [](auto&, auto&) {});
    CHECK(result.hits == 1);
    CHECK(result.invalid == 1);
}

TEST_CASE("SDL's rectangles are shapes, and its points are points") {
    const SDL_Rect rect{0, 0, 10, 10};
    CHECK(hantei::overlaps(rect, hantei::Circle<int>{{12, 5}, 2}));
    CHECK(hantei::overlaps(SDL_Point{9, 9}, rect));
    CHECK_FALSE(hantei::overlaps(rect, SDL_Rect{10, 0, 5, 5}, hantei::Edges::half_open));
    CHECK_FALSE(hantei::is_valid(SDL_Rect{0, 0, -1, 1}));
}
