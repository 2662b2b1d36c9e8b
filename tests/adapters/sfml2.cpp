#include <SFML/Graphics/Rect.hpp>

#include <hantei/adapters/sfml2.hpp>

#include "agreement.hpp"

TEST_CASE("half-open edges agree with SFML 2") {
    const auto intersects = [](auto& p, auto& q) { return p.intersects(q); };
    require_agreement<sf::IntRect>(hantei::Edges::half_open, 1, intersects);
    require_agreement<sf::FloatRect>(hantei::Edges::half_open, 0.1F, intersects);
}
