// Every kind of set in every call, against plain loops. Each kind holds the same board of square cells.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <hantei/hantei.hpp>
#include <list>
#include <numeric>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"

namespace every_set {

using Box = hantei::Aabb<float>;
using Point = hantei::Vec2<float>;
using Ids = std::vector<int>;

constexpr int columns = 10, rows = 6, cells = columns * rows, half = cells / 2;
constexpr Point cell_size{8, 8};

Box box_of(int id) {
    const int column = id % columns, row = id / columns;
    return Box::from_xywh(8 * static_cast<float>(column), 8 * static_cast<float>(row), 8, 8);
}

bool touch(const Box& p, const Box& q) {
    return p.x1 <= q.x2 && q.x1 <= p.x2 && p.y1 <= q.y2 && q.y1 <= p.y2;
}

// Which cells are gone. A callback notes its cell, and removes the next one and every third itself.
struct Board {
    std::array<bool, cells> gone{};
    Ids calls;

    bool has(int id) const { return !gone[static_cast<std::size_t>(id)]; }
    void hit(int id) {
        calls.push_back(id);
        gone[static_cast<std::size_t>((id + 1) % cells)] = true;
        if (id % 3 == 0) gone[static_cast<std::size_t>(id)] = true;
    }
};

struct Cell {
    Box hitbox;
    int id;
    const Board* board;  // Null where a filter decides.

    bool deleted() const { return board && !board->has(id); }
};

template <class Container = std::vector<Cell>>
Container cells_of(const Board* board, int first = 0, int last = cells) {
    Container all;
    for (int id = first; id < last; ++id) all.push_back({box_of(id), id, board});
    return all;
}

// A map of the whole board, which has only the tiles from `first` to before `last`.
auto map_of(const Board* board, int first = 0, int last = cells, Point origin = {}) {
    const auto is_full = [=](int column, int row) {
        const int id = row * columns + column;
        return first <= id && id < last && (!board || board->has(id));
    };
    return hantei::tiles(columns, rows, cell_size, is_full, origin);
}

struct IdOf {
    int operator()(const Cell& cell) const { return cell.id; }
    int operator()(const Cell* cell) const { return cell->id; }
    int operator()(const hantei::Tile& tile) const { return tile.row * columns + tile.column; }
    int operator()(int id) const { return id; }
    template <class... Handles>
    int operator()(const std::variant<Handles...>& any) const {
        return std::visit(*this, any);
    }
};
constexpr IdOf id_of;

// The one callback of every call.
struct Hit {
    Board& board;

    template <class Object, class... Found>
    void operator()(const Object& object, const Found&... /*found*/) const {
        board.hit(id_of(object));
    }
    template <class Object, class... Found>
    void operator()(const Box& /*shot*/, const Object& object, const Found&... /*found*/) const {
        board.hit(id_of(object));
    }
};

// Plays one round of every call on a board, and compares each with a loop on a copy of that board.
class Round {
public:
    Round(Board& board, std::uint64_t seed) : board_(board), random_(seed) {
        for (bool& gone : start_.gone) gone = random_.below(5) < 3;
        for (std::size_t count = seed % 2 == 0 ? 1 : 6; count > 0; --count) shots_.push_back(any_box(20));
    }

    template <class Set>
    void check(Set&& set) {
        const auto by_shot = [&](std::size_t i, int id) {
            return std::tuple(touch(shots_[i], box_of(id)), 0.0F, i);
        };
        expect("hitcheck", by_shot, [&] { hantei::hitcheck(shots_, set, Hit{board_}); });
        const auto by_cell = [&](std::size_t i, int id) {
            return std::tuple(touch(shots_[i], box_of(id)), id, i);
        };
        expect("hitcheck, as the first set", by_cell, [&] {
            hantei::hitcheck(set, shots_, [&](const auto& cell, const Box&) { board_.hit(id_of(cell)); });
        });
        const auto by_time = [&](std::size_t i, int id) {
            const auto impact = hantei::sweep(shots_[i], -step_, box_of(id));
            return std::tuple(impact.has_value(), impact ? impact->time : 0, i);
        };
        expect("hitcheck_swept", by_time,
               [&] { hantei::hitcheck_swept(shots_, hantei::view(set).motion(step_), Hit{board_}); });
        const auto number = [&](const Box& shot) { return static_cast<int>(&shot - shots_.data()); };
        expect("Tracker", by_shot, [&] {
            hantei::Tracker<int>().update(hantei::view(shots_).id(number), hantei::view(set).id(id_of),
                                          Hit{board_}, nullptr, nullptr);
        });
    }

