// The members of Vec2 and Aabb, and translated().
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <variant>

#include <hantei/shapes.hpp>

#include "samples.hpp"
#include "support/catch.hpp"
#include "support/error_message.hpp"

namespace vectors {

// The helpers compute with its raw value alone.
enum class Fix : std::int32_t {};

}  // namespace vectors

template <>
struct hantei::NumberTraits<vectors::Fix> {
    static std::int32_t raw(vectors::Fix value) { return static_cast<std::int32_t>(value); }
    static vectors::Fix from_raw(std::int32_t raw) { return vectors::Fix{raw}; }
};

namespace vectors {

using namespace hantei;

constexpr int most = std::numeric_limits<int>::max(), least = std::numeric_limits<int>::min();
constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

static_assert(std::is_aggregate_v<Vec2<float>> && std::is_aggregate_v<Aabb<float>>);
static_assert(Vec2<float>{1, 2}.dot({3, 4}) == 11 && Vec2<int>{1, 2}.cross({3, 4}) == -2);
static_assert(Aabb<int>{0, 0, 4, 6}.grown(1).size() == Vec2<int>{6, 8});

TEST_CASE("a vector's products, length and direction") {
    CHECK(Vec2<int>{most, 0}.dot({2, 0}) == 2.0 * most);
    CHECK(Vec2<int>{4, 2}.dot(Vec2<double>{0.5, 0.25}) == 2.5);
    CHECK(Vec2<Fix>{Fix{3}, Fix{4}}.length() == 5);
    CHECK(Vec2<float>{0x3p100F, 0x4p100F}.length() == 0x5p100F);
    CHECK((Vec2<float>{0x3p-100F, -0x4p-100F}.normalized() == Vec2<float>{0.6F, -0.8F}));
    CHECK((Vec2<int>{0, -7}.normalized() == Vec2<double>{0, -1}));
    CHECK((Vec2<float>{0, 0}.normalized() == Vec2<float>{0, 0}));

    // A fused product would leave its partner's rounding error.
    support::Random random(1);
    for (int k = 0; k < 100; ++k) {
        const Vec2<double> v{random.uniform(-9, 9), random.uniform(-9, 9)};
        REQUIRE(v.cross(v) == 0);
        REQUIRE(v.dot({-v.y, v.x}) == 0);
        REQUIRE(std::abs(v.length() - std::hypot(v.x, v.y)) < 1e-14);
    }
}

TEST_CASE("a box's centre, size and growth agree with wider arithmetic") {
    using Small = std::int8_t;
    const auto fit = [](int value) { return static_cast<Small>(std::clamp(value, -128, 127)); };
    support::Random random(2);
    for (int k = 0; k < 2000; ++k) {
        const int low = random.between(-128, 127), high = random.between(low, 127),
                  margin = random.between(-128, 127);
        const Aabb<Small> box{fit(low), fit(low), fit(high), fit(high)};
        REQUIRE(box.center().y == std::floor((low + high) / 2.0));
        REQUIRE(box.size().x == fit(high - low));
        const Small from = fit(low - margin), to = fit(high + margin);
        REQUIRE((box.grown(fit(margin)) == Aabb<Small>{from, from, to, to}));
    }
    CHECK((Aabb<float>{0, 1, 3, 5}.center() == Vec2<float>{1.5F, 3}));
    CHECK((Aabb<unsigned>{1, 5, 6, 7}.grown(2) == Aabb<unsigned>{0, 3, 8, 9}));
    CHECK((Aabb<Fix>{Fix{0}, Fix{0}, Fix{4}, Fix{8}}.grown(Fix{1}).center() == Vec2<Fix>{Fix{2}, Fix{4}}));
    CHECK_FALSE(is_valid(Aabb<int>{1, 1, 0, 0}.grown(5)));
    CHECK_FALSE(is_valid(Aabb<float>{0, 0, 4, 4}.grown(-3)));
}

template <class T>
const char* translation_fault(const samples::Sample& p, const samples::Sample& q, support::Random& random) {
    const int x = random.between(-3, 3), y = random.between(-3, 3);
    const auto moved = translated(samples::to_shape<T>(p), {static_cast<T>(x), static_cast<T>(y)});
    const auto built = samples::to_shape<T>({p.kind, reference::moved(p.blob, x, y)});
    static_assert(std::is_same_v<decltype(moved), decltype(built)>);
    if (moved.index() != built.index() || bounds(moved) != bounds(built)) return "another kind or place";
    const Vec2<T> probe{static_cast<T>(q.blob.points[0].x), static_cast<T>(q.blob.points[0].y)};
    return distance(moved, probe) == distance(built, probe) ? nullptr : "another distance";
}

TEST_CASE("a translated shape is the one that is built there") {
    CHECK(samples::first_fault(2000, translation_fault<float>) == samples::no_fault);
    CHECK(samples::first_fault(2000, translation_fault<int>) == samples::no_fault);

    const RotatedBox<float> box = translated(RotatedBox<float>{{1, 2}, {3, 4}, 5}, {10, 20});
    CHECK((box.center == Vec2<float>{11, 22} && box.half_size == Vec2<float>{3, 4} && box.angle == 5));
    const Compound<Aabb<int>> pair{{0, 0, 1, 1}, {4, 4, 5, 5}};
    CHECK((translated(pair, {1, 2})[1] == Aabb<int>{5, 6, 6, 7}));
    const Polygon<Fix> fixed{{Fix{0}, Fix{0}}, {Fix{4}, Fix{0}}, {Fix{0}, Fix{4}}};
    CHECK((translated(fixed, {Fix{1}, Fix{2}})[1] == Vec2<Fix>{Fix{5}, Fix{2}}));
}

TEST_CASE("outlines and masks are translated, also to the left when unsigned") {
    const auto hill = Outline<float>::from_points({{0, 0}, {8, 0}, {2, 2}, {0, 8}});
    CHECK((bounds(translated(translated(hill, {0.5F, 1}), {2, 2})) == Aabb<float>{2.5F, 3, 10.5F, 11}));
    const auto chain = Chain<unsigned>::from_points({{5, 5}, {9, 6}});
    CHECK((bounds(translated(chain, Vec2<int>{-5, 1})) == Aabb<unsigned>{0, 6, 4, 7}));
    const auto mask = PixelMask<int>::from_function(4, 4, [](int x, int y) { return x == 1 && y == 2; });
    CHECK((bounds(translated(mask, {-7, 3})) == Aabb<int>{-6, 5, -5, 6}));
    CHECK_FALSE(is_valid(translated(Outline<float>{}, {1, 1})));
    CHECK_FALSE(is_valid(translated(hill, {no_number, 1})));
}

TEST_CASE("translating saturates, rounds, and keeps a shape invalid") {
    CHECK((translated(Aabb<int>{0, least + 1, most - 1, 0}, {5, -5}) == Aabb<int>{5, least, most, -5}));
    CHECK((translated(Aabb<int>{0, 0, 2, 2}, Vec2<float>{1.6F, -1.6F}) == Aabb<int>{2, -2, 4, 0}));
    CHECK_FALSE(is_valid(translated(Aabb<int>{2, 0, 1, 0}, {most, 0})));
    CHECK_FALSE(is_valid(translated(Aabb<std::int8_t>{2, 0, 1, 0}, {127, 0})));
    CHECK_FALSE(is_valid(translated(Polygon<float>{}, {1e9F, 1e9F})));
    CHECK(translated(Polygon<float>{{0, 0}, {1, 0}, {0, 1}}, {no_number, 0}).size() == 0);
    CHECK(support::raises("NaN", [] { return translated(Circle<int>{}, Vec2<float>{no_number, 0}); }));

    support::Random random(8);
    const auto any = [&] { return static_cast<int>(static_cast<std::uint32_t>(random.bits())); };
    for (int k = 0; k < 1000; ++k) {
        const int a = any(), b = any(), step = k % 10 == 0 ? 0 : any();
        const int low = std::min(a, b), high = std::max(a, b);
        const auto moved = [&](std::int64_t value) {
            return static_cast<int>(std::clamp<std::int64_t>(value + step, least, most));
        };
        REQUIRE((translated(Aabb<int>{low, low, high, high}, {step, 0}) ==
                 Aabb<int>{moved(low), low, moved(high), high}));
    }

    // So far out, all the corners are rounded to one.
    CHECK(translated(Polygon<float>{{0, 0}, {1, 0}, {0, 1}}, {1e9F, 1e9F}).size() == 1);
}

}  // namespace vectors
