// Shares out what the memory bound allows: 128 bytes an object, plus `Options::pair_buffer_bytes`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "brute_force.hpp"
#include "pair_sort.hpp"
#include "problem.hpp"
#include "tuning.hpp"
#include "workers.hpp"

namespace hantei::detail {

// A buffer for pairs, and work memory that serves in turn for a join, for the sort and for brute force.
class SearchMemory {
public:
    HANTEI_DETAIL_INLINE SearchMemory(const Problem& problem, const Settings& settings, TakeScratch take)
        : problem_(problem),
          settings_(settings),
          take_(take),
          workers_(settings.executor, problem.objects()),
          wanted_(first_pairs(problem.objects())) {
        reserve();
    }

    static Bytes first_pairs(std::size_t objects) {
        return Bytes{tuning::first_pairs_per_object} * objects + tuning::first_pairs;
    }

    // Half a pair for each object makes each page's join, which reads the whole second set, find enough to
    // pay for it.
    static std::size_t most_pairs(const Problem& problem, const Settings& settings) {
        const std::size_t bytes = settings.pair_buffer_bytes - settings.pair_buffer_bytes / lent_part;
        return smaller<std::size_t>(bytes / bytes_per_pair, std::size_t{1} << 30) + problem.objects() / 2;
    }

    const Workers& workers() const { return workers_; }

    std::size_t capacity() const { return pairs_.capacity; }

    // Empty.
    PairBuffer pairs() const { return pairs_; }

    // It has room for a copy of the first set and for brute force on the second.
    Arena work() const { return work_; }

    // Its size, and so the course of the join, does not depend on earlier calls.
    Arena work_for_join() const { return work_.front(join_bytes()); }

    // Makes more room for pairs, and ends the life of all that was handed out. False if the bound allows no
    // more.
    HANTEI_DETAIL_NOINLINE bool grow() {
        if (capacity() == most_pairs()) return false;
        while (wanted_ <= capacity()) wanted_ *= tuning::buffer_growth;
        reserve();
        return true;
    }

private:
    static constexpr std::size_t bytes_per_object = 128;

    // For the half pair that each object brings, and for the scratch memory's headroom.
    static constexpr std::size_t reserved_per_object = 16;

    // Brute force and a page's rows need this much, even if a wide coordinate type takes the check past the
    // bound.
    static constexpr std::size_t least_work_per_object = 36;

    // 8 in the buffer, up to 12 in the sort, and the headroom.
    static constexpr std::size_t bytes_per_pair = 21;

    // The join gets this part of `pair_buffer_bytes`, which spares all but huge checks from working in
    // halves.
    static constexpr std::size_t lent_part = 8;

    std::size_t most_pairs() const { return most_pairs(problem_, settings_); }

    Bytes join_bytes() const {
        constexpr std::size_t most_per_object = bytes_per_object - reserved_per_object;
        const std::size_t own =
            most_per_object - smaller(problem_.snapshot_bytes, most_per_object - least_work_per_object);
        const Bytes objects = problem_.objects();
        return smaller(most_per_object * objects, own * objects + settings_.pair_buffer_bytes / lent_part);
    }

    // It uses all the room that earlier calls have left, but asks only for what this one needs. Otherwise
    // each call would make the next one allocate.
    HANTEI_DETAIL_NOINLINE void reserve() {
        const auto asked = static_cast<std::size_t>(smaller<Bytes>(wanted_, most_pairs()));
        const PairSort sort(*settings_.kernels, workers_, 0,
                            static_cast<Id>(larger<std::size_t>(problem_.a.size, 1) - 1), problem_.b.size);
        const Bytes for_searching =
            larger(join_bytes(), BoxStore::bytes(problem_.a.size) + BruteForce::bytes(problem_.b.size));
        Arena room = take_(Purpose::pairs, PairBuffer::bytes(asked));
        work_ = take_(Purpose::work, larger(sort.bytes(asked), for_searching));

        std::size_t capacity = asked;
        for (Bytes more = tuning::buffer_growth * wanted_; capacity < most_pairs();
             more *= tuning::buffer_growth) {
            const auto next = static_cast<std::size_t>(smaller<Bytes>(more, most_pairs()));
            if (!room.fits(PairBuffer::bytes(next)) || !work_.fits(sort.bytes(next))) break;
            capacity = next;
        }
        pairs_ = PairBuffer::take(room, capacity);
    }

    const Problem& problem_;
    const Settings& settings_;
    TakeScratch take_;

    Workers workers_;
    Bytes wanted_;  // Room for this many pairs, as far as the bound allows.
    PairBuffer pairs_;
    Arena work_;
};

}  // namespace hantei::detail
