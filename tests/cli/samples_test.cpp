// Public sample pictures, from a folder beside the checkout or in FLINCH_SAMPLES. Skipped without them.
#include <memory>

#include <stb_image.h>

#include "io/model.hpp"
#include "io/vips.hpp"
#include "tests/cli/program.hpp"

namespace flinch::test {
namespace {

namespace fs = std::filesystem;

class Samples : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        const char* const named = g_getenv("FLINCH_SAMPLES");
        const fs::path folder = named != nullptr ? named : FLINCH_SOURCE_DIR "/../shared/samples";
        if (!fs::exists(folder)) GTEST_SKIP() << "no sample pictures";
        fs::create_directory_symlink(folder, "samples");
    }

    /// As 16-bit RGBA, by a decoder that has nothing in common with libvips.
    static std::vector<stbi_us> decode(const fs::path& path) {
        int width = 0;
        int height = 0;
        const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
            stbi_load_16(path.c_str(), &width, &height, nullptr, 4), stbi_image_free);
        if (!pixels) throw std::runtime_error(path.string() + ": " + stbi_failure_reason());
        return {pixels.get(), pixels.get() + std::ptrdiff_t{4} * width * height};
    }

    static void convert(const fs::path& from, const fs::path& to) {
        io::write_file(to, io::encode_picture(to, io::read_picture(from), {}));
    }
};

TEST_F(Samples, EveryPngKeepsItsValuesAndItsGamma) {
    int count = 0;
    for (const auto& entry : fs::directory_iterator("samples/pngsuite")) {
        if (entry.path().extension() != ".png") continue;
        convert(entry, "out.png");
        EXPECT_TRUE(decode("out.png") == decode(entry)) << entry;
        EXPECT_EQ(io::read_picture("out.png").color.png_chunks, io::read_picture(entry).color.png_chunks)
            << entry;
        ++count;
    }
    EXPECT_GT(count, 50);
    flinch("render samples/pngsuite/g25n3p04.png -o out.png --wave 16,16");
    EXPECT_THAT(read("out.png"), HasSubstr(std::string("gAMA\x00\x03\xd0\x90", 8)));
}

TEST_F(Samples, EveryOrientationComesOutUpright) {
    const VImage upright = open("samples/exif/Landscape_1.jpg");
    for (int orientation = 2; orientation <= 8; ++orientation) {
        flinch("render samples/exif/Landscape_" + std::to_string(orientation) + ".jpg -o out.jpg");
        const VImage result = open("out.jpg");
        ASSERT_EQ(result.width(), 1800);
        EXPECT_EQ(vips_image_get_orientation(result.get_image()), 1);
        EXPECT_LT(mean_difference(result, upright), 4) << orientation;
    }
}

TEST_F(Samples, PhotographsKeepTheirValuesAndProfiles) {
    for (const std::string name :
         {"colour/rocket.jpg", "colour/P3-sRGB-blue.jpg", "colour/flower_grey.jpg", "photos/goshawk.jpg"}) {
        flinch("render samples/" + name + " -o out.png");
        EXPECT_EQ(mean_difference(open("out.png"), open("samples/" + name)), 0) << name;
        EXPECT_EQ(profile_of(open("out.png")), profile_of(open("samples/" + name))) << name;
    }
}

TEST_F(Samples, EveryModelOpensFramedAndBends) {
    int count = 0;
    for (const auto& entry : fs::recursive_directory_iterator("samples/")) {
        if (!io::is_model(entry)) continue;
        SCOPED_TRACE(entry);
        flinch("render '" + entry.path().string() + "' -o rest.png --size 96x96");
        const VImage alpha = open("rest.png")[3];
        EXPECT_GT(alpha.avg(), 4);
        EXPECT_NEAR(alpha.avg() * 96 * 96, alpha.crop(4, 4, 88, 88).avg() * 88 * 88, 0.5);

        Surface surface = io::prepare_model(entry, io::read_model(entry).meshes, {});
        std::vector<Float3> at_rest(surface.vertex_count());
        std::vector<Float3> pulled(surface.vertex_count());
        surface.deform({}, {at_rest.data(), nullptr, at_rest.size()}).value();
        surface
            .deform(scene_of({Springy{.radius = percent(100)}}, 0), {pulled.data(), nullptr, pulled.size()})
            .value();
        EXPECT_TRUE(at_rest != pulled);
        ++count;
    }
    EXPECT_GE(count, 17);
    EXPECT_EQ(io::read_model("samples/meshes/spider/spider.obj").warnings, std::vector<std::string>{});
    Surface both =
        io::prepare_model({}, io::read_model("samples/gltf/SimpleMeshes/SimpleMeshes.gltf").meshes, {false});
    EXPECT_NEAR(both.bounds({}).most.x, 2, 1e-4);  // Its second node is moved along by 1.
}

TEST_F(Samples, AWatermarkOutsideSrgbFadesInAGif) {
    flinch("render samples/colour/P3-sRGB-blue.jpg -o out.gif");
    EXPECT_LT(open("out.gif")[2].deviate(), open("samples/colour/P3-sRGB-blue.jpg")[2].deviate() / 3);
}

}  // namespace
}  // namespace flinch::test
