// The value of --wave is read and drawn. The command line's other small languages get the same text.
#include "apps/cli/arguments.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace flinch::fuzz {
namespace {

void draw_wave(std::string_view text) {
    const cli::EffectArgument argument = cli::parse_wave(text);
    const Shockwave wave{.center = argument.place.value_or(Point{}), .start = argument.start.value_or(0)};
    Scene scene;
    scene.add(wave).value();
    if (scene.seek(wave.start + 0.3)) expect_draws(scene, {19, 9}, {Channels::gray, Sample::f32});
}

void read_time(std::string_view text) { Scene().seek(cli::parse_seconds(text)).value(); }

void read_size(std::string_view text) { Distortion().update({}, cli::parse_size(text)).value(); }

void read_frames(std::string_view text) {
    const auto [first, end] = cli::parse_frames(text);
    expect(first < end && end <= io::most_clip_frames, "a range holds a frame");
}

}  // namespace
}  // namespace flinch::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace flinch::fuzz;
    for (const auto read : {draw_wave, read_time, read_size, read_frames}) {
        try {
            read({reinterpret_cast<const char*>(data), size});
        } catch (const flinch::cli::UsageError& error) {
            expect(std::string_view(error.what()).starts_with("got \""), "a refusal quotes the value");
        }
    }
    return 0;
}
