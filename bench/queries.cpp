// Queries on 100,000 static boxes, beside Boost.Geometry's packed R-tree and Box2D's tree. Every library
// reads each object that it finds, to skip the deleted, and there are too many queries for a cache or a
// branch predictor to learn. `found` shows that they agree.
#include <benchmark/benchmark.h>
#include <box2d/box2d.h>

#include <algorithm>
#include <boost/geometry.hpp>
#include <boost/iterator/function_output_iterator.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hantei/index.hpp>
#include <utility>
#include <vector>

#include "workload.hpp"

namespace {

namespace bg = boost::geometry;
namespace bgi = boost::geometry::index;

using Wall = bench::Record<float>;
using Point = hantei::Vec2<float>;
using Box = hantei::Aabb<float>;

constexpr std::size_t wall_count = 100'000;
constexpr std::size_t query_count = 1 << 15;
constexpr float miss = 2;

const bench::Records<float>& walls() {
    static const auto made = [] {
        bench::Dice dice;
        return bench::scatter<float>(dice, wall_count, 2 * bench::world_side(wall_count));
    }();
    return made;
}

// The slab test that a rival's user writes, since its tree knows only which boxes a ray may hit.
float time_of_hit(Point from, Point inverse_direction, const Wall& wall) {
    const float x1 = (wall.hitbox.x1 - from.x) * inverse_direction.x,
                x2 = (wall.hitbox.x2 - from.x) * inverse_direction.x;
    const float y1 = (wall.hitbox.y1 - from.y) * inverse_direction.y,
                y2 = (wall.hitbox.y2 - from.y) * inverse_direction.y;
    const float enter = std::max({std::min(x1, x2), std::min(y1, y2), 0.0F});
    return !wall.deleted && enter <= std::min({std::max(x1, x2), std::max(y1, y2), 1.0F}) ? enter : miss;
}

struct Hantei {
    hantei::Index<const bench::Records<float>> index{walls()};

    double box(const Box& box) const {
        return static_cast<double>(
            index.query(box, [](const Wall& wall) { benchmark::DoNotOptimize(wall.id); }).hits);
    }
    double ray(Point from, Point motion) const {
        const auto hit = index.raycast(from, motion);
        return hit ? hit->time : miss;
    }
    double nearest(Point from, unsigned k) const {
        if (k == 1) return index.nearest(from)->object->hitbox.x1;
        double sum = 0;
        index.k_nearest(from, k, [&](const Wall& wall, float /*distance*/) { sum += wall.hitbox.x1; });
        return sum;
    }
};

struct Boost {
    using BoostPoint = bg::model::point<float, 2, bg::cs::cartesian>;
    using BoostBox = bg::model::box<BoostPoint>;
    using Entry = std::pair<BoostBox, std::uint32_t>;

    static BoostBox convert(const Box& box) { return {{box.x1, box.y1}, {box.x2, box.y2}}; }
    static std::vector<Entry> entries() {
        std::vector<Entry> all;
        for (const Wall& wall : walls()) all.emplace_back(convert(wall.hitbox), wall.id);
        return all;
    }

    const Wall* objects = walls().data();
    bgi::rtree<Entry, bgi::linear<16>> tree{entries()};

    template <class Predicate, class Visit>
    void each(const Predicate& predicate, Visit visit) const {
        tree.query(predicate, boost::make_function_output_iterator(
                                  [&](const Entry& entry) { visit(objects[entry.second]); }));
    }

    double box(const Box& box) const {
        unsigned count = 0;
        each(bgi::intersects(convert(box)), [&](const Wall& wall) { count += wall.deleted ? 0 : 1; });
        return count;
    }
    double ray(Point from, Point motion) const {
        const bg::model::segment<BoostPoint> path{{from.x, from.y}, {from.x + motion.x, from.y + motion.y}};
        const Point inverse_direction{1 / motion.x, 1 / motion.y};
        float first = miss;
        each(bgi::intersects(path),
             [&](const Wall& wall) { first = std::min(first, time_of_hit(from, inverse_direction, wall)); });
        return first;
    }
    double nearest(Point from, unsigned k) const {
        double sum = 0;
        each(bgi::nearest(BoostPoint{from.x, from.y}, k),
             [&](const Wall& wall) { sum += wall.deleted ? 0 : wall.hitbox.x1; });
        return sum;
    }
};

// Has no search for the nearest.
struct Box2d {
    b2DynamicTree tree;

