#pragma once
#include "scratch.hpp"
