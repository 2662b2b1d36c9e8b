// The loops that hantei replaces, under the same names. They use its exact tests, and none of its search.
#pragma once

#include <cstddef>
#include <vector>

#include "world.hpp"

class NestedLoops {
public:
    template <class A, class B, class Callback>
    void hitcheck(A&& a, B&& b, Callback callback) {
        loop(a, b, false, callback);
    }

    template <class A, class B, class Callback>
    void hitcheck_contacts(A&& a, B&& b, Callback callback) {
        loop(a, b, false, with_contact(callback));
    }

    template <class Set, class Callback>
    void hitcheck_contacts_self(Set& set, Callback callback) {
        loop(set, set, true, with_contact(callback));
    }

    static const Drone* nearest(const std::vector<Drone>& drones, Vec2 from) {
        const Drone* best = nullptr;
        float least = 0;
        for (const Drone& drone : drones) {
            const float distance = hantei::distance(from, drone.hitbox);
            if (!drone.deleted && (!best || distance < least)) best = &drone, least = distance;
        }
        return best;
    }

private:
    using Box = hantei::Aabb<float>;

    // The snapshot of bounds comes first, so that a callback's push can cancel a later pair but not add one.
    template <class A, class B, class Callback>
    void loop(A& a, B& b, bool is_one_set, Callback callback) {
        take_snapshot(a, bounds_a_);
        take_snapshot(b, bounds_b_);
        for (std::size_t i = 0; i < bounds_a_.size(); ++i) {
            const Box m = bounds_a_[i];
            for (std::size_t j = is_one_set ? i + 1 : 0, end = bounds_b_.size(); j < end; ++j) {
                const Box& n = bounds_b_[j];
                if (m.x2 < n.x1 || n.x2 < m.x1 || m.y2 < n.y1 || n.y2 < m.y1) continue;
                auto& p = *(a.begin() + static_cast<std::ptrdiff_t>(i));
                auto& q = *(b.begin() + static_cast<std::ptrdiff_t>(j));
                if (!is_gone(p) && !is_gone(q) && hantei::overlaps(shape(p), shape(q))) callback(p, q);
            }
        }
    }

    template <class Set>
    static void take_snapshot(const Set& set, std::vector<Box>& bounds) {
        bounds.clear();
        for (const auto& object : set) bounds.push_back(hantei::bounds(shape(object)));
    }

    template <class Callback>
    static auto with_contact(Callback& callback) {
        return [&](auto& p, auto& q) { callback(p, q, *hantei::contact(shape(p), shape(q))); };
    }

    template <class Object>
    static const auto& shape(const Object& object) {
        return object.hitbox;
    }
    static const Circle& shape(const Circle& circle) { return circle; }
    static const Capsule& shape(const Capsule& capsule) { return capsule; }

    template <class Object>
    static bool is_gone(const Object& object) {
        return object.deleted;
    }
    static bool is_gone(const BossPart& part) { return part.deleted(); }
    static bool is_gone(const Player&) { return false; }
    static bool is_gone(const Circle&) { return false; }
    static bool is_gone(const Capsule&) { return false; }

    std::vector<Box> bounds_a_, bounds_b_;
};
