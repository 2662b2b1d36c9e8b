// Every kind of set against the reference loop.
#include <array>
#include <cstdint>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <vector>

#include "support/catch.hpp"
#include "support/rig.hpp"

namespace sets {

using namespace support;

using Sprite = Thing<float>;

struct Rect {
    hantei::Aabb<float> corners;
};

// Read through Traits alone; `deleted` is a decoy.
struct Foreign {
    Sprite sprite;
    bool deleted = true;
};

struct Encapsulated {
    Sprite sprite;

    hantei::Aabb<float> hitbox() const { return sprite.hitbox; }
    bool deleted() const { return sprite.deleted; }
    bool is_active() const { return !sprite.deleted; }
};

enum class Entity : std::uint16_t {};

}  // namespace sets

template <>
struct hantei::Traits<sets::Rect> {
    static const Aabb<float>& hitbox(const sets::Rect& rect) { return rect.corners; }
};

template <>
struct hantei::Traits<sets::Foreign> {
    static sets::Rect hitbox(const sets::Foreign& foreign) { return {foreign.sprite.hitbox}; }
    static bool deleted(const sets::Foreign& foreign) { return foreign.sprite.deleted; }
    static std::uint64_t layer(const sets::Foreign& foreign) { return foreign.sprite.layer; }
    static std::uint64_t mask(const sets::Foreign& foreign) { return foreign.sprite.mask; }
};

namespace sets {

struct ConstVector : Things<float> {
    const std::vector<Sprite>& set() { return things; }
};

struct ForwardList : Things<float> {
    std::forward_list<Sprite> list;
    std::vector<std::forward_list<Sprite>::iterator> nodes;

    auto& set() { return list; }

    template <class Fill>
    void put(std::size_t index, Fill fill) {
        if (index == nodes.size())
            nodes.push_back(list.emplace_after(index == 0 ? list.before_begin() : nodes.back()));
        fill(*nodes[index]);
    }
};

struct MapValues : Things<float> {
    std::map<std::size_t, Sprite> map;

    auto set() { return hantei::view(hantei::values(map)); }

    template <class Fill>
    void put(std::size_t index, Fill fill) {
        fill(map[index]);
    }
};

// A deleted object is freed at once.
struct UniquePointers : Things<float> {
    static constexpr bool deleted_is_null = true;
    std::vector<std::unique_ptr<Sprite>> pointers;

    auto& set() { return pointers; }

    template <class Fill>
    void put(std::size_t index, Fill fill) {
        if (index == pointers.size()) pointers.emplace_back();
        pointers[index] = std::make_unique<Sprite>();
        fill(*pointers[index]);
        if (pointers[index]->deleted) pointers[index].reset();
    }
};

struct RawPointers : Things<float, std::deque<Sprite>> {
    std::list<const Sprite*> pointers;

    auto& set() { return pointers; }

    template <class Fill>
    void put(std::size_t index, Fill fill) {
        Things::put(index, fill);
        if (index == pointers.size()) pointers.push_back(&things.back());
    }
};

template <class Wrapper>
struct Wrapped : Things<float> {
    static constexpr bool has_layers = std::is_same_v<Wrapper, Foreign>;
    std::vector<Wrapper> wrappers;

    auto& set() { return wrappers; }
    static std::size_t index_of(const Wrapper& wrapper) { return wrapper.sprite.index; }

    template <class Fill>
    void put(std::size_t index, Fill fill) {
        if (index == wrappers.size()) wrappers.emplace_back();
        fill(wrappers[index].sprite);
    }
};

struct AliveView : Wrapped<Encapsulated> {
    auto set() {
        return hantei::view(wrappers, &Encapsulated::hitbox, hantei::alive(&Encapsulated::is_active));
    }
};

// Objects that are numbers, which stand for places in an array.
struct Numbered : Things<float> {
    template <class Numbers>
    auto viewed(Numbers&& numbers) {
        return hantei::view(
            std::forward<Numbers>(numbers), [this](auto number) { return things[index_of(number)].hitbox; },
            [this](auto number) { return things[index_of(number)].deleted; });
    }

    template <class Number>
    static std::size_t index_of(Number number) {
        return static_cast<std::size_t>(number);
    }
};

struct Indices : Numbered {
    auto set() { return viewed(hantei::indices(things.size())); }
};

struct Entities : Numbered {
    std::vector<Entity> entities;

    auto set() { return viewed(entities); }

    template <class Fill>
    void put(std::size_t index, Fill fill) {
        Things::put(index, fill);
        if (index == entities.size()) entities.push_back(static_cast<Entity>(index));
    }
};

TEST_CASE("every kind of set makes the reference loop's calls", "[check][property]") {
    const Rig rigs[] = {
        rig<ConstVector, two_sets_only>("const vector"),
        rig<Things<float, std::deque<Sprite>>, with_second_callback>("deque"),
        rig<ForwardList, with_second_callback>("forward list"),
        rig<MapValues, two_sets_only>("map values"),
        rig<UniquePointers, with_second_callback>("unique pointers"),
        rig<RawPointers, two_sets_only>("list of raw pointers"),
        rig<Wrapped<Foreign>>("Traits with layers"),
        rig<Wrapped<Encapsulated>, two_sets_only>("member functions"),
        rig<AliveView, two_sets_only>("view with alive"),
        rig<Indices>("indices"),
        rig<Entities, with_second_callback>("entities"),
        rig<ForwardList, with_index>("indexed forward list"),
        rig<UniquePointers, two_sets_only | with_index | with_second_callback>("indexed unique pointers"),
    };
    for (const Rig& each : rigs) CHECK(disagreement_in_any(each, 80, 300) == "");
}

TEST_CASE("arrays, single objects and bare boxes are sets", "[check]") {
    using Bare = hantei::Aabb<float>;
    const Bare c_array[] = {{0, 0, 2, 2}, {5, 5, 6, 6}, {1, 1, 3, 3}};
    std::array<Rect, 2> rects{{{{2, 2, 5, 5}}, {{9, 9, 9, 9}}}};
    Sprite player{{3, 3, 4, 4}};

    std::vector<const Bare*> seen;
    hantei::hitcheck(c_array, rects, [&](const Bare& box, Rect&) { seen.push_back(&box); });
    CHECK(seen == std::vector<const Bare*>{c_array, c_array + 1, c_array + 2});

    const auto flag = [](Sprite& sprite, const Bare&) { sprite.deleted = true; };
    CHECK(hantei::hitcheck(hantei::one(player), c_array, flag).hits == 1);
    CHECK(player.deleted);
    CHECK(hantei::hitcheck(hantei::one(&player), c_array, flag).hits == 0);
    CHECK(hantei::hitcheck(hantei::view(hantei::one(player), &Sprite::hitbox), c_array, flag).hits == 0);
}

TEST_CASE("entities are copied at the start, so a registry may reorder them", "[check]") {
    std::vector<int> entities{0, 1, 2};
    std::vector<int> seen;
    const auto everywhere = [](int) { return hantei::Aabb<float>{0, 0, 1, 1}; };
    hantei::hitcheck_self(hantei::view(entities, everywhere), [&](int p, int q) {
        seen.push_back(10 * p + q);
        std::swap(entities[0], entities[2]);
    });
    CHECK(seen == std::vector<int>{1, 2, 12});
}

}  // namespace sets
