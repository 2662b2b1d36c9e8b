// A shooter that plays itself twice, with hantei and with nested loops, and fails unless both end alike.
// Usage: terminal_shooter [frames]
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <hantei/hitcheck.hpp>

#include "common/erase_deleted.hpp"
#include "common/random.hpp"
#include "common/stopwatch.hpp"

namespace {

using Box = hantei::Aabb<float>;
constexpr Box field{0, 0, 1920, 1080};

struct Sprite {
    Box hitbox;
    float dx = 0, dy = 0;
    bool deleted = false;
};

using Sprites = std::vector<Sprite>;

bool touch(const Box& p, const Box& q) {
    return p.x1 <= q.x2 && q.x1 <= p.x2 && p.y1 <= q.y2 && q.y1 <= p.y2;
}

// The loops that hantei::Checker replaces, under the same names.
struct NestedLoops {
    template <class Callback>
    void hitcheck(Sprites& a, Sprites& b, Callback callback) {
        for (Sprite& p : a) against(p, b.begin(), b.end(), callback);
    }

    template <class Callback>
    void hitcheck_self(Sprites& set, Callback callback) {
        for (auto p = set.begin(); p != set.end(); ++p) against(*p, p + 1, set.end(), callback);
    }

    template <class Callback>
    void against(Sprite& p, Sprites::iterator q, Sprites::iterator end, Callback callback) {
        for (; q != end && !p.deleted; ++q) {
            if (!q->deleted && touch(p.hitbox, q->hitbox)) callback(p, *q);
        }
    }
};

struct Game {
    Sprites players{3}, shots, enemies, enemy_shots;
    int score = 0, hits_taken = 0, bumps = 0;
    double check_ms = 0;
    Random random;

    template <class Checker>
    void check_hits(Checker& checker) {
        checker.hitcheck(shots, enemies, [&](Sprite& shot, Sprite& enemy) {
            shot.deleted = enemy.deleted = true;
            score += 10;
        });
        checker.hitcheck(enemy_shots, players, [&](Sprite& shot, Sprite&) {
            shot.deleted = true;
            ++hits_taken;
        });
        checker.hitcheck_self(enemies, [&](Sprite& p, Sprite& q) {
            p.dx = p.hitbox.x1 < q.hitbox.x1 ? -1 : 1;
            q.dx = -p.dx;
            ++bumps;
        });
    }

    void spawn(int frame) {
        float phase = static_cast<float>(frame) / 90;
        for (Sprite& player : players) {
            const float x = 960 + 800 * std::sin(phase += 2);
            player.hitbox = Box::from_xywh(x - 16, 1020, 32, 32);
            for (int k = 0; k < 3; ++k)
                shots.push_back({Box::from_xywh(x, 1010, 4, 12), random.between(-2, 2), -6});
        }
        for (int k = 0; k < 8; ++k)
            enemies.push_back({Box::from_xywh(random.between(0, 1900), 0, 16, 16), 0, 2});
        for (const Sprite& enemy : enemies) {
            if (random.between(0, 200) < 1)
                enemy_shots.push_back({Box::from_xywh(enemy.hitbox.x1, enemy.hitbox.y2, 6, 6), 0, 5});
        }
    }

    void move() {
        for (Sprites* sprites : {&shots, &enemies, &enemy_shots}) {
            for (auto& [box, dx, dy, deleted] : *sprites) {
                box = {box.x1 + dx, box.y1 + dy, box.x2 + dx, box.y2 + dy};
                deleted = deleted || !touch(box, field);
            }
            erase_deleted(*sprites);
        }
    }
};

template <class Checker>
Game play(int frames) {
    Game game;
    Checker checker;
    for (int frame = 0; frame < frames; ++frame) {
        game.move();
        game.spawn(frame);
        game.check_ms += milliseconds_of([&] { game.check_hits(checker); }) / frames;
    }
    return game;
}

void draw(const Game& game) {
    std::vector<std::string> rows(18, std::string(76, ' '));
    const auto cell = [](float fraction, std::size_t cells) {
        return static_cast<std::size_t>(std::fmax(fraction, 0.F) * static_cast<float>(cells - 1));
    };
    const auto plot = [&](const Sprites& sprites, char glyph) {
        for (const Sprite& sprite : sprites) {
            std::string& row = rows[cell(sprite.hitbox.y1 / field.y2, rows.size())];
            row[cell(sprite.hitbox.x1 / field.x2, row.size())] = glyph;
        }
    };
    plot(game.enemy_shots, '.'), plot(game.shots, '|'), plot(game.enemies, 'v'), plot(game.players, 'A');
    for (const std::string& row : rows) std::puts(row.c_str());
    std::printf("\n%zu shots, %zu enemies, %zu enemy shots\n\n", game.shots.size(), game.enemies.size(),
                game.enemy_shots.size());
}

void report(const char* name, const Game& game) {
    std::printf("%-12s score %d, hit %d times, %d bumps, %.3f ms of hit checks a frame\n", name, game.score,
                game.hits_taken, game.bumps, game.check_ms);
}

}  // namespace

int main(int argc, char** argv) {
    const int frames = argc > 1 ? std::atoi(argv[1]) : 600;
    if (frames <= 0) {
        std::fputs("usage: terminal_shooter [frames]\n", stderr);
        return 2;
    }

    const Game fast = play<hantei::Checker>(frames);
    const Game slow = play<NestedLoops>(frames);
    draw(fast);
    report("hantei", fast);
    report("nested loop", slow);
    return fast.score == slow.score && fast.hits_taken == slow.hits_taken && fast.bumps == slow.bumps ? 0 : 1;
}