    template <class Set>
    void query(Set&& set) {
        const Box shape = shots_[0];
        const auto touching = [&](std::size_t i, int id) {
            return std::tuple(i == 0 && touch(shape, box_of(id)), 0, i);
        };
        const Ids touched = expect("query", touching, [&] { hantei::query(set, shape, Hit{board_}); });
        board_ = start_;
        CHECK(hantei::query_any(set, shape) == !touched.empty());

        const auto by_distance = [&](std::size_t i, int id) {
            return std::tuple(i == 0, hantei::distance(shape, box_of(id)), i);
        };
        const Ids nearest =
            expect("k_nearest", by_distance, [&] { hantei::k_nearest(set, shape, cells, Hit{board_}); });
        board_ = start_;
        CHECK(id_of(hantei::nearest(set, shape).value().object) == nearest.at(0));

        const auto by_time = [&](std::size_t i, int id) {
            const auto impact = hantei::sweep(shape, step_, box_of(id));
            return std::tuple(i == 0 && impact, impact ? impact->time : 0, i);
        };
        const Ids met =
            expect("raycast_all", by_time, [&] { hantei::raycast_all(set, shape, step_, Hit{board_}); });
        board_ = start_;
        const auto first = hantei::raycast(set, shape, step_);
        REQUIRE(first.has_value() == !met.empty());
        if (first) CHECK(first->time == std::get<1>(by_time(0, met[0])));
        if (first) CHECK(first->time == std::get<1>(by_time(0, id_of(first->object))));
    }

    // The mover's own tests have an oracle, so here a plain vector serves as one.
    template <class Set>
    void move(Set&& set) {
        const Box hero = any_box(6);
        const Point motion = any_step(), lift = random_.one_in(2) ? Point{} : Point{1.5F, -2};
        const auto outcome = [&](auto&& solids) {
            board_ = start_;
            Ids touched;
            const auto note = [&](const auto& cell, Point) { touched.push_back(id_of(cell)); };
            hantei::MoveOptions<float> how;
            how.up = {0, -1};
            const auto moved =
                hantei::move_and_slide(hero, motion, how, hantei::on_touch(solids, note).motion(lift));
            const Box end = hantei::translated(hero, moved.motion - lift);
            hantei::query_touching(solids, end, note);
            return std::tuple(moved.motion, moved.on_floor, moved.is_stuck, hantei::fits(hero, solids),
                              touched);
        };
        CHECK((outcome(set) == outcome(cells_of(&board_))));
    }

private:
    Box any_box(int largest) {
        const auto whole = [&](int low, int high) { return static_cast<float>(random_.between(low, high)); };
        return Box::from_xywh(whole(-5, 80), whole(-5, 48), whole(1, largest), whole(1, largest));
    }
    Point any_step() {
        return {static_cast<float>(random_.between(-20, 20)), static_cast<float>(random_.between(-20, 20))};
    }

    // `turn(i, id)` says whether a shot hits a cell, and then what their call is ordered by.
    template <class Turn>
    Ids expect(const char* name, Turn turn, const std::function<void()>& call) {
        std::vector<std::pair<decltype(turn(0, 0)), int>> turns;
        for (std::size_t i = 0; i < shots_.size(); ++i) {
            for (int id = 0; id < cells; ++id) {
                if (std::get<0>(turn(i, id))) turns.emplace_back(turn(i, id), id);
            }
        }
        std::sort(turns.begin(), turns.end());
        Board plain = start_;
        for (const auto& each : turns) {
            if (plain.has(each.second)) plain.hit(each.second);
        }
        board_ = start_;
        call();
        INFO(name);
        CHECK(board_.calls == plain.calls);
        return plain.calls;
    }

