// Seeded scenarios: where the objects lie, and what the callbacks do.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "random.hpp"
#include "scenario.hpp"

namespace support {

inline constexpr Pairing all_pairings[] = {Pairing::two_sets, Pairing::same_set_twice, Pairing::self,
                                           Pairing::others};

enum class Layout {
    scattered,
    dense,
    tiles,
    points,
    row,
    column,
    diagonal,
    equal_starts,
    clusters,
    all_sizes,
    all_distances,
    outlier,
    giants,
    beams,
    crossed_beams,
    frames,
    sets_apart,
    partly_piled,
    pile,
    ranks,
    level,
};
inline constexpr std::size_t layout_count = 21;

class Builder {
public:
    Builder(const Rules& rules, std::uint64_t seed) : random_(seed), reach_(rules.reach) {
        scenario.rules = rules;
        scenario.seed = random_.bits();
        scenario.edges = random_.one_in(2) ? hantei::Edges::closed : hantei::Edges::half_open;
        scenario.spacing = static_cast<Spacing>(random_.below(spacing_count));
        pair(random_.one_in(3) ? Pairing::two_sets : static_cast<Pairing>(random_.below(4)));
    }

    Builder& pair(Pairing pairing) {
        if (scenario.rules.has_two_sets_only && pairing != Pairing::same_set_twice)
            pairing = Pairing::two_sets;
        scenario.pairing = pairing;
        const std::size_t sides = pairing == Pairing::two_sets ? 1 + random_.below(3) : 1;
        scenario.indexed[0] = scenario.rules.has_index && sides != 2;
        scenario.indexed[1] = scenario.rules.has_index && sides != 1;
        return *this;
    }

    Builder& lay_out(Layout layout, std::size_t size_a, std::size_t size_b) {
        const std::size_t sizes[] = {size_a, scenario.pairing == Pairing::two_sets ? size_b : 0};
        count_ = static_cast<int>((std::max)(sizes[0], sizes[1]));
        for (side_ = 1; side_ * side_ < count_;) ++side_;
        for (std::size_t set = 0; set < 2; ++set) {
            scenario.sets[set].resize(sizes[set]);
            int k = 0;
            for (Body& body : scenario.sets[set]) body.box = box(layout, k++, static_cast<int>(set));
        }
        if (scenario.rules.has_layers) group(1 + random_.below(random_.one_in(3) ? 200 : 6));
        return *this;
    }

    // Gives each object one of `count` random layers and masks.
    Builder& group(std::size_t count) {
        std::vector<Body> groups(count);
        const bool is_choosy = random_.one_in(2);
        for (Body& group : groups) {
            group.layer = std::uint64_t{1} << (random_.one_in(2) ? 63 - random_.below(3) : random_.below(3));
            group.mask = random_.bits();
            group.mask = is_choosy ? group.mask & random_.bits() : group.mask | random_.bits();
        }
        for_each([&, pick = std::size_t{0}](Body& body) mutable {
            if (random_.one_in(2)) pick = random_.below(count);
            body.layer = groups[pick].layer, body.mask = groups[pick].mask;
        });
        return *this;
    }

    // Makes about one object in `rarity` deleted, invalid, flat or endless.
    Builder& blemish(std::size_t rarity) {
        for_each([&](Body& body) {
            if (!random_.one_in(rarity)) return;
            int* const ends[] = {&body.box.x1, &body.box.y1, &body.box.x2, &body.box.y2};
            const std::size_t end = random_.below(4);
            switch (random_.below(8)) {
                case 0: *ends[end] = scenario.rules.has_nan ? not_a_number : *ends[end]; break;
                case 1: std::swap(*ends[end], *ends[end ^ 2]); break;
                case 2: *ends[end] = *ends[end ^ 2]; break;
                case 3: *ends[end] = end < 2 ? -endless : endless; break;
                case 4: *ends[end] = *ends[end ^ 2] = end < 2 ? -endless : endless; break;
                default: break;
            }
            body.deleted = random_.one_in(2);
        });
        return *this;
    }

    // A random mix of the actions up to `last`. Those that end a check are rare.
    Builder& improvise(Action last = Action::raise) {
        const auto any = [&](Action most) {
            return static_cast<Action>(random_.below(static_cast<std::size_t>(most) + 1));
        };
        const Action most = (std::min)(last, Action::nest);
        const Action favourites[] = {any(most), any(most), any(most), any(most)};
        const std::size_t calm = std::size_t{1} << random_.below(6);
        scenario.script.assign(1 + random_.below(300), Action::nothing);
        for (Action& action : scenario.script) {
            if (random_.one_in(calm)) action = favourites[random_.below(4)];
            if (random_.one_in(100)) action = any(last);
        }
        scenario.rounds = scenario.rules.has_index ? 3 : 2;
        return *this;
    }

    Scenario scenario;

private:
    template <class Visit>
    void for_each(Visit visit) {
        for (std::vector<Body>& set : scenario.sets) {
            for (Body& body : set) visit(body);
        }
    }

