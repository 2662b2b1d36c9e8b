/// Searching on several threads: the `Executor` interface, and a ready `ThreadPool`.
/// A program that uses the pool links a thread library (`Threads::Threads` in CMake).
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "core/executor.hpp"
#include "hitcheck.hpp"

namespace hantei {

/// A fixed set of threads for `Options::executor`. Several `Checker`s may share one, from any threads. A
/// `run` that finds it busy, as one inside its own jobs does, makes all its calls on the calling thread.
class ThreadPool final : public Executor {
public:
    /// One thread for each of the machine's cores.
    ThreadPool() : ThreadPool(std::thread::hardware_concurrency()) {}

    /// `threads` counts the calling thread, which always helps, so one fewer is started.
    explicit ThreadPool(std::size_t threads) : ThreadPool(Unstarted{}) {
        for (std::size_t k = 1; k < threads; ++k) workers_.emplace_back([this] { serve(); });
    }

    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    ~ThreadPool() override {
        change([&] { is_closing_ = true; });
        for (std::thread& worker : workers_) worker.join();
    }

    std::size_t concurrency() const override { return workers_.size() + 1; }

    void run(std::size_t count, Job job) override {
        if (is_busy_.exchange(true)) {
            for (std::size_t k = 0; k < count; ++k) job(k);
            return;
        }
        change([&] {
            job_ = &job;
            unfinished_ = count;
            unclaimed_ = count;
        });
        run_unclaimed();
        wait_until([&] { return unfinished_ == 0; });
        is_busy_ = false;
    }

private:
    // The steps of a search follow each other faster than a sleeping thread wakes, so a thread spins this
    // long before it sleeps.
    static constexpr std::chrono::microseconds spin_time{200};

    // Delegating makes the destructor join the threads that were started, should a later one fail to.
    struct Unstarted {};
    explicit ThreadPool(Unstarted) {}

    void serve() {
        while (!is_closing_) {
            wait_until([&] { return unclaimed_ > 0 || is_closing_; });
            run_unclaimed();
        }
    }

    void run_unclaimed() {
        for (std::size_t left = unclaimed_; left > 0; left = unclaimed_) {
            if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
            (*job_)(left - 1);
            if (--unfinished_ == 0) change([] {});
        }
    }

    template <class Change>
    void change(Change make_change) {
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            make_change();
        }
        changed_.notify_all();
    }

    template <class Condition>
    void wait_until(Condition holds) {
        const auto spin_end = std::chrono::steady_clock::now() + spin_time;
        while (std::chrono::steady_clock::now() < spin_end) {
            if (holds()) return;
            std::this_thread::yield();
        }
        std::unique_lock<std::mutex> lock(mutex_);
        changed_.wait(lock, holds);
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    const Job* job_ = nullptr;
    std::atomic<std::size_t> unclaimed_{0}, unfinished_{0};
    std::atomic<bool> is_busy_{false}, is_closing_{false};
    std::vector<std::thread> workers_;
};

}  // namespace hantei

HANTEI_DETAIL_END_HEADER
#endif
