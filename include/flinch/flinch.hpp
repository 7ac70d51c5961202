#pragma once

// The whole C++ interface.
#include <flinch/cpu_renderer.hpp>
#include <flinch/distortion.hpp>
#include <flinch/effects.hpp>
#include <flinch/gestures.hpp>
#include <flinch/gl_renderer.hpp>
#include <flinch/image_buffer.hpp>
#include <flinch/json.hpp>
#include <flinch/limits.hpp>
#include <flinch/parameters.hpp>
#include <flinch/scene.hpp>
#include <flinch/spring.hpp>
#include <flinch/surface.hpp>
#include <flinch/yuv.hpp>
