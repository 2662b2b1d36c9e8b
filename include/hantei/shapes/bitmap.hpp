// The pixels of a PixelMask, a bit each, and the rings of edges around them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../core/aabb.hpp"
#include "../core/shared.hpp"

namespace hantei::detail {

// It is cut into strips of 64 columns, each an array of one word a row, so that a test runs straight down two
// arrays. It is stored in each of the four ways that it can be mirrored.
class Bitmap {
public:
    static constexpr int word_bits = 64;
    static constexpr int padding = 12;  // Empty rows above and below each strip, which a test may read.
    enum Mirror : unsigned { plain = 0, in_x = 1, in_y = 2, ways = 4 };

    Bitmap() = default;

    template <class IsSolid>
    Bitmap(int width, int height, IsSolid& is_solid, const Memory& memory) : width_(width), height_(height) {
        HANTEI_DETAIL_ASSERT(width >= 0 && height >= 0);
        const Bytes count = Bytes{ways} * static_cast<Bytes>(strips()) * rows();
        shared_ = Shared(memory, bytes_for<std::uint64_t>(count));
        auto* const words = shared_.arena().take<std::uint64_t>(static_cast<std::size_t>(count));
        std::memset(words, 0, static_cast<std::size_t>(count) * sizeof *words);
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                if (!is_solid(int{x}, int{y})) continue;
                for (unsigned way = 0; way < ways; ++way) {
                    const int column = way & in_x ? width - 1 - x : x, row = way & in_y ? height - 1 - y : y;
                    (words + start_of(way, column / word_bits))[row] |= std::uint64_t{1}
                                                                        << column % word_bits;
                }
            }
        }
        words_ = words;
    }

    int width() const { return width_; }
    int height() const { return height_; }
    int strips() const { return (width_ + word_bits - 1) / word_bits; }

    // Its first row.
    const std::uint64_t* strip(unsigned mirror, int index) const { return words_ + start_of(mirror, index); }

    bool is_solid(Vec2<int> at) const {
        const bool is_within = at.x >= 0 && at.x < width_ && at.y >= 0 && at.y < height_;
        return is_within && (strip(plain, at.x / word_bits)[at.y] >> at.x % word_bits & 1) != 0;
    }

    // Walks round each patch of solid pixels and each hole, as an EdgeTree's `trace`. Every such ring has the
    // top of some pixel, and those that have been passed are marked.
    template <class Add, class End>
    void trace(Add add, End end) const {
        const Bytes bytes =
            bytes_for<std::uint8_t>(static_cast<Bytes>(width_) * static_cast<Bytes>(height_) / 8 + 1);
        const Block block(shared_.memory(), bytes);
        auto* const passed = block.arena().peek<std::uint8_t>();
        std::memset(passed, 0, static_cast<std::size_t>(bytes));
        for (int y = 0; y < height_; ++y) {
            for (int x = 0; x < width_; ++x) {
                const std::size_t number = number_of({x, y});
                if (!is_solid({x, y}) || is_solid({x, y - 1}) || (passed[number / 8] >> number % 8 & 1) != 0)
                    continue;
                trace_ring({x, y}, passed, add);
                end();
            }
        }
    }

private:
    std::size_t rows() const { return static_cast<std::size_t>(height_) + 2 * std::size_t{padding}; }
    std::size_t start_of(unsigned mirror, int index) const {
        return (mirror * static_cast<std::size_t>(strips()) + static_cast<std::size_t>(index)) * rows() +
               padding;
    }
    std::size_t number_of(Vec2<int> pixel) const {
        HANTEI_DETAIL_ASSERT(pixel.x >= 0 && pixel.x < width_ && pixel.y >= 0 && pixel.y < height_);
        return static_cast<std::size_t>(pixel.y) * static_cast<std::size_t>(width_) +
               static_cast<std::size_t>(pixel.x);
    }

    // From a pixel's top-left corner along its top. On a screen, the solid stays on the right.
    template <class Add>
    void trace_ring(Vec2<int> start, std::uint8_t* passed, Add& add) const {
        constexpr Vec2<int> steps[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
        // For each heading, the pixel ahead and to the right of a corner. That of the heading before is to
        // the left.
        constexpr Vec2<int> ahead[] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};
        Vec2<int> at = start;
        unsigned heading = 0;
        const auto is_solid_ahead = [&](unsigned way) {
            return is_solid({at.x + ahead[way].x, at.y + ahead[way].y});
        };
        do {
            if (heading == 0) passed[number_of(at) / 8] |= static_cast<std::uint8_t>(1U << number_of(at) % 8);
            at = {at.x + steps[heading].x, at.y + steps[heading].y};
            const unsigned left = (heading + 3) % 4, right = (heading + 1) % 4;
            const unsigned next = !is_solid_ahead(heading) ? right : is_solid_ahead(left) ? left : heading;
            if (next != heading) add(at);
            heading = next;
        } while (at != start || heading != 0);
    }

    Shared shared_;
    const std::uint64_t* words_ = nullptr;
    int width_ = 0, height_ = 0;
};

}  // namespace hantei::detail
