/// Shapes beyond boxes, the exact tests between them, and the checks that say how to part each pair.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "hitcheck.hpp"
#include "narrowphase/all.hpp"

namespace hantei {

template <>
struct detail::Procedure<detail::Feature::contacts> : Procedure<Feature::overlaps> {
    explicit Procedure(Edges rule) : Procedure<Feature::overlaps>{rule} {}

    template <class A, class B>
    static constexpr bool accepts() {
        return require_measurable<A, B>();
    }

    template <class ReaderA, class A, class ReaderB, class B>
    HANTEI_DETAIL_INLINE std::optional<Contact<typename ReaderA::Coordinate>> operator()(
        const ReaderA& reader_a, A& a, const ReaderB& reader_b, B& b) const {
        return hantei::contact(reader_a.hitbox(a), reader_b.hitbox(b), edges);
    }
};

/// `Result hitcheck_contacts([Edges,] a, b, shot [, hit])`: see `Checker::hitcheck_contacts`.
HANTEI_DETAIL_FREE_CALL(hitcheck_contacts)

/// `Result hitcheck_contacts_self([Edges,] set, shot [, hit])`: see `Checker::hitcheck_contacts_self`.
HANTEI_DETAIL_FREE_CALL(hitcheck_contacts_self)

}  // namespace hantei

HANTEI_DETAIL_END_HEADER
#endif
