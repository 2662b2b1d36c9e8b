/// Seeing what happened: shapes and results as text, shapes as lines, sets as a picture, and why a pair hits
/// or does not. `<hantei/hantei.hpp>` does not include it.
#pragma once

#include "debug/draw.hpp"
#include "hantei.hpp"
