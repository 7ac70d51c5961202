#pragma once

#include <random>
#include <vector>

#include "tests/support/reference.hpp"

namespace flinch::test {

class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}

    double real(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_()) * 0x1p-32;
    }

    /// Even in the logarithm.
    double magnitude(double low, double high) { return low * std::pow(high / low, real(0, 1)); }

    int integer(int low, int high) { return static_cast<int>(std::floor(real(low, high + 1))); }
    bool chance(double probability) { return real(0, 1) < probability; }

    template <class Enum>
    Enum choice(Enum last) {
        return static_cast<Enum>(integer(0, static_cast<int>(last)));
    }

private:
    std::mt19937 engine_;
};

/// Every layout, depth and kind of alpha.
std::vector<PixelFormat> all_formats();

/// Odd sizes: mostly small, and sometimes tiny or very wide.
Size random_size(Random& random);

/// A few shock waves and offset maps, most of them visible in the frame.
Case random_case(Random& random, Size frame);

/// The same for every effect that the reference knows, with outlines, masks, springs, light and both filters.
Case rich_case(Random& random, Size frame);

/// Dozens of small maps, each in an area or a mask of its own, among a few waves.
Case crowded_case(Random& random, Size frame);

/// Rings that single precision finds hard, each with its frame: zoomed 100 times, or huge and thin.
std::vector<std::pair<Case, Size>> precision_cases();

/// Parameters from the far ends of their ranges. The picture may be anything, but must be safe to draw.
Case extreme_case(Random& random, Size frame);
Case stretched(Random& random, Case test);

}  // namespace flinch::test