    int within(int radius) {
        return random_.between(-(std::min)(radius, reach_), (std::min)(radius, reach_));
    }
    int any_magnitude(int most) { return (random_.between(0, most) >> random_.below(12)); }

    Box at(int x, int y, int width, int height) const {
        const auto fit = [&](int value) { return std::clamp(value, -reach_, reach_); };
        return {fit(x), fit(y), fit(x + width), fit(y + height)};
    }

    // Each random number is drawn in a statement of its own, since compilers order arguments as they like.
    Box box(Layout layout, int k, int set) {
        const int world = 4 * side_;
        const int x = within(world);
        const int y = within(world);
        const int w = random_.between(1, 6);
        const int h = random_.between(1, 6);
        const int along = within(2 * count_);
        const int long_w = any_magnitude(world);
        const int long_h = any_magnitude(world);
        switch (layout) {
            case Layout::scattered: break;
            case Layout::dense: return at(x, y, 4 * w, 4 * h);
            case Layout::tiles: return at(k % side_ * 2 - side_, k / side_ * 2 - side_, 2, 2);
            case Layout::points: return at(x / 8, y / 8, w / 6, h / 6);
            case Layout::row: return at(along, 0, w, 3);
            case Layout::column: return at(-1, along, 3, h);
            case Layout::diagonal: return at(along, along, w, h);
            case Layout::equal_starts: return k % 2 ? at(0, along, w, h) : at(along, 0, w, h);
            case Layout::clusters:
                return at(x / 3 + (k % 3 - 1) * (reach_ / 2), y / 3 - k % 2 * (reach_ / 2), w, h);
            case Layout::all_sizes: return at(2 * x, 2 * y, long_w, long_h);
            case Layout::all_distances: return at(x * (1 << k % 9), y * (1 << k % 7), w << k % 9, h << k % 7);
            case Layout::outlier: return k == count_ / 2 ? at(reach_, -reach_, w, h) : at(x, y, w, h);
            case Layout::giants:
                if (k % 397 == 5)
                    return k % 2 ? Box{-endless, -endless, endless, endless}
                                 : at(-world, y, 2 * world, world);
                break;
            case Layout::beams: return at(-world - w, along, 2 * world, h / 3);
            case Layout::crossed_beams:
                return k % 2 ? at(4 * x, 4 * y, world, 1) : at(4 * x, 4 * y, 1, world);
            case Layout::frames: {
                // A pinwheel of long boxes, which no straight cut parts.
                const int r = 2 * (k / 4) + 2 + set;
                const Box sides[] = {at(-r, -r, 2 * r - 2, 1), at(r - 1, -r, 1, 2 * r - 2),
                                     at(2 - r, r - 1, 2 * r - 2, 1), at(-r, 2 - r, 1, 2 * r - 2)};
                return sides[k % 4];
            }
            case Layout::sets_apart: return at(x / 16 * 16 + 8 * set, y / 16 * 16, w + (k % 64 == 0) * 4, h);
            case Layout::partly_piled:
                if (k / 40 % 8 == 1) return at(w, h, 5, 5);
                break;
            case Layout::pile: return at(-w, -h, 7, 7);
            case Layout::ranks: {
                // Blocks of 21 by 5 in row order. Those of the second set stand half on those of the first.
                const int block = k / 105;
                return at(block * 37 % 11 * 60 + k % 21 * 4 + 41 * set,
                          block / 4 * 15 + k % 105 / 21 * 4 + set, 3 + w / 4, 3 + h / 5);
            }
            case Layout::level:
                // The larger set is tiles in row order, and the other is actors, some of them large.
                if (static_cast<int>(scenario.sets[set == 0 ? 0 : 1].size()) == count_)
                    return at(k % side_ * 8 - world, k / side_ * 8 - world, 8, 8);
                return k % 9 == 0 ? at(x, y, long_w, long_h) : at(x, y, 2 * w, 2 * h);
        }
        return at(x, y, w, h);
    }

    Random random_;
    int reach_, count_ = 0, side_ = 1;
};

// Anything at all, with at most `most` objects a set. Sizes favour the neighbours of powers of two, where
// vectors end and methods change.
inline Scenario any_scenario(const Rules& rules, std::uint64_t seed, std::size_t most,
                             Action last = Action::raise) {
    Random random(~seed);
    const auto any_size = [&] {
        const std::size_t size = random.below((most >> random.below(6)) + 1);
        std::size_t power = 1;
        while (2 * power <= size) power *= 2;
        return random.one_in(2) ? size : power - 1 + random.below(3);
    };
    const std::size_t size_a = any_size();
    const std::size_t size_b = random.one_in(3) ? size_a : any_size();
    Builder builder(rules, seed);
    builder.lay_out(static_cast<Layout>(random.below(layout_count)), size_a, size_b);
    if (!random.one_in(4)) builder.blemish(std::size_t{4} << random.below(5));
    if (!random.one_in(4)) builder.improvise(last);
    builder.scenario.most_calls = 500 + 8 * (size_a + size_b);
    return builder.scenario;
}

}  // namespace support
