// Every shape, and every test between two.
#pragma once

#include "../shapes/compound.hpp"
#include "../shapes/outline.hpp"
#include "../shapes/pixel_mask.hpp"
#include "../shapes/place.hpp"
#include "../shapes/plain.hpp"
#include "../shapes/polygon.hpp"
#include "../shapes/shape_traits.hpp"
#include "compiled.hpp"
#include "contact.hpp"
#include "contains.hpp"
#include "distance.hpp"
#include "overlaps.hpp"
#include "solids.hpp"
#include "spin.hpp"
#include "sweep.hpp"
