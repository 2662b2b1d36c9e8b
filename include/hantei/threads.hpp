/// Searching on several threads: the `Executor` interface, and a ready `ThreadPool`.
/// A program that uses the pool links a thread library (`Threads::Threads` in CMake).
#pragma once

#include "core/config.hpp"

HANTEI_DETAIL_BEGIN_HEADER

#include "core/executor.hpp"
#include "core/thread_pool.hpp"
#include "hitcheck.hpp"

HANTEI_DETAIL_END_HEADER
