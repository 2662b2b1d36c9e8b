/// Everything but threads and the adapters for engines.
#pragma once

#include "hitcheck.hpp"
#include "index.hpp"
