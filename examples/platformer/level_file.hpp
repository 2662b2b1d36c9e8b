// Reads a level. level.txt describes the format.
#pragma once

#include <string>

#include "world.hpp"

// The path of level.txt.
extern const char* const default_level;

// Throws a `std::runtime_error` that names the file, the line and what is wrong with it.
World load_level(const std::string& path);
