// An EnTT registry: its views are the sets, and the callbacks get entities.
#include <cstdio>

#include <entt/entity/registry.hpp>
#include <hantei/hitcheck.hpp>

namespace {

struct Position {
    float x, y;
};
struct Size {
    float width, height;
};
struct Arrow {};
struct Monster {
    int health;
};

entt::entity spawn(entt::registry& registry, Position position, Size size) {
    const entt::entity entity = registry.create();
    registry.emplace<Position>(entity, position);
    registry.emplace<Size>(entity, size);
    return entity;
}

void move_arrows(entt::registry& registry) {
    registry.view<Arrow, Position>().each([](Position& position) { position.x += 5; });
}

void check_hits(entt::registry& registry, hantei::Checker& checker) {
    const auto hitbox = [&](entt::entity entity) {
        const auto& [position, size] = registry.get<Position, Size>(entity);
        return hantei::Aabb<float>::from_xywh(position.x, position.y, size.width, size.height);
    };

    // An entity that a callback destroys hits nothing more.
    checker.hitcheck(hantei::view(registry.view<Arrow, Position, Size>(), hitbox),
                     hantei::view(registry.view<Monster, Position, Size>(), hitbox),
                     [&](entt::entity arrow, entt::entity monster) {
                         registry.destroy(arrow);
                         if (--registry.get<Monster>(monster).health == 0) registry.destroy(monster);
                     });
}

}  // namespace

int main() {
    // In each lane, three arrows fly side by side at a monster that two will kill.
    entt::registry registry;
    for (int lane = 0; lane < 100; ++lane) {
        const float y = 40.F * static_cast<float>(lane);
        registry.emplace<Monster>(spawn(registry, {200, y}, {32, 32}), 2);
        for (const float offset : {4.F, 14.F, 24.F})
            registry.emplace<Arrow>(spawn(registry, {0, y + offset}, {12, 2}));
    }

    hantei::Checker checker;
    for (int frame = 0; frame < 60; ++frame) {
        move_arrows(registry);
        check_hits(registry, checker);
    }

    const auto monsters = registry.view<Monster>().size(), arrows = registry.view<Arrow>().size();
    std::printf("%zu monsters and %zu arrows are left.\n", monsters, arrows);
    return monsters == 0 && arrows == 100 ? 0 : 1;
}