    // The tree adds a margin for boxes that move, which these do not need.
    Box2d() {
        for (const Wall& wall : walls()) {
            const auto [x1, y1, x2, y2] = wall.hitbox;
            constexpr float margin = b2_aabbExtension;
            tree.CreateProxy({{x1 + margin, y1 + margin}, {x2 - margin, y2 - margin}},
                             const_cast<Wall*>(&wall));
        }
    }

    struct Visitor {
        const b2DynamicTree& tree;
        Point from{}, inverse_direction{};
        float first = miss;
        unsigned count = 0;

        const Wall& wall(int proxy) const { return *static_cast<const Wall*>(tree.GetUserData(proxy)); }
        bool QueryCallback(int proxy) {
            count += wall(proxy).deleted ? 0 : 1;
            return true;
        }
        float RayCastCallback(const b2RayCastInput& input, int proxy) {
            first = std::min(first, time_of_hit(from, inverse_direction, wall(proxy)));
            return std::min(first, input.maxFraction);
        }
    };

    double box(const Box& box) const {
        Visitor visitor{tree};
        tree.Query(&visitor, {{box.x1, box.y1}, {box.x2, box.y2}});
        return visitor.count;
    }
    double ray(Point from, Point motion) const {
        Visitor visitor{tree, from, {1 / motion.x, 1 / motion.y}};
        tree.RayCast(&visitor, {{from.x, from.y}, {from.x + motion.x, from.y + motion.y}, 1});
        return visitor.first;
    }
};

template <class Library>
const Library& built() {
    static const Library library;
    return library;
}

// Times `ask(place, direction)`.
template <class Ask>
void time_queries(benchmark::State& state, Ask ask) {
    bench::Dice dice;
    for (std::size_t k = 0; k < 4 * wall_count; ++k) dice(0, 1);  // Or the places would be the walls' own.
    const auto coordinate = [&] { return static_cast<float>(dice(0, 2 * bench::world_side(wall_count))); };
    std::vector<std::pair<Point, Point>> queries;
    double found = 0;
    for (std::size_t k = 0; k < query_count; ++k) {
        const auto angle = static_cast<float>(dice(0, 6.28));
        queries.push_back({{coordinate(), coordinate()}, {std::cos(angle), std::sin(angle)}});
        found += ask(queries.back().first, queries.back().second);
    }
    std::size_t next = 0;
    for ([[maybe_unused]] auto iteration : state) {
        const auto& [place, direction] = queries[next++ % query_count];
        benchmark::DoNotOptimize(ask(place, direction));
    }
    state.counters["found"] = found / query_count;
}

template <class Library>
void box_of_side(benchmark::State& state) {
    const auto side = static_cast<float>(state.range(0));
    time_queries(state, [&, &library = built<Library>()](Point at, Point /*direction*/) {
        return library.box({at.x, at.y, at.x + side, at.y + side});
    });
}

template <class Library>
void ray_of_length(benchmark::State& state) {
    const auto length = static_cast<float>(state.range(0));
    time_queries(state, [&, &library = built<Library>()](Point at, Point direction) {
        return library.ray(at, direction * length);
    });
}

template <class Library>
void k_nearest(benchmark::State& state) {
    const auto k = static_cast<unsigned>(state.range(0));
    time_queries(state, [&, &library = built<Library>()](Point at, Point /*direction*/) {
        return library.nearest(at, k);
    });
}

BENCHMARK_TEMPLATE(box_of_side, Hantei)->Arg(0)->Arg(32)->Arg(128)->Arg(640)->Arg(3000);
BENCHMARK_TEMPLATE(box_of_side, Boost)->Arg(0)->Arg(32)->Arg(128)->Arg(640)->Arg(3000);
BENCHMARK_TEMPLATE(box_of_side, Box2d)->Arg(0)->Arg(32)->Arg(128)->Arg(640)->Arg(3000);
BENCHMARK_TEMPLATE(ray_of_length, Hantei)->Arg(100)->Arg(2000);
BENCHMARK_TEMPLATE(ray_of_length, Boost)->Arg(100)->Arg(2000);
BENCHMARK_TEMPLATE(ray_of_length, Box2d)->Arg(100)->Arg(2000);
BENCHMARK_TEMPLATE(k_nearest, Hantei)->Arg(1)->Arg(8);
BENCHMARK_TEMPLATE(k_nearest, Boost)->Arg(1)->Arg(8);

}  // namespace
