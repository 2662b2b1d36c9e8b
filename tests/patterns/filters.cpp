// What queries leave out.
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "world.hpp"

namespace filters {

using namespace patterns;

using Ids = std::vector<int>;

// Ten boxes along x, whose layers are 1, 2 and 4 in turn, and whose masks are all 0.
Things fence() {
    Things all;
    for (int k = 0; k < 10; ++k)
        all.push_back({Box::from_xywh(10 * float(k), 0, 5, 5), {}, k, 1U << k % 3, 0, false});
    return all;
}

template <class Set, class Filter>
void require_only(const Set& set, Filter filter, const Ids& kept) {
    const Point from{-10, 2}, motion{200, 0};
    Ids found;
    const auto keep = [&](const Thing& thing, const auto&... /*how*/) { found.push_back(thing.id); };
    CHECK(hantei::query(set, Box{0, 0, 100, 5}, keep, filter).hits == kept.size());
    CHECK(std::exchange(found, {}) == kept);
    CHECK(hantei::raycast_all(set, from, motion, keep, filter).hits == kept.size());
    CHECK(std::exchange(found, {}) == kept);
    hantei::k_nearest(set, from, 20, keep, filter);
    CHECK(found == kept);
    CHECK(hantei::query_any(set, Box{0, 0, 100, 5}, Edges::half_open, filter) == !kept.empty());
    const auto hit = hantei::raycast(set, from, motion, filter);
    const auto close = hantei::nearest(set, from, filter);
    CHECK((hit ? hit->object->id : -1) == (kept.empty() ? -1 : kept[0]));
    CHECK((close ? close->object->id : -1) == (kept.empty() ? -1 : kept[0]));
}

TEST_CASE("every query takes a filter, and in_layers looks only at an object's layer", "[filters]") {
    enum class Layer : std::uint8_t { none = 0, second = 2, later = 6 };
    const Things things = fence();
    const auto layered = hantei::view(things).layers(&Thing::layer, &Thing::mask);
    const hantei::Index level{layered};
    require_only(layered, hantei::in_layers(Layer::second), {1, 4, 7});
    require_only(level, hantei::in_layers(Layer::later), {1, 2, 4, 5, 7, 8});
    require_only(level, hantei::in_layers(Layer::none), {});
    require_only(level, [](const Thing& thing) { return thing.id > 7; }, {8, 9});
    CHECK(hantei::query_any(things, Point{1, 1}, hantei::in_layers(64)));
}

TEST_CASE("a ray's filter may see the impact", "[filters]") {
    const Things things = fence();
    const hantei::Index level{things};
    // From inside box 2, whose impact has time 0, as a ray that ignores what it starts in.
    const auto is_ahead = [](const Thing& /*thing*/, const hantei::Impact<float>& impact) {
        return impact.time > 0;
    };
    CHECK(level.raycast(Point{22, 2}, {100, 0})->index == 2);
    CHECK(level.raycast(Point{22, 2}, {100, 0}, is_ahead)->index == 3);
    CHECK(hantei::raycast(things, Point{22, 2}, {-100, 0}, Edges::closed, is_ahead)->index == 1);
    CHECK(level
              .raycast_all(
                  Point{22, 2}, {100, 0}, [](const Thing&, const auto&) {}, is_ahead)
              .hits == 7);
}

TEST_CASE("an Index finds the few that are left among many that are deleted", "[filters][index]") {
    Things things;
    for (int k = 0; k < 3000; ++k)
        things.push_back({Box::from_xywh(2 * float(k), 0, 1, 1), {}, k, 1, 1, k % 1000 != 5});
    const hantei::Index level{things};
    Ids found;
    level.k_nearest(Point{0, 0}, 2,
                    [&](const Thing& thing, float /*distance*/) { found.push_back(thing.id); });
    CHECK(found == Ids{5, 1005});
    CHECK(level.nearest(Point{1100, 0})->index == 1005);
    CHECK(level.raycast(Point{20, 0}, {9000, 0})->index == 1005);
    CHECK_FALSE(level.nearest(Point{1000, 0}, 900));
}

}  // namespace filters
