// The best answer of any two parts of two large compounds, without trying every pair.
//
// A compound's parts can be changed in place, so it has no lasting structure. This halves the larger group of
// parts at its median, and keeps for each half only those of the other group that could still matter to it: a
// k-d tree that is never stored. It takes a few bytes of stack for each part, and about n log n steps.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>

#include "../shapes/compound.hpp"
#include "../shapes/edge_tree.hpp"

namespace hantei::detail {

// Trying this many pairs costs about as much as halving them (the benchmark `two_compounds`).
inline constexpr std::size_t most_pairs_unsorted = 64;

template <class P, class Q>
inline constexpr bool are_large_compounds = false;
template <class P, std::size_t N, class Q, std::size_t M>
inline constexpr bool are_large_compounds<Compound<P, N>, Compound<Q, M>> =
    (N * M > most_pairs_unsorted) && is_number<ShapeCoordinate<P>>;

// Of answers that tie it gives the one that a nested loop would find first, so the order of the halves does
// not matter.
template <class Test, class PartP, std::size_t N, class PartQ, std::size_t M, class TestParts>
class CompoundPairs {
    using Answer = typename Test::Answer;
    using F = Precise<ShapeCoordinate<PartP>>;
    using Number = std::conditional_t<(larger(N, M) <= highest<std::uint16_t>), std::uint16_t, std::uint32_t>;
    using Group = Span<Number>;

public:
    CompoundPairs(const Test& test, const Compound<PartP, N>& p, const Compound<PartQ, M>& q,
                  const TestParts& test_parts)
        : test_(test), p_(p), q_(q), test_parts_(test_parts) {}

    Answer best() {
        if (!hantei::is_valid(p_) || !hantei::is_valid(q_)) return best_;
        std::array<Number, N> of_p;
        std::array<Number, M> of_q;
        std::iota(of_p.begin(), of_p.begin() + static_cast<std::ptrdiff_t>(p_.size()), Number{0});
        std::iota(of_q.begin(), of_q.begin() + static_cast<std::ptrdiff_t>(q_.size()), Number{0});
        search({of_p.data(), p_.size()}, {of_q.data(), q_.size()});
        return best_;
    }

private:
    template <bool IsP>
    Aabb<F> box_of(Number k) const {
        if constexpr (IsP) {
            return search_box(raw_value(hantei::bounds(p_[k])));
        } else {
            return search_box(raw_value(hantei::bounds(q_[k])));
        }
    }

    template <bool IsP>
    Aabb<F> box_of(Group group) const {
        Aabb<F> box = box_of<IsP>(group[0]);
        for (const Number k : group) box = box_around(box, box_of<IsP>(k));
        return box;
    }

    // Only a yes is the same whichever pair it comes from.
    bool is_done() const { return std::is_same_v<Answer, bool> && test_.is_final(best_); }

    void search(Group of_p, Group of_q) {
        if (of_p.size * of_q.size <= most_pairs_unsorted) return try_all(of_p, of_q);
        if (of_p.size >= of_q.size) return halve<true>(of_p, of_q);
        halve<false>(of_q, of_p);
    }

    template <bool IsP>
    void halve(Group group, Group others) {
        HANTEI_DETAIL_ASSERT(group.size >= 2 && others.size > 0);
        const auto score = [&](const Aabb<F>& own, const Aabb<F>& other) {
            return IsP ? test_.lower_bound(own, other) : test_.lower_bound(other, own);
        };
        const Aabb<F> all = box_of<IsP>(group), all_others = box_of<!IsP>(others);
        const auto middle_of = [&, is_wide = all.x2 - all.x1 > all.y2 - all.y1](Number k) {
            const Aabb<F> box = box_of<IsP>(k);
            return is_wide ? box.x1 + box.x2 : box.y1 + box.y2;
        };
        const std::size_t count = group.size / 2;
        std::nth_element(group.begin(), group.begin() + count, group.end(),
                         [&](Number i, Number j) { return middle_of(i) < middle_of(j); });

        std::pair<Group, Aabb<F>> halves[] = {{{group.data, count}, {}},
                                              {{group.data + count, group.size - count}, {}}};
        for (auto& [half, box] : halves) box = box_of<IsP>(half);
        if (score(halves[1].second, all_others) < score(halves[0].second, all_others))
            std::swap(halves[0], halves[1]);
        for (const auto& half : halves) {
            if (is_done()) return;
            const F limit = test_.limit(best_);
            const Number* const end = std::partition(others.begin(), others.end(), [&](Number k) {
                return score(half.second, box_of<!IsP>(k)) <= limit;
            });
            const Group kept{others.data, static_cast<std::size_t>(end - others.data)};
            search(IsP ? half.first : kept, IsP ? kept : half.first);
        }
    }

    void try_all(Group of_p, Group of_q) {
        for (const Number i : of_p) {
            const Aabb<F> box = box_of<true>(i);
            for (const Number j : of_q) {
                if (test_.lower_bound(box, box_of<false>(j)) > test_.limit(best_)) continue;
                const Answer found = test_parts_(p_[i], q_[j]);
                if (!test_.is_better(found, best_) &&
                    (test_.is_better(best_, found) || best_pair_ < std::pair(i, j)))
                    continue;
                best_ = found;
                best_pair_ = {i, j};
                if (is_done()) return;
            }
        }
    }

    const Test& test_;
    const Compound<PartP, N>& p_;
    const Compound<PartQ, M>& q_;
    const TestParts& test_parts_;
    Answer best_ = test_.nothing();
    std::pair<Number, Number> best_pair_{};
};

}  // namespace hantei::detail
