// The contenders that are compiled apart, each with its own flags. Each library is used the fastest way it
// offers.
#pragma once

#include <memory>

#include "contender.hpp"

namespace race {

std::unique_ptr<Contender> make_cgal();
std::unique_ptr<Contender> make_boost_rtree();
std::unique_ptr<Contender> make_box2d();
std::unique_ptr<Contender> make_bullet();
std::unique_ptr<Contender> make_expert(Order order);
std::unique_ptr<Contender> make_hantei(Order order);

}  // namespace race
