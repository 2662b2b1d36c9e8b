// The experts are what a specialist would write for one known scene: SIMD code that is told the world's
// bounds and is tuned by trial, untimed. They were written for this race, and are nobody else's library.
#pragma once

#include <algorithm>
#include <chrono>
#include <limits>
#include <memory>
#include <vector>

#include "contender.hpp"
#include "expert_sink.hpp"

namespace race::expert {

class Expert : public Contender {
public:
    void set_order(Order order) { sink_.set_order(order); }

    void frame(const Scene& scene, Tally& tally) final {
        sink_.start(scene, tally);
        find_pairs(scene, sink_);
        sink_.finish();
    }

private:
    virtual void find_pairs(const Scene& scene, Sink& sink) = 0;

    Sink sink_;
};

std::unique_ptr<Expert> make_vector_loop();
std::unique_ptr<Expert> make_box_pruning();
std::unique_ptr<Expert> make_corner_grid();

// Times candidates for tuning. It plays a copy of the scene, so that the race starts from the first frame.
class Trials {
public:
    // Slower than any trial.
    static constexpr double never = std::numeric_limits<double>::infinity();

    explicit Trials(Scene scene) : scene_(std::move(scene)) {}

    // The seconds of the median frame, of the next few.
    double time(Contender& contender) {
        std::vector<double> times;
        double total = 0;
        Tally unused{scene_.same_set()};
        while (times.size() < fewest_frames || (total < enough_seconds && times.size() < most_frames)) {
            scene_.step(frame_);
            ++frame_;
            const auto start = std::chrono::steady_clock::now();
            contender.frame(scene_, unused);
            times.push_back(seconds_since(start));
            total += times.back();
        }
        std::sort(times.begin(), times.end());
        return times[(times.size() - 1) / 2];
    }

private:
    // The first frame only warms the caches. The other two limits keep hundreds of trials quick.
    static constexpr size_t fewest_frames = 2;
    static constexpr size_t most_frames = 32;
    static constexpr double enough_seconds = 2e-3;

    Scene scene_;
    int frame_ = 0;
};

}  // namespace race::expert
