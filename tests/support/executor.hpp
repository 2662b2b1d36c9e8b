// A game's own job system: it claims threads that it does not have, and runs the jobs backward.
#pragma once

#include <cstddef>
#include <hantei/core/executor.hpp>

namespace support {

struct BackwardExecutor final : hantei::Executor {
    std::size_t claimed = 1, runs = 0;

    std::size_t concurrency() const override { return claimed; }
    void run(std::size_t count, Job job) override {
        ++runs;
        while (count > 0) job(--count);
    }
};

}  // namespace support
