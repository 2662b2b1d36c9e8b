// The two ends of `move_crowd` that know the game's types: reading the actors, and calling back.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <variant>

#include "../check/checker.hpp"
#include "crowd.hpp"
#include "move_and_slide.hpp"
#include "rounding.hpp"

namespace hantei::detail {
namespace mover {

template <class Shape>
inline constexpr bool is_actor_shape = is_convex_shape<Shape>;
template <class... Shapes>
inline constexpr bool is_actor_shape<std::variant<Shapes...>> = (is_convex_shape<Shapes> && ...);

// True, or else one readable error.
template <class Actors, class Callback, class Set>
constexpr bool require_crowd() {
    if constexpr (require_measurable<Actors, Actors>()) {
        using Reader = ReaderOf<Actors>;
        using Shape = typename Reader::Hitbox;
        using Motion = const Vec2<typename Reader::Coordinate>;
        constexpr bool are_actors = Reader::has_motion && is_actor_shape<Shape>,
                       is_callable = std::is_invocable_v<Callback&, typename Reader::Object&, Motion&>;
        static_assert(are_actors,
                      "hantei: an actor of a crowd needs a motion and a convex hitbox, or a variant of such; "
                      "pass hantei::view(set, &T::circle).motion(&T::step)");
        static_assert(!are_actors || is_callable,
                      "hantei: move_crowd calls f(actor, motion); write [](T& actor, hantei::Vec2<float> "
                      "motion), with the actors' coordinate type");
        if constexpr (are_actors && is_callable)
            return require_motion<Reader>() && require_scene<Shape, Set>() &&
                   require_callback<Callback, Reader>(TypeList<typename Reader::Object&, Motion&>{});
    }
    return false;
}

// A set of solids as one actor sees it: without those whose layers it does not meet.
template <class Reader>
struct MetBy : Reader {
    Layers actor;

    HANTEI_DETAIL_INLINE bool is_gone(typename Reader::Element& element) const {
        return Reader::is_gone(element) || !may_meet(actor, this->layers(element));
    }
};

template <class AnySolids>
struct SolidsMetBy {
    const AnySolids& solids;
    const Layers& actor;

