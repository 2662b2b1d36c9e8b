// Box2D's dynamic tree.
#include <box2d/b2_dynamic_tree.h>

#include "peers.hpp"

namespace race {
namespace {

// Box2D is tuned for metres: at 32 pixels to the metre its 0.1 m margin spares most reinsertions.
struct Box2d : Contender {
    b2DynamicTree tree;
    std::vector<int> proxies;
    const Object* probe = nullptr;
    Tally* out = nullptr;
    static b2AABB box(const Object& o) { return {{o.x1 / 32, o.y1 / 32}, {o.x2 / 32, o.y2 / 32}}; }
    void prepare(const Scene& s) override {
        for (const Object& o : s.same_set() ? s.a : s.b)
            proxies.push_back(tree.CreateProxy(box(o), const_cast<Object*>(&o)));
    }
    bool QueryCallback(int proxy) const {
        const Object& q = *static_cast<const Object*>(tree.GetUserData(proxy));
        if ((!out->same_set || probe->id < q.id) && overlap(*probe, q)) (*out)(probe->id, q.id);
        return true;
    }
    void frame(const Scene& s, Tally& tally) override {
        out = &tally;
        if (!s.b_is_static)
            for (const Object& o : s.same_set() ? s.a : s.b)
                tree.MoveProxy(proxies[o.id], box(o), {o.vx / 32, o.vy / 32});
        for (const Object& p : s.a) probe = &p, tree.Query(this, box(p));
    }
};

}  // namespace

std::unique_ptr<Contender> make_box2d() { return std::make_unique<Box2d>(); }

}  // namespace race
