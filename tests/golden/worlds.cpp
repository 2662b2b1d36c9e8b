// The bits of answers about wrapped sets, maps with no bounds, and slopes of pixels.
#include <cstdint>
#include <cstring>
#include <hantei/hantei.hpp>
#include <optional>
#include <vector>

#include "ledger.hpp"
#include "support/random.hpp"

golden::Ledger golden::check_worlds() {
    using Point = hantei::Vec2<float>;
    using Circle = hantei::Circle<float>;
    Ledger ledger;
    const auto add = [&](auto... each) {
        for (const double number : {static_cast<double>(each)...}) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, &number, sizeof bits);
            ledger.add(bits);
        }
    };
    support::Random random(20);
    const auto number = [&](int low, int high) { return static_cast<float>(random.between(low, high)) / 10; };
    const auto point = [&] { return Point{number(-900, 900), number(-900, 900)}; };
    const auto map = hantei::tiles(Point{3.3F, 2.1F}, [](int column, int row) {
        return (column * 7 + row * row) % 5 == 0 ? std::optional(hantei::Aabb<float>{-1.1F, 0, 4.7F, 3})
                                                 : std::nullopt;
    });
    for (int round = 0; round < 40; ++round) {
        std::vector<Circle> rocks(30);
        for (Circle& rock : rocks) rock = {point(), number(0, 60)};
        const auto all = hantei::wrapped(rocks, hantei::Aabb<float>{-7.7F, 0.1F, 60.3F, 45.9F});
        hantei::hitcheck_contacts_self(all,
                                       [&](Circle& /*p*/, Circle& /*q*/, const hantei::Contact<float>& push) {
                                           add(push.depth, push.normal.x);
                                       });
        const Point from = point(), motion = point();
        if (const auto hit = hantei::raycast(all, from, motion)) add(hit->time, hit->index);
        if (const auto hit = hantei::raycast(map, from, motion)) add(hit->time, hit->object.column);
        if (const auto normal = hantei::surface_normal(map, from, 4)) add(normal->x, normal->y);
    }
    return ledger;
}
