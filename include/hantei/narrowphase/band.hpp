#pragma once
#include "swept_bounds.hpp"
