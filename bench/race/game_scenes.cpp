// Scenes with the regularities of real games: grids, rows, spawn order, beams, and very few against very
// many.
#include "scenes.hpp"

namespace race {
namespace {

// Tiles in row order, each present with the chance `fill`.
Objects tiles(Random& r, int columns, int rows, float size, float fill) {
    Objects set;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            if (r.uniform(0, 1) < fill) add(set, r, float(column) * size, float(row) * size, size, size, 0);
        }
    }
    return set;
}

// Blocks of units that stand in ranks and march together.
Objects formations(Random& r, int blocks, int side, float world) {
    Objects set;
    for (int block = 0; block < blocks; ++block) {
        const float x = r.uniform(0, world), y = r.uniform(0, world), vx = r.uniform(-2, 2);
        for (int k = 0; k < side * side; ++k) {
            const int rank = k / side;
            add(set, r, x + float(k % side) * 20, y + float(rank) * 20, 16, 16, 0);
            set.back().vx = vx;
        }
    }
    return set;
}

// Bullets in the order that a turning emitter fired them.
Objects spiral(Random& r, int n) {
    Objects set;
    for (int k = 0; k < n; ++k) {
        const float angle = float(k) * 0.37f, radius = 540 * float(n - k) / float(n);
        add(set, r, 960 + radius * std::cos(angle), 540 + radius * std::sin(angle), 6, 6, 1);
    }
    return set;
}

Objects beams(Random& r, int n, float world) {
    Objects set;
    for (int k = 0; k < n; ++k) {
        const float length = r.uniform(world / 8, world / 2), x = r.uniform(0, world),
                    y = r.uniform(0, world);
        add(set, r, x, y, k % 2 ? length : 4, k % 2 ? 4 : length, 1);
    }
    return set;
}

// Bodies whose segments follow each other in memory.
Objects snakes(Random& r, int count, int length, float world) {
    Objects set;
    for (int snake = 0; snake < count; ++snake) {
        float x = r.uniform(0, world), y = r.uniform(0, world), heading = r.uniform(0, 6.28f);
        for (int k = 0; k < length; ++k) {
            heading += r.uniform(-0.3f, 0.3f), x += 10 * std::cos(heading), y += 10 * std::sin(heading);
            add(set, r, x, y, 14, 14, 0.1f);
        }
    }
    return set;
}

// Slots on a screen, of which the unused are parked in one place outside it.
Objects pool(Random& r, int slots, float used, float size, float parked_at) {
    Objects set;
    for (int k = 0; k < slots; ++k) {
        const float x = r.uniform(0, 1920), y = r.uniform(0, 1080);
        r.uniform(0, 1) < used ? add(set, r, x, y, size, size, 3)
                               : add(set, r, parked_at, parked_at, size, size, 0);
    }
    return set;
}

}  // namespace

std::vector<Recipe> game_recipes() {
    return {
        {"tilemap_500x80k",
         [](Random& r) {
             return Scene{scatter(r, 500, 16384, 4096, 12, 28, 2), tiles(r, 1024, 256, 16, 0.3f), true};
         }},
        {"room_20x600",
         [](Random& r) {
             return Scene{scatter(r, 20, 960, 640, 12, 28, 2), tiles(r, 60, 40, 16, 0.25f), true};
         }},
        {"hero_1x60k",
         [](Random& r) {
             return Scene{scatter(r, 1, 8000, 4000, 24, 28, 2), tiles(r, 500, 250, 16, 0.5f), true};
         }},
        {"platforms_100x10k",
         [](Random& r) {
             return Scene{scatter(r, 100, 32000, 960, 24, 48, 2), tiles(r, 1000, 30, 32, 0.33f), true};
         }},
        {"digger_500x20k",
         [](Random& r) {  // tiles that change, so nobody may index them
             return Scene{scatter(r, 500, 4096, 4096, 12, 28, 2), tiles(r, 256, 256, 16, 0.3f)};
         }},
        {"breakout_3x200",
         [](Random& r) {
             return Scene{scatter(r, 3, 640, 480, 8, 8, 3), tiles(r, 20, 10, 32, 1)};
         }},
        {"board_10k",
         [](Random& r) {
             return Scene{tiles(r, 100, 100, 16, 1), {}};
         }},
        {"formations_10kx10k",
         [](Random& r) {
             return Scene{formations(r, 25, 20, 6000), formations(r, 25, 20, 6000)};
         }},
        {"beams_200x20k",
         [](Random& r) {
             return Scene{beams(r, 200, 8000), scatter(r, 20000, 8000, 8000, 8, 24, 2)};
         }},
        {"scroller_20k",
         [](Random& r) {
             return Scene{scatter(r, 20000, 1e5f, 400, 8, 32, 2), {}};
         }},
        {"tower_2kx5k",
         [](Random& r) {
             return Scene{scatter(r, 2000, 300, 5e4f, 4, 8, 4), scatter(r, 5000, 300, 5e4f, 16, 32, 1)};
         }},
        {"spiral_10kx4",
         [](Random& r) {
             return Scene{spiral(r, 10000), scatter(r, 4, 1920, 1080, 24, 24, 2)};
         }},
        {"snakes_20k",
         [](Random& r) {
             return Scene{snakes(r, 200, 100, 8000), {}};
         }},
        {"blasts_16x100k",
         [](Random& r) {
             return Scene{scatter(r, 16, 1e4f, 1e4f, 100, 300, 0), scatter(r, 100000, 1e4f, 1e4f, 8, 24, 2)};
         }},
        {"rain_100kx100",
         [](Random& r) {
             return Scene{scatter(r, 100000, 4000, 4000, 2, 2, 4), scatter(r, 100, 4000, 4000, 24, 64, 2)};
         }},
        {"survivors_300x3k",
         [](Random& r) {
             return Scene{scatter(r, 300, 1920, 1080, 8, 32, 4), scatter(r, 3000, 1920, 1080, 16, 24, 1)};
         }},
        {"pools_8kx4k",
         [](Random& r) {
             return Scene{pool(r, 8192, 0.25f, 6, -1000), pool(r, 4096, 0.2f, 24, -2000)};
         }},
        {"arcade_100x100",
         [](Random& r) {
             return Scene{scatter(r, 100, 1280, 720, 4, 12, 4), scatter(r, 100, 1280, 720, 24, 48, 2)};
         }},
        {"asteroids_200",
         [](Random& r) {
             return Scene{scatter(r, 200, 1280, 720, 8, 48, 2), {}};
         }},
        {"party_24",
         [](Random& r) {
             return Scene{scatter(r, 24, 640, 480, 24, 48, 2), {}};
         }},
    };
}

}  // namespace race
