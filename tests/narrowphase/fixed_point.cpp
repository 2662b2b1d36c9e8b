// A fixed-point type gives the answers of its raw integers.
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include <hantei/hantei.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"

namespace fixed_point {

// It has no more than NumberTraits asks for, and a conversion that would give the wrong unit.
class Fix {
public:
    std::int32_t bits;

    explicit operator double() const { return bits / 256.0; }
    friend bool operator<(Fix p, Fix q) { return p.bits < q.bits; }
    friend bool operator==(Fix p, Fix q) { return p.bits == q.bits; }
    friend Fix operator+(Fix p, Fix q) { return {p.bits + q.bits}; }
    friend Fix operator-(Fix p, Fix q) { return {p.bits - q.bits}; }
};

}  // namespace fixed_point

template <>
struct hantei::NumberTraits<fixed_point::Fix> {
    static std::int32_t raw(fixed_point::Fix value) { return value.bits; }
    static fixed_point::Fix from_raw(std::int32_t raw) { return {raw}; }
};

namespace fixed_point {

using namespace hantei;

int raw(int value) { return value; }
int raw(Fix value) { return value.bits; }

// Plays one seeded scene in T, and lists every number that comes out.
template <class T>
class Scene {
public:
    std::vector<double> play() {
        for (int k = 0; k < 200; ++k) test_shapes();
        check_sets();
        return numbers_;
    }

private:
    using Shape = std::variant<Aabb<T>, Capsule<T>, Polygon<T>>;

    struct Body {
        Shape hitbox;
        Vec2<T> step;
    };

    T length(int most) { return T{random_.between(0, most)}; }
    Vec2<T> point(int reach) {
        return {T{random_.between(-reach, reach)}, T{random_.between(-reach, reach)}};
    }

    Shape shape(int reach) {
        const Vec2<T> at = point(reach), end = at + Vec2<T>{length(300), length(300)};
        if (random_.one_in(3)) return Aabb<T>{at.x, at.y, end.x, end.y};
        if (random_.one_in(2)) return Capsule<T>{at, at + point(300), length(100)};
        return Polygon<T>::hull_of({at, end, at + point(300), at + point(300)});
    }

    template <class... Numbers>
    void add(Numbers... each) {
        numbers_.insert(numbers_.end(), {static_cast<double>(each)...});
    }

    template <class P, class Q>
    void test_pair(const P& p, const Q& q) {
        const Aabb<T> box = bounds(p);
        add(raw(box.x1), raw(box.y2), overlaps(p, q, Edges::open), distance(p, q), contains(p, q));
        if (const auto push = contact(p, q))
            add(push->depth, push->normal.x, contact_points(p, q)[0].point.y);
        if (const auto near = closest_points(p, q)) add(near->first.x, near->second.y);
        const Vec2<T> motion = point(500);
        if (const auto hit = sweep(p, motion, q, Edges::open))
            add(hit->time, raw((motion * hit->time).x), raw((-motion).y));
    }

    void test_shapes() {
        const Placement<T> at{point(100), random_.uniform(0, 7), 1.5, point(50)};
        const Circle<T> circle{point(300), length(200)};
        const RotatedBox<T> box{point(300), {length(200), length(200)}, at.angle};
        const Triangle<T> triangle{point(300), point(300), point(300)};
        const Segment<T> segment{point(300), point(300)};
        const auto polygon = place(Aabb<T>{T{0}, T{0}, length(99), length(99)}, at);
        test_pair(place(circle, at), box);
        test_pair(Compound<Triangle<T>>{triangle}, segment);
        test_pair(segment.a, polygon);
        test_pair(circle, place(Outline<T>::sector(point(99), length(300), 1, 2), at));
        const auto map =
            tiles(4, 4, Vec2<T>{T{50}, T{70}}, [](int column, int row) { return column != row; });
        if (const auto hit = raycast(map, circle, point(300))) add(hit->index, hit->time);
        for (const Vec2<T>& corner : polygon) add(raw(corner.x));
    }

    void check_sets() {
        std::vector<Body> bodies;
        for (int k = 0; k < 300; ++k) bodies.push_back({shape(3000), point(400)});
        const auto list = [&](const Body& p, const Body& q, const auto&... /*found*/) {
            add(&p - bodies.data(), &q - bodies.data());
        };
        hitcheck_self(bodies, list);
        hitcheck_contacts_self(Edges::open, bodies, list);
        hitcheck_swept_self(view(bodies).motion(&Body::step), list);

        Index index{bodies};
        for (std::size_t k = 0; k < 50; ++k) {
            bodies[k].hitbox = shape(3000);
            index.update(k);
            const Vec2<T> from = point(3000), motion = point(2000);
            add(index.query(Circle<T>{from, length(500)}, [](const Body&) {}).hits);
            if (const auto hit = index.raycast(from, motion)) add(hit->index, hit->point(from, motion).x);
            if (const auto near = index.nearest(from, length(300))) add(near->index, near->distance);
        }
    }

    support::Random random_{7};
    std::vector<double> numbers_;
};

TEST_CASE("a fixed-point type gives the answers of its raw integers") {
    const std::vector<double> expected = Scene<int>().play();
    CHECK(expected.size() > 5000);
    CHECK((Scene<Fix>().play() == expected));
}

}  // namespace fixed_point
