// Boost.Geometry's R-tree, packed anew for each frame.
#include <boost/geometry.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/iterator/function_output_iterator.hpp>

#include "peers.hpp"

namespace race {
namespace {

struct BoostRtree : Contender {
    using Point = boost::geometry::model::point<float, 2, boost::geometry::cs::cartesian>;
    using Box = boost::geometry::model::box<Point>;
    using Value = std::pair<Box, std::uint32_t>;
    using Tree = boost::geometry::index::rtree<Value, boost::geometry::index::linear<16>>;
    std::vector<Value> values;
    Tree tree;
    static Box box(const Object& o) { return {{o.x1, o.y1}, {o.x2, o.y2}}; }
    void pack(const Objects& set) {
        values.clear();
        for (const Object& o : set)
            if (!o.deleted) values.emplace_back(box(o), o.id);
        tree = Tree(values.begin(), values.end());
    }
    void prepare(const Scene& s) override { pack(s.b); }
    void frame(const Scene& s, Tally& tally) override {
        if (!s.b_is_static) pack(s.same_set() ? s.a : s.b);
        for (const Object& p : s.a) {
            if (p.deleted) continue;
            tree.query(boost::geometry::index::intersects(box(p)),
                       boost::make_function_output_iterator([&](const Value& q) {
                           if (!s.same_set() || p.id < q.second) tally(p.id, q.second);
                       }));
        }
    }
};

}  // namespace

std::unique_ptr<Contender> make_boost_rtree() { return std::make_unique<BoostRtree>(); }

}  // namespace race
