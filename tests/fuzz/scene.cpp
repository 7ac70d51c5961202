// A scene file is read, saved, drawn on a picture and laid on a mesh. The last bytes say when, and on what.
#include <random>

#include "tests/fuzz/fuzzing.hpp"

namespace flinch::fuzz {
namespace {

constexpr std::size_t choice_bytes = 4;

void expect_bends(const Scene& scene) {
    Surface surface = Surface::prepare({make_mesh(Shape::cube)}, {.subdivide = false}).value();
    std::vector<Float3> vectors(2 * surface.vertex_count());
    surface.deform(scene, {vectors.data(), &vectors[surface.vertex_count()], surface.vertex_count()}).value();
    for (const auto& [x, y, z] : vectors)
        expect(std::isfinite(x) && std::isfinite(y) && std::isfinite(z), "every vertex is finite");
    static_cast<void>(surface.pick(scene, surface.camera(scene, {9, 9}).ray({4, 4})));
}

void play(std::string_view text, std::span<const std::uint8_t> choices) {
    auto scene = scene_from_json(text, load_map);
    if (!scene) return expect(!scene.error().message.empty(), "a refusal has a message");
    expect_reads_back(to_json(*scene));
    if (is_downpour(*scene)) return;

    const Size size{1 + choices[0] % 70, 1 + choices[1] % 20};
    const PixelFormat format{static_cast<Channels>(choices[2] % 6), static_cast<Sample>(choices[2] / 6 % 3),
                             static_cast<Alpha>(choices[2] / 18 % 2)};
    const double start = scene->effects().empty() ? 0 : start_of(scene->effects()[0].effect);
    const double time = choices[3] == 0 ? scene->poster_time(size) : start + std::pow(1.2, choices[3] - 110);
    if (!scene->seek(time)) return;
    expect_draws(*scene, size, format);
    expect_bends(*scene);
}

/// Changing bytes seldom turns one number into another at the far end of its range.
void replace_a_number(std::string& text, std::minstd_rand& random) {
    const std::size_t first = text.find_first_of("-0123456789", random() % text.size());
    if (first == std::string::npos) return;
    constexpr std::array sizes{"0", "5e-324", "1e-300", "1e-40", "1e-12", "1e-6", "0.001", "0.5", "0.9",
                               "1", "2",      "16",     "100",   "360",   "1000", "1e6",   "1e9", "1e12"};
    const std::string sign = random() % 4 == 0 ? "-" : "";
    text.replace(first, text.find_first_not_of("-+.e0123456789", first) - first,
                 sign + sizes[random() % sizes.size()]);
}

}  // namespace
}  // namespace flinch::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
    std::minstd_rand random(seed);
    if (size <= flinch::fuzz::choice_bytes || random() % 3 == 0) return LLVMFuzzerMutate(data, size, room);
    std::string text(data, data + size);
    flinch::fuzz::replace_a_number(text, random);
    text[text.size() - 1 - random() % std::min(text.size(), flinch::fuzz::choice_bytes)] =
        static_cast<char>(random());
    return text.copy(reinterpret_cast<char*>(data), room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using flinch::fuzz::choice_bytes;
    if (size < choice_bytes) return -1;
    const std::size_t length = size - choice_bytes;
    flinch::fuzz::play({reinterpret_cast<const char*>(data), length}, {data + length, choice_bytes});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
