// Every hit check of the game. The rules are written once, for hantei and for the nested loops.
#include "hits.hpp"

#include <hantei/queries.hpp>

namespace {

void add_spark(World& world, const Circle& circle, const Contact& contact) {
    world.sparks.push_back({circle.center + contact.normal * circle.radius, contact});
}

void damage(World& world, BossPart& part) { --part.health, ++world.tally.boss_damage; }

void damage(World& world, Drone& drone) {
    if (--drone.health > 0) return;
    drone.deleted = true;
    ++world.tally.drones;
    world.pickups.push_back({{drone.hitbox.center, 6}});
}

template <class Checker>
void check_shots(World& world, Checker& checker) {
    checker.hitcheck(world.shots, world.bullets, [&](Shot& shot, Bullet& bullet) {
        bullet.deleted = true;
        shot.deleted = --shot.strength == 0;
        ++world.tally.cancels;
    });
    const auto strike = [&](Shot& shot, auto& enemy, const Contact& contact) {
        shot.deleted = true;
        damage(world, enemy);
        add_spark(world, shot.hitbox, contact);
    };
    checker.hitcheck_contacts(world.shots, world.drones, strike);
    checker.hitcheck_contacts(world.shots, world.boss, strike);
}

// Nothing flags the laser, so it pierces.
template <class Checker>
void check_laser(World& world, Checker& checker) {
    const auto laser = hantei::one(world.player.laser());
    checker.hitcheck(laser, world.bullets,
                     [&](const Capsule&, Bullet& bullet) { bullet.deleted = true, ++world.tally.burns; });
    const auto burn = [&](const Capsule&, auto& enemy) { damage(world, enemy); };
    checker.hitcheck(laser, world.drones, burn);
    checker.hitcheck(laser, world.boss, burn);
}

template <class Checker>
void check_player(World& world, Checker& checker) {
    Player& player = world.player;
    const auto hurt = [&] {
        if (player.shield == 0) --player.lives, player.shield = 180;
    };
    const auto graze_zone = hantei::one(player.graze_zone());
    checker.hitcheck_contacts(world.bullets, graze_zone,
                              [&](Bullet& bullet, const Circle&, const Contact& contact) {
                                  if (!bullet.grazed)
                                      ++world.tally.grazes, add_spark(world, bullet.hitbox, contact);
                                  bullet.grazed = true;
                                  if (hantei::overlaps(bullet.hitbox, player.hitbox))
                                      bullet.deleted = true, hurt();
                              });
    checker.hitcheck(graze_zone, world.pickups, [&](const Circle&, Pickup& pickup) {
        pickup.deleted = true;
        player.energy += 0.2F;
        ++world.tally.pickups;
    });
    const auto ram = [&](Player&, auto&, const Contact& contact) {
        add_spark(world, player.hitbox, contact);
        player.hitbox.center -= contact.normal * contact.depth;
        hurt();
    };
    checker.hitcheck_contacts(hantei::one(player), world.drones, ram);
    checker.hitcheck_contacts(hantei::one(player), world.boss, ram);
}

template <class Checker>
void check_all(World& world, Checker& checker) {
    check_shots(world, checker);
    if (world.player.fires_laser) check_laser(world, checker);
    check_player(world, checker);
    checker.hitcheck_contacts_self(world.drones, [](Drone& p, Drone& q, const Contact& contact) {
        p.hitbox.center -= contact.normal * contact.depth / 2;
        q.hitbox.center += contact.normal * contact.depth / 2;
    });
}

template <class NearestDrone>
void steer_homing_shots(World& world, NearestDrone nearest_drone) {
    for (Shot& shot : world.shots) {
        if (!shot.homes) continue;
        const Drone* const drone = nearest_drone(shot.hitbox.center);
        const Vec2 target = drone ? drone->hitbox.center : world.boss_center;
        shot.velocity = with_length(shot.velocity + with_length(target - shot.hitbox.center, 0.9F), 7);
    }
}

}  // namespace

void resolve_hits(World& world, hantei::Checker& checker) {
    check_all(world, checker);
    steer_homing_shots(world, [&](Vec2 from) {
        const auto found = hantei::nearest(world.drones, from);
        return found ? found->object : nullptr;
    });
}

void resolve_hits(World& world, NestedLoops& loops) {
    check_all(world, loops);
    steer_homing_shots(world, [&](Vec2 from) { return NestedLoops::nearest(world.drones, from); });
}
