#include <SFML/Graphics/Rect.hpp>

#include <hantei/adapters/sfml2.hpp>
#include <hantei/shapes.hpp>

#include "agreement.hpp"

TEST_CASE("half-open edges agree with SFML 2") {
    const auto intersects = [](auto& p, auto& q) { return p.intersects(q); };
    require_agreement<sf::IntRect>(hantei::Edges::half_open, 1, intersects);
    require_agreement<sf::FloatRect>(hantei::Edges::half_open, 0.1F, intersects);
}

TEST_CASE("SFML's rectangles are shapes, and its vectors are points and motions") {
    const auto hit = hantei::sweep(sf::Vector2f(0, 5), sf::Vector2f(8, 0), sf::FloatRect(4, 0, 2, 10));
    REQUIRE(hit);
    CHECK(hit->time == 0.5F);
}
