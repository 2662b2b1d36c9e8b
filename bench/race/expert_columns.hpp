// Boxes as four columns of floats, which is how every expert tests a vector of them at once.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "expert_lanes.hpp"
#include "scenes.hpp"

namespace race::expert {

// Work is done in batches of this many boxes or hits, so that it stays in the first-level cache.
constexpr size_t batch = 256;

// Place k holds the box of objects[order[k]], or of objects[k] if there is no order. A vector of NaNs, which
// meet nothing, follows the last box, so that no loop needs a tail.
struct Columns {
    float *x1, *y1, *x2, *y2;
    size_t size;
    const Object* objects;
    const u32* order;

    // Box k, in every lane.
    Boxes one(size_t k) const { return {splat(x1[k]), splat(y1[k]), splat(x2[k]), splat(y2[k])}; }

    // Boxes k, k + 1 and so on.
    Boxes from(size_t k) const { return {load(x1 + k), load(y1 + k), load(x2 + k), load(y2 + k)}; }

    u32 object_index(u32 k) const { return order ? order[k] : k; }
};

// Copies the boxes of `count` objects into `room`, which the result points into.
inline Columns gather(std::vector<float>& room, const Object* objects, size_t count,
                      const u32* order = nullptr) {
    // Each column starts on a cache line, and has a line to spare for the NaNs.
    constexpr size_t line_bytes = 64;
    constexpr size_t line = line_bytes / sizeof(float);
    const size_t pitch = (count + 2 * line - 1) / line * line;
    if (room.size() < 4 * pitch + line) room.resize(4 * pitch + line);
    const size_t bytes_to_line = (0 - reinterpret_cast<std::uintptr_t>(room.data())) % line_bytes;
    float* const first = room.data() + bytes_to_line / sizeof(float);
    const Columns to{first, first + pitch, first + 2 * pitch, first + 3 * pitch, count, objects, order};

    const auto copy = [to, count](auto object_at) {
        size_t k = 0;
#ifdef __AVX__
        for (; k + lanes <= count; k += lanes) {
            const Boxes boxes = load_boxes(object_at, k);
            store_aligned(to.x1 + k, boxes.x1);
            store_aligned(to.y1 + k, boxes.y1);
            store_aligned(to.x2 + k, boxes.x2);
            store_aligned(to.y2 + k, boxes.y2);
        }
#endif
        for (; k < count; ++k) {
            to.x1[k] = object_at(k)->x1;
            to.y1[k] = object_at(k)->y1;
            to.x2[k] = object_at(k)->x2;
            to.y2[k] = object_at(k)->y2;
        }
    };
    if (order) {
        copy([=](size_t k) { return objects + order[k]; });
    } else {
        copy([=](size_t k) { return objects + k; });
    }
    for (float* column : {to.x1, to.y1, to.x2, to.y2}) std::fill_n(column + count, lanes, NAN);
    return to;
}

// Calls visit(columns, index of their first object) for each batch of the set.
template <class Visit>
void in_batches(std::vector<float>& room, const Objects& set, Visit visit) {
    for (size_t first = 0; first < set.size(); first += batch) {
        visit(gather(room, &set[first], std::min(batch, set.size() - first)), first);
    }
}

}  // namespace race::expert
