// How a search borrows a game's threads.
#pragma once

#include <cstddef>

namespace hantei {

/// A job system, as hantei sees it. Implement it over yours, or take `ThreadPool` from
/// `<hantei/threads.hpp>`. Jobs only search: they never allocate, throw, wait or run your code.
class Executor {
public:
    /// One piece of a search, to be called as `job(index)`. Cheap to copy; valid until `run` returns.
    class Job {
    public:
        /// Refers to `function`, which takes an index.
        template <class Function>
        explicit Job(const Function* function)
            : function_(function), call_([](const void* erased, std::size_t index) {
                  (*static_cast<const Function*>(erased))(index);
              }) {}

        void operator()(std::size_t index) const { call_(function_, index); }

    private:
        const void* function_;
        void (*call_)(const void*, std::size_t);
    };

    virtual ~Executor() = default;

    /// How many jobs can run at once, the calling thread included.
    virtual std::size_t concurrency() const = 0;

    /// Calls `job(0)` to `job(count - 1)`, each once, on any threads and in any order, and returns when all
    /// have finished.
    virtual void run(std::size_t count, Job job) = 0;
};

}  // namespace hantei
