// A sprite's solid pixels as a shape, and the tests of two such that go by their pixels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <type_traits>

#include "../core/aabb.hpp"
#include "../core/memory.hpp"
#include "edge_tree.hpp"

namespace hantei {
namespace detail {

// The pixels of a PixelMask, a bit each, and the rings of edges around them.
//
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
    HANTEI_DETAIL_PRIVATE void trace_ring(Vec2<int> start, std::uint8_t* passed, Add& add) const {
        constexpr Vec2<int> steps[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
        // For each heading, the pixel ahead and to the right of a corner. That of the heading before is to
        // the left.
        static constexpr Vec2<int> ahead[] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};
        Vec2<int> at = start;
        unsigned heading = 0;
        const auto is_solid_ahead = [&](unsigned way) {
            return is_solid({at.x + ahead[way].x, at.y + ahead[way].y});
        };
        do {
            if (heading == 0) {
                const std::size_t number = number_of(at);
                passed[number / 8] = static_cast<std::uint8_t>(passed[number / 8] | 1U << number % 8);
            }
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

// A PixelMask as the tests see it. Its edges serve for all but two masks whose pixels are alike.
template <class T>
struct MaskForm : EdgeTree<T> {
    Bitmap bitmap;
    double pixel_size = 1;  // It is 0 if the mask is turned or stretched.
    unsigned mirror = Bitmap::plain;
    Vec2<T> first_solid{};  // The corner of its bounds, in the pixels of the mirrored bitmap.
    Aabb<T> solid{};        // Its bounds before any placing.

    MaskForm placed(const Transform<T>& by) const {
        if (this->is_valid() && !this->can_share(by))
            fail(
                "hantei: an integer PixelMask can only be moved, mirrored and turned by quarter turns, "
                "within its type's range; give "
                "it floating coordinates");
        MaskForm form = *this;
        static_cast<EdgeTree<T>&>(form) = EdgeTree<T>::placed(by);
        const Transform<T>& all = form.transform();
        const bool is_upright =
            all.x_axis.y == 0 && all.y_axis.x == 0 && std::abs(all.x_axis.x) == std::abs(all.y_axis.y);
        form.pixel_size = is_upright ? std::abs(static_cast<double>(all.x_axis.x)) : 0;
        form.mirror = (all.x_axis.x < 0 ? Bitmap::in_x : Bitmap::plain) |
                      (all.y_axis.y < 0 ? Bitmap::in_y : Bitmap::plain);
        form.first_solid = {
            all.x_axis.x < 0 ? static_cast<T>(static_cast<T>(bitmap.width()) - solid.x2) : solid.x1,
            all.y_axis.y < 0 ? static_cast<T>(static_cast<T>(bitmap.height()) - solid.y2) : solid.y1};
        return form;
    }
};

// Two masks whose pixels have one size and are not turned, tested a word of pixels at a time.
//
// If the second is d further along an axis, its pixel k meets the first one's pixel i where |i - k - d| is at
// most 1, or for the open rule below 1. So i - k takes up to three neighbouring values, and each row is
// tested against up to three rows at up to three shifts, all in one go.

// The values that i - k can take.
struct Shifts {
    int least, most;

    HANTEI_DETAIL_INLINE static Shifts at(double offset, Edges edges) {
        const auto whole = static_cast<int>(offset), below = whole - (offset < whole ? 1 : 0),
                   above = whole + (offset > whole ? 1 : 0);
        return edges == Edges::open ? Shifts{below, above} : Shifts{above - 1, below + 1};
    }

    int middle() const { return (least + most) / 2; }
    Shifts reversed() const { return {-most, -least}; }
};

struct WordColumn {
    const std::uint64_t* words;
    int rows;
};

// Bit i of `p` against bit i - shift of `q`, for shifts from 0 to 63.
HANTEI_DETAIL_INLINE bool strips_overlap(WordColumn p, WordColumn q, Shifts across, Shifts down) {
    across = {larger(across.least, 0), smaller(across.most, Bitmap::word_bits - 1)};
    if (across.least > across.most) return false;
    // Compilers vectorise a loop of fixed length. What it reads past the ends is padding.
    constexpr int block = 8;
    static_assert(block + 2 <= Bitmap::padding);
    const int least = across.least, middle = across.middle(), most = across.most;
    const bool is_single = least == most && down.least == down.most;
    for (int row = larger(down.least, 0), end = smaller(p.rows, q.rows + down.most); row < end;
         row += block) {
        const std::uint64_t *const own = p.words + row, *const a = q.words + (row - down.least),
                                   *const b = q.words + (row - down.middle()),
                                   *const c = q.words + (row - down.most);
        std::uint64_t shared = 0;
        if (is_single) {
            for (int k = 0; k < block; ++k) shared |= own[k] >> least & a[k];
        } else {
            for (int k = 0; k < block; ++k)
                shared |= (own[k] >> least | own[k] >> middle | own[k] >> most) & (a[k] | b[k] | c[k]);
        }
        if (shared != 0) return true;
    }
    return false;
}

// Where the bitmap of `q` lies in that of `p`, in pixels. Both are valid.
template <class T>
Vec2<double> offset_between(const MaskForm<T>& p, const MaskForm<T>& q) {
    HANTEI_DETAIL_ASSERT(p.pixel_size > 0 && p.pixel_size == q.pixel_size);
    const Vec2<T> p_corner{p.bounds().x1, p.bounds().y1}, q_corner{q.bounds().x1, q.bounds().y1};
    return difference<double>(q_corner, p_corner) / p.pixel_size +
           difference<double>(p.first_solid, q.first_solid);
}

// With `q` at an offset that is near `p`.
template <class T>
bool masks_overlap(const MaskForm<T>& p, const MaskForm<T>& q, const Vec2<double>& offset, Edges edges) {
    const Shifts across = Shifts::at(offset.x, edges), down = Shifts::at(offset.y, edges);
    constexpr int bits = Bitmap::word_bits;
    for (int k = 0; k < q.bitmap.strips(); ++k) {
        const WordColumn its{q.bitmap.strip(q.mirror, k), q.bitmap.height()};
        const int last = smaller(p.bitmap.strips() - 1, (k * bits + bits - 1 + across.most) / bits);
        for (int i = larger(0, (k * bits + across.least) / bits); i <= last; ++i) {
            const WordColumn own{p.bitmap.strip(p.mirror, i), p.bitmap.height()};
            const Shifts local{across.least + (k - i) * bits, across.most + (k - i) * bits};
            if (local.most >= 0 && strips_overlap(own, its, local, down)) return true;
            if (local.least < 0 && strips_overlap(its, own, local.reversed(), down.reversed())) return true;
        }
    }
    return false;
}

// The least move of `q` that parts it from `p`, unless that is longer than the size of `q`. Along each axis
// it is zero or brings their pixels into line, so those places are tried, in squares of growing size.
template <class T>
std::optional<Vec2<double>> least_mask_move(const MaskForm<T>& p, const MaskForm<T>& q) {
    const Vec2<double> start = offset_between(p, q);
    const auto line = [](double from, int count) {
        return count == 0 ? from : (count > 0 ? std::floor(from) : std::ceil(from)) + count;
    };
    std::optional<Vec2<double>> best;
    double least_square = squared<double>(q.bitmap.width() + q.bitmap.height());
    for (int ring = 0; squared<double>(ring - 1) < least_square; ++ring) {
        for (int y = -ring; y <= ring; ++y) {
            for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) {
                const Vec2<double> place{line(start.x, x), line(start.y, y)}, move = place - start;
                if (dot(move, move) >= least_square || masks_overlap(p, q, place, Edges::open)) continue;
                least_square = dot(move, move);
                best = move * q.pixel_size;
            }
        }
    }
    return best;
}

}  // namespace detail

/// Where an image keeps its alpha. The default suits four bytes a pixel with the alpha last, as in RGBA and
/// BGRA. Set members by name: more may follow.
struct AlphaFormat {
    int bytes_per_pixel = 4;
    int alpha_byte = 3;   ///< Which of those is the alpha.
    int threshold = 128;  ///< The least alpha of a solid pixel.
};

/// The union of a sprite's solid pixels. Pixel (x, y) is the unit square from (x, y) to (x + 1, y + 1), in
/// raw units for a fixed-point type, until it is placed. With no solid pixel it is invalid.
///
/// It acts as the `Outline` of those squares, and shares its memory likewise. Two masks that are neither
/// turned nor scaled are tested 64 pixels at a time; with `Edges::open` they hit when they share a pixel.
/// With integer coordinates, scaling one or turning it by other than quarter turns raises `Error`.
template <class T>
class PixelMask : public detail::SolidShape<T, detail::MaskForm<detail::Raw<T>>> {
    using R = detail::Raw<T>;

public:
    /// Calls `is_solid(x, y)` once for each pixel, with `int`s. A size that is negative, or more than `T`
    /// holds or 2^24, raises `Error`.
    template <class Width, class Height, class IsSolid>
    [[nodiscard]] static PixelMask from_function(Width width, Height height, IsSolid is_solid,
                                                 const Memory& memory = {}) {
        static_assert(std::is_invocable_v<IsSolid&, int, int>,
                      "hantei: is_solid must take a pixel's x and y; write [](int x, int y) { return ...; }");
        PixelMask mask;
        detail::MaskForm<R>& form = mask.form_;
        form.bitmap = {checked(width), checked(height), is_solid, memory};
        const auto trace = [&](auto add, auto end) {
            form.bitmap.trace([&](Vec2<int> corner) { add(detail::vec2_cast<R>(corner)); }, end);
        };
        static_cast<detail::EdgeTree<R>&>(form) = {trace, true, memory};
        form.solid = form.bounds();
        form.first_solid = {form.solid.x1, form.solid.y1};
        return mask;
    }

