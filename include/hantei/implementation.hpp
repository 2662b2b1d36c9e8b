/// The part of hantei that can be compiled once. With `HANTEI_SEPARATE_COMPILATION` defined in every file of
/// a program, exactly one file includes this. Without that macro it changes nothing.
#pragma once

#include "broadphase/definitions.hpp"
#include "spatial/definitions.hpp"