    Board& board_;
    support::Random random_;
    Board start_;
    std::vector<Box> shots_;
    Point step_ = any_step();
};

template <bool InChecks = true, class Set>
void play(Board& board, Set&& set) {
    for (std::uint64_t seed = 0; seed < support::rounds(30U); ++seed) {
        CAPTURE(seed);
        Round round(board, seed);
        if constexpr (InChecks) round.check(set);
        round.query(set);
        round.move(set);
    }
}

TEST_CASE("ranges, filtered or not, answer as plain loops do") {
    Board board;
    const auto is_there = [&](const auto& cell) { return board.has(id_of(cell)); };
    play(board, cells_of(&board));
    play(board, hantei::filtered(cells_of<std::list<Cell>>(nullptr), is_there));
    Ids ids(cells);
    std::iota(ids.begin(), ids.end(), 0);
    play(board, hantei::view(hantei::filtered(ids, is_there), box_of));
}

TEST_CASE("an Index answers so, also after its set has grown or changed its nodes") {
    Board board;
    hantei::OwningIndex<std::vector<Cell>> level(cells_of(nullptr, 0, half));
    for (const Cell& cell : cells_of(nullptr, half)) level.objects().push_back(cell);
    const auto kept = hantei::filtered(level, [&](const Cell& cell) { return board.has(cell.id); });
    play(board, kept);
    level.update(cells - 1);
    play(board, kept);

    auto nodes = cells_of<std::list<Cell>>(&board);
    const hantei::Index index{nodes};
    play(board, index);
    nodes.push_front(nodes.front());
    nodes.erase(std::next(nodes.begin()));
    play(board, index);
}

TEST_CASE("a tile map answers so, through its wrappers too") {
    Board board;
    play(board, map_of(&board));
    const auto shifted = hantei::view(map_of(nullptr, 0, cells, {100, -24})).at(Point{-100, 24});
    play(board, hantei::filtered(shifted, [&](const hantei::Tile& tile) { return board.has(id_of(tile)); }));
}

TEST_CASE("joined sets answer as one set of all their objects") {
    Board board;
    std::vector<std::vector<Cell>> layers{{}, cells_of(&board, 0, half), {}, cells_of(&board, half)};
    play(board, hantei::joined(layers));

    const hantei::OwningIndex<std::vector<Cell>> middle(cells_of(&board, 20, 40));
    const auto rest = cells_of<std::list<Cell>>(&board, 40);
    const std::array maps{map_of(&board, 0, 10), map_of(&board, 10, 20)};
    const auto world = hantei::joined(hantei::joined(maps), middle, rest);
    play<false>(board, world);

    board = {};
    const auto found = hantei::nearest(world, Point{12, 28}).value();
    CHECK((found.set == 2 && found.index == 11 && std::get<Cell*>(found.object)->id == 31));
    const auto hit = hantei::raycast(hantei::joined(layers), Point{4, 100}, Point{0, -100}).value();
    CHECK((hit.set == 3 && hit.index == 20 && hit.object->id == 50));
}

TEST_CASE("a callback may append to a member of a joined set, and not erase from it") {
    std::vector<std::vector<Cell>> layers{cells_of(nullptr, 0, 3), cells_of(nullptr, 3, 6)};
    const Box beam{0, 0, 100, 1};
    const auto grow = [&](const Box&, const Cell&) {
        layers[1].resize(2 * layers[1].size(), {beam, -1, nullptr});
    };
    CHECK(hantei::hitcheck(hantei::one(beam), hantei::joined(layers), grow).hits == 6);
    const auto erase = [&](const auto&... /*objects*/) { layers[1].pop_back(); };
    CHECK(support::raises("shrank",
                          [&] { hantei::hitcheck(hantei::one(beam), hantei::joined(layers), erase); }));
    CHECK(support::raises("shrank", [&] { hantei::query(hantei::joined(layers), beam, erase); }));

    std::list<std::list<Cell>> lists{
        {}, cells_of<std::list<Cell>>(nullptr, 0, 3), cells_of<std::list<Cell>>(nullptr, 3, 4)};
    CHECK(hantei::hitcheck_count_self(hantei::joined(lists)).hits == 3);
}

TEST_CASE("layers of tiles join without seams, and a tile that is filtered out buries nothing") {
    const bool is_on_one_grid = GENERATE(true, false);
    const auto full = [](int, int) { return true; };
    const auto upper = hantei::tiles(4, 1, cell_size, full);
    const auto lower = hantei::tiles(4, 1, cell_size, full, Point{is_on_one_grid ? 0.0F : 4.0F, 8});
    const Point from{-10, 8}, way{30, 0};
    CHECK_FALSE(hantei::raycast(upper, from, way, hantei::Edges::open));
    CHECK(hantei::raycast(hantei::joined(upper, lower), from, way, hantei::Edges::open));
    CHECK(hantei::query_any(hantei::joined(upper, lower), Point{12, 8}, hantei::Edges::open));

    // A box that is sunk in a floor of two layers, one of the even tiles and one of the odd.
    const auto every_other = [](int odd) {
        return hantei::tiles(4, 1, cell_size, [odd](int column, int) { return column % 2 == odd; });
    };
    const Box sunk{7, -5, 12, 2};
    hantei::raycast_all(hantei::joined(every_other(0), every_other(1)), sunk, Point{},
                        [](const hantei::Tile&, const hantei::Impact<float>& impact) {
                            CHECK(impact.normal == Point{0, 1});
                        });
    const auto first_only =
        hantei::filtered(upper, [](const hantei::Tile& tile) { return tile.column == 0; });
    CHECK(hantei::raycast(first_only, sunk, Point{}).value().normal == Point{-1, 0});
}

TEST_CASE("a tile map takes layers, and one motion") {
    const auto map = map_of(nullptr);
    const std::vector<Box> shots{{1, 1, 2, 2}};
    const auto in_layer = [&](unsigned layer) { return hantei::view(shots).layers(layer, 1U); };
    CHECK(hantei::hitcheck_count(in_layer(2), hantei::view(map).layers(1U, 2U)).hits == 1);
    CHECK(hantei::hitcheck_count(in_layer(4), hantei::view(map).layers(1U, 2U)).hits == 0);

    const auto sheared = hantei::view(map).motion([](const hantei::Tile& tile) {
        return Point{static_cast<float>(tile.row), 0};
    });
    CHECK(support::raises("different motions", [&] { (void)hantei::fits(Box{1, 9, 2, 10}, sheared); }));
}

struct Legacy {
    Box box;
    bool deleted;
};

}  // namespace every_set

