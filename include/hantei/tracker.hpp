/// `Tracker`, for enter, stay and exit events, with the box check.
#pragma once

#include "check/tracker.hpp"
#include "hitcheck.hpp"
