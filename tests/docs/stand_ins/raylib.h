// A stand-in with the types of raylib that the manual uses.
#pragma once

struct Vector2 {
    float x, y;
};

struct Rectangle {
    float x, y, width, height;
};
