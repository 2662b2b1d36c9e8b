// CGAL's box intersection.
#include <CGAL/box_intersection_d.h>

#include "peers.hpp"

namespace race {
namespace {

struct Cgal : Contender {
    using Box = CGAL::Box_intersection_d::Box_with_handle_d<float, 2, const Object*>;
    std::vector<Box> a, b;
    static void fill(std::vector<Box>& to, const Objects& from) {
        to.clear();
        for (const Object& o : from) {
            if (o.deleted) continue;
            float lo[2] = {o.x1, o.y1}, hi[2] = {o.x2, o.y2};
            to.emplace_back(lo, hi, &o);
        }
    }
    void frame(const Scene& s, Tally& tally) override {
        const auto report = [&](const Box& p, const Box& q) { tally(p.handle()->id, q.handle()->id); };
        const std::ptrdiff_t cutoff = 1000;  // the default of 10 is far slower on these scenes
        fill(a, s.a), fill(b, s.b);
        if (s.same_set())
            CGAL::box_self_intersection_d(a.begin(), a.end(), report, cutoff);
        else
            CGAL::box_intersection_d(a.begin(), a.end(), b.begin(), b.end(), report, cutoff);
    }
};

}  // namespace

std::unique_ptr<Contender> make_cgal() { return std::make_unique<Cgal>(); }

}  // namespace race
