// The jobs that share a search: one on the calling thread, or several on an Executor.
#pragma once

#include <cstddef>

#include "../core/executor.hpp"
#include "../core/number.hpp"

namespace hantei::detail {

class Crew {
public:
    static constexpr std::size_t max_size = 16;

    // Below this many objects a job, waking a thread costs more than it saves.
    static constexpr std::size_t least_share = 8192;

    Crew() = default;
    Crew(Executor* executor, std::size_t objects) : executor_(executor) {
        if (executor && objects >= 2 * least_share) {
            size_ = larger<std::size_t>(
                1, smaller(smaller(executor->concurrency(), max_size), objects / least_share));
        }
    }

    std::size_t size() const { return size_; }

    // Calls `job(member)` for each member.
    template <class Job>
    void run(const Job& job) const {
        const Executor::Job erased(&job);
        if (size_ == 1) return erased(0);
        executor_->run(size_, erased);
    }

private:
    Executor* executor_ = nullptr;
    std::size_t size_ = 1;
};

}  // namespace hantei::detail
