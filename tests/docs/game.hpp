// The names that each page's C++ leaves to the reader's game.
#pragma once

#include <cstdio>

#include <flinch/flinch.hpp>

namespace games_page {
void* SDL_GL_GetProcAddress(const char* name);
void explode(flinch::Vec2 at);
extern flinch::Vec2 at, mouse;
extern flinch::View view;
extern flinch::Distortion distortion;
extern double seconds, camera;
extern int width, height;
}  // namespace games_page

namespace models_page {
extern flinch::Scene scene;
extern flinch::GlRenderer renderer;
extern flinch::Mesh mesh;
extern flinch::Hit hit;
extern flinch::Camera camera;
extern float *positions, *normals;
extern std::size_t stride;
}  // namespace models_page
