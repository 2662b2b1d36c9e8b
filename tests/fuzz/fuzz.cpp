// A libFuzzer target. Its input picks the types, the options, the method, the sets and each callback's
// action, and the library must then agree with a plain reference. tests/tools/fuzz builds and runs it.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "support/executor.hpp"
#include "support/index_history.hpp"
#include "support/memory.hpp"
#include "support/methods.hpp"
#include "support/pattern_checks.hpp"
#include "support/rig.hpp"

using namespace support;

namespace {

// Gives zeros once it is used up.
class Input {
public:
    Input(const std::uint8_t* data, std::size_t size) : data_(data), left_(size) {}

    bool is_used_up() const { return left_ == 0; }

    template <class Value>
    Value take() {
        Value value{};
        const std::size_t size = std::min(sizeof value, left_);
        if (size > 0) std::memcpy(&value, data_, size);
        data_ += size, left_ -= size;
        return value;
    }

    // At most 256.
    std::size_t below(std::size_t count) { return take<std::uint8_t>() % count; }

private:
    const std::uint8_t* data_;
    std::size_t left_;
};

void require_no(const std::string& fault) {
    if (fault.empty()) return;
    std::fprintf(stderr, "%s\n", fault.c_str());
    std::abort();
}

// Most are small, so that the fuzzer stays quick. Larger ones take values that it must search for.
std::size_t any_size(Input& input) {
    const std::size_t scale = input.below(256);
    const std::size_t size = input.take<std::uint16_t>();
    if (scale == 201 && size % 16 == 1) return size % 20000;
    return size % (scale / 4 == 33 ? 3000 : scale % 8 == 3 ? 400 : 80);
}

hantei::Options any_options(Input& input) {
    static const std::vector<hantei::Simd> kernels = supported_kernels();
    static BackwardExecutor executor;
    executor.claimed = 1 + input.below(5);
    hantei::Options options;
    options.simd = kernels[input.below(kernels.size())];
    options.pair_buffer_bytes = (std::size_t{1} << input.below(26)) - 1;
    if (input.below(2) != 0) options.executor = &executor;
    return options;
}

// Forcing a method lets small sets, which are quick, reach the code for large ones.
hantei::detail::PlannerHooks any_hooks(Input& input) {
    hantei::detail::PlannerHooks hooks;
    const std::size_t count = std::size(all_methods);
    if (const std::size_t k = input.below(2 * count); k >= count) hooks.forced = all_methods[k - count];
    if (const std::size_t k = input.below(4 * count); k >= 3 * count)
        hooks.disabled.add(all_methods[k - 3 * count]);
    return hooks;
}

std::vector<Action> any_script(Input& input) {
    std::vector<Action> script(1 + input.below(32));
    for (Action& action : script) action = static_cast<Action>(input.below(action_count));
    script.resize(script.size() << input.below(10), Action::nothing);
    return script;
}

void fuzz_boxes(Input& input) {
    static const Rig rigs[] = {
        rig<Things<float>, with_second_callback>("float"),
        rig<Things<double>>("double"),
        rig<Things<long double>>("long double"),
        rig<Things<std::int32_t>>("int32"),
        rig<Things<std::uint8_t>>("uint8"),
        rig<Things<std::uint64_t>>("uint64"),
        rig<Things<Fixed>>("fixed point"),
        rig<LayeredThings<float>>("layered float"),
        rig<Things<float>, with_index>("indexed float"),
        rig<LayeredThings<double>, with_index>("indexed, layered double"),
    };
    const Rig& rig = rigs[input.below(std::size(rigs))];
    Builder builder(rig.rules, input.take<std::uint16_t>());
    builder.pair(static_cast<Pairing>(input.below(4)));
    const auto layout = static_cast<Layout>(input.below(layout_count));
    const std::size_t sizes[] = {any_size(input), any_size(input)};
    builder.lay_out(layout, sizes[0], sizes[1]).blemish(std::size_t{2} << input.below(16));

    Scenario& scenario = builder.scenario;
    scenario.edges = static_cast<hantei::Edges>(input.below(3));
    scenario.spacing = static_cast<Spacing>(input.below(spacing_count));
    scenario.rounds = 1 + static_cast<int>(input.below(3));
    scenario.most_calls = 200 + 6 * (sizes[0] + sizes[1]);
    MeteredMemory memory;
    hantei::Options options = any_options(input);
    options.memory = &memory;
    if (input.below(3) == 1) options.order = hantei::Order::any;
    hantei::detail::PlannerHooks hooks = any_hooks(input);
    scenario.script = any_script(input);

    // The rest of the input writes boxes of its own over runs of the layout.
    const auto any_coordinate = [&] {
        const int value = input.take<std::int16_t>();
        if (value % 64 == 63) return value % 128 == 63 || !rig.rules.has_nan ? endless : not_a_number;
        return value % 64 == -63 ? -endless : std::clamp(value / 64, -rig.rules.reach, rig.rules.reach);
    };
    while (!input.is_used_up()) {
        std::vector<Body>& set = scenario.sets[input.below(2)];
        const Box box{any_coordinate(), any_coordinate(), any_coordinate(), any_coordinate()};
        const std::size_t first = input.take<std::uint16_t>() % (set.size() + 1);
        const std::size_t last = std::min(first + 1 + input.below(256), set.size());
        for (std::size_t k = first; k < last; ++k) set[k].box = box;
    }
    const Trace actual = rig.trace(scenario, options, &hooks);
    require_no(options.order == hantei::Order::any ? fault_in_any_order(scenario, actual)
                                                   : first_difference(reference_trace(scenario), actual));
}

template <class T, bool Indexed>
void fuzz_patterns(Input& input) {
    ArcadePlan plan;
    plan.seed = input.take<std::uint32_t>();
    for (std::size_t& size : plan.sizes) size = input.below(16) == 9 ? input.below(160) : input.below(24);
    plan.radius = 10 + static_cast<int>(input.below(100));
    plan.is_one_set = input.below(2) != 0, plan.may_graze = input.below(2) != 0;
    plan.options = any_options(input);
    plan.script = any_script(input);
    require_no(PatternChecks<T, Indexed>(plan).first_fault());
}

template <class T>
void fuzz_updates(Input& input) {
    MeteredMemory memory;
    HistoryPlan plan;
    plan.seed = input.take<std::uint32_t>();
    plan.first_size = any_size(input) % 1000;
    plan.steps = 1 + input.below(24);
    plan.side = 12 << input.below(8);
    plan.has_far_town = input.below(4) == 1;
    plan.options = any_options(input);
    plan.options.edges = static_cast<hantei::Edges>(input.below(3));
    plan.options.memory = &memory;
    require_no(IndexHistory<T>(plan).first_fault());
}

// Any bits at all. A polygon may be refused with Error.
template <class T>
samples::Shape<T> any_shape(Input& input) {
    const bool is_small = input.below(3) != 0;
    // Tenths are nearly in line, touching or at a corner as often as whole numbers are exactly so.
    const T parts = std::is_floating_point_v<T> && input.below(2) != 0 ? 10 : 1;
    const auto number = [&] {
        return is_small ? static_cast<T>(input.take<std::int8_t>() % 16) / parts : input.take<T>();
    };
    const auto point = [&] { return hantei::Vec2<T>{number(), number()}; };
    switch (input.below(7)) {
        case 0: return point();
        case 1: return hantei::Aabb<T>{number(), number(), number(), number()};
        case 2: return hantei::Circle<T>{point(), number()};
        case 3: return hantei::Capsule<T>{point(), point(), number()};
        case 4: return hantei::Segment<T>{point(), point()};
        case 5: return hantei::Triangle<T>{point(), point(), point()};
        default: break;
    }
    std::vector<hantei::Vec2<T>> points(input.below(10));
    for (hantei::Vec2<T>& each : points) each = point();
    return input.below(2) == 0 ? hantei::Polygon<T>::from_points(points)
                               : hantei::Polygon<T>::hull_of(points);
}

// What holds however the shapes are rounded.
template <class P, class Q, class T>
const char* broken_law(const P& p, const Q& q, hantei::Vec2<T> motion) {
    const auto is_unit = [](auto normal) { return std::abs(std::hypot(normal.x, normal.y) - 1) < 1e-3; };
    const bool overlap = hantei::overlaps(p, q);
    if (overlap && !(hantei::is_valid(p) && hantei::is_valid(q))) return "an invalid shape hits";
    if (overlap && !hantei::overlaps(hantei::bounds(p), hantei::bounds(q))) return "a hit outside the bounds";
    const auto contact = hantei::contact(p, q);
    if (contact.has_value() != overlap) return "contact and overlaps disagree";
    if (contact && !(is_unit(contact->normal) && contact->depth >= 0 && std::isfinite(contact->depth)))
        return "a bad contact";
    const auto impact = hantei::sweep(p, motion, q);
    if (impact && !(is_unit(impact->normal) && impact->time >= 0 && impact->time <= 1)) return "a bad impact";
    const auto apart = hantei::distance(p, q);
    if (!(apart >= 0 && std::isfinite(apart)) || (overlap && apart != 0)) return "a bad distance";

    constexpr hantei::Edges open = hantei::Edges::open;
    if (hantei::overlaps(p, q, open) && !overlap) return "an open hit that is no closed one";
    if (hantei::contact(p, q, open).has_value() != hantei::overlaps(p, q, open))
        return "open contact and overlaps disagree";
    const auto entry = hantei::sweep(p, motion, q, open);
    if (entry && !(is_unit(entry->normal) && entry->time >= 0 && entry->time <= 1))
        return "a bad open impact";

    const auto is_finite = [](auto point) { return std::isfinite(point.x) && std::isfinite(point.y); };
    const auto points = hantei::contact_points(p, q);
    if (points.empty() == overlap || (overlap && !is_finite(points[0].point))) return "bad contact points";
    const auto closest = hantei::closest_points(p, q);
    if (closest.has_value() != (!overlap && hantei::is_valid(p) && hantei::is_valid(q)))
        return "closest points or none";
    if (closest && !(is_finite(closest->first) && is_finite(closest->second))) return "bad closest points";
    return "";
}

template <class T>
void fuzz_shapes(Input& input) {
    try {
        const samples::Shape<T> p = any_shape<T>(input);
        const samples::Shape<T> q = any_shape<T>(input);
        require_no(broken_law(p, q, hantei::Vec2<T>{input.take<T>(), input.take<T>()}));
    } catch (const hantei::Error&) {
    }
}

// An outline must overlap what one of its edges does, and a tile map what one of its cells does.
template <class T>
void fuzz_solids(Input& input) {
    const T parts = std::is_floating_point_v<T> && input.below(2) != 0 ? 10 : 1;
    const auto number = [&] {
        return input.below(32) != 1 ? static_cast<T>(input.take<std::int8_t>() % 16) / parts
                                    : input.take<T>();
    };
    const auto point = [&] { return hantei::Vec2<T>{number(), number()}; };
    try {
        std::vector<std::vector<hantei::Vec2<T>>> rings(1 + input.below(3));
        for (auto& ring : rings) {
            ring.resize(input.below(12));
            for (hantei::Vec2<T>& each : ring) each = point();
        }
        const hantei::Capsule<T> capsule{point(), point(), input.below(2) == 0 ? 0 : number()};
        const auto outline = hantei::Outline<T>::from_rings(rings);
        const auto chain = hantei::Chain<T>::from_points(rings[0]);
        if (hantei::is_valid(outline) && hantei::overlaps(chain, capsule) &&
            !hantei::overlaps(outline, capsule))
            require_no("an edge is missed");
        require_no(broken_law(capsule, outline, point()));
        require_no(broken_law(chain, capsule, point()));
        const auto bits = input.take<std::uint64_t>();
        const auto is_set = [bits](int x, int y) { return (bits >> (y * 8 + x) & 1) != 0; };
        const hantei::Placement<T> at{point(), static_cast<float>(input.below(2)), 1, point(),
                                      input.below(2) != 0};
        require_no(broken_law(outline, hantei::place(hantei::PixelMask<T>::from_function(8, 8, is_set), at),
                              point()));

        const auto map = hantei::tiles(8, 8, point(), is_set, point());
        std::vector<hantei::Aabb<T>> cells;
        for (int k = 0; k < 64; ++k) {
            if (is_set(k % 8, k / 8)) cells.push_back(map.cell({k % 8, k / 8}));
        }
        const auto ignore = [](auto&&...) {};
        const hantei::Vec2<T> motion = point();
        if (hantei::hitcheck_contacts(hantei::one(capsule), map, ignore).hits !=
            hantei::query(cells, capsule, ignore).hits)
            require_no("a tile is missed");
        if (hantei::raycast_all(map, capsule, motion, ignore).hits !=
            hantei::raycast_all(cells, capsule, motion, ignore).hits)
            require_no("a tile on the way is missed");
        hantei::raycast_all(map, capsule, motion, hantei::Edges::open, ignore);
    } catch (const hantei::Error&) {
    }
}

// A map with no bounds must hit what a plain set of its shapes does, and a wrapped set what its images do.
template <class T>
void fuzz_worlds(Input& input) {
    using Box = hantei::Aabb<T>;
    using Point = hantei::Vec2<T>;
    const auto number = [&](int most) { return static_cast<T>(input.take<std::int8_t>() % (most + 1)); };
    const auto box = [&](int most_place, int most_size) {
        return Box::from_xywh(number(most_place), number(most_place), number(most_size), number(most_size));
    };
    const auto ignore = [](auto&&...) {};
    const Point size{static_cast<T>(4 + input.below(8)), static_cast<T>(4 + input.below(8))},
        motion{number(40), number(40)};
    const hantei::Circle<T> probe{{number(30), number(30)}, static_cast<T>(input.below(5))};

    std::vector<Box> shapes(16), placed, images;
    const auto map = hantei::tiles(size, [&](int column, int row) {
                         const bool is_there = column >= -2 && column < 2 && row >= -2 && row < 2;
                         return is_there ? std::optional(shapes[static_cast<unsigned>(row * 4 + column + 10)])
                                         : std::nullopt;
                     }).overhang({16, 16});
    for (int k = 0; k < 16; ++k) {
        const Box cell = map.cell({k % 4 - 2, k / 4 - 2});
        placed.push_back(
            hantei::translated(shapes[static_cast<std::size_t>(k)] = box(12, 4), Point{cell.x1, cell.y1}));
    }
    if (hantei::hitcheck_contacts(hantei::one(probe), map, ignore).hits !=
            hantei::query(placed, probe, ignore).hits ||
        hantei::raycast_all(map, probe, motion, ignore).hits !=
            hantei::raycast_all(placed, probe, motion, ignore).hits)
        require_no("a tile that sticks out is missed");

    const Box world = Box::from_xywh(number(9), number(9), 4 * size.x, 4 * size.y);
    std::uint64_t pairs = 0, on_path = 0;
    for (const Box& own : placed) {
        images.clear();
        for (int k = 0; k < 15 * 15; ++k) {
            const int column = k % 15 - 7, row = k / 15 - 7;
            images.push_back(hantei::translated(
                own, Point{4 * size.x * static_cast<T>(column), 4 * size.y * static_cast<T>(row)}));
        }
        on_path += hantei::raycast(images, probe, motion) ? 1 : 0;
        for (const Box* other = placed.data(); other != &own; ++other)
            pairs += hantei::query_any(images, *other) ? 1 : 0;
    }
    if (hantei::hitcheck_count_self(hantei::wrapped(placed, world)).hits != pairs)
        require_no("a pair across the rim is missed");
    const auto shape_at = [&](int column, int row) {
        return std::optional(shapes[static_cast<unsigned>(row * 4 + column)]);
    };
    const auto bounded = hantei::tiles(4, 4, size, shape_at, size * -2).overhang({16, 16});
    if (hantei::raycast_all(hantei::wrapped(bounded, world), probe, motion, ignore).hits != on_path)
        require_no("a tile across the rim is missed");

    // Any bits at all must end in an answer or in an Error.
    try {
        const Box anywhere{input.take<T>(), input.take<T>(), input.take<T>(), input.take<T>()};
        placed[0] = {input.take<T>(), input.take<T>(), input.take<T>(), input.take<T>()};
        (void)map.locate({anywhere.x1, anywhere.y1});
        (void)hantei::hitcheck_count_self(hantei::wrapped(placed, world));
        (void)hantei::hitcheck_count(placed, hantei::wrapped(placed, anywhere));
    } catch (const hantei::Error&) {
    }
}

// Every move ends, whatever its numbers. Among still solids, a shape that was outside them all stays so.
template <class T>
void fuzz_moves(Input& input) {
    using Point = hantei::Vec2<T>;
    struct Ball {
        hantei::Circle<T> hitbox;
        Point step;
    };
    const bool takes_any_bits = input.below(4) == 0;
    const auto number = [&] {
        return takes_any_bits && input.below(4) == 0 ? input.take<T>()
                                                     : static_cast<T>(input.take<std::int8_t>());
    };
    const auto point = [&] { return Point{number(), number()}; };
    std::vector<hantei::Capsule<T>> walls(3);
    for (auto& wall : walls) wall = {point(), point(), static_cast<T>(input.below(8))};
    std::vector<Ball> balls(4);
    for (Ball& ball : balls) ball = {{point(), static_cast<T>(1 + input.below(16))}, point()};
    const auto judge = [&](const Ball& ball, const Point& motion) {
        if (!takes_any_bits && !hantei::query_any(walls, ball.hitbox) &&
            !hantei::fits(hantei::translated(ball.hitbox, motion), walls))
            require_no("a move ends in a solid");
    };

    const Ball& first = balls[0];
    hantei::MoveOptions<T> how;
    how.up = {0, static_cast<T>(-static_cast<int>(input.below(2)))};
    how.corner_slip = how.step_height = static_cast<T>(input.below(6));
    hantei::BounceOptions<T> bouncy;
    bouncy.restitution = static_cast<float>(input.below(5)) / 4;
    judge(first, hantei::move_and_slide(first.hitbox, first.step, how, walls).motion);
    judge(first, hantei::move_and_bounce(first.hitbox, first.step, bouncy, walls).motion);
    hantei::move_crowd(hantei::view(balls).motion(&Ball::step), judge, walls);

    const hantei::Spin<T> spin{
        point(), takes_any_bits ? input.take<float>() : static_cast<float>(input.take<std::int8_t>()) / 64};
    const auto turning = hantei::view(walls).spin(spin).motion(point());
    (void)hantei::sweep(walls[0], first.step, spin, first.hitbox);
    (void)hantei::move_and_slide(first.hitbox, first.step, how, turning);
    (void)hantei::move_and_bounce(first.hitbox, first.step, bouncy, turning);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Input input(data, size);
    switch (input.below(16)) {
        case 0: fuzz_shapes<float>(input); break;
        case 1: fuzz_shapes<double>(input); break;
        case 2: fuzz_shapes<std::int64_t>(input); break;
        case 3: fuzz_patterns<float, true>(input); break;
        case 4: fuzz_patterns<std::int64_t, false>(input); break;
        case 5: fuzz_updates<float>(input); break;
        case 6: fuzz_updates<std::int64_t>(input); break;
        case 7: fuzz_solids<float>(input); break;
        case 8: fuzz_solids<int>(input); break;
        case 9: fuzz_worlds<float>(input); break;
        case 10: fuzz_worlds<int>(input); break;
        case 11: fuzz_moves<float>(input); break;
        case 12: fuzz_moves<int>(input); break;
        default: fuzz_boxes(input);
    }
    return 0;
}
