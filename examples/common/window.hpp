// The screen and the keyboard, through SDL2.
#pragma once

#include <SDL.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "canvas.hpp"

class Window {
public:
    explicit Window(const char* title) {
        require(SDL_Init(SDL_INIT_VIDEO) == 0);
        // X11 takes pixels directly. Without a GPU, a detour through OpenGL would cost more than the game.
        if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0)
            SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
        window_ = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, Canvas::width,
                                   Canvas::height, 0);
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

    // Saves what was shown last.
    void save_bmp(const char* path) { require(SDL_SaveBMP(SDL_GetWindowSurface(window_), path) == 0); }

    // Keeps a loop at 60 frames a second. Time that was lost is not made up.
    void wait_for_next_frame() {
        constexpr std::chrono::microseconds frame_length{1'000'000 / 60};
        due_ = std::max(due_ + frame_length, std::chrono::steady_clock::now());
        std::this_thread::sleep_until(due_);
    }

    // The next key that went down, or SDLK_UNKNOWN. Closing the window counts as escape.
    static SDL_Keycode next_key() {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (event.type == SDL_QUIT) return SDLK_ESCAPE;
            if (event.type == SDL_KEYDOWN && event.key.repeat == 0) return event.key.keysym.sym;
        }
        return SDLK_UNKNOWN;
    }

    static bool is_held(SDL_Keycode key) {
        return SDL_GetKeyboardState(nullptr)[SDL_GetScancodeFromKey(key)] != 0;
    }

    // -1, 0 or 1, from a pair of keys.
    static float axis(SDL_Keycode less, SDL_Keycode more) {
        return static_cast<float>(is_held(more) - is_held(less));
    }

private:
    static void require(bool has_succeeded) {
        if (!has_succeeded) throw std::runtime_error(SDL_GetError());
    }

    SDL_Window* window_ = nullptr;
    std::chrono::steady_clock::time_point due_ = std::chrono::steady_clock::now();
};
