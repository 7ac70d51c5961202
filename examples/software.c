/* A software-rendered game in plain C: a ball bounces around a room, and each bounce or click sends out a
 * wave. The lines marked "Flinch" are all that the waves take. */

#include <SDL.h>

#include <flinch/flinch.h>

enum { WIDTH = 640, HEIGHT = 360, BRICK = 20, BALL = 9 };

typedef struct Ball {
    double x, y, speed_x, speed_y;
} Ball;

/* Returns whether it bounced. */
static int move(double* position, double* speed, double limit, double seconds) {
    *position += *speed * seconds;
    if ((*position > BALL || *speed > 0) && (*position < limit - BALL || *speed < 0)) return 0;
    *speed = -*speed;
    return 1;
}

static void draw(SDL_Surface* frame, const Ball* ball) {
    for (int y = 0; y < HEIGHT; ++y) {
        Uint8* pixel = (Uint8*)frame->pixels + (ptrdiff_t)y * frame->pitch;
        for (int x = 0; x < WIDTH; ++x, pixel += 3) {
            const int is_ball = (x - ball->x) * (x - ball->x) + (y - ball->y) * (y - ball->y) < BALL * BALL;
            const int is_mortar = y % BRICK < 2 || (x + y / BRICK % 2 * BRICK) % (2 * BRICK) < 2;
            pixel[0] = is_ball ? 255 : is_mortar ? 40 : 150 - y / 6;
            pixel[1] = is_ball ? 240 : is_mortar ? 30 : 64;
            pixel[2] = is_ball ? 160 : is_mortar ? 44 : 56 + y / 6;
        }
    }
}

int main(int, char**) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window* window =
        SDL_CreateWindow("Bounce", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, 0);
    SDL_Surface* frame = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
    if (window == nullptr || frame == nullptr) {
        SDL_Log("%s", SDL_GetError());
        return 1;
    }

    flinch_scene* scene = flinch_scene_new(); /* Flinch */
    flinch_cpu* renderer = flinch_cpu_new(1); /* Flinch */
    const flinch_image image = {.pixels = frame->pixels,
                                .width = WIDTH,
                                .height = HEIGHT,
                                .stride = frame->pitch,
                                .channels = FLINCH_RGB}; /* Flinch */

    Ball ball = {100, 100, 310, 240};
    bool is_running = true;
    for (Uint64 last = SDL_GetTicks64(); is_running; SDL_Delay(10)) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT) is_running = false;
            if (event.type == SDL_MOUSEBUTTONDOWN)
                flinch_scene_emit_at(scene, nullptr, event.button.x, event.button.y, nullptr); /* Flinch */
        }
        const Uint64 now = SDL_GetTicks64();
        const double seconds = (double)(now - last) / 1000;
        last = now;

        const int bounces =
            move(&ball.x, &ball.speed_x, WIDTH, seconds) + move(&ball.y, &ball.speed_y, HEIGHT, seconds);
        if (bounces > 0) flinch_scene_emit_at(scene, nullptr, ball.x, ball.y, nullptr); /* Flinch */
        draw(frame, &ball);

        flinch_scene_advance(scene, seconds);                                           /* Flinch */
        if (flinch_cpu_render(renderer, scene, &image, &image, nullptr) != FLINCH_OK) { /* Flinch */
            SDL_Log("%s", flinch_last_error());
        }
        SDL_BlitSurface(frame, nullptr, SDL_GetWindowSurface(window), nullptr);
        SDL_UpdateWindowSurface(window);
    }

    flinch_cpu_free(renderer); /* Flinch */
    flinch_scene_free(scene);  /* Flinch */
    SDL_FreeSurface(frame);
    SDL_Quit();
    return 0;
}
