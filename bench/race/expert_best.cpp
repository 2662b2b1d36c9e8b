// The race's "expert" column: whichever of the three experts is fastest on the scene.
#include "expert.hpp"
#include "peers.hpp"

namespace race::expert {
namespace {

class Best : public Contender {
public:
    explicit Best(Order order) : order_(order) {}

    void prepare(const Scene& scene) override {
        audition(make_corner_grid(), scene);
        if (scene.possible_pairs() <= most_pairs_for_pruning) audition(make_box_pruning(), scene);
        if (scene.possible_pairs() <= most_pairs_for_loop) audition(make_vector_loop(), scene);
    }

    void frame(const Scene& scene, Tally& tally) override { chosen_->frame(scene, tally); }

private:
    // Beyond these numbers of possible pairs a method cannot win, and trying it would take long.
    static constexpr double most_pairs_for_pruning = 1e11;
    static constexpr double most_pairs_for_loop = 5e7;

    // An expert is judged by its best trial, so that one disturbed trial does not rule it out.
    static constexpr int trials_each = 3;

    void audition(std::unique_ptr<Expert> candidate, const Scene& scene) {
        Trials trials(scene);
        candidate->prepare(scene);
        candidate->set_order(order_);
        double time = Trials::never;
        for (int trial = 0; trial < trials_each; ++trial) time = std::min(time, trials.time(*candidate));
        if (time < chosen_time_) {
            chosen_time_ = time;
            chosen_ = std::move(candidate);
        }
    }

    Order order_;
    std::unique_ptr<Expert> chosen_;
    double chosen_time_ = Trials::never;
};

}  // namespace
}  // namespace race::expert

std::unique_ptr<race::Contender> race::make_expert(Order order) {
    return std::make_unique<expert::Best>(order);
}
