#pragma once
#include "snapshot.hpp"
