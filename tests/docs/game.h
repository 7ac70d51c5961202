/* The names that the manual's C leaves to the reader's game. */
#pragma once

#include <stdio.h>

#include <flinch/flinch.h>

enum { WIDTH = 640, HEIGHT = 360 };

void SDL_Log(const char* format, ...);

extern struct Frame {
    void* pixels;
    int pitch;
}* frame;
extern struct Ball {
    double x, y;
} ball;
extern int bounces;
extern double seconds;
