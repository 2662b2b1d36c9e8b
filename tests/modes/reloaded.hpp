// The state that a game keeps while it reloads its code.
#pragma once

#include <hantei/hantei.hpp>
#include <vector>

struct Thing {
    hantei::Circle<float> hitbox;
    int id;
};

struct State {
    explicit State(const hantei::Options& options) : checker(options) {}

    std::vector<Thing> things;
    hantei::Index<std::vector<Thing>> index;
    hantei::Checker checker;
    hantei::Tracker<int> tracker;
};
