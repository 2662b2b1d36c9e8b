// The course of every check: snapshot, broad phase, delivery.
#pragma once

#include "callbacks.hpp"
#include "candidates.hpp"
#include "direct.hpp"
#include "options.hpp"

namespace hantei::detail {

// One object of a check, as a probe of the other set.
template <class Bounds, class Reader>
struct ObjectProbe {
    static constexpr bool has_band = false;

    const Reader& reader;
    Position id;
    Aabb<typename Reader::Coordinate> box;

    // A band is read from the object, so it serves only while no callback has changed that.
    HANTEI_DETAIL_INLINE Band band() const {
        if constexpr (Bounds::template has_band<Reader>) {
            auto&& element = reader[id];
            if (reader.is_absent(element)) return {};
            const auto now = Bounds{}(reader, element);
            if (is_valid_box(now) && are_alike(now, box)) return Bounds::band(reader, element);
        }
        return {};
    }
};

// Calls `visit(probe)` for each object of a set, with the box that it had at the start, until that returns
// false. It counts all those that are invalid. The box of an `IsSingle` object needs no snapshot, and tiles
// are read live.
template <class Bounds, bool IsSingle, class Reader, class Visit>
HANTEI_DETAIL_INLINE InvalidCount for_each_probe(const Reader& reader, Scratch& scratch, Visit visit) {
    using T = typename Reader::Coordinate;
    InvalidCount invalid;
    bool goes_on = true;
    const auto offer = [&](Position id, const Aabb<T>& box) HANTEI_DETAIL_INLINE_LAMBDA {
        if (HANTEI_DETAIL_UNLIKELY(!is_valid_box(box))) return invalid.add(static_cast<std::size_t>(id));
        goes_on = goes_on && visit(ObjectProbe<Bounds, Reader>{reader, id, box});
    };
    if constexpr (Reader::structure == Structure::grid) {
        reader.for_each(0, [&](Position id, auto& tile) {
            if (!reader.is_gone(tile)) offer(id, Bounds{}(reader, tile));
            return goes_on;
        });
    } else if constexpr (IsSingle) {
        HANTEI_DETAIL_ASSERT(reader.size() == 1);
        if (auto&& element = reader[0]; !reader.is_gone(element)) offer(0, Bounds{}(reader, element));
    } else {
        const Source<T> set = source_of<Bounds>(reader);
        Arena arena =
            scratch.take(Purpose::snapshots, bytes_for<Aabb<T>>(set.size) + bytes_for<Id>(set.size));
        Aabb<T>* const boxes = arena.take<Aabb<T>>(set.size);
        Id* const ids = arena.take<Id>(set.size);
        const Present present = set.read_stretch(0, set.size, boxes, ids, nullptr);
        for (std::size_t k = 0; k < present.count; ++k) offer(present[k], boxes[k]);
    }
    return invalid;
}

// A pair whose positions may need more than 32 bits.
struct WidePair {
    Position i, j;

    bool operator<(const WidePair& other) const { return i != other.i ? i < other.i : j < other.j; }
};

// check/wrapped_pairs.hpp has it.
template <class T>
class WrappedPairs;

// Hands a problem's candidates to the receiver, by a lookup if that is possible.
template <bool MayLookUp, class T>
HANTEI_DETAIL_INLINE void find_candidates(Context& context, Scratch& scratch, const Source<T>& a,
                                          const Source<T>& b, Problem& problem, Receiver receive,
                                          Result& result) {
    const Settings settings = context.settings();
    if constexpr (MayLookUp) {
        if (Candidates<T>::look_up(settings, TakeScratch(&scratch), a, b, problem, receive, result)) return;
    }
    Candidates<T>::find(settings, TakeScratch(&scratch), a, b, problem, receive, result);
}

// The two sets of a check, ready to be read. Unless `Pairs` is two_sets, both are one set. `Bounds` gives the
// boxes by which it finds the candidates.
template <Pairing Pairs, class Bounds, class ReaderA, class ReaderB>
class Check {
public:
    template <class A, class B>
    HANTEI_DETAIL_INLINE Check(Context& context, A& first, B& second)
        : scratch(context.options.memory, &context.pool),
          a(captured(first, Purpose::first_handles)),
          b(second_reader(second)),
          context_(context) {}

