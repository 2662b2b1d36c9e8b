// A game's code, as a shared library that is unloaded while its state lives on.
#include "reloaded.hpp"

namespace {
constexpr int count = 500;
}

extern "C" State* make_state() {
    hantei::Options options;
    options.simd = hantei::Simd::scalar;
    auto* const state = new State(options);
    for (int id = 0; id < count; ++id) state->things.push_back({{{static_cast<float>(3 * id), 0}, 2}, id});
    state->index.rebuild(state->things);
    return state;
}

extern "C" bool play(State* state) {
    const std::vector<Thing> few(state->things.begin() + 1, state->things.begin() + 11);
    state->tracker.update_self(hantei::view(state->things).id(&Thing::id), nullptr, nullptr, nullptr);
    const auto floor =
        hantei::tiles(hantei::Vec2<float>{8, 8}, [](int /*column*/, int row) { return row > 0; });
    return state->checker.hitcheck_count(few, state->index).hits == 30 &&
           state->tracker.size() == count - 1 && state->index.raycast({-9, 0}, {9, 0}) &&
           state->index.query_any({0, 0}) &&
           hantei::move_and_slide(few[0].hitbox, {0, 20}, {}, floor).on_wall;
}

extern "C" void destroy_state(State* state) { delete state; }
