// Asteroids: shots, rocks and a ship that meet across the sides of a wrapping screen.
#include <cmath>
#include <vector>

#include "../common/erase_deleted.hpp"
#include "../common/random.hpp"
#include "scene.hpp"

namespace asteroids {

constexpr Box screen{0, 0, Canvas::width, Canvas::height};
constexpr float turn_speed = 0.07F, thrust = 0.15F, drag = 0.99F, shot_speed = 24;
constexpr float largest_rock = 64, least_rock = 20;
constexpr int shot_frames = 30, reload_frames = 8, rocks_a_wave = 14;

struct Body {
    Circle hitbox;
    Vec2 step;
    int age = 0;
    bool deleted = false;

    void fly() {
        const Vec2 to = hitbox.center + step + screen.size();
        hitbox.center = {std::fmod(to.x, screen.x2), std::fmod(to.y, screen.y2)};
        ++age;
    }
};

class Space : public Scene {
public:
    void play_frame(const Input& input) override {
        for (int k = rocks_.empty() ? 0 : rocks_a_wave; k < rocks_a_wave; ++k)
            add_rock({random_.between(0, screen.x2), 0}, largest_rock);
        angle_ += input.stick.x * turn_speed;
        ship_.step = ship_.step * drag + heading(angle_, input.stick.y < 0 ? thrust : 0);
        if (input.fires && ship_.age % reload_frames == 0)
            shots_.push_back({{ship_.hitbox.center, 2}, heading(angle_, shot_speed)});

        const auto rocks = hantei::wrapped(hantei::view(rocks_).motion(&Body::step), screen);
        hantei::hitcheck_swept(hantei::view(shots_).motion(&Body::step), rocks,
                               [&](Body& shot, Body& rock, const hantei::Impact<float>& /*impact*/) {
                                   shot.deleted = rock.deleted = true;
                                   ++score;
                                   const Circle broken =
                                       rock.hitbox;  // Appending to the rocks may move this one.
                                   for (int half = 0; half < 2 && broken.radius > least_rock; ++half)
                                       add_rock(broken.center, broken.radius / 2);
                               });
        hantei::hitcheck_contacts_self(rocks, bounce);
        hantei::hitcheck_contacts(hantei::one(ship_), rocks, bounce);

        ship_.fly();
        for (Body& rock : rocks_) rock.fly();
        for (Body& shot : shots_) {
            shot.fly();
            shot.deleted = shot.deleted || shot.age > shot_frames;
        }
        erase_deleted(rocks_);
        erase_deleted(shots_);
    }

    Input autopilot() const override {
        const bool has_target = hantei::raycast(hantei::wrapped(rocks_, screen), ship_.hitbox.center,
                                                heading(angle_, shot_speed * shot_frames))
                                    .has_value();
        return {{has_target ? 0.0F : 1.0F, ship_.step.length() < 2 ? -1.0F : 0.0F}, has_target};
    }

    void draw(Canvas& canvas) const override {
        const hantei::Triangle<float> hull{{14, 0}, {-10, 9}, {-10, -9}};
        for (const float x : {-screen.x2, 0.0F, screen.x2}) {
            for (const float y : {-screen.y2, 0.0F, screen.y2}) {
                for (const Body& rock : rocks_)
                    draw_shape(canvas, hantei::translated(rock.hitbox, {x, y}), grey);
                draw_shape(canvas, hantei::place(hull, {ship_.hitbox.center + Vec2{x, y}, angle_}), green);
            }
        }
        for (const Body& shot : shots_) draw_shape(canvas, shot.hitbox, yellow);
    }

    // Nothing parts the ship and a rock but their contact, which must be found across the rim too.
    bool is_sound() const override {
        return !hantei::query_any(hantei::wrapped(rocks_, screen), ship_.hitbox.center);
    }

private:
    // Parts two bodies of the same mass, and swaps their speeds along the normal.
    static void bounce(Body& p, Body& q, const hantei::Contact<float>& contact) {
        p.hitbox.center -= contact.normal * (contact.depth / 2);
        q.hitbox.center += contact.normal * (contact.depth / 2);
        const Vec2 exchange = contact.normal * std::fmax((p.step - q.step).dot(contact.normal), 0.0F);
        p.step -= exchange;
        q.step += exchange;
    }

    void add_rock(Vec2 center, float radius) {
        const Circle rock{center, radius};
        if (!hantei::query_any(hantei::wrapped(hantei::one(ship_), screen), rock))
            rocks_.push_back({rock, {random_.between(-2, 2), random_.between(-2, 2)}});
    }

    Body ship_{{screen.center(), 14}, {}};
    float angle_ = 0;
    std::vector<Body> rocks_, shots_;
    Random random_;
};

}  // namespace asteroids

std::unique_ptr<Scene> make_asteroids() { return std::make_unique<asteroids::Space>(); }
