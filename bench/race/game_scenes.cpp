// Scenes with the regularities of real games: grids, rows, spawn order, beams, very few against very
// many, and sets that are reordered or flagged in every frame.
#include <utility>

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

// Erases `count` objects by swap-and-pop, and appends as many at the places that `spawn_at()` gives. A
// newcomer takes over the id, size and speed of one that was erased.
template <class SpawnAt>
void respawn(Objects& set, Random& r, int count, SpawnAt spawn_at) {
    Objects erased;
    for (int k = 0; k < count; ++k) {
        Object& victim = set[r.below(set.size())];
        erased.push_back(victim);
        victim = set.back();
        set.pop_back();
    }
    for (Object newcomer : erased) {
        const auto [x, y] = spawn_at();
        newcomer.x2 = x + (newcomer.x2 - newcomer.x1);
        newcomer.y2 = y + (newcomer.y2 - newcomer.y1);
        newcomer.x1 = x;
        newcomer.y1 = y;
        set.push_back(newcomer);
    }
}

void respawn_anywhere(Objects& set, Random& r, int count, float width, float height) {
    respawn(set, r, count, [&] { return std::pair{r.uniform(0, width), r.uniform(0, height)}; });
}

// std::shuffle would give another order with each standard library.
void shuffle(Objects& set, Random& r) {
    for (std::size_t left = set.size(); left > 1; --left) std::swap(set[left - 1], set[r.below(left)]);
}

// The flags are drawn anew in every frame, so that no branch predictor can learn them.
void flag_half(Scene& scene, Random& r) {
    for (Objects* set : {&scene.a, &scene.b}) {
        for (Object& object : *set) object.deleted = r.below(2) == 0;
    }
}

// A shooter in which a twentieth of the bullets and a fiftieth of the enemies are replaced in every frame.
Scene respawning_shooter(Random& random) {
    Scene scene{scatter(random, 4000, 1920, 1080, 4, 12, 6), scatter(random, 500, 1920, 1080, 24, 48, 2)};
    scene.change = [](Scene& s, Random& r) {
        respawn_anywhere(s.a, r, 200, 1920, 1080);
        respawn_anywhere(s.b, r, 10, 1920, 1080);
    };
    return scene;
}

// A crowd of which a twentieth is replaced in every frame.
Scene respawning_crowd(Random& random) {
    Scene scene{scatter(random, 10000, 3200, 3200, 8, 24, 2), {}};
    scene.change = [](Scene& s, Random& r) { respawn_anywhere(s.a, r, 500, 3200, 3200); };
    return scene;
}

// Nothing about one frame's order holds in the next, as when a game sorts its objects for another purpose.
Scene shuffled_crowd(Random& random) {
    Scene scene = uniform(random, 10000);
    scene.change = [](Scene& s, Random& r) { shuffle(s.a, r); };
    return scene;
}

Scene half_deleted(Scene scene) {
    scene.change = flag_half;
    return scene;
}

// Tiles whose size is not even whole, of which some are dug out and laid elsewhere in every frame.
Scene quarry(Random& random) {
    static constexpr float tile = 10.5f;
    static constexpr int side = 256;
    static constexpr int dug_a_frame = 50;
    Scene scene{scatter(random, 500, side * tile, side * tile, 12, 28, 2),
                tiles(random, side, side, tile, 0.3f)};
    scene.change = [](Scene& s, Random& r) {
        respawn(s.b, r, dug_a_frame, [&] {
            return std::pair{float(r.below(side)) * tile, float(r.below(side)) * tile};
        });
    };
    return scene;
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
        {"respawn_4kx500", respawning_shooter},
        {"respawn_10k", respawning_crowd},
        {"shuffled_10k", shuffled_crowd},
        {"deleted_20k", [](Random& r) { return half_deleted(uniform(r, 20000)); }},
        {"deleted_8kx1k",
         [](Random& r) {
             return half_deleted(
                 {scatter(r, 8000, 1920, 1080, 4, 12, 6), scatter(r, 1000, 1920, 1080, 24, 48, 2)});
         }},
        {"tiles24_500x50k",
         [](Random& r) {  // tiles whose size is no power of two
             return Scene{scatter(r, 500, 16800, 5760, 18, 42, 2), tiles(r, 700, 240, 24, 0.3f), true};
         }},
        {"tiles10.5_500x20k", quarry},
    };
}

}  // namespace race
