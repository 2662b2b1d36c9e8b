#pragma once
#include "aabb.hpp"
