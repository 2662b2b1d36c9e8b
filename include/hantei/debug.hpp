/// Seeing what happened: shapes and results as text, shapes as lines, sets as a picture, and why a pair hits
/// or does not. `<hantei/hantei.hpp>` does not include it.
#pragma once

#include "debug/draw.hpp"
#include "debug/explain.hpp"
#include "debug/svg.hpp"
#include "debug/text.hpp"
#include "hantei.hpp"
