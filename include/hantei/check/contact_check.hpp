// The check that says how to part each pair.
#pragma once

#include <optional>

#include "../geometry/contact.hpp"
#include "checker.hpp"
#include "measurable.hpp"

namespace hantei::detail {

struct ContactTest : OverlapTest {
    template <class RosterA, class A, class RosterB, class B>
    HANTEI_DETAIL_INLINE std::optional<Contact<typename RosterA::Coordinate>> operator()(
        const RosterA& roster_a, A& a, const RosterB& roster_b, B& b) const {
        if (noted_edges<RosterA, RosterB>() == Edges::half_open &&
            !OverlapTest::operator()(roster_a, a, roster_b, b))
            return std::nullopt;
        return detail::shape_contact(roster_a.hitbox(a), roster_b.hitbox(b));
    }
};

template <Pairing Pairs>
struct Extension<Feature::contacts, Pairs> {
    template <class A, class B, class Shot, class Hit>
    static Result run(Context& context, A& a, B& b, Shot& shot, Hit& hit) {
        if constexpr (require_measurable<A, B>()) {
            return run_check<Pairs>(context, ContactTest{{context.options.edges}}, a, b, shot, hit);
        } else {
            return {};
        }
    }
};

}  // namespace hantei::detail
