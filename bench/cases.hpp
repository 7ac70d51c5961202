#pragma once

#include <string>
#include <vector>

#include <flinch/surface.hpp>

#include "bench/frames.hpp"

// Inputs beyond the five workloads. Each is timed on the second after time 0.
namespace flinch::bench {

struct Case {
    std::string name;
    Scene scene;
    FrameKind frames{};
};

/// Each effect, over the whole frame.
std::vector<Case> whole_frame_cases();

/// The few workload with each option of a scene or a wave.
std::vector<Case> option_cases();

/// Hair-thin and frame-wide rings, crowds of waves and of maps, waves far off screen, and rough maps.
std::vector<Case> extreme_cases();

/// The few workload from 64x64 to 8K.
std::vector<Case> size_cases();

/// The few workload in each pixel format.
std::vector<Case> format_cases();

/// Those of them that a texture can hold.
std::vector<Case> texture_cases();

/// As many small waves as the storm workload has, or another count.
Scene storm_of(int count, unsigned seed = 1);

Scene few_with_smooth_filter();
Scene downpour();

/// As three.js's PlaneGeometry, with normals and texture coordinates.
Mesh grid_mesh(std::uint32_t side);

}  // namespace flinch::bench
