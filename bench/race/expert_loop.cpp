// The nested loop, a vector of boxes at a time. Nothing beats it when one set is small.
#include "expert.hpp"
#include "expert_hits.hpp"

namespace race::expert {
namespace {

class VectorLoop : public Expert {
    void find_pairs(const Scene& scene, Sink& sink) override {
        const bool flipped = !scene.same_set() && scene.b.size() < scene.a.size();
        const Objects& smaller = flipped ? scene.b : scene.a;
        const Columns few = gather(few_room_, smaller.data(), smaller.size());
        if (scene.same_set()) {
            all_against_earlier(few, 0, 0, sink);
            return;
        }
        const Objects& larger = flipped ? scene.a : scene.b;
        in_batches(many_room_, larger, [&](const Columns& many, size_t /*first*/) {
            all_against_all(few, 0, many, flipped, sink);
        });
    }

    std::vector<float> few_room_, many_room_;
};

}  // namespace

std::unique_ptr<Expert> make_vector_loop() { return std::make_unique<VectorLoop>(); }

}  // namespace race::expert