    /// From an image in memory, which is not kept. `pixels` is its first row, and `pitch` the bytes from one
    /// row to the next, which are negative for an image that is stored bottom up. Null pixels, a pitch that
    /// is shorter than a row, or an alpha outside its pixel raise `Error`.
    template <class Width, class Height>
    [[nodiscard]] static PixelMask from_alpha(Width width, Height height, const void* pixels,
                                              std::ptrdiff_t pitch, const AlphaFormat& format = {},
                                              const Memory& memory = {}) {
        const std::int64_t row_bytes = std::int64_t{checked(width)} * format.bytes_per_pixel;
        const bool has_rows = pixels && (pitch >= row_bytes || pitch <= -row_bytes);
        if (format.alpha_byte < 0 || format.alpha_byte >= format.bytes_per_pixel ||
            (!has_rows && row_bytes > 0 && checked(height) > 0))
            detail::fail(
                "hantei: this image cannot be read; pass its first row, its pitch in bytes, and an alpha "
                "byte within a pixel");
        const auto is_solid = [&](std::ptrdiff_t x, std::ptrdiff_t y) {
            return static_cast<const unsigned char*>(
                       pixels)[y * pitch + x * format.bytes_per_pixel + format.alpha_byte] >=
                   format.threshold;
        };
        return from_function(width, height, is_solid, memory);
    }

private:
    template <class Integer>
    static int checked(Integer size) {
        static_assert(std::is_integral_v<Integer>,
                      "hantei: a PixelMask's width and height are counts of pixels; pass integers");
        constexpr double most = detail::smaller<double>(1 << 24, static_cast<double>(detail::highest<R>));
        if (!(static_cast<double>(size) >= 0 && static_cast<double>(size) <= most))
            detail::fail(
                "hantei: a PixelMask's size is negative or too large; pass its width and height in pixels");
        return static_cast<int>(size);
    }
};

}  // namespace hantei
