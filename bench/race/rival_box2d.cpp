// Box2D's dynamic tree.
#include <box2d/b2_dynamic_tree.h>

#include "peers.hpp"

namespace race {
namespace {

// Box2D is tuned for metres: at 32 pixels to the metre its 0.1 m margin spares most reinsertions.
struct Box2d : Contender {
    b2DynamicTree tree;
    std::vector<int> proxies;  // by id
    // By proxy, because a proxy's user data cannot follow a reordered object.
    std::vector<const Object*> owners;
    const Object* probe = nullptr;
    Tally* out = nullptr;
    static b2AABB box(const Object& o) { return {{o.x1 / 32, o.y1 / 32}, {o.x2 / 32, o.y2 / 32}}; }
    void prepare(const Scene& s) override {
        for (const Object& o : s.same_set() ? s.a : s.b) {
            const int proxy = tree.CreateProxy(box(o), nullptr);
            proxies.push_back(proxy);
            owners.resize(std::max(owners.size(), std::size_t(proxy) + 1));
            owners[std::size_t(proxy)] = &o;
        }
    }
    bool QueryCallback(int proxy) const {
        const Object& q = *owners[std::size_t(proxy)];
        if (q.deleted) return true;
        if ((!out->same_set || probe->id < q.id) && overlap(*probe, q)) (*out)(probe->id, q.id);
        return true;
    }
    void frame(const Scene& s, Tally& tally) override {
        out = &tally;
        if (!s.b_is_static)
            for (const Object& o : s.same_set() ? s.a : s.b) {
                owners[std::size_t(proxies[o.id])] = &o;
                tree.MoveProxy(proxies[o.id], box(o), {o.vx / 32, o.vy / 32});
            }
        for (const Object& p : s.a) {
            if (p.deleted) continue;
            probe = &p;
            tree.Query(this, box(p));
        }
    }
};

}  // namespace

std::unique_ptr<Contender> make_box2d() { return std::make_unique<Box2d>(); }

}  // namespace race
