// The parts of `move_crowd` that know the game's sets: reading the actors, finding the solids, and calling
// back.
#pragma once

#include <cstddef>
#include <new>
#include <optional>
#include <type_traits>
#include <variant>

#include "../check/checker.hpp"
#include "crowd.hpp"
#include "crowd_push.hpp"
#include "move_and_slide.hpp"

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

// A set of solids as one actor sees it: without those whose layers it does not meet. A set that has no layers
// stops every actor, whatever its mask.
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
    Layers actor;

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

template <class Set, class Shape, class AnySolids>
MoveOutcome slide_top_down(const Shape& shape, const Vec2d& motion, double corner_slip,
                           const AnySolids& solids, const ReportTouch* report) {
    const MoveRequest request{motion, Slopes({}, MoveOptions<double>{}.max_slope), corner_slip};
    MoveOutcome outcome;
    mover::with_scene<Set>(shape, &request.slopes.up(), solids,
                           [&](const Scene& scene) { run_move(scene, request, report, outcome); });
    return outcome;
}

// Tells `on_touch` of the solids that each actor presses against at its end: those that stop its least step.
template <class Set, class Shape, class AnySolids, class SolidsOf>
void report_touches(Span<Actor<Shape>> actors, const AnySolids& solids, const SolidsOf& met_by) {
    using T = ShapeCoordinate<Shape>;
    const auto tell = [&](const ObjectKey& object, const Vec2d& normal) {
        report_touch(solids, object, vec2_cast<Real<T>>(normal));
        return true;
    };
    const ReportTouch report(&tell);
    for (const Actor<Shape>& actor : actors) {
        if (actor.step == actor.wanted) continue;
        const Vec2d way = direction_of(actor.wanted);
        slide_top_down<Set>(actor.moved_by(actor.step),
                            is_whole<T> ? nearest_whole(way) : way * (2 * actor.skin()), 0, met_by(actor),
                            &report);
    }
}

// Tells the graph of the solids that an actor could reach. Returns the invalid ones.
template <class Shape, class AnySolids>
HANTEI_DETAIL_RELEASE_INLINE InvalidCount add_solids(ContactGraph<Shape>& graph, Actor<Shape>& actor, Id i,
                                                     const AnySolids& solids) {
    using T = ShapeCoordinate<Shape>;
    const OverlapProbe<Aabb<T>> probe{from_raw<T>(graph.area(i)), Edges::closed};
    const auto add = [&](const auto& form) HANTEI_DETAIL_INLINE_LAMBDA {
        if constexpr (is_solid_form<Bare<decltype(form)>>) {
            actor.needs_mover = true;
        } else {
            graph.add_solid(i, form);
        }
        return !actor.needs_mover;
    };
    InvalidCount invalid;
    const auto own = raw_value(hantei::bounds(actor.shape));
    solids.for_each([&](const auto& reader, Id /*number*/) HANTEI_DETAIL_INLINE_LAMBDA {
        return for_each_solid(reader, own, probe, invalid,
                              [&](Position /*j*/, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
                                  actor.needs_mover |= reader.is_one_way(element) ||
                                                       motion_of(reader, element) != Vec2<Real<T>>{} ||
                                                       spin_of(reader, element).angle != 0;
                                  if (!actor.needs_mover)
                                      detail::for_each_form(
                                          reader.hitbox(element), [&] { return probe.box; }, add);
                                  return true;
                              });
    });
    return invalid;
}

