// Pinball: a ball that bounces and rolls, and flippers that turn by up to 20 degrees in a frame.
#include <algorithm>
#include <array>
#include <vector>

#include "../common/random.hpp"
#include "scene.hpp"

namespace pinball {

constexpr float gravity = 0.2F, top_speed = 30, bumper_kick = 3;
constexpr float flipper_length = 90, flipper_speed = 0.35F, flipper_travel = 0.5F;
constexpr float drain_height = 690;

struct Flipper {
    Vec2 pivot;
    float side;                    // 1 on the left, and -1 on the right.
    float angle = flipper_travel;  // It is positive while the tip is down.
    float turn = 0;                // In this frame.

    Capsule hitbox() const { return {pivot, pivot + heading(side * angle, side * flipper_length), 9}; }
    hantei::Spin<float> spin() const { return {pivot, side * turn}; }
};

class Table : public Scene {
public:
    void play_frame(const Input& input) override {
        for (Flipper& flipper : flippers_) {
            const bool is_pressed = input.fires || input.stick.x == -flipper.side;
            const float goal = is_pressed ? -flipper_travel : flipper_travel;
            flipper.turn = std::clamp(goal - flipper.angle, -flipper_speed, flipper_speed);
        }

        hantei::BounceOptions<float> how;
        how.restitution = 0.6;
        Vec2 kick{};
        const auto bump = [&](const Circle& /*bumper*/, Vec2 normal) {
            kick += normal * bumper_kick;
            ++score;
        };
        const auto flown = hantei::move_and_bounce(ball_, velocity_ + Vec2{0, gravity}, how,
                                                   hantei::one(walls_), hantei::on_touch(bumpers_, bump),
                                                   hantei::view(flippers_).spin(&Flipper::spin));
        ball_.center += flown.motion;
        velocity_ = flown.velocity + kick;
        if (velocity_.length() > top_speed) velocity_ = velocity_.normalized() * top_speed;
        for (Flipper& flipper : flippers_) flipper.angle += flipper.turn;  // After the ball.

        if (ball_.center.y > drain_height) {
            ball_.center = {random_.between(560, 720), 80};
            velocity_ = {};
        }
    }

    Input autopilot() const override {
        constexpr float near_ball = 14;
        return {{}, velocity_.y > 0 && hantei::nearest(flippers_, ball_, near_ball)};
    }

    void draw(Canvas& canvas) const override {
        draw_shape(canvas, walls_, grey);
        for (const Circle& bumper : bumpers_) draw_shape(canvas, bumper, red);
        for (const Flipper& flipper : flippers_) draw_shape(canvas, flipper.hitbox(), yellow);
        draw_shape(canvas, ball_, white);
    }

    bool is_sound() const override { return hantei::contains(inside_, ball_.center); }

private:
    // The last corner closes the ring.
    static constexpr std::array<Vec2, 13> corners{{{530, 715},
                                                   {530, 592},
                                                   {400, 500},
                                                   {400, 130},
                                                   {450, 70},
                                                   {540, 40},
                                                   {740, 40},
                                                   {830, 70},
                                                   {880, 130},
                                                   {880, 500},
                                                   {750, 592},
                                                   {750, 715},
                                                   {530, 715}}};

    hantei::Chain<float> walls_ = hantei::Chain<float>::from_points(corners);
    hantei::Outline<float> inside_ = hantei::Outline<float>::from_points(corners);
    std::vector<Circle> bumpers_{
        {{540, 200}, 32}, {{740, 200}, 32}, {{640, 300}, 40}, {{480, 380}, 20}, {{800, 380}, 20}};
    std::array<Flipper, 2> flippers_{{{{530, 602}, 1}, {{750, 602}, -1}}};
    Circle ball_{{620, 80}, 10};
    Vec2 velocity_{};
    Random random_;
};

}  // namespace pinball

std::unique_ptr<Scene> make_pinball() { return std::make_unique<pinball::Table>(); }
