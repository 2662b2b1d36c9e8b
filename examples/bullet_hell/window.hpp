// The screen and the keyboard, through SDL2.
#pragma once

#include <SDL.h>

#include <stdexcept>

#include "canvas.hpp"

class Window {
public:
    Window() {
        require(SDL_Init(SDL_INIT_VIDEO) == 0);
        require(SDL_CreateWindowAndRenderer(Canvas::width, Canvas::height, SDL_WINDOW_RESIZABLE, &window_,
                                            &renderer_) == 0);
        SDL_SetWindowTitle(window_, "hantei: bullet hell");
        SDL_RenderSetLogicalSize(renderer_, Canvas::width, Canvas::height);
        texture_ = SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                     Canvas::width, Canvas::height);
        require(texture_ != nullptr);
    }
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window() {
        SDL_DestroyRenderer(renderer_);
        SDL_DestroyWindow(window_);
        SDL_Quit();
    }

    void show(const Canvas& canvas) {
        SDL_UpdateTexture(texture_, nullptr, canvas.pixels(), Canvas::width * sizeof(Color));
        SDL_RenderClear(renderer_);
        SDL_RenderCopy(renderer_, texture_, nullptr, nullptr);
        SDL_RenderPresent(renderer_);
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
    SDL_Renderer* renderer_ = nullptr;
    SDL_Texture* texture_ = nullptr;
};
