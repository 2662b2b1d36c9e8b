// What a part of the golden program has seen.
#pragma once

#include <cstdint>
#include <string>

#include "support/play.hpp"

namespace golden {

struct Ledger {
    std::uint64_t hash = 0;  // Of the reference's answers.
    std::uint64_t entries = 0;
    std::string fault;  // The first answer of the library that was not the reference's.

    void add(std::uint64_t word) { hash = support::Random(hash ^ word).bits(), ++entries; }

    void add(const support::Trace& trace) {
        for (const support::Event& event : trace)
            add(std::uint64_t{event.kind} << 56 | std::uint64_t{event.first} << 28 | event.second);
    }

    void report(const std::string& found) {
        if (fault.empty()) fault = found;
    }
};

Ledger check_boxes();
Ledger check_types();
Ledger check_shapes();
Ledger check_patterns();
Ledger check_lockstep();
Ledger check_mover();
Ledger check_bouncing();
Ledger check_crowd();
Ledger check_worlds();

}  // namespace golden
