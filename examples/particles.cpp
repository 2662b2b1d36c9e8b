// Particles kept as a structure of arrays: the set is a range of indices, and a view reads the arrays.
#include <cstddef>
#include <cstdio>
#include <vector>

#include <hantei/hantei.hpp>

#include "common/random.hpp"

namespace {

struct Rain {
    std::vector<float> x, y, speed;
    std::vector<bool> has_landed;
};

struct Umbrella {
    hantei::Circle<float> hitbox;
    int drops = 0;
};

}  // namespace

int main() {
    Random random;
    Rain rain;
    for (int k = 0; k < 10'000; ++k) {
        rain.x.push_back(random.between(0, 1000));
        rain.y.push_back(random.between(-100, 0));
        rain.speed.push_back(random.between(4, 8));
        rain.has_landed.push_back(false);
    }
    std::vector<Umbrella> umbrellas{{{{200, 100}, 50}}, {{{700, 120}, 100}}, {{{700, 260}, 30}}};

    const auto drops = hantei::view(
        hantei::indices(rain.x.size()),
        [&](std::size_t i) {
            return hantei::Vec2{rain.x[i], rain.y[i]};
        },
        [&](std::size_t i) { return rain.has_landed[i]; });

    hantei::Checker checker;
    for (int frame = 0; frame < 100; ++frame) {
        for (std::size_t i = 0; i < rain.y.size(); ++i) rain.y[i] += rain.speed[i];
        checker.hitcheck(drops, umbrellas, [&](std::size_t i, Umbrella& umbrella) {
            rain.has_landed[i] = true;
            ++umbrella.drops;
        });
    }

    // The second is twice as wide as the first, and shelters the third.
    std::printf("The umbrellas caught %d, %d and %d drops.\n", umbrellas[0].drops, umbrellas[1].drops,
                umbrellas[2].drops);
    return umbrellas[0].drops > 900 && umbrellas[1].drops > 1800 && umbrellas[2].drops == 0 ? 0 : 1;
}
