// Bullet's dynamic tree.
#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include "peers.hpp"

namespace race {
namespace {

struct Bullet : Contender, btDbvt::ICollide {
    btDbvt tree;
    std::vector<btDbvtNode*> leaves;
    const Object* probe = nullptr;
    Tally* out = nullptr;
    static btDbvtVolume box(const Object& o) {
        return btDbvtVolume::FromMM({o.x1, o.y1, 0}, {o.x2, o.y2, 0});
    }
    static const Object& object(const btDbvtNode* leaf) { return *static_cast<const Object*>(leaf->data); }
    void prepare(const Scene& s) override {
        for (const Object& o : s.same_set() ? s.a : s.b)
            leaves.push_back(tree.insert(box(o), const_cast<Object*>(&o)));
    }
    void report(const Object& p, const Object& q) const {
        if (!p.deleted && !q.deleted && overlap(p, q)) (*out)(p.id, q.id);
    }
    void Process(const btDbvtNode* p, const btDbvtNode* q) override { report(object(p), object(q)); }
    void Process(const btDbvtNode* q) override { report(*probe, object(q)); }
    void frame(const Scene& s, Tally& tally) override {
        out = &tally;
        if (!s.b_is_static)
            for (const Object& o : s.same_set() ? s.a : s.b) {
                // The scene may have reordered its objects.
                leaves[o.id]->data = const_cast<Object*>(&o);
                btDbvtVolume volume = box(o);
                tree.update(leaves[o.id], volume, 4.0f);
            }
        if (s.same_set()) return tree.collideTTpersistentStack(tree.m_root, tree.m_root, *this);
        btNodeStack stack;
        for (const Object& p : s.a) {
            if (p.deleted) continue;
            probe = &p;
            tree.collideTVNoStackAlloc(tree.m_root, box(p), stack, *this);
        }
    }
};

}  // namespace

std::unique_ptr<Contender> make_bullet() { return std::make_unique<Bullet>(); }

}  // namespace race
