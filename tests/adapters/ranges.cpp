// The views of C++20 as sets. A filter is asked again before each callback, as a loop over it would.
#include <cstdint>
#include <functional>
#include <hantei/hitcheck.hpp>
#include <ranges>
#include <vector>

#include "support/catch.hpp"

namespace {

using Box = hantei::Aabb<float>;

struct Foe {
    Box hitbox{0, 0, 10, 10};
    bool is_alive = true;
};

// How many hits three shots make on two foes, of which each dies of its first.
template <class Adaptor>
std::uint64_t hits_through(Adaptor adaptor) {
    std::vector<Foe> foes(2);
    const std::vector<Box> shots(3, Box{1, 1, 2, 2});
    return hantei::hitcheck(shots, foes | adaptor, [](const Box&, Foe& foe) { foe.is_alive = false; }).hits;
}

const auto living = std::views::filter(&Foe::is_alive);

TEST_CASE("a foe that leaves a filter_view is killed once") {
    CHECK(hits_through(living) == 2);
    CHECK(hits_through(living | std::views::take(1)) == 1);
    CHECK(hits_through(living | std::views::reverse) == 2);
    CHECK(hits_through(living | std::views::filter([](const Foe&) { return true; })) == 2);
    CHECK(hits_through(std::views::transform([](Foe& foe) -> Foe& { return foe; }) | living) == 2);
}

TEST_CASE("a filter's pointer to a member reaches through pointers and reference wrappers") {
    const auto hits_on = [](auto handles) {
        const std::vector<Box> shots(3, Box{1, 1, 2, 2});
        const auto kill = [](const Box&, Foe& foe) { foe.is_alive = false; };
        return hantei::hitcheck(shots, handles | std::views::filter(&Foe::is_alive), kill).hits;
    };
    Foe first, second;
    CHECK(hits_on(std::vector{&first}) == 1);
    CHECK(hits_on(std::vector{std::ref(second)}) == 1);
}

TEST_CASE("the predicates of other views are not taken for filters") {
    CHECK(hits_through(std::views::drop_while([](const Foe&) { return false; })) == 6);
}

}  // namespace
