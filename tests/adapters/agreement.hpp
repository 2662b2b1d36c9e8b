// Compares a check on an engine's rectangles with the engine's own intersection test.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <hantei/hitcheck.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"

// Rectangles on a grid of `unit`, so that many touch. Some have a size of zero, and some a negative one.
template <class Rect, class T, class Intersects>
void require_agreement(hantei::Edges edges, T unit, Intersects intersects) {
    support::Random random(7);
    const auto draw = [&](int low, int high) { return static_cast<T>(random.between(low, high)) * unit; };
    std::vector<Rect> rects(300);
    for (Rect& rect : rects) rect = {draw(-20, 20), draw(-20, 20), draw(-2, 9), draw(-2, 9)};

    std::vector<std::pair<const Rect*, const Rect*>> expected, found;
    for (const Rect& p : rects) {
        for (const Rect& q : rects) {
            if (intersects(p, q)) expected.emplace_back(&p, &q);
        }
    }
    hantei::hitcheck(edges, rects, rects, [&](const Rect& p, const Rect& q) { found.emplace_back(&p, &q); });

    REQUIRE(expected.size() > rects.size());
    REQUIRE(found.size() == expected.size());
    REQUIRE((found == expected));
}
