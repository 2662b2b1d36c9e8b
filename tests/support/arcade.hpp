// Seeded worlds of moving shapes, and callbacks that change them. For the golden program and the fuzzer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <hantei/hantei.hpp>
#include <type_traits>
#include <variant>
#include <vector>

#include "narrowphase/samples.hpp"
#include "play.hpp"

namespace support {

// Each pair of kinds is compiled by itself, so the other kinds are written as one of these.
template <class T>
using FewShapes = std::variant<hantei::Aabb<T>, hantei::Circle<T>, hantei::Capsule<T>, hantei::Polygon<T>>;

template <class T>
FewShapes<T> to_few_shapes(samples::Sample sample, const samples::Grid<T>& grid = {}) {
    using samples::Kind;
    if (sample.kind == Kind::point) sample.kind = Kind::circle;
    if (sample.kind == Kind::segment) sample.kind = Kind::capsule;
    if (sample.kind == Kind::triangle) sample.kind = Kind::polygon;
    const samples::Shape<T> shape = samples::to_shape(sample, grid);
    if (sample.kind == Kind::box) return std::get<hantei::Aabb<T>>(shape);
    if (sample.kind == Kind::circle) return std::get<hantei::Circle<T>>(shape);
    if (sample.kind == Kind::capsule) return std::get<hantei::Capsule<T>>(shape);
    return std::get<hantei::Polygon<T>>(shape);
}

template <class T>
struct Actor {
    using Real = std::conditional_t<std::is_floating_point_v<T>, T, double>;

    FewShapes<T> hitbox;
    hantei::Vec2<Real> step;
    std::uint32_t id = 0;  // Its place in its set.
    unsigned layer = 0, mask = 0;
    bool deleted = false;
};

struct ArcadePlan {
    std::uint64_t seed = 0;
    std::size_t sizes[2] = {};
    int radius = 30;  // Of the world.
    bool is_one_set = false;
    bool may_graze = false;  // Whether a path may just touch a shape, which rounding then decides.
    std::vector<Action> script{Action::nothing};
    hantei::Options options;
};

// A copy plays on as the original would.
template <class T>
class Arcade {
public:
    explicit Arcade(const ArcadePlan& chosen) : plan(&chosen), random_(chosen.seed) {
        for (std::size_t set = 0; set < 2; ++set) {
            while (sets_[set].size() < plan->sizes[set]) spawn(sets_[set]);
        }
    }

    std::vector<Actor<T>>& a() { return sets_[0]; }
    std::vector<Actor<T>>& b() { return sets_[plan->is_one_set ? 0 : 1]; }

    Actor<T> any_actor() {
        samples::Sample sample = samples::random_sample(random_);
        const int x = random_.between(-plan->radius, plan->radius);
        const int y = random_.between(-plan->radius, plan->radius);
        sample.blob = reference::moved(sample.blob, x, y);
        if (random_.one_in(20)) sample.blob.radius = -1;

        using Real = typename Actor<T>::Real;
        const auto any_step = [&] {
            const auto whole = static_cast<Real>(random_.between(-12, 12));
            return plan->may_graze ? whole : whole + static_cast<Real>(random_.between(1, 4095)) / 4096;
        };
        Actor<T> actor{to_few_shapes<T>(sample), {any_step(), any_step()}};
        actor.layer = 1U << random_.below(3), actor.mask = static_cast<unsigned>(random_.between(3, 7));
        actor.deleted = random_.one_in(10);
        return actor;
    }

    void record(Event::Kind kind, std::size_t i, std::size_t j) {
        trace.push_back({kind, static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(j)});
    }

    // The body of a callback. It plays only the actions that make sense for every pattern.
    hantei::Flow call(Event::Kind kind, std::size_t i, std::size_t j) {
        record(kind, i, j);
        switch (plan->script[trace.size() % plan->script.size()]) {
            case Action::flag_first: a()[i].deleted = true; break;
            case Action::flag_second: b()[j].deleted = true; break;
            case Action::flag_any: b()[random_.below(b().size())].deleted = true; break;
            case Action::nudge_first: a()[i].hitbox = any_actor().hitbox; break;
            case Action::nudge_any: {
                const std::size_t any = random_.below(b().size());
                b()[any].hitbox = any_actor().hitbox;
                break;
            }
            case Action::spawn:
                if (trace.size() < 200) spawn(random_.one_in(2) ? a() : b());
                break;
            case Action::next_object: return hantei::Flow::next_object;
            case Action::stop: return hantei::Flow::stop;
            default: break;
        }
        return hantei::Flow::next;
    }

    // A set as the library is to see it.
    template <bool Indexed = false>
    static auto viewed(std::vector<Actor<T>>& set) {
        using A = Actor<T>;
        const auto view = hantei::view(set).layers(&A::layer, &A::mask).motion(&A::step).id(&A::id);
        if constexpr (Indexed) {
            return hantei::Index(view);
        } else {
            return view;
        }
    }

    const ArcadePlan* plan;
    Trace trace;

private:
    void spawn(std::vector<Actor<T>>& set) {
        set.push_back(any_actor());
        set.back().id = static_cast<std::uint32_t>(set.size() - 1);
    }

    std::vector<Actor<T>> sets_[2];
    Random random_;
};

}  // namespace support
