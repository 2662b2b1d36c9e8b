// Long diagonal shapes and motions, which are searched in pieces.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hantei/hantei.hpp>
#include <utility>
#include <variant>
#include <vector>

#include "support/catch.hpp"
#include "support/random.hpp"

namespace diagonals {

using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

template <class T>
struct Scene {
    using Point = hantei::Vec2<T>;
    using Box = hantei::Aabb<T>;
    using Shape = std::variant<hantei::Segment<T>, hantei::Capsule<T>, hantei::Circle<T>>;

    struct Mover {
        Box hitbox;
        Point step;
        std::size_t index;
    };

    support::Random random;
    T origin;
    std::vector<Box> walls;
    std::vector<Shape> beams;
    std::vector<Mover> movers;

    // On a coarse lattice, so that many only touch.
    Point place() {
        return {origin + static_cast<T>(4 * random.between(0, 150)),
                origin + static_cast<T>(4 * random.between(0, 150))};
    }

    Scene(std::uint64_t seed, T corner) : random(seed), origin(corner) {
        for (int k = 0; k < 1500; ++k) {
            const Point at = place();
            walls.push_back({at.x, at.y, at.x + static_cast<T>(4 * (k % 2)), at.y + 4});
            movers.push_back({walls.back(), k % 100 == 0 ? place() - at : Point{}, movers.size()});
        }
        if (seed % 2 == 0) std::swap(walls[9].y1, walls[9].y2);
        for (int k = 0; k < 20; ++k) {
            const Point from = place();
            beams.push_back(hantei::Segment<T>{from, k % 4 == 0 ? from + Point{400, 400} : place()});
            beams.push_back(hantei::Capsule<T>{place(), place(), static_cast<T>(k % 8)});
            beams.push_back(hantei::Circle<T>{place(), 6});
        }
    }
};

template <class A, class B, class Hits>
Pairs plain_pairs(const A& a, const B& b, bool is_self, Hits hits) {
    Pairs pairs;
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (std::size_t j = is_self ? i + 1 : 0; j < b.size(); ++j) {
            if (hits(a[i], b[j])) pairs.emplace_back(i, j);
        }
    }
    return pairs;
}

template <class T>
void require_plain_pairs(std::uint64_t seed, T origin, std::size_t pair_buffer_bytes) {
    using Mover = typename Scene<T>::Mover;
    const Scene<T> scene(seed, origin);
    const hantei::Index level{scene.walls};
    hantei::Options options;
    options.pair_buffer_bytes = pair_buffer_bytes;
    hantei::Checker checker(options);
    const auto overlap = [](const auto& p, const auto& q) { return hantei::overlaps(p, q); };
    const auto check = [&](const auto& a, const auto& b) {
        Pairs pairs;
        checker.hitcheck_pairs(a, b, pairs);
        return pairs;
    };
    CAPTURE(seed, origin, pair_buffer_bytes);
    const Pairs expected = plain_pairs(scene.beams, scene.walls, false, overlap);
    CHECK(expected.size() > 300);
    CHECK((check(scene.beams, scene.walls) == expected));
    CHECK((check(scene.beams, level) == expected));
    CHECK((check(level, scene.beams) == plain_pairs(scene.walls, scene.beams, false, overlap)));

    Pairs scanned, looked_up;
    for (std::size_t i = 0; i < scene.beams.size(); ++i) {
        const auto into = [&](Pairs& pairs) {
            return [&](const auto& wall) {
                pairs.emplace_back(i, static_cast<std::size_t>(&wall - scene.walls.data()));
            };
        };
        hantei::query(scene.walls, scene.beams[i], into(scanned));
        level.query(scene.beams[i], into(looked_up));
    }
    CHECK((scanned == expected));
    CHECK((looked_up == expected));

    // The boxes that have moved lie in a structure of their own, and a rebuild leaves a rougher tree.
    hantei::Index changed{scene.walls};
    changed.rebuild(scene.walls);
    for (std::size_t j = 0; j < scene.walls.size(); j += 10) changed.update(j);
    CHECK((check(scene.beams, changed) == expected));

    Pairs swept;
    checker.hitcheck_swept_self(hantei::view(scene.movers).motion(&Mover::step),
                                [&](const Mover& p, const Mover& q, const auto& /*impact*/) {
                                    swept.emplace_back(p.index, q.index);
                                });
    std::sort(swept.begin(), swept.end());
    CHECK((swept == plain_pairs(scene.movers, scene.movers, true, [](const Mover& p, const Mover& q) {
               const bool either_moves = p.index % 100 == 0 || q.index % 100 == 0;
               return either_moves ? hantei::sweep(p.hitbox, p.step - q.step, q.hitbox).has_value()
                                   : hantei::overlaps(p.hitbox, q.hitbox);
           })));
}