    // Hands the candidates to a Delivery, which reads the sets as `ReadA` and `ReadB`. The objects of one set
    // may each search the other, as queries would. That is always the way through a tile map, and through an
    // Index it is the way for one object.
    template <class ReadA = ReaderA, class ReadB = ReaderB, class Test, class Action>
    HANTEI_DETAIL_INLINE Result feed(const Test& test, const Action& action, Order order) {
        static_assert(
            !has_two_sets || !ReaderA::wraps,
            "hantei: wrapped() is the second set of a check, or the only one; pass the first as it is");
        constexpr Structure of_a = ReaderA::structure, of_b = ReaderB::structure;
        Result result;
        Feed<Delivery<ReadA, ReadB, Test, Action>> feed{a, b, test, action, result};
        if constexpr (has_two_sets && of_a == Structure::grid && of_b == Structure::grid) {
            a.size() <= b.size() ? search_second(feed.open(), result) : search_first(feed.open(), result);
        } else if constexpr (of_b == Structure::grid) {
            search_second(feed.open(), result);
        } else if constexpr (of_a == Structure::grid) {
            search_first(feed.open(), result);
        } else if constexpr (of_a == Structure::none && of_b == Structure::index) {
            const bool searches = a.size() == 1 && !context_.hooks && b.whole_snapshot();
            searches ? search_second(feed.open(), result) : join(Receiver(&feed), order, result);
        } else if constexpr (of_a == Structure::none && !ReaderB::wraps && can_search_directly<T>) {
            if (!search_directly(feed, result)) join(Receiver(&feed), order, result);
        } else {
            join(Receiver(&feed), order, result);
        }
        return result;
    }

    Scratch scratch;
    ReaderA a;
    ReaderB b;

private:
    using T = typename ReaderA::Coordinate;

    static constexpr bool has_two_sets = Pairs == Pairing::two_sets,
                          has_layers = ReaderA::has_layers || ReaderB::has_layers;

    // Receives the batches, and keeps what one Delivery must hand on to the next.
    template <class AnyDelivery>
    struct Feed {
        ReaderA& a;
        ReaderB& b;
        const decltype(AnyDelivery::test)& test;
        const decltype(AnyDelivery::action)& action;
        Result& result;
        Id closed_row = no_row;

        HANTEI_DETAIL_INLINE AnyDelivery open() const { return {{a}, {b}, test, action}; }

        HANTEI_DETAIL_NOINLINE BatchResult operator()(const Batch& batch) {
            AnyDelivery delivery = open();
            const BatchResult outcome = delivery.deliver_batch(batch, closed_row);
            a = delivery.a;
            b = delivery.b;
            closed_row = outcome.closed_row;
            result.hits += delivery.hits;
            return outcome;
        }
    };

    // The rule by which the candidates' boxes overlap. Bounds that are not the hitboxes themselves are
    // closed.
    HANTEI_DETAIL_INLINE Edges edges() const {
        constexpr bool are_hitboxes = is_own_bounds<Bounds, ReaderA> && is_own_bounds<Bounds, ReaderB>;
        return are_hitboxes ? context_.options.edges : Edges::closed;
    }

    // False if it has done nothing, and the broad phase is needed.
    template <class Receive>
    HANTEI_DETAIL_INLINE bool search_directly(Receive& receive, Result& result) {
        if (!DirectPairs::pays(a.size(), b.size()) || !may_use_inlined(context_.options.simd) ||
            context_.hooks)
            return false;
        DirectPairs found{TakeScratch(&scratch)};
        if constexpr (has_two_sets) {
            if (!DirectSearch<T>::between(direct_side<Bounds>(a), direct_side<Bounds>(b), edges(), found,
                                          result))
                return false;
        } else if (!DirectSearch<T>::within({&a, a.size(), &read_boxes<Bounds, ReaderA>, nullptr},
                                            Pairs == Pairing::others, edges(), found, result)) {
            return false;
        }
        PairSpan pairs = found.sorted();
        if constexpr (has_layers) {
            pairs = pairs.filtered([this](Id i, Id j) {
                auto&& first = a[i];
                auto&& second = b[j];
                return may_meet(a.layers(first), b.layers(second));
            });
        }
        if (pairs.count > 0) receive(Batch{pairs, true});
        return true;
    }

