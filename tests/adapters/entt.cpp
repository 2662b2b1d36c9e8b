// The views of an EnTT registry as sets, with callbacks that tag and destroy entities.
#include <cstddef>
#include <entt/entity/registry.hpp>
#include <hantei/hantei.hpp>
#include <vector>

#include "support/catch.hpp"

namespace {

using Box = hantei::Aabb<float>;
using Point = hantei::Vec2<float>;

struct Foe {};
struct Dead {};

struct Game {
    entt::registry registry;

    entt::entity spawn(float x) {
        const entt::entity foe = registry.create();
        registry.emplace<Box>(foe, Box{x, 0, x + 10, 10});
        registry.emplace<Foe>(foe);
        return foe;
    }

    template <class View>
    auto hitboxes(View view) {
        return hantei::view(std::move(view),
                            [this](entt::entity entity) { return registry.get<Box>(entity); });
    }

    auto all() { return hitboxes(registry.view<Box>()); }
    auto living() { return hitboxes(registry.view<Box, Foe>(entt::exclude<Dead>)); }
};

const std::vector<Box> three_shots(3, Box{0, 0, 25, 1});

TEST_CASE("an entity that leaves its view is hit no more") {
    Game game;
    game.spawn(0);
    const auto kill = [&](const Box&, entt::entity foe) { game.registry.emplace<Dead>(foe); };
    CHECK(hantei::hitcheck(three_shots, game.living(), kill).hits == 1);
}

TEST_CASE("a callback may destroy entities, in every call") {
    Game game;
    const auto destroy = [&](entt::entity foe, const auto&... /*found*/) { game.registry.destroy(foe); };
    const auto shoot = [&](const Box&, entt::entity foe, const auto&... /*found*/) { destroy(foe); };
    const auto destroys_all = [&](auto call) {
        for (const float x : {0.0F, 10.0F, 20.0F}) game.spawn(x);
        call();
        return game.registry.view<Box>().empty();
    };
    const auto try_calls = [&](auto foes) {
        const auto flying = hantei::view(three_shots).motion(Point{1, 0});
        const Box hero{5, -10, 25, 0};
        hantei::MoveOptions<float> how;
        how.up = {0, -1};
        CHECK(destroys_all([&] { hantei::hitcheck(three_shots, foes, shoot); }));
        CHECK(destroys_all([&] { hantei::hitcheck(three_shots, hantei::Index{foes}, shoot); }));
        CHECK(destroys_all([&] { hantei::hitcheck_swept(flying, foes, shoot); }));
        CHECK(destroys_all([&] { hantei::query(foes, three_shots[0], destroy); }));
        CHECK(destroys_all([&] { hantei::k_nearest(hantei::joined(foes, foes), {0, 0}, 6, destroy); }));
        CHECK(destroys_all([&] { hantei::query_touching(foes, hero, destroy); }));
        CHECK(destroys_all([&] {
            (void)hantei::move_and_slide(hero, {0, 1}, how, hantei::on_touch(foes, destroy));
        }));
    };
    try_calls(game.all());
    try_calls(game.living());
}

TEST_CASE("an Index of a view follows the entities that come and go") {
    Game game;
    std::vector<entt::entity> foes;
    for (int k = 0; k < 100; ++k) foes.push_back(game.spawn(20 * static_cast<float>(k)));
    const hantei::Index all{game.all()};
    const hantei::Index living{game.living()};
    const auto count = [](const auto& set) {
        return hantei::query(set, Box{-50, 0, 1e4F, 1}, [](entt::entity) {}).hits;
    };

    game.registry.emplace<Dead>(foes[3]);
    CHECK((count(all) == 100 && count(living) == 99));
    game.registry.destroy(foes[50]);
    CHECK((count(all) == 99 && count(living) == 98));
    const entt::entity newcomer = game.spawn(-30);
    CHECK((count(all) == 100 && count(living) == 99));
    CHECK(living.nearest({-100, 0})->object == newcomer);
}

}  // namespace
