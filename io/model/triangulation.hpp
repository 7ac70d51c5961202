#pragma once

#include <flinch/surface.hpp>

namespace flinch::io {

/// Appends n - 2 triangles for a polygon of n >= 3 corners, as indices into `corners`, wound as it is. It may
/// be concave, a little warped, or have holes that are joined to its outline. One that crosses itself still
/// gets triangles that span its edges, but they overlap.
void triangulate(std::span<const Float3> corners, std::vector<std::uint32_t>& triangles);

}  // namespace flinch::io