template <>
struct hantei::Traits<every_set::Legacy> {
    static Aabb<float> hitbox(const every_set::Legacy& legacy) { return legacy.box; }
};

namespace every_set {

TEST_CASE("a deleted member counts beside Traits that give only a hitbox") {
    std::vector<Legacy> all(3, {{0, 0, 1, 1}, false});
    CHECK(hantei::hitcheck_self(all, [](Legacy& p, Legacy&) { p.deleted = true; }).hits == 2);
}

TEST_CASE("an empty compound hits nothing, and is not counted") {
    using Attack = hantei::Compound<Box>;
    const std::vector<std::variant<Box, Attack>> fighters{Attack{}, Attack{{0, 0, 1, 1}},
                                                          Attack{{1, 1, 0, 0}}};
    const std::vector<Box> targets(2, Box{0, 0, 1, 1});
    const auto counts = [](const hantei::Result& result) { return std::pair(result.hits, result.invalid); };
    const auto ignore = [](const auto& /*object*/) {};
    using Counts = std::pair<std::uint64_t, std::size_t>;
    CHECK(counts(hantei::hitcheck_count(fighters, targets)) == Counts(2, 1));
    CHECK(counts(hantei::hitcheck_count(targets, hantei::Index{fighters})) == Counts(2, 1));
    CHECK(counts(hantei::query(fighters, targets[0], ignore)) == Counts(1, 1));
    CHECK(counts(hantei::query(targets, Attack{}, ignore)) == Counts(0, 0));
    CHECK(hantei::move_and_slide(Box{5, 5, 6, 6}, {1, 0}, {}, fighters).invalid == 1);
}

TEST_CASE("one swept shot hits each of thousands of indexed objects") {
    std::vector<hantei::Aabb<float>> posts;
    for (int k = 0; k < 5000; ++k)
        posts.push_back(hantei::Aabb<float>::from_xywh(static_cast<float>(k), 0, 1, 1));
    const hantei::Index index{posts};
    hantei::Aabb<float> shot{-2, 0, -1, 1};
    std::size_t in_order = 0;
    hantei::hitcheck_swept(hantei::view(hantei::one(shot)).motion(hantei::Vec2<float>{8192, 0}), index,
                           [&](auto& /*shot*/, const hantei::Aabb<float>& post, const auto& /*impact*/) {
                               in_order += &post == &posts[in_order] ? 1 : 0;
                           });
    CHECK(in_order == posts.size());
}

}  // namespace every_set