    // It does not depend on the callbacks, so checks of the same kinds of sets share its code.
    HANTEI_DETAIL_NOINLINE void join(Receiver receive, Order order, Result& result) {
        const Source<T> first = source_of<Bounds>(a), second = source_of<Bounds>(b);
        Problem problem{Pairs, edges(), order == Order::loop};
        if constexpr (has_layers) problem.join_by_layers = &join_by_layers;
        if constexpr (Bounds::template has_band<ReaderA> || Bounds::template has_band<ReaderB>) {
            if (first.read_band || second.read_band) problem.in_pieces = &search_in_pieces;
        }
        constexpr bool may_look_up = has_two_sets && (ReaderA::structure == Structure::index ||
                                                      ReaderB::structure == Structure::index);
        if constexpr (ReaderB::wraps) {
            const auto oversize = [this](int set, Id k) {
                set == 0 ? require_room_for(a, k) : require_room_for(b, k);
            };
            WrappedPairs<T>::template find<may_look_up>(context_, scratch, *b.torus, first, second, problem,
                                                        FunctionRef<void(int, Id)>(&oversize), receive,
                                                        result);
        } else {
            find_candidates<may_look_up>(context_, scratch, first, second, problem, receive, result);
        }
    }

    template <class AnyDelivery>
    HANTEI_DETAIL_INLINE void search_second(AnyDelivery&& delivery, Result& result) {
        SearchOf<decltype(delivery.b), Bounds> search(delivery.b);
        const auto search_for = [&](const ObjectProbe<Bounds, ReaderA>& probe) HANTEI_DETAIL_INLINE_LAMBDA {
            Flow flow = Flow::next;
            require_room_for(a, probe.id);
            search.overlap_in_order(probe, scratch, [&](auto ids) HANTEI_DETAIL_INLINE_LAMBDA {
                if constexpr (!has_two_sets)
                    ids = keep_if(ids, [&](Position j) {
                        return Pairs == Pairing::self ? probe.id < j : probe.id != j;
                    });
                if (ids.size > 1) ids = keep_hits(probe, ids, delivery.b);
                flow = delivery.deliver_row(probe.id, ids);
                return flow == Flow::next;
            });
            return flow != Flow::stop;
        };
        report_invalid(for_each_probe<Bounds, ReaderB::structure == Structure::index>(a, scratch, search_for),
                       0, result);
        if constexpr (has_two_sets) report_invalid(search.invalid(), 1, result);
        result.hits = delivery.hits;
    }

    // A search knows neither layers nor any but the closed rule, and the first callback must not turn the
    // other candidates into hits.
    template <class Probe, class Target>
    HANTEI_DETAIL_INLINE Span<Target> keep_hits(const Probe& probe, Span<Target> ids,
                                                const ReaderB& searched) const {
        if (!has_layers && edges() == Edges::closed) return ids;
        auto&& own = a[probe.id];
        if (a.is_absent(own)) return ids;
        return keep_if(ids, [&, layers = a.layers(own)](Position j) {
            auto&& element = searched[j];
            return !searched.is_absent(element) && may_meet(layers, searched.layers(element)) &&
                   (edges() == Edges::closed ||
                    boxes_overlap(probe.box, HitboxBounds{}(searched, element), edges()));
        });
    }

