// The autopilot plays each scene. Fails unless each is sound in every frame, and scores.
// Usage: samples_headless [frames]
#include <cstdio>
#include <cstdlib>

#include "scene.hpp"

int main(int argc, char** argv) {
    const int frames = argc > 1 ? std::atoi(argv[1]) : 3000;
    if (frames <= 0) {
        std::fputs("usage: samples_headless [frames]\n", stderr);
        return 2;
    }
    for (const Sample& sample : samples) {
        const std::unique_ptr<Scene> scene = sample.make();
        for (int frame = 0; frame < frames; ++frame) {
            scene->play_frame(scene->autopilot());
            if (scene->is_sound()) continue;
            std::printf("%s went wrong in frame %d.\n", sample.name, frame);
            return 1;
        }
        std::printf("%s: a score of %d in %d frames\n", sample.name, scene->score, frames);
        if (scene->score == 0) return 1;
    }
    return 0;
}
