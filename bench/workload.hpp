// Records, scenes and the nested loop, shared by the benchmarks of the box check.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include <hantei/hitcheck.hpp>

namespace bench {

template <class T>
struct Record {
    hantei::Aabb<T> hitbox;
    float vx = 0, vy = 0;
    std::uint32_t id = 0;
    bool deleted = false;
};

template <class T>
using Records = std::vector<Record<T>>;

class Dice {
public:
    double operator()(double low, double high) {
        return std::uniform_real_distribution<double>(low, high)(engine_);
    }

private:
    std::mt19937_64 engine_{1};
};

template <class T>
void add(Records<T>& set, double x, double y, double w, double h) {
    const hantei::Aabb<T> box{static_cast<T>(x), static_cast<T>(y), static_cast<T>(x + w),
                              static_cast<T>(y + h)};
    set.push_back({box, 0, 0, static_cast<std::uint32_t>(set.size()), false});
}

// The side of a square in which `count` boxes of 8 to 24 make half a pair each.
inline double world_side(std::size_t count) { return 32 * std::sqrt(static_cast<double>(count)); }

template <class T>
Records<T> scatter(Dice& dice, std::size_t count, double side, double origin = 0) {
    Records<T> set;
    for (std::size_t k = 0; k < count; ++k) {
        const double x = dice(0, side), y = dice(0, side), w = dice(8, 24), h = dice(8, 24);
        add(set, origin + x, origin + y, w, h);
    }
    return set;
}

// A callback that reads both objects, and no more.
struct Checksum {
    std::uint64_t& sum;

    template <class Object>
    void operator()(const Object& p, const Object& q) const {
        sum += p.id ^ q.id;
    }
};

template <class T>
std::uint64_t nested_loop(const Records<T>& a, const Records<T>& b, Checksum callback) {
    std::uint64_t hits = 0;
    for (const Record<T>& p : a) {
        for (const Record<T>& q : b) {
            if (p.deleted) break;
            if (q.deleted) continue;
            if (p.hitbox.x1 <= q.hitbox.x2 && q.hitbox.x1 <= p.hitbox.x2 && p.hitbox.y1 <= q.hitbox.y2 &&
                q.hitbox.y1 <= p.hitbox.y2) {
                callback(p, q), ++hits;
            }
        }
    }
    return hits;
}

}  // namespace bench
