/// `Vec2`, `Aabb` and the plain shapes, without any test between them. It compiles quickly, so it suits a
/// game's own headers.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "core/aabb.hpp"
#include "shapes/plain.hpp"

HANTEI_DETAIL_END_HEADER
#endif
