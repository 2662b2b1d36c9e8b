// hantei as a game would use it: the game's own records, one Checker, nothing tuned.
#include <hantei/index.hpp>

#include <optional>

#include "peers.hpp"

template <>
struct hantei::Traits<race::Object> {
    static hantei::Aabb<float> hitbox(const race::Object& o) { return {o.x1, o.y1, o.x2, o.y2}; }
    static bool deleted(const race::Object& o) { return o.deleted; }
};

namespace race {
namespace {

hantei::Options options_for(Order order) {
    hantei::Options options;
    if (order == Order::any) options.order = hantei::Order::any;
    return options;
}

struct Hantei : Contender {
    hantei::Checker checker;
    std::optional<hantei::Index<const Objects>> level;
    explicit Hantei(Order order) : checker(options_for(order)) {}
    void prepare(const Scene& s) override {
        if (s.b_is_static) level.emplace(s.b);
    }
    void frame(const Scene& s, Tally& tally) override {
        const auto report = [&](const Object& p, const Object& q) { tally(p.id, q.id); };
        if (s.same_set())
            checker.hitcheck_self(s.a, report);
        else if (level)
            checker.hitcheck(s.a, *level, report);
        else
            checker.hitcheck(s.a, s.b, report);
    }
};

}  // namespace

std::unique_ptr<Contender> make_hantei(Order order) { return std::make_unique<Hantei>(order); }

}  // namespace race
