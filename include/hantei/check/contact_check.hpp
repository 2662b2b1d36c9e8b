// The check that says how to part each pair.
#pragma once

#include <optional>

#include "../narrowphase/contact.hpp"
#include "checker.hpp"

namespace hantei::detail {

struct ContactTest : OverlapTest {
    template <class ReaderA, class A, class ReaderB, class B>
    HANTEI_DETAIL_INLINE std::optional<Contact<typename ReaderA::Coordinate>> operator()(
        const ReaderA& reader_a, A& a, const ReaderB& reader_b, B& b) const {
        return detail::shape_contact(reader_a.hitbox(a), reader_b.hitbox(b), edges);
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