// Those that are not deleted and have a valid place, with room for one more. One whose motion is invalid
// stands still. `layers` is given theirs, if the set has any.
template <class Reader, class Shape = typename Reader::Hitbox, class R = Raw<ShapeCoordinate<Shape>>>
Span<Actor<Shape>> read_actors(const Reader& reader, Scratch& scratch, Layers*& layers,
                               InvalidCount& invalid) {
    if (Reader::has_layers) layers = scratch.take_array<Layers>(Purpose::more_second_list, reader.size());
    Span<Actor<Shape>> actors{scratch.take_array<Actor<Shape>>(Purpose::actors, reader.size() + 1), 0};
    reader.for_each(0, [&](std::size_t k, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
        if (reader.is_gone(element)) return true;
        const Shape& shape = reader.hitbox(element);
        const Aabb<R> box = raw_value(hantei::bounds(shape));
        const auto given = motion_of(reader, element);
        const bool has_place = is_finite_box(box);
        if (!has_place || !in_range(given)) invalid.add(k);
        if (!has_place) return true;
        const Vec2d motion = in_range(given) ? flushed(vec2_cast<double>(given)) : Vec2d{};
        if constexpr (Reader::has_layers) layers[actors.size] = reader.layers(element);
        auto* const actor = ::new (static_cast<void*>(actors.data + actors.size++))
            Actor<Shape>(shape, box, is_whole<R> ? nearest_whole(motion) : motion, static_cast<Id>(k));
        if (!in_range(given)) actor->turn = Actor<Shape>::over;
        return true;
    });
    return actors;
}

template <class Reader, class Callback, class Set>
Result move_actors(Context& context, Reader reader, Callback& callback, Set set) {
    using Has = Having<ReadersOf<Set>>;
    using Shape = typename Reader::Hitbox;
    using T = typename Reader::Coordinate;
    if (Has::need_of_up) fail_on_missing_side();
    Scratch scratch(context.options.memory, &context.pool);
    capture(reader, scratch, Purpose::first_handles);
    InvalidCount invalid, invalid_solids;
    Layers* layers = nullptr;
    const Span<Actor<Shape>> actors = read_actors(reader, scratch, layers, invalid);

    const Solids<Set, Has::on_touch> solids{set};
    const auto met_by = [&](const Actor<Shape>& actor) {
        return SolidsMetBy<decltype(solids)>{solids,
                                             Reader::has_layers ? layers[&actor - actors.data] : Layers{}};
    };
    const auto slide = [&](const Actor<Shape>& actor, const Vec2d& motion, double corner_slip) {
        auto&& element = reader[actor.id];
        return slide_top_down<Set>(reader.hitbox(element), motion, corner_slip, met_by(actor), nullptr);
    };
    if (actors.size > 0) {
        ContactGraph<Shape> graph(actors, layers, context.settings(), scratch);
        SolidPush<Shape> push(graph, Slide<Shape>(&slide), scratch);
        for (Id i = 0; i < actors.size; ++i) {
            // Each search may skip the same objects, so their counts do not add up.
            const InvalidCount skipped = add_solids(graph, actors[i], i, met_by(actors[i]));
            if (skipped.count > invalid_solids.count) invalid_solids = skipped;
            if (HANTEI_DETAIL_UNLIKELY(actors[i].needs_mover)) push.add(i);
        }
        push.run();
        Crowd<Shape>(graph, Slide<Shape>(&slide), scratch).run();
    }

    if constexpr (Has::on_touch) report_touches<Set>(actors, solids, met_by);
    reader.require_intact();

    Result result;
    report_invalid(invalid, 0, result);
    report_invalid(invalid_solids, 1, result);
    const Actor<Shape>* next = actors.begin();
    for (std::size_t k = 0; k < reader.size(); ++k) {
        const bool has_moved = next != actors.end() && next->id == k;
        const Vec2d decided = has_moved ? next->forced + next->step : Vec2d{};
        next += has_moved ? 1 : 0;
        auto&& element = reader[k];
        if (reader.is_gone(element)) continue;
        const Vec2<T> motion = nearest_vector<T>(decided);
        ++result.hits;
        const Flow flow = detail::call(callback, object_of(element), motion);
        reader.require_intact();
        if (flow == Flow::stop) break;
    }
    return result;
}

}  // namespace mover

template <>
struct Procedure<Feature::crowd> {
    template <class Actors, class Callback, class... Sets>
    static constexpr bool accepts() {
        return mover::require_crowd<Actors, Callback, mover::AllOf<Sets...>>();
    }

    template <class Actors, class Callback, class... Sets>
    static Result run(Context& context, Actors& actors, Callback& callback, Sets&... solids) {
        return mover::move_actors(context, reader_of(actors), callback, mover::all_of(solids...));
    }
};

}  // namespace hantei::detail
