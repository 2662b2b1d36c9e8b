// The grids that a game would write for itself. Each is told the size of the world and of a cell.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <hantei/types.hpp>

namespace bench {

struct Unit {
    hantei::Circle<float> hitbox;
    hantei::Vec2<float> step;
    std::uint32_t id;
    int health = 0;
    bool deleted = false;
};

using Units = std::vector<Unit>;

inline bool touches(const hantei::Circle<float>& p, const hantei::Circle<float>& q) {
    const float x = p.center.x - q.center.x, y = p.center.y - q.center.y, reach = p.radius + q.radius;
    return x * x + y * y <= reach * reach;
}

// A unit is in the cell of its centre. What leaves the world is in the cells of its border.
struct GridShape {
    GridShape(float world, float cell, float largest_radius)
        : scale(1 / cell), side(static_cast<int>(world / cell) + 1), radius(largest_radius) {}

    int line(float place) const { return std::clamp(static_cast<int>(place * scale), 0, side - 1); }
    std::size_t cell(int column, int row) const {
        return std::size_t(row) * std::size_t(side) + std::size_t(column);
    }
    std::size_t cell(const Unit& unit) const {
        return cell(line(unit.hitbox.center.x), line(unit.hitbox.center.y));
    }
    std::size_t cells() const { return cell(0, side); }

    // Calls `visit(first, last)` with the cells of each row that may have a unit which touches the circle.
    template <class Visit>
    void each_row(const hantei::Circle<float>& circle, Visit visit) const {
        const auto [x, y] = circle.center;
        const float reach = circle.radius + radius;
        const int left = line(x - reach), right = line(x + reach), bottom = line(y + reach);
        for (int row = line(y - reach); row <= bottom; ++row) visit(cell(left, row), cell(right, row) + 1);
    }

    float scale;
    int side;
    float radius;
};

// Built anew in each frame, by a counting sort.
class CountingGrid {
public:
    explicit CountingGrid(const GridShape& shape) : shape_(shape) {}

    void rebuild(Units& units) {
        units_ = &units;
        starts_.assign(shape_.cells() + 2, 0);
        cell_of_.resize(units.size());
        order_.resize(units.size());
        for (std::size_t k = 0; k < units.size(); ++k) {
            cell_of_[k] = static_cast<std::uint32_t>(shape_.cell(units[k]));
            ++starts_[cell_of_[k] + 2];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t k = 0; k < units.size(); ++k) order_[starts_[cell_of_[k] + 1]++] = k;
    }

    template <class Callback>
    void query(const hantei::Circle<float>& circle, Callback callback) const {
        shape_.each_row(circle, [&](std::size_t first, std::size_t last) {
            for (std::uint32_t k = starts_[first]; k < starts_[last]; ++k) {
                Unit& unit = (*units_)[order_[k]];
                if (!unit.deleted && touches(circle, unit.hitbox)) callback(unit);
            }
        });
    }

private:
    GridShape shape_;
    Units* units_ = nullptr;
    std::vector<std::uint32_t> starts_, cell_of_, order_;
};

// Each cell is a doubly linked list, so that one unit can be moved.
class UpdatableGrid {
public:
    UpdatableGrid(const GridShape& shape, Units& units)
        : shape_(shape), units_(units), first_(shape.cells(), none), links_(units.size()) {
        for (std::uint32_t k = 0; k < units.size(); ++k) link(k);
    }

    void update(std::uint32_t k) {
        const Link old = links_[k];
        if (old.cell == shape_.cell(units_[k])) return;
        (old.previous == none ? first_[old.cell] : links_[old.previous].next) = old.next;
        if (old.next != none) links_[old.next].previous = old.previous;
        link(k);
    }

    template <class Callback>
    void query(const hantei::Circle<float>& circle, Callback callback) const {
        shape_.each_row(circle, [&](std::size_t first, std::size_t last) {
            for (std::size_t cell = first; cell < last; ++cell) {
                for (std::uint32_t k = first_[cell]; k != none; k = links_[k].next) {
                    if (!units_[k].deleted && touches(circle, units_[k].hitbox)) callback(units_[k]);
                }
            }
        });
    }

private:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    struct Link {
        std::uint32_t cell, previous, next;
    };

    void link(std::uint32_t k) {
        const auto cell = static_cast<std::uint32_t>(shape_.cell(units_[k]));
        links_[k] = {cell, none, first_[cell]};
        if (first_[cell] != none) links_[first_[cell]].previous = k;
        first_[cell] = k;
    }

    GridShape shape_;
    Units& units_;
    std::vector<std::uint32_t> first_;
    std::vector<Link> links_;
};

}  // namespace bench
