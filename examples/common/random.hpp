// Seeded numbers. The standard fixes minstd_rand's sequence but not its distributions, so this uses none.
#pragma once

#include <random>

class Random {
public:
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(engine_() % 65536) / 65536;
    }

private:
    std::minstd_rand engine_;
};
