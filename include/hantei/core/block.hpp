#pragma once
#include "memory.hpp"
