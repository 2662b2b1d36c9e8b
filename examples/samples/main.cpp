// Four small games; the keys are on screen. Usage: samples [frames [prefix]] With a number of frames the
// autopilot plays each scene that long, and with a prefix it saves a picture of each.
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "../common/window.hpp"
#include "scene.hpp"

namespace {

constexpr Color night = 0x101420;

void show(Window& window, Canvas& canvas, const Sample& sample, const Scene& scene) {
    canvas.clear(night);
    scene.draw(canvas);
    canvas.write(8, 6, std::string(sample.name) + "  SCORE " + std::to_string(scene.score), white, night);
    canvas.write(8, 28, std::string(sample.keys) + "  1-4: SCENE  A: AUTOPILOT", grey, night);
    window.show(canvas);
}

void play_by_hand(Window& window, Canvas& canvas) {
    const Sample* sample = samples.data();
    std::unique_ptr<Scene> scene = sample->make();
    for (bool is_autopilot = false;; window.wait_for_next_frame()) {
        for (SDL_Keycode key; (key = Window::next_key()) != SDLK_UNKNOWN;) {
            if (key == SDLK_ESCAPE) return;
            if (key == SDLK_a) is_autopilot = !is_autopilot;
            if (key < SDLK_1 || key > SDLK_4) continue;
            sample = samples.data() + (key - SDLK_1);
            scene = sample->make();
        }
        const Input keys{{Window::axis(SDLK_LEFT, SDLK_RIGHT), Window::axis(SDLK_UP, SDLK_DOWN)},
                         Window::is_held(SDLK_SPACE)};
        scene->play_frame(is_autopilot ? scene->autopilot() : keys);
        show(window, canvas, *sample, *scene);
    }
}

void play_each(Window& window, Canvas& canvas, int frames, const char* prefix) {
    for (const Sample& sample : samples) {
        const std::unique_ptr<Scene> scene = sample.make();
        for (int frame = 0; frame < frames; ++frame) scene->play_frame(scene->autopilot());
        show(window, canvas, sample, *scene);
        if (prefix) window.save_bmp((prefix + std::string(sample.name) + ".bmp").c_str());
    }
}

}  // namespace

int main(int argc, char** argv) {
    const int frames = argc > 1 ? std::atoi(argv[1]) : 0;
    if (argc > 1 && frames <= 0) {
        std::fputs("usage: samples [frames [prefix]]\n", stderr);
        return 2;
    }
    try {
        Window window("hantei: samples");
        Canvas canvas;
        frames > 0 ? play_each(window, canvas, frames, argc > 2 ? argv[2] : nullptr)
                   : play_by_hand(window, canvas);
    } catch (const std::runtime_error& error) {
        std::fprintf(stderr, "samples: %s\n", error.what());
        return 1;
    }
    return 0;
}
