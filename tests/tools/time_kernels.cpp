// Prints the microseconds that some checks take with the best kernels of this build. For tools/time_wasm.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <hantei/hitcheck.hpp>
#include <hantei/index.hpp>
#include <vector>

#include "../support/random.hpp"

namespace {

using Boxes = std::vector<hantei::Aabb<float>>;

// Boxes of 8 to 24 on a side, in a square in which `crowd` of them make half a pair each.
Boxes scatter(support::Random& random, std::size_t count, std::size_t crowd) {
    const auto between = [&](double low, double high) {
        return static_cast<float>(random.uniform(low, high));
    };
    const double side = 32 * std::sqrt(static_cast<double>(crowd));
    Boxes boxes(count);
    for (hantei::Aabb<float>& box : boxes) {
        const float x = between(0, side), y = between(0, side);
        box = {x, y, x + between(8, 24), y + between(8, 24)};
    }
    return boxes;
}

// The fastest of many stretches, which leaves out those before the engine has optimised the code.
template <class Check>
void print_time(const char* scene, Check check) {
    using Clock = std::chrono::steady_clock;
    using Microseconds = std::chrono::duration<double, std::micro>;
    constexpr int stretches = 40, checks_between_looks = 10;
    constexpr Microseconds stretch{20'000};
    Microseconds fastest = Microseconds::max();
    unsigned long long hits = 0;
    for (int k = 0; k < stretches; ++k) {
        const Clock::time_point start = Clock::now();
        int checks = 0;
        while (Clock::now() - start < stretch) {
            for (int turn = 0; turn < checks_between_looks; ++turn, ++checks) hits = check().hits;
        }
        if (checks > 0) fastest = std::min(fastest, Microseconds(Clock::now() - start) / checks);
    }
    std::printf("%-34s %9.2f us %6llu hits\n", scene, fastest.count(), hits);
}

}  // namespace

int main() {
    support::Random random(1);
    hantei::Checker checker;
    const auto ignore = [](const auto& /*p*/, const auto& /*q*/) {};
    const auto time_two_sets = [&](const char* scene, std::size_t first, std::size_t second) {
        const Boxes a = scatter(random, first, second), b = scatter(random, second, second);
        print_time(scene, [&] { return checker.hitcheck(a, b, ignore); });
    };
    time_two_sets("50 against 50", 50, 50);
    time_two_sets("1,000 against 1,000", 1000, 1000);
    time_two_sets("10 against 20,000", 10, 20'000);

    const Boxes many = scatter(random, 10'000, 10'000), few = scatter(random, 1000, 10'000);
    print_time("10,000 among themselves", [&] { return checker.hitcheck_self(many, ignore); });
    const hantei::Index index{many};
    print_time("1,000 against an Index of 10,000", [&] { return checker.hitcheck(few, index, ignore); });
    return 0;
}
