#include "platforms.hpp"

namespace {

using Phase = Platform::Phase;

// The frames that each phase lasts.
constexpr int phase_count = 4;
constexpr int lift_phases[phase_count] = {50, 110, 50, 110}, crusher_phases[phase_count] = {60, 16, 25, 60};

int phase_length(const Platform& platform) {
    const auto& phases = platform.kind == Platform::Kind::lift ? lift_phases : crusher_phases;
    return phases[static_cast<int>(platform.phase)];
}

float smoothstep(float t) { return t * t * (3 - 2 * t); }

// 0 at the start, and 1 at the end.
float progress_of(const Platform& platform) {
    const float t = static_cast<float>(platform.phase_age) / static_cast<float>(phase_length(platform));
    switch (platform.phase) {
        case Phase::going: return platform.kind == Platform::Kind::lift ? smoothstep(t) : t * t;
        case Phase::at_end: return 1;
        case Phase::returning: return 1 - smoothstep(t);
        case Phase::at_start: break;
    }
    return 0;
}

}  // namespace

void plan_motion(Platform& platform) {
    if (++platform.phase_age == phase_length(platform)) {
        platform.phase = static_cast<Phase>((static_cast<int>(platform.phase) + 1) % phase_count);
        platform.phase_age = 0;
    }
    // Aiming at a place, rather than adding up a speed, lets no rounding error grow.
    platform.motion =
        platform.start.center() + platform.travel * progress_of(platform) - platform.hitbox.center();
}
