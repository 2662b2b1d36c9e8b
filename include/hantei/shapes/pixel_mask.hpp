// A sprite's solid pixels as a shape.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "bitmap.hpp"
#include "edge_tree.hpp"

namespace hantei {

/// Where an image keeps its alpha. The default suits four bytes a pixel with the alpha last, as in RGBA and
/// BGRA. Set members by name: more may follow.
struct AlphaFormat {
    int bytes_per_pixel = 4;
    int alpha_byte = 3;   ///< Which of those is the alpha.
    int threshold = 128;  ///< The least alpha of a solid pixel.
};

namespace detail {

// A PixelMask as the tests see it. Its edges serve all but the overlap of two masks on one grid.
template <class T>
struct MaskForm : EdgeTree<T> {
    Bitmap bitmap;
    bool is_on_grid = true;  // Whether it is neither turned nor scaled.
    unsigned mirror = Bitmap::plain;
    Vec2<T> first_solid{};  // The corner of its bounds, in the pixels of the mirrored bitmap.
    Aabb<T> solid{};        // Its bounds before any placing.

    MaskForm placed(const Transform<T>& by) const {
        if (this->is_valid() && !this->can_share(by))
            fail(
                "hantei: an integer PixelMask can only be moved and mirrored, within its type's range; give "
                "it floating coordinates");
        MaskForm form = *this;
        static_cast<EdgeTree<T>&>(form) = EdgeTree<T>::placed(by);
        const Transform<T>& all = form.transform();
        form.is_on_grid = all.keeps_grid();
        form.mirror = (all.x_axis.x < 0 ? Bitmap::in_x : Bitmap::plain) |
                      (all.y_axis.y < 0 ? Bitmap::in_y : Bitmap::plain);
        form.first_solid = {
            all.x_axis.x < 0 ? static_cast<T>(static_cast<T>(bitmap.width()) - solid.x2) : solid.x1,
            all.y_axis.y < 0 ? static_cast<T>(static_cast<T>(bitmap.height()) - solid.y2) : solid.y1};
        return form;
    }
};

}  // namespace detail

/// The union of a sprite's solid pixels. Pixel (x, y) is the unit square from (x, y) to (x + 1, y + 1), in
/// raw units for a fixed-point type, until it is placed. With no solid pixel it is invalid.
///
/// It acts as the `Outline` of those squares, and shares its memory likewise. Two masks that are neither
/// turned nor scaled are tested 64 pixels at a time; with `Edges::open` they hit when they share a pixel.
/// Turning or scaling one with integer coordinates raises `Error`.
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

template <class T>
struct ShapeTraits<PixelMask<T>> : detail::SolidShapeTraits<PixelMask<T>, T> {};
template <class T>
struct ShapeTraits<detail::MaskForm<T>> : ShapeTraits<detail::EdgeTree<T>> {};

}  // namespace hantei
