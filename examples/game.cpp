// A small OpenGL game. The camera scrolls over a mine field, mines go off, and a click sets off more.
// The lines marked "Flinch" are all that the explosions take.
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include <SDL.h>
#include <epoxy/gl.h>

#include <flinch/flinch.hpp>

namespace {

struct Rgb {
    float red, green, blue;
};

/// Old-style GL keeps the drawing short. Flinch is as happy in a core profile.
void box(double x, double y, double width, double height, Rgb color) {
    glColor3f(color.red, color.green, color.blue);
    glRectd(x, y, x + width, y + height);
}

void look_at(double left, int width, int height) {
    glLoadIdentity();
    glOrtho(left, left + width, height, 0, -1, 1);
}

void draw_ground(double left, int width, int height) {
    constexpr int tile = 40;
    glClearColor(0.16F, 0.36F, 0.52F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int column = static_cast<int>(left) / tile; column * tile < left + width; ++column) {
        for (int row = 0; row * tile < height; ++row) {
            const auto shade =
                static_cast<float>(0.5 + 0.5 * std::sin(column * 0.35 + 2 * std::sin(row * 0.4)));
            box(column * tile + 1, row * tile + 1, tile - 2, tile - 2,
                {0.04F + 0.05F * shade, 0.09F + 0.13F * shade, 0.20F + 0.12F * shade});
        }
    }
}

void play(SDL_Window* window) {
    flinch::Scene scene;                                 // Flinch
    flinch::GlRenderer renderer(SDL_GL_GetProcAddress);  // Flinch
    const auto explode = [&](flinch::Vec2 at) {
        scene.emit(flinch::Shockwave{.center = at, .duration = 1, .drag = 2, .tint = {3, 2, 1.2}});  // Flinch
    };

    std::minstd_rand random(std::random_device{}());
    std::vector<flinch::Vec2> mines;
    int laid_until = 0;
    double camera = 0;
    int score = 0;
    int width = 0;
    int height = 0;
    flinch::Distortion distortion;  // Flinch
    for (Uint64 last = SDL_GetTicks64();;) {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (event.type == SDL_QUIT) return;
            if (event.type != SDL_MOUSEBUTTONDOWN) continue;
            // A click hits what is seen under it, however the picture is bent.
            const flinch::Vec2 mouse{static_cast<double>(event.button.x),
                                     static_cast<double>(event.button.y)};
            const flinch::View view{.pan = {camera, 0}};      // Flinch
            distortion.update(scene, {width, height}, view);  // Flinch
            explode(distortion.screen_to_world(mouse));       // Flinch
        }
        const Uint64 now = SDL_GetTicks64();
        const double seconds = static_cast<double>(now - last) / 1000;
        last = now;

        SDL_GetWindowSize(window, &width, &height);
        camera += 140 * seconds;
        for (; laid_until < camera + width + 20; laid_until += 22)
            mines.push_back({static_cast<double>(laid_until),
                             60.0 + static_cast<double>(random() % 2000) / 2000 * (height - 80)});
        std::erase_if(mines, [&](flinch::Vec2 mine) {
            const bool goes_off = mine.x < camera + width * (0.25 + std::fmod(mine.y, 10) / 18);
            if (goes_off && scene.time() > 0) explode(mine);
            score += goes_off ? 1 : 0;
            return goes_off;
        });

        glViewport(0, 0, width, height);
        look_at(camera, width, height);
        draw_ground(camera, width, height);
        for (const flinch::Vec2 mine : mines) box(mine.x - 7, mine.y - 7, 14, 14, {1, 0.3F, 0.4F});

        scene.advance(seconds);                                                   // Flinch
        if (auto drawn = renderer.render(scene, {.pan = {camera, 0}}); !drawn) {  // Flinch
            static_cast<void>(std::fprintf(stderr, "%s\n", drawn.error().message.c_str()));
        }

        // Drawn afterwards, so it stays straight.
        look_at(0, width, height);
        box(16, 16, 304, 24, {1, 1, 1});
        box(18, 18, 300, 20, {0.05F, 0.05F, 0.1F});
        box(18, 18, score % 100 * 3, 20, {1, 0.8F, 0.2F});
        SDL_GL_SwapWindow(window);
    }
}

}  // namespace

int main(int, char**) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window* const window = SDL_CreateWindow("Mine field", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                                960, 540, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    if (window == nullptr || SDL_GL_CreateContext(window) == nullptr) {
        static_cast<void>(std::fprintf(stderr, "%s\n", SDL_GetError()));
        return 1;
    }
    SDL_GL_SetSwapInterval(1);
    play(window);
    SDL_Quit();
    return 0;
}
