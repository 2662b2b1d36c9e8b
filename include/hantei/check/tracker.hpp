// Enter, stay and exit.
#pragma once

#include <initializer_list>
#include <iterator>
#include <optional>

#include "checker.hpp"
#include "pair_table.hpp"

namespace hantei {

namespace detail {

template <class UserId, class Reader>
using ReadsAsId = decltype(UserId{
    std::declval<const Reader&>().id(std::declval<typename Reader::Element&>())});

// True, or else one readable error.
template <class UserId, class Reader>
constexpr bool require_ids() {
    static_assert(Reader::has_id,
                  "hantei: a Tracker needs each object's id; pass hantei::view(set).id(&T::id), or give "
                  "hantei::Traits an id()");
    if constexpr (Reader::has_id) {
        static_assert(compiles<ReadsAsId, UserId, Reader>,
                      "hantei: the objects' ids do not fit this Tracker; declare it with their types, as "
                      "hantei::Tracker<IdA, IdB>");
        return compiles<ReadsAsId, UserId, Reader>;
    }
    return false;
}

// A test that finds only the pairs which a Tracker's filter keeps.
template <class Test, class Keep>
struct FilteredTest : Test {
    Keep& keep;

    template <class ReaderA, class A, class ReaderB, class B>
    HANTEI_DETAIL_INLINE auto operator()(const ReaderA& reader_a, A& a, const ReaderB& reader_b, B& b) const {
        auto found = Test::operator()(reader_a, a, reader_b, b);
        if constexpr (is_given<Keep>) {
            constexpr bool is_filter =
                std::is_invocable_r_v<bool, Keep&, decltype(object_of(a)), decltype(object_of(b))>;
            static_assert(
                is_filter,
                "hantei: a Tracker's filter must take the two objects and give a bool, and its Edges "
                "go to its constructor; write [](const A& a, const B& b) { return ...; }");
            if constexpr (is_filter) {
                if (found && !is_null_callback(keep) && !std::invoke(keep, object_of(a), object_of(b)))
                    found = {};
                reader_a.require_unchanged();
                reader_b.require_unchanged();
            }
        }
        return found;
    }
};

// What `Tracker::pairs` returns.
template <class IdA, class IdB>
class TrackedPairs {
public:
    struct Iterator {
        using iterator_category = std::input_iterator_tag;  // Since its pairs are made on the fly.
        using value_type = std::pair<IdA, IdB>;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = value_type;

        const PairTable* table = nullptr;
        std::size_t place = 0;

        value_type operator*() const {
            return {from_word<IdA>((*table)[place].a), from_word<IdB>((*table)[place].b)};
        }
        Iterator& operator++() { return place = table->next_from(place + 1), *this; }
        Iterator operator++(int) { return std::exchange(*this, std::next(*this)); }
        bool operator==(const Iterator& other) const { return place == other.place; }
        bool operator!=(const Iterator& other) const { return place != other.place; }
    };

    explicit TrackedPairs(const PairTable& table) : table_(&table) {}

    Iterator begin() const { return {table_, table_->next_from(0)}; }
    Iterator end() const { return {table_, table_->end()}; }
    std::size_t size() const { return table_->size(); }
    bool empty() const { return size() == 0; }

private:
    const PairTable* table_;
};

}  // namespace detail

/// Remembers which pairs overlap from one frame to the next, and says which begin, go on and end. It knows
/// objects by the ids that `view(set).id(...)` or `Traits` names, so sets may be erased from and reordered
/// between updates. `IdA` and `IdB` are the integer or enum types of the first and second set's ids.
///
/// Every enter gets exactly one exit, from a later `update` or `clear`; an event counts as given once its
/// callback has begun, even if that throws. Callbacks may do all that they may in `hitcheck`, and may read or
/// copy this tracker; updating, clearing or assigning to it raises `Error`, and it must not be moved. It
/// allocates nothing for a load that it has seen before. One thread at a time may use it.
template <class IdA, class IdB = IdA>
class Tracker {
    static_assert(detail::is_id<IdA> && detail::is_id<IdB>,
                  "hantei: an id must be an integer or an enum of up to 64 bits; pack a handle into one");
    using Feature = detail::Feature;
    using Pairing = detail::Pairing;

public:
    Tracker() : Tracker(Edges::closed) {}
    explicit Tracker(const Options& options) : context_(options) {}
    explicit Tracker(Edges edges, const Memory& memory = {}) : context_(edges, memory) {}
    explicit Tracker(const Memory& memory) : Tracker(Edges::closed, memory) {}

    /// A copy has the same pairs and options, and will give the same events: a snapshot for rollback.
    Tracker(const Tracker& other) : Tracker(other.options()) { *this = other; }

    /// As a copy, but keeps and reuses its own `Memory`.
    Tracker& operator=(const Tracker& other) {
        if (this == &other) return *this;
        const Busy busy(*this);
        const Memory memory = options().memory;
        pairs_.assign(other.pairs_, memory);
        context_.options = other.options();
        context_.options.memory = memory;
        is_one_set_ = other.is_one_set_;
        return *this;
    }

