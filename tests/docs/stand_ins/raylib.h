// A stand-in with the one type of raylib that the guide uses.
#pragma once

struct Rectangle {
    float x, y, width, height;
};
