// A tile platformer: an Index of the level, and half-open edges so that the hero slides over the seams
// between tiles. Casting the hero's box along its motion keeps it from tunnelling at any speed.
#include <cmath>
#include <cstdio>
#include <string_view>
#include <vector>

#include <hantei/index.hpp>

namespace {

using Box = hantei::Aabb<int>;
using Vec2 = hantei::Vec2<int>;

constexpr int tile = 16;
constexpr std::string_view map[] = {
    "#                              #", "#                              #",
    "#                     o        #", "#                              #",
    "#     o  o  o       ####    o  #", "################################",
};

struct Coin {
    Box hitbox;
    bool deleted = false;
};

struct Hero {
    Box hitbox;
    Vec2 velocity;
};

template <class Object>
std::vector<Object> find_all(char glyph) {
    std::vector<Object> found;
    int y = 0;
    for (const std::string_view row : map) {
        int x = 0;
        for (const char cell : row) {
            if (cell == glyph) found.push_back(Object{Box::from_xywh(x, y, tile, tile)});
            x += tile;
        }
        y += tile;
    }
    return found;
}

// Moves `box` along one axis as far as the walls allow. Returns whether one stopped it.
bool slide(Box& box, Vec2 motion, const hantei::Index<const std::vector<Box>>& level) {
    const auto hit = level.raycast(box, motion, hantei::Edges::half_open);
    const auto part = [&](int whole) { return static_cast<int>(std::lround(whole * (hit ? hit->time : 1))); };
    box = {box.x1 + part(motion.x), box.y1 + part(motion.y), box.x2 + part(motion.x),
           box.y2 + part(motion.y)};
    return hit.has_value();
}

}  // namespace

int main() {
    const std::vector<Box> walls = find_all<Box>('#');
    const hantei::Index level{walls};
    std::vector<Coin> coins = find_all<Coin>('o');
    hantei::Checker checker{hantei::Edges::half_open};

    // It drops in at 30 tiles a frame, runs right, and jumps when something is in the way.
    Hero hero{Box::from_xywh(2 * tile, -10 * tile, 12, 14), {3, 30 * tile}};
    int first_bump = 0, collected = 0;
    for (int frame = 0; frame < 200; ++frame) {
        const bool has_bumped = slide(hero.hitbox, {hero.velocity.x, 0}, level);
        const bool has_landed = slide(hero.hitbox, {0, ++hero.velocity.y}, level);
        if (has_landed) hero.velocity.y = has_bumped ? -10 : 0;
        if (has_bumped && first_bump == 0) first_bump = hero.hitbox.x2;

        checker.hitcheck(hantei::one(hero), coins,
                         [&](Hero&, Coin& coin) { coin.deleted = true, ++collected; });
    }

    std::printf("First stopped at tile %d; collected %d of %zu coins.\n", first_bump / tile, collected,
                coins.size());
    const bool ran_freely_to_the_step = first_bump == 20 * tile;
    const bool is_still_inside = hero.hitbox.x2 == 31 * tile && hero.hitbox.y2 <= 5 * tile;
    return ran_freely_to_the_step && is_still_inside && collected == 5 ? 0 : 1;
}
