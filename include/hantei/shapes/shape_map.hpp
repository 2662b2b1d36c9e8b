#pragma once
#include "place.hpp"
