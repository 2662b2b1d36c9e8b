// Compiled once in each mode. It uses only types that both files share, so that they share all templates too.
#include "checks.hpp"

#include <cstddef>
#include <hantei/hitcheck.hpp>
#include <hantei/index.hpp>
#include <utility>
#include <vector>

#include "../support/random.hpp"

#ifdef HANTEI_SEPARATE_COMPILATION
bool separate_checks_agree() {
#else
bool header_only_checks_agree() {
#endif
    using Box = hantei::Aabb<int>;
    using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

    support::Random random(1);
    std::vector<Box> a(700), b(1500);
    for (std::vector<Box>* set : {&a, &b}) {
        for (Box& box : *set) box = Box::from_xywh(random.between(0, 300), random.between(0, 300), 5, 5);
    }

    Pairs expected;
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (std::size_t j = 0; j < b.size(); ++j) {
            if (a[i].x1 <= b[j].x2 && b[j].x1 <= a[i].x2 && a[i].y1 <= b[j].y2 && b[j].y1 <= a[i].y2)
                expected.emplace_back(i, j);
        }
    }

    Pairs plain, indexed;
    const hantei::Index index{b};
    hantei::hitcheck_pairs(a, b, plain);
    hantei::hitcheck_pairs(a, index, indexed);
    return !expected.empty() && plain == expected && indexed == expected;
}
