#pragma once

#include "world.hpp"

// What a fair player would press now.
Input autopilot(const World& world);
