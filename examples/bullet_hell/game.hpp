// A frame of the game, with no window.
#pragma once

#include "hits.hpp"
#include "world.hpp"

enum class Method { hantei, nested_loops };

class Game {
public:
    // A little over 20,000, since the player burns some away.
    static constexpr int usual_quota = 21'000;

    // The field is already full of bullets.
    explicit Game(std::size_t bullet_quota = usual_quota);

    // Returns the milliseconds spent on hit checks.
    double play_frame(const Input& input, Method method);

    const World& world() const { return world_; }

private:
    World world_;
    hantei::Checker checker_;
    NestedLoops loops_;
};
