#pragma once
#include "../core/quad.hpp"