    /// Leaves `other` without pairs.
    Tracker(Tracker&& other) noexcept
        : context_(std::move(other.context_)),
          pairs_(std::move(other.pairs_)),
          is_one_set_(other.is_one_set_) {}
    Tracker& operator=(Tracker&& other) {  // NOLINT(performance-noexcept-move-constructor): it reports misuse
        if (this == &other) return *this;
        const Busy busy(*this);
        context_ = std::move(other.context_);
        pairs_ = std::move(other.pairs_);
        spare_pairs_ = {};
        is_one_set_ = other.is_one_set_;
        return *this;
    }
    ~Tracker() = default;

    const Options& options() const { return context_.options; }

    /// Runs `hitcheck(a, b, ...)`, calling `enter(a[i], b[j])` for a pair that is new and `stay(a[i], b[j])`
    /// for one that is remembered. Then calls `exit(id_a, id_b)`, in the order of their enters, for the
    /// remembered pairs that were not delivered: parted, flagged, erased, or skipped by `Flow::next_object`.
    /// Any of the three may be `nullptr`. `hits` counts enters and stays.
    ///
    /// `keep(a[i], b[j])`, which must be pure, is asked at each pair's turn. A pair for which it is false
    /// counts as parted: a hero who jumps over a fire leaves it.
    ///
    /// `Flow::stop` or an exception ends the update at once. The pairs that it did not reach stay remembered,
    /// and the next update decides on them.
    ///
    /// Two objects of one set that are not deleted and have the same id raise `Error`, before any callback.
    /// An `Index` is not walked, so there it is raised only when both hit the same object.
    template <class A, class B, class Enter, class Stay, class Exit, class Keep = detail::Absent>
    Result update(A&& a, B&& b, Enter&& enter, Stay&& stay, Exit&& exit, Keep keep = {}) {
        return track<Feature::overlaps, Pairing::two_sets>(a, b, enter, stay, exit, keep);
    }

    /// As `update`, for each `i < j` of one set; `exit` gets the lower id first. Changing between `update`
    /// and `update_self` while pairs are remembered raises `Error`.
    template <class Set, class Enter, class Stay, class Exit, class Keep = detail::Absent>
    Result update_self(Set&& set, Enter&& enter, Stay&& stay, Exit&& exit, Keep keep = {}) {
        return track<Feature::overlaps, Pairing::self>(set, set, enter, stay, exit, keep);
    }

    /// As `update`, but runs `hitcheck_swept(a, b, ...)`, so that a piercing shot enters each enemy once,
    /// however fast it is. `enter` and `stay` also get the `const Impact<T>&`, and come earliest first. One
    /// tracker may be given both kinds of update. Needs `<hantei/swept.hpp>`.
    template <class A, class B, class Enter, class Stay, class Exit, class Keep = detail::Absent>
    Result update_swept(A&& a, B&& b, Enter&& enter, Stay&& stay, Exit&& exit, Keep keep = {}) {
        return track<Feature::swept, Pairing::two_sets>(a, b, enter, stay, exit, keep);
    }

    /// As `update_swept`, for each `i < j` of one set, as in `update_self`.
    template <class Set, class Enter, class Stay, class Exit, class Keep = detail::Absent>
    Result update_swept_self(Set&& set, Enter&& enter, Stay&& stay, Exit&& exit, Keep keep = {}) {
        return track<Feature::swept, Pairing::self>(set, set, enter, stay, exit, keep);
    }

    /// Gives every remembered pair its `exit`, as an update of empty sets would.
    template <class Exit>
    void clear(Exit&& exit) {
        const Busy busy(*this);
        pairs_.start_round();
        give_exits(exit);
    }

    /// How many pairs have entered and not exited.
    std::size_t size() const { return pairs_.size(); }

    /// Whether this pair is one of them. After `update_self` the order of the ids does not matter.
    bool contains(IdA a, IdB b) const { return pairs_.contains(entry(a, b, is_one_set_ == true)); }

    /// Those pairs, in the order of their enters, to save or to send: a forward range of `std::pair<IdA,
    /// IdB>` with a `size()`. It lasts until the tracker next changes.
    [[nodiscard]] detail::TrackedPairs<IdA, IdB> pairs() const {
        return detail::TrackedPairs<IdA, IdB>(pairs_);
    }

    /// Replaces the remembered pairs, without any event. Given what `pairs()` held, the tracker then gives
    /// the events that its source would have. It takes any range of pairs or structs of two ids. A pair that
    /// comes twice raises `Error`, and if anything is thrown the tracker is as it was.
    template <class Range = std::initializer_list<std::pair<IdA, IdB>>>
    void assign(const Range& saved) {
        const Busy busy(*this);
        replace_pairs(saved, false);
        is_one_set_.reset();
    }

private:
    class Busy {
    public:
        explicit Busy(Tracker& tracker) : flag_(tracker.is_busy_) {
            if (std::exchange(flag_, true))
                detail::fail(
                    "hantei: a Tracker was changed by one of its own callbacks; use a second Tracker");
        }
        Busy(const Busy&) = delete;
        Busy& operator=(const Busy&) = delete;
        ~Busy() { flag_ = false; }

