// A dungeon: a hero who slips round door frames, a horde that never overlaps, a sword that sweeps its arc,
// and traps that hurt once for each time that they are stepped on.
#include <array>
#include <cstddef>
#include <vector>

#include "../common/erase_deleted.hpp"
#include "../common/random.hpp"
#include "scene.hpp"

namespace dungeon {

constexpr int columns = 40, rows = 21, room_width = 13, room_height = 10;
constexpr float hero_speed = 3, foe_speed = 1, sword_speed = 0.7F;
constexpr std::size_t most_foes = 400;
constexpr int spawns_a_frame = 8;

// Rooms, with a door in the middle of each wall.
bool is_wall(int column, int row) {
    if (column <= 0 || row <= 0 || column >= columns - 1 || row >= rows - 1) return true;
    const int x = column % room_width, y = row % room_height;
    return (x == 0 && y != room_height / 2) || (y == 0 && x != room_width / 2);
}

struct Foe {
    Circle hitbox;
    int id;
    int health = 2;
    Vec2 step{};
    bool deleted = false;
};

struct Trap {
    Box hitbox;
    std::size_t id;  // Its place among the traps.
    int load = 0;    // How many foes stand on it.
};

class Dungeon : public Scene {
public:
    void play_frame(const Input& input) override {
        hantei::MoveOptions<float> how;
        how.corner_slip = 10;
        const Vec2 step = input.stick.normalized() * hero_speed;
        hero_ = hantei::translated(hero_, hantei::move_and_slide(hero_, step, how, map_, foes_).motion);

        // The blade turns by 40 degrees in a frame, so a test of where it is would miss much of its arc.
        is_swinging_ = input.fires;
        if (is_swinging_) {
            const auto blade = hantei::one(sword());
            checker_.hitcheck_swept(
                hantei::view(blade).spin(hantei::Spin<float>{hero_.center(), sword_speed}), foes_,
                [&](const Capsule& /*sword*/, Foe& foe, const hantei::Impact<float>& /*impact*/) {
                    foe.deleted = true;
                    ++score;
                });
            sword_angle_ += sword_speed;
        }
        on_traps_.update(
            hantei::view(foes_).id(&Foe::id), hantei::view(traps_).id(&Trap::id),
            [](Foe& foe, Trap& trap) {
                ++trap.load;
                foe.deleted = --foe.health == 0;
            },
            /* stay */ nullptr, [&](int /*foe_id*/, std::size_t trap_id) { --traps_[trap_id].load; });
        erase_deleted(foes_);

        for (int k = 0; k < spawns_a_frame && foes_.size() < most_foes; ++k) {
            const Circle place{{random_.between(0, Canvas::width), random_.between(0, Canvas::height)}, 7};
            if (hantei::fits(place, map_, foes_, hantei::one(hero_.grown(100))))
                foes_.push_back({place, next_id_++});
        }
        for (Foe& foe : foes_) foe.step = (hero_.center() - foe.hitbox.center).normalized() * foe_speed;
        checker_.move_crowd(
            hantei::view(foes_).motion(&Foe::step),
            [](Foe& foe, Vec2 motion) { foe.hitbox.center += motion; }, map_, hantei::one(hero_));
        ++frame_;
    }

    Input autopilot() const override {
        constexpr int frames_a_leg = 120, frames_a_swing = 40;
        const int leg = frame_ / frames_a_leg;
        return {heading(static_cast<float>(leg) * 2, 1), frame_ % frames_a_swing < frames_a_swing / 4};
    }

    void draw(Canvas& canvas) const override {
        hantei::query(map_, Box{1, 49, Canvas::width - 1, Canvas::height - 1},
                      [&](const hantei::Tile& tile) { draw_shape(canvas, map_.cell(tile), grey); });
        for (const Trap& trap : traps_) draw_shape(canvas, trap.hitbox, trap.load > 0 ? yellow : white);
        for (const Foe& foe : foes_) draw_shape(canvas, foe.hitbox, red);
        draw_shape(canvas, hero_, green);
        if (is_swinging_) draw_shape(canvas, sword(), yellow);
    }

    bool is_sound() const override {
        bool is_apart = true;
        hantei::hitcheck_contacts_self(
            foes_, [&](const Foe& foe, const Foe& /*other*/, const hantei::Contact<float>& contact) {
                is_apart = is_apart && contact.depth <= 0.04F * foe.hitbox.radius;
            });
        for (const Foe& foe : foes_) is_apart = is_apart && hantei::fits(foe.hitbox, map_);
        int load = 0;
        for (const Trap& trap : traps_) load += trap.load;
        return is_apart && hantei::fits(hero_, map_) && load == static_cast<int>(on_traps_.size());
    }

private:
    Capsule sword() const {
        return {hero_.center() + heading(sword_angle_, 14), hero_.center() + heading(sword_angle_, 56), 2};
    }

    hantei::TileMap<float, bool (*)(int, int)> map_ = hantei::tiles(Vec2{32, 32}, &is_wall, Vec2{0, 48});
    Box hero_ = Box::from_xywh(612, 210, 22, 22);
    float sword_angle_ = 0;
    bool is_swinging_ = false;
    std::vector<Foe> foes_;
    int next_id_ = 0;
    std::array<Trap, 2> traps_{
        {{Box::from_xywh(456, 212, 24, 24), 0}, {Box::from_xywh(792, 212, 24, 24), 1}}};
    hantei::Tracker<int, std::size_t> on_traps_;
    hantei::Checker checker_;
    Random random_;
    int frame_ = 0;
};

}  // namespace dungeon

std::unique_ptr<Scene> make_dungeon() { return std::make_unique<dungeon::Dungeon>(); }
