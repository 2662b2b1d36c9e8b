// glm needs no adapter.
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <vector>

#include <hantei/hantei.hpp>

#include "support/catch.hpp"

namespace {

struct Actor {
    glm::vec2 position, step;
    hantei::Aabb<float> hitbox;
};

using hantei::detail::is_vector;
static_assert(is_vector<glm::vec2>() && is_vector<glm::ivec2>() && is_vector<glm::dvec2>());
static_assert(!is_vector<glm::vec3>() && !is_vector<glm::vec4>());

}  // namespace

TEST_CASE("glm's vectors are points, rays, motions and positions") {
    const std::vector<Actor> actors{{{10, 0}, {0, 0}, {-2, -2, 2, 2}}, {{30, 0}, {-32, 0}, {-2, -2, 2, 2}}};
    const auto placed = hantei::view(actors).at(&Actor::position);
    const glm::vec2 from(0, 1), motion(16, 0);

    const auto hit = hantei::raycast(placed, from, motion);
    REQUIRE(hit);
    CHECK(hit->index == 0);
    CHECK((hit->point(from, motion) == hantei::Vec2<float>{8, 1}));
    CHECK(hantei::query_any(placed, glm::vec2(31, 1)));

    float time = -1;
    hantei::hitcheck_swept_self(
        placed.motion(&Actor::step),
        [&](auto&, auto&, const hantei::Impact<float>& impact) { time = impact.time; });
    CHECK(time == 0.5F);

    CHECK(hantei::distance(glm::ivec2(0, 0), glm::ivec2(3, 4)) == 5);
    CHECK((hantei::vec(glm::dvec3(1, 2, 3)) == hantei::Vec2<double>{1, 2}));
}