    private:
        bool& flag_;
    };

    HANTEI_DETAIL_INLINE static detail::IdPair entry(IdA a, IdB b, bool is_one_set) {
        const detail::IdWord p = detail::to_word(a), q = detail::to_word(b);
        if (is_one_set) return {detail::smaller(p, q), detail::larger(p, q)};
        return {p, q};
    }

    template <class Range>
    void replace_pairs(const Range& range, bool is_one_set) {
        spare_pairs_.assign({}, options().memory);
        for (const auto& [a, b] : range) {
            const auto pair = entry(IdA{a}, IdB{b}, is_one_set);
            if (spare_pairs_.contains(pair))
                detail::fail("hantei: a Tracker was assigned one pair twice; pass what pairs() gave");
            spare_pairs_.mark_present(pair, options().memory);
        }
        std::swap(pairs_, spare_pairs_);
    }

    template <Feature Wanted, Pairing Pairs, class A, class B, class Enter, class Stay, class Exit,
              class Keep>
    Result track(A& a, B& b, Enter& enter, Stay& stay, Exit& exit, Keep& keep) {
        static constexpr bool is_one_set = Pairs == Pairing::self;
        static_assert(!is_one_set || std::is_same_v<IdA, IdB>,
                      "hantei: one set has one type of id; use a hantei::Tracker<Id>");
        if constexpr (detail::require_check<Wanted, A, B, Events<Enter, Stay>>()) {
            const Busy busy(*this);
            if (size() > 0 && is_one_set_ && *is_one_set_ != is_one_set)
                detail::fail(
                    "hantei: a Tracker was given both update and update_self; use one Tracker "
                    "for each check");
            if (is_one_set && !is_one_set_) replace_pairs(pairs(), true);
            is_one_set_ = is_one_set;

            bool has_stopped = false;
            Result result;
            {  // Its memory goes back to the pool before the exits.
                detail::CheckOf<Wanted, Pairs, A, B> sets(context_, a, b);
                detail::require_distinct_ids<IdA>(sets.a, sets.scratch);
                if constexpr (!is_one_set) detail::require_distinct_ids<IdB>(sets.b, sets.scratch);
                pairs_.start_round();
                const detail::FilteredTest<detail::Procedure<Wanted>, Keep> test{{options().edges}, keep};
                result =
                    test.run(sets, test, Events<Enter, Stay>{*this, enter, stay, is_one_set, has_stopped},
                             Order::loop);
            }
            if (!has_stopped) give_exits(exit);
            return result;
        } else {
            return {};
        }
    }

    // The action of its checks.
    template <class Enter, class Stay>
    struct Events {
        Tracker& tracker;
        Enter& enter;
        Stay& stay;
        bool is_one_set;
        bool& has_stopped;

        template <class ReaderA, class ReaderB, class Found>
        static constexpr bool accepts() {
            if constexpr (detail::require_pair_callback<Enter, ReaderA, ReaderB, Found>())
                return detail::require_pair_callback<Stay, ReaderA, ReaderB, Found>() &&
                       detail::require_ids<IdA, ReaderA>() && detail::require_ids<IdB, ReaderB>();
            return false;
        }

        template <class ReaderA, class ReaderB, class Found>
        Flow operator()(ReaderA& a, detail::Position i, ReaderB& b, detail::Position j,
                        const Found& found) const {
            auto&& first = a[i];
            auto&& second = b[j];
            const auto pair = entry(IdA{a.id(first)}, IdB{b.id(second)}, is_one_set);
            const Flow flow = tracker.pairs_.mark_present(pair, tracker.options().memory)
                                  ? detail::call_for_pair(enter, first, second, found)
                                  : detail::call_for_pair(stay, first, second, found);
            has_stopped = flow == Flow::stop;
            return flow;
        }
    };

    template <class Exit>
    void give_exits(Exit& exit) {
        constexpr bool takes_ids =
            std::is_invocable_v<Exit&, const IdA&, const IdB&> || !detail::is_callback<Exit>;
        static_assert(takes_ids,
                      "hantei: exit gets ids, since the objects may be gone; write [](IdA a, IdB b)");
        if constexpr (takes_ids) {
            if constexpr (detail::require_callback<Exit>(detail::TypeList<const IdA&, const IdB&>{})) {
                pairs_.exit_missing([&](const detail::IdPair& pair) {
                    const auto a = detail::from_word<IdA>(pair.a);
                    const auto b = detail::from_word<IdB>(pair.b);
                    return detail::call(exit, a, b) != Flow::stop;
                });
            }
        }
    }

    detail::Context context_;
    detail::PairTable pairs_, spare_pairs_;
    std::optional<bool> is_one_set_;  // The first update decides it, and so does the first after `assign`.
    bool is_busy_ = false;
};

}  // namespace hantei
