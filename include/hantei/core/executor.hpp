// How a search borrows a game's threads.
#pragma once

#include "number.hpp"

namespace hantei {

/// A job system, as hantei sees it. Implement it over yours, or take `ThreadPool` from
/// `<hantei/threads.hpp>`. Jobs only search: they never allocate, throw, wait or run your code.
class Executor {
public:
    /// A share of a search, to be called as `job(index)`. Cheap to copy; valid until `run` returns.
    /// `Job(&function)` refers to a function object that takes an index.
    using Job = detail::FunctionRef<void(std::size_t)>;

    virtual ~Executor() = default;

    /// How many jobs can run at once, the calling thread included.
    virtual std::size_t concurrency() const = 0;

    /// Calls `job(0)` to `job(count - 1)`, each once, on any threads and in any order, and returns when all
    /// have finished.
    virtual void run(std::size_t count, Job job) = 0;
};

namespace detail {

// The jobs that share a search: one on the calling thread, or several on an Executor.
class Workers {
public:
    static constexpr std::size_t most = 16;

    // The calling thread alone.
    Workers() = default;

    // As many as the executor can run at once, up to the number that are `useful`. `executor` may be null.
    Workers(Executor* executor, std::size_t useful) : executor_(executor) {
        if (executor && useful > 1)
            count_ = larger<std::size_t>(1, smaller(executor->concurrency(), smaller(useful, most)));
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

}  // namespace detail
}  // namespace hantei
