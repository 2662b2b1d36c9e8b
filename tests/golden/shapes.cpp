// Shapes, and the patterns built on them, on whole coordinates, where `overlaps` is exact and the other
// answers have a stated accuracy.
#include <cmath>
#include <cstdint>
#include <hantei/shapes.hpp>

#include "ledger.hpp"
#include "narrowphase/samples.hpp"
#include "support/kernels.hpp"
#include "support/pattern_checks.hpp"

namespace {

using samples::Sample;

// The samples are at most 50 across, so this is within the documented accuracy of a float.
bool is_close(double p, double q) { return std::abs(p - q) < 5e-4; }

template <class T>
const char* fault_in(const Sample& p, const Sample& q, const samples::Grid<T>& grid) {
    const support::FewShapes<T> shape_p = support::to_few_shapes(p, grid);
    const support::FewShapes<T> shape_q = support::to_few_shapes(q, grid);
    const bool overlap = reference::overlaps(p.blob, q.blob);
    if (hantei::overlaps(shape_p, shape_q) != overlap) return "overlaps";
    const auto contact = hantei::contact(shape_p, shape_q);
    if (contact.has_value() != overlap) return "contact";
    const auto step = static_cast<double>(grid.step);
    if (contact && !is_close(contact->depth / step, reference::depth(p.blob, q.blob))) return "depth";
    return nullptr;
}

}  // namespace

golden::Ledger golden::check_shapes() {
    Ledger ledger;
    ledger.report(samples::first_fault(1500, [&](const Sample& p, const Sample& q, support::Random&) {
        ledger.add(reference::overlaps(p.blob, q.blob));
        if (const char* fault = fault_in<float>(p, q, {1000, 1})) return fault;
        if (const char* fault = fault_in<std::int64_t>(p, q, {-7, 1})) return fault;
        return fault_in<std::int64_t>(p, q, {-7, (std::int64_t{1} << 57) + 1});
    }));
    return ledger;
}

golden::Ledger golden::check_patterns() {
    Ledger ledger;
    for (std::uint64_t seed = 0; seed < 36; ++seed) {
        support::Random random(seed);
        support::ArcadePlan plan;
        plan.seed = random.bits();
        plan.sizes[0] = 10 + 5 * random.below(20), plan.sizes[1] = 10 + 5 * random.below(20);
        plan.is_one_set = seed % 3 == 0;
        plan.script = std::vector(40, support::Action::nothing);
        for (std::size_t k = 0; k < seed / 2; ++k)
            plan.script[2 * k] = static_cast<support::Action>(random.below(support::action_count));
        const std::vector<hantei::Simd> kernels = support::supported_kernels();
        plan.options.simd = kernels[random.below(kernels.size())];

        support::PatternChecks<float, true> checks(plan);
        ledger.report(checks.first_fault());
        ledger.add(checks.exact);
    }
    return ledger;
}