    // Here the pairs come by their second objects, and have to be sorted.
    template <class AnyDelivery>
    void search_first(AnyDelivery delivery, Result& result) {
        auto search = search_of_first();
        CandidateList<WidePair> pairs(scratch);
        const InvalidCount invalid = for_each_probe<Bounds, false>(b, scratch, [&](const auto& probe) {
            require_room_for(b, probe.id);
            return search.overlap(probe, [&](Position i, const auto& /*element*/) {
                pairs.push_back({i, probe.id});
                return true;
            });
        });
        report_invalid(search.invalid(), 0, result);
        report_invalid(invalid, 1, result);
        sort_by_key(pairs.items(), pairs.spare(), [](const WidePair& pair) { return pair.i; });
        if constexpr (ReaderB::wraps) pairs.drop_repeats();
        Position closed_row = highest<Position>;
        for (const auto [i, j] : pairs.items()) {
            const Flow flow = i == closed_row ? Flow::next : delivery.deliver(i, j);
            if (flow == Flow::stop) break;
            if (flow == Flow::next_object) closed_row = i;
        }
        result.hits = delivery.hits;
    }

    auto search_of_first() const {
        if constexpr (ReaderB::wraps) {
            return WrappedSearch<ReaderA, Bounds>(a, *b.torus);
        } else {
            return SearchOf<ReaderA, Bounds>(a);
        }
    }

    // In a wrapped world, raises Error if an object of either set is too large.
    template <class Reader>
    HANTEI_DETAIL_INLINE void require_room_for(const Reader& reader, Position k) const {
        if constexpr (ReaderB::wraps) {
            auto&& element = reader[k];
            if (!reader.is_absent(element)) b.require_room_for(raw_value(HitboxBounds{}(reader, element)));
        }
    }

    template <class Set>
    HANTEI_DETAIL_INLINE ReaderOf<Set> captured(Set& set, Purpose purpose) {
        ReaderOf<Set> reader = reader_of(set);
        capture(reader, scratch, purpose);
        return reader;
    }

    template <class Set>
    HANTEI_DETAIL_INLINE ReaderB second_reader(Set& set) {
        if constexpr (has_two_sets) {
            return captured(set, Purpose::second_handles);
        } else {
            return a;
        }
    }

    Context& context_;
};

enum class Feature { overlaps, contacts, swept, crowd };

// How one kind of check goes. Those that need geometry are specialised in their own headers, so that the box
// check need not include them. Each but the crowd's is the test of its Delivery, and has the members that the
// one for overlaps has.
template <Feature Wanted>
struct Procedure {
    template <class... Sets>
    static constexpr bool accepts() {
        static_assert(always_false<Sets...>,
                      "hantei: this check needs another header; include <hantei/shapes.hpp> for contacts, "
                      "<hantei/swept.hpp> for swept checks, <hantei/crowd.hpp> for move_crowd, or "
                      "<hantei/hantei.hpp> for all");
        return false;
    }
};

template <>
struct Procedure<Feature::overlaps> {
    using Bounds = HitboxBounds;

    Edges edges;

    // True for two sets that it can check, or else one readable error.
    template <class A, class B>
    static constexpr bool accepts() {
        return require_sets<A, B>();
    }

    template <class ReaderA, class A, class ReaderB, class B>
    HANTEI_DETAIL_INLINE bool operator()(const ReaderA& reader_a, A& a, const ReaderB& reader_b, B& b) const {
        return hitboxes_overlap(reader_a.hitbox(a), reader_b.hitbox(b), edges);
    }

    // `test` is this, or derives from it.
    template <class AnyCheck, class Test, class Action>
    HANTEI_DETAIL_INLINE static Result run(AnyCheck& check, const Test& test, const Action& action,
                                           Order order) {
        return check.feed(test, action, order);
    }
};

template <Feature Wanted, Pairing Pairs, class A, class B>
using CheckOf = Check<Pairs, typename Procedure<Wanted>::Bounds, ReaderOf<A>, ReaderOf<B>>;

// True, or else one readable error.
template <Feature Wanted, class A, class B, class Action>
constexpr bool require_check() {
    if constexpr (Procedure<Wanted>::template accepts<A, B>()) {
        using Found = std::invoke_result_t<Procedure<Wanted>, ReaderOf<A>&, typename ReaderOf<A>::Element&,
                                           ReaderOf<B>&, typename ReaderOf<B>::Element&>;
        return Action::template accepts<ReaderOf<A>, ReaderOf<B>, Found>();
    }
    return false;
}

}  // namespace hantei::detail
