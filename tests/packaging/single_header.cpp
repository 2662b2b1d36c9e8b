// What a user of the one-file header builds. It calls both tables of kernels, and the narrow phase.
#include <hantei/hantei.hpp>

#include <vector>

#ifdef HANTEI_WITH_SDL
static_assert(sizeof(hantei::detail::SdlTraits<int>) > 0, "the adapter is there");
#endif

int main() {
    std::vector<hantei::Aabb<int>> row(100);
    int x = 0;
    for (hantei::Aabb<int>& box : row) box = hantei::Aabb<int>::from_xywh(x += 10, 0, 10, 10);
    const hantei::Index index{row};
    const bool is_right = hantei::hitcheck_count_self(row).hits == row.size() - 1 &&
                          index.query_any(hantei::Circle<int>{{55, 12}, 2}) &&
                          !index.query_any(hantei::Circle<int>{{55, 13}, 2});
    return is_right ? 0 : 1;
}

// A second include adds nothing, or with HANTEI_SEPARATE_COMPILATION the broad phase.
#define HANTEI_IMPLEMENTATION
#include <hantei/hantei.hpp>
