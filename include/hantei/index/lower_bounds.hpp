#pragma once
#include "best_first.hpp"