TEST_CASE("long diagonals hit what a plain loop says, however little memory there is for pieces",
          "[diagonals][property]") {
    require_plain_pairs<float>(1, -300, 1 << 25);
    require_plain_pairs<float>(2, 3e6F, 250'000);
    require_plain_pairs<double>(3, 1e14, 1 << 25);
    require_plain_pairs<int>(5, -300, 1 << 25);
    require_plain_pairs<int>(4, -2'000'000'000, 1 << 25);
}

TEST_CASE("a long diagonal is tested only against what lies near its path", "[diagonals]") {
    using Box = hantei::Aabb<float>;
    std::vector<Box> walls;
    for (int y = 0; y < 1000; y += 10) {
        for (int x = 0; x < 1000; x += 10) walls.push_back(Box::from_xywh(float(x), float(y), 4, 4));
    }
    std::size_t reads = 0;
    const auto counted = hantei::view(walls, [&](const Box& wall) { return ++reads, wall; });
    const hantei::Index level{counted};
    const hantei::Segment<float> beam{{0, 0}, {1000, 1000}};
    const auto shot = hantei::view(hantei::one(Box{0, 0, 1, 1})).motion([](const Box&) {
        return hantei::Vec2<float>{999, 999};
    });
    const auto ignore = [](const auto&... /*found*/) {};
    const auto reads_of = [&](auto call) {
        reads = 0;
        CHECK(call().hits == 100);
        return reads;
    };
    CHECK(reads_of([&] { return hantei::hitcheck(hantei::one(beam), level, ignore); }) < 1000);
    CHECK(reads_of([&] { return hantei::hitcheck_swept(shot, level, ignore); }) < 1000);
    CHECK(reads_of([&] { return level.query(beam, ignore); }) < 1000);
    hantei::Index changed{counted};
    for (std::size_t j = 0; j < walls.size(); j += 9) changed.update(j);
    CHECK(reads_of([&] { return changed.query(beam, ignore); }) < 500);
    CHECK(reads_of([&] { return hantei::hitcheck(hantei::one(beam), counted, ignore); }) <
          walls.size() + 1000);
    CHECK(reads_of([&] { return hantei::query(counted, beam, ignore); }) < walls.size() + 1000);
}

// Neighbours are apart, touch or cross, and some beams have other directions or are circles.
template <class T>
void require_plain_pairs_of_hatching(std::uint64_t seed, T origin, hantei::Vec2<T> way) {
    Scene<T> scene(seed, origin);
    for (int k = 0; k < 260; ++k) {
        const hantei::Vec2<T> from = scene.place(), lean{static_cast<T>(k % 5 == 0 ? 4 : 0), 0};
        scene.beams.push_back(hantei::Capsule<T>{from, from + way + lean, static_cast<T>(k % 3)});
    }
    scene.walls.resize(300);
    const auto overlap = [](const auto& p, const auto& q) { return hantei::overlaps(p, q); };
    Pairs pairs;
    hantei::Checker checker;
    CAPTURE(seed);
    checker.hitcheck_pairs(scene.beams, scene.walls, pairs);
    CHECK((pairs.size() > 100 && pairs == plain_pairs(scene.beams, scene.walls, false, overlap)));
    pairs.clear();
    checker.hitcheck_pairs_self(scene.beams, pairs);
    CHECK((pairs == plain_pairs(scene.beams, scene.beams, true, overlap)));
}

TEST_CASE("parallel diagonals hit what a plain loop says", "[diagonals][property]") {
    require_plain_pairs_of_hatching<float>(1, -300, {4000, 4000});
    require_plain_pairs_of_hatching<float>(2, 1e5F, {-3000, 7000});
    require_plain_pairs_of_hatching<int>(3, 2'000'000'000, {9000, -2000});
}

TEST_CASE("parallel diagonals that never meet are not tested in pairs", "[diagonals]") {
    std::vector<hantei::Segment<float>> rain;
    for (float x = 0; rain.size() < 1000; x += 4) rain.push_back({{x, 0}, {x + 3000, 4000}});
    std::size_t reads = 0;
    const auto counted =
        hantei::view(rain, [&](const hantei::Segment<float>& drop) { return ++reads, drop; });
    CHECK(hantei::hitcheck_count_self(counted).hits == 0);
    CHECK(reads < 4 * rain.size());
}

TEST_CASE("a callback can end a diagonal's row, or the check", "[diagonals]") {
    const Scene<float> scene(1, 0);
    const auto hits_with = [&](hantei::Flow flow) {
        return hantei::hitcheck(scene.beams, scene.walls, [=](const auto&, const auto&) { return flow; })
            .hits;
    };
    std::uint64_t rows = 0;
    for (const auto& beam : scene.beams) rows += hantei::query_any(scene.walls, beam) ? 1 : 0;
    CHECK(hits_with(hantei::Flow::next_object) == rows);
    CHECK(hits_with(hantei::Flow::stop) == 1);
}

}  // namespace diagonals