    template <class Visit>
    HANTEI_DETAIL_INLINE bool for_each(const Visit& visit) const {
        return solids.for_each([&](const auto& reader, Id number) HANTEI_DETAIL_INLINE_LAMBDA {
            using Reader = Bare<decltype(reader)>;
            if constexpr (Reader::has_layers) {
                return visit(MetBy<Reader>{reader, actor}, number);
            } else {
                return visit(reader, number);
            }
        });
    }
};

// Measures an actor, and calls `add(separation)` for each solid within its range. Only a convex solid that
// stands still and blocks on all sides can be told by a line, and only while rounding cannot cross that.
template <class Shape, class AnySolids, class Add>
HANTEI_DETAIL_RELEASE_INLINE void find_solids(Actor<Shape>& actor, const AnySolids& solids, InvalidCount& invalid, Add add) {
    using T = ShapeCoordinate<Shape>;
    using R = Raw<T>;
    // Actors that overlap part by up to this share of their thickness in a frame.
    constexpr double push_share = 1.0 / 16;
    constexpr Numbers numbers = is_whole<T> ? Numbers::whole : std::is_same_v<R, float> ? Numbers::floats : Numbers::doubles;
    const Aabb<R> box = raw_value(hantei::bounds(actor.shape));
    const Vec2d low = vec2_cast<double>(Vec2{box.x1, box.y1}), high = vec2_cast<double>(Vec2{box.x2, box.y2}), extent = high - low;
    actor.push = larger(times(smaller(extent.x, extent.y), push_share), is_whole<T> ? 1.0 : 0.0);
    actor.range = larger(actor.push, length_of(actor.wanted));
    const MoveTolerance tolerance = MoveTolerance::of(numbers, {low.x, low.y, high.x, high.y}, taxicab_length(extent), smaller(actor.range, taxicab_length(extent)));
    actor.error = tolerance.error;
    const double range = actor.range + tolerance.least_thickness + tolerance.hover;
    const OverlapProbe<Aabb<T>> probe{from_raw<T>(grown(box, nearest_coordinate<R>(range))), Edges::closed};
    const auto meet = [&](const auto& form) HANTEI_DETAIL_INLINE_LAMBDA {
        if constexpr (is_solid_form<Bare<decltype(form)>>) {
            actor.needs_mover = true;
        } else {
            const auto [normal, gap] = separation_to(form, actor.shape);
            const bool is_on_axis = normal.x == 0 || normal.y == 0;
            if (gap < (is_on_axis || is_whole<T> ? 0 : times(tolerance.error, MoveTolerance::most_drift))) actor.needs_mover = true;
            else if (gap <= range) add(-normal, positive_part(gap - tolerance.skin));
        }
        return !actor.needs_mover;
    };
    actor.needs_mover = smaller(extent.x, extent.y) < tolerance.least_thickness;
    InvalidCount skipped;
    solids.for_each([&](const auto& reader, Id /*number*/) HANTEI_DETAIL_INLINE_LAMBDA {
        using Reader = Bare<decltype(reader)>;
        reader.require_room_for(box);
        SearchOf<Reader, SweptBounds> search(reader);
        search.overlap(probe, [&](Position /*j*/, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
            if (Reader::structure == Structure::index && reader.is_gone(element)) return true;
            actor.needs_mover |= reader.is_one_way(element) || motion_of(reader, element) != Vec2<Real<T>>{};
            return !actor.needs_mover && detail::for_each_form(reader.hitbox(element), [&] { return probe.box; }, meet);
        });
        if (skipped.count == 0) skipped.first = search.invalid().first;
        skipped.count += search.invalid().count;
        return true;
    });
    if (skipped.count > invalid.count) invalid = skipped;
}

template <class Reader, class Callback, class Set>
Result move_actors(Context& context, Reader reader, Callback& callback, Set set) {
    using Has = Having<ReadersOf<Set>>;
    using Shape = typename Reader::Hitbox;
    using T = typename Reader::Coordinate;
    if (Has::need_of_up) fail_on_missing_side();
    Scratch scratch(context.pool, context.options.memory);
    capture(reader, scratch, Purpose::first_handles);

    Span<Actor<Shape>> actors{scratch.take_array<Actor<Shape>>(Purpose::actors, reader.size() + 1), 0};
    InvalidCount invalid, invalid_solids;
    reader.for_each(0, [&](std::size_t k, auto& element) {
        if (reader.is_gone(element)) return true;
        const Shape& shape = reader.hitbox(element);
        const Aabb<Raw<T>> box = raw_value(hantei::bounds(shape));
        const auto motion = motion_of(reader, element);
        const bool is_placed = is_valid_box(box) && in_range(Vec2{box.x1, box.y1}) && in_range(Vec2{box.x2, box.y2});
        if (!is_placed || !in_range(motion)) invalid.add(k);
        if (!is_placed) return true;
        const Vec2d wanted = in_range(motion) ? flushed(vec2_cast<double>(motion)) : Vec2d{};
        ::new (static_cast<void*>(actors.end())) Actor<Shape>{shape, static_cast<Id>(k), reader.layers(element), is_whole<T> ? nearest_whole(wanted) : wanted};
        ++actors.size;
        return true;
    });

    const Solids<Set, Has::on_touch> solids{set};
    using Met = SolidsMetBy<decltype(solids)>;
    const auto slide = [&](const Actor<Shape>& actor, const Vec2d& motion) {
        const MoveRequest request{motion, Slopes({}, MoveOptions<T>{}.max_slope), 0, 0, std::nullopt, false};
        MoveOutcome outcome;
        auto&& element = reader[actor.id];
        mover::with_scene<Set>(reader.hitbox(element), &request.slopes.up(), Met{solids, actor.layers},
                               [&](const Scene& scene) { run_move(scene, request, nullptr, outcome); });
        return outcome;
    };
    if (actors.size > 0) {
        auto& world = *::new (static_cast<void*>(actors.end())) Actor<Shape>{actors[0].shape, 0, {}, {}};
        world.turn = Actor<Shape>::over;
    }
    for (const Purpose purpose : {Purpose::results, Purpose::more_results})
        scratch.take_array<ActorContact>(purpose, Crowd<Shape>::usual_contacts * actors.size);
    HitBuffer<ActorContact> contacts(scratch);
    for (Id i = 0; i < actors.size; ++i) {
        Actor<Shape>& actor = actors[i];
        find_solids(actor, Met{solids, actor.layers}, invalid_solids, [&](const Vec2d& normal, double gap) {
            contacts.push_back({normal, gap, i, static_cast<Id>(actors.size)});
            ++actor.last_contact;
        });
        if (HANTEI_DETAIL_LIKELY(!actor.needs_mover)) continue;
        contacts.keep_first(contacts.items().size - std::exchange(actor.last_contact, 0));
        actor.forced = slide(actor, {}).motion;
        actor.wanted -= actor.forced;
        actor.range = larger(actor.range, length_of(actor.wanted));
        actor.shape = translated_shape(actor.shape, Vec2<T>{from_double<T>(actor.forced.x), from_double<T>(actor.forced.y)});
    }
    Crowd<Shape>(actors, contacts, typename Crowd<Shape>::Slide(&slide)).run(context.settings(), scratch, Reader::has_layers);
    Result result;
    report_invalid(invalid, 0, result);
    report_invalid(invalid_solids, 1, result);

    const Actor<Shape>* next = actors.begin();
    for (std::size_t k = 0; k < reader.size(); ++k) {
        const bool has_moved = next != actors.end() && next->id == k;
        const Vec2d decided = has_moved ? next->forced + next->step : Vec2d{};
        next += has_moved;
        auto&& element = reader[k];
        if (reader.is_gone(element)) continue;
        const Vec2<T> motion{from_double<T>(decided.x), from_double<T>(decided.y)};
        ++result.hits;
        const Flow flow = detail::call(callback, object_of(element), motion);
        reader.require_intact();
        if (flow == Flow::stop) break;
    }
    return result;
}

}  // namespace mover

template <>
struct Extension<Feature::crowd, Pairing::self> {
    template <class Actors, class Callback, class... Sets>
    static Result run([[maybe_unused]] Context& context, [[maybe_unused]] Actors& actors,
                      [[maybe_unused]] Callback& callback, [[maybe_unused]] Sets&... solids) {
        if constexpr (mover::require_crowd<Actors, Callback, mover::AllOf<Sets...>>()) {
            return mover::move_actors(context, reader_of(actors), callback, mover::all_of(solids...));
        } else {
            return {};
        }
    }
};

}  // namespace hantei::detail
