// The jobs that share a search: one on the calling thread, or several on an Executor.
#pragma once

#include <cstddef>

#include "../core/executor.hpp"
#include "../core/number.hpp"
#include "tuning.hpp"

namespace hantei::detail {

class Workers {
public:
    static constexpr std::size_t most = 16;

    // The calling thread alone.
    Workers() = default;

    // As many as `boxes` can keep busy. `executor` may be null.
    Workers(Executor* executor, std::size_t boxes) : executor_(executor) {
        const std::size_t useful = smaller(most, boxes / tuning::least_boxes_per_worker);
        if (executor && useful > 1) count_ = larger<std::size_t>(1, smaller(executor->concurrency(), useful));
    }

    std::size_t count() const { return count_; }

    // Calls `job(worker)` for each worker.
    template <class Job>
    void run(const Job& job) const {
        run_erased(Executor::Job(&job));
    }

private:
    HANTEI_DETAIL_NOINLINE void run_erased(Executor::Job job) const {
        if (count_ == 1) return job(0);
        executor_->run(count_, job);
    }

    Executor* executor_ = nullptr;
    std::size_t count_ = 1;
};

}  // namespace hantei::detail
