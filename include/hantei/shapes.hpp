// Shapes beyond boxes, and the exact tests between them.
#pragma once

#include "contacts.hpp"
#include "geometry/compound.hpp"
#include "geometry/contact.hpp"
#include "geometry/distance.hpp"
#include "geometry/overlaps.hpp"
#include "geometry/place.hpp"
#include "geometry/polygon.hpp"
#include "geometry/primitives.hpp"
#include "geometry/shape_traits.hpp"
#include "geometry/sweep.hpp"
#include "geometry/vec2.hpp"
