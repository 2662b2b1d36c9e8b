// The screen and the keyboard, through SDL2.
#pragma once

#include <SDL.h>

#include <algorithm>
#include <stdexcept>

#include "canvas.hpp"

class Window {
public:
    Window() {
        require(SDL_Init(SDL_INIT_VIDEO) == 0);
        // X11 takes pixels directly. Without a GPU, a detour through OpenGL would cost more than the game.
        if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0)
            SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
        window_ = SDL_CreateWindow("hantei: bullet hell", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   Canvas::width, Canvas::height, 0);
        require(window_ != nullptr);
    }
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window() {
        SDL_DestroyWindow(window_);
        SDL_Quit();
    }

    void show(const Canvas& canvas) {
        SDL_Surface* const screen = SDL_GetWindowSurface(window_);
        require(screen != nullptr);
        SDL_ConvertPixels(std::min(screen->w, Canvas::width), std::min(screen->h, Canvas::height),
                          SDL_PIXELFORMAT_RGB888, canvas.pixels(), Canvas::width * sizeof(Color),
                          screen->format->format, screen->pixels, screen->pitch);
        SDL_UpdateWindowSurface(window_);
    }

    // The next key that went down, or SDLK_UNKNOWN. Closing the window counts as escape.
    static SDL_Keycode next_key() {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (event.type == SDL_QUIT) return SDLK_ESCAPE;
            if (event.type == SDL_KEYDOWN && event.key.repeat == 0) return event.key.keysym.sym;
        }
        return SDLK_UNKNOWN;
    }

    static Input held_keys() {
        const auto is_held = [](SDL_Keycode key) {
            return SDL_GetKeyboardState(nullptr)[SDL_GetScancodeFromKey(key)] != 0;
        };
        const auto axis = [&](SDL_Keycode less, SDL_Keycode more) {
            return static_cast<float>(is_held(more) - is_held(less));
        };
        return {{axis(SDLK_LEFT, SDLK_RIGHT), axis(SDLK_UP, SDLK_DOWN)},
                is_held(SDLK_z),
                is_held(SDLK_x),
                is_held(SDLK_LSHIFT) || is_held(SDLK_RSHIFT)};
    }

private:
    static void require(bool has_succeeded) {
        if (!has_succeeded) throw std::runtime_error(SDL_GetError());
    }

    SDL_Window* window_ = nullptr;
};
