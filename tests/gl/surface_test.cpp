#include <algorithm>

#include "demo/springy.hpp"
#include "tests/gl/every_path.hpp"
#include "tests/support/meshes.hpp"

namespace flinch::test {
namespace {

class GlSurface : public EveryPath {
protected:
    static constexpr Size frame{96, 80};

    ImageBuffer picture_of(const Scene& scene, Surface& surface, const Camera& camera) {
        const RenderTexture target(frame);
        target.upload(filled(frame, rgba8, {}).view());
        renderer.render_surface(scene, surface, camera).value();
        return download(target);
    }

    /// A square that faces the camera at depth `z`, in a flat colour that is laid on by half.
    static Mesh pane(float z, Color color) {
        Mesh mesh = make_mesh(Shape::plane);
        for (Float3& position : mesh.positions) position[2] = z;
        mesh.material = {.color = color, .alpha_mode = AlphaMode::blend, .alpha = 0.5, .is_unlit = true};
        return mesh;
    }

    /// Premultiplied, at `x` on the middle row.
    Values drawn(std::vector<Mesh> meshes, int x = 48) {
        Surface surface = Surface::prepare(std::move(meshes), {false}).value();
        return read_pixel(picture_of({}, surface, surface.camera({}, frame)).view(), x, 40);
    }

    static auto near(const Values& expected) {
        return testing::Pointwise(testing::DoubleNear(1.5), expected);
    }

    static int count(const ImageBuffer& image, auto is_counted) {
        int counted = 0;
        for (int i = 0; i < frame.width * frame.height; ++i)
            counted += is_counted(read_pixel(image.view(), i % frame.width, i / frame.width), i) ? 1 : 0;
        return counted;
    }

    static int differences(const ImageBuffer& a, const ImageBuffer& b) {
        return count(a, [&](const Values& pixel, int i) {
            return std::abs(pixel[1] - read_pixel(b.view(), i % frame.width, i / frame.width)[1]) > 2;
        });
    }
};
INSTANTIATE_TEST_SUITE_P(On, GlSurface, EveryPath::setups(), testing::PrintToStringParamName());

TEST_P(GlSurface, TheVertexShaderAgreesWithTheCpu) {
    for (unsigned seed = 0; seed < 2; ++seed) {
        Random random(seed + 10 * static_cast<unsigned>(GetParam().api));
        const Case test = random_relief(random);
        Mesh mesh = make_mesh(seed == 0 ? Shape::cube : Shape::disc);
        mesh.material.texture = std::make_shared<ImageBuffer>(demo::rainbow());
        Surface surface = Surface::prepare({mesh}).value();
        Surface from_cpu = Surface::prepare({deformed(surface, test.scene)}, {false}).value();
        const Camera camera = surface.camera(test.scene, frame);
        const ImageBuffer bent = picture_of(test.scene, surface, camera);
        EXPECT_LE(differences(bent, picture_of({}, from_cpu, camera)), 3) << seed;
        EXPECT_GT(differences(bent, picture_of({}, surface, camera)), 300) << seed;
    }
}

TEST_P(GlSurface, HasSmoothEdgesAndItsTextureTheRightWayUp) {
    ImageBuffer halves = filled({1, 2}, rgba8, {0, 0, 255, 255});
    write_pixel(halves.view(), 0, 0, {255, 0, 0, 255});
    Mesh mesh = make_mesh(Shape::plane);
    mesh.material = {.texture = std::make_shared<ImageBuffer>(std::move(halves)),
                     .edges = {Edge::clamp, Edge::clamp}};
    Surface surface = Surface::prepare({mesh}, {false}).value();
    const ImageBuffer picture = picture_of({}, surface, surface.camera({}, frame));
    const Values top = read_pixel(flipped(picture.view()), 48, 26);
    EXPECT_GT(top[0], top[2] + 100);
    EXPECT_GT(count(picture, [](const Values& pixel, int) { return pixel[3] > 0 && pixel[3] < 255; }), 60);
}

TEST_P(GlSurface, TranslucentLayersBlendFromTheBackInAnyOrder) {
    const Mesh red = pane(0.2F, {1, 0, 0});
    const Mesh green = pane(0.1F, {0, 1, 0});
    Mesh blue = pane(0, {0, 0, 1});
    EXPECT_THAT(drawn({red, green, blue}), near({127.5, 64, 32, 223}));
    EXPECT_THAT(drawn({blue, red, green}), near({127.5, 64, 32, 223}));
    blue.material.alpha_mode = AlphaMode::opaque;
    EXPECT_THAT(drawn({red, pane(-0.1F, {1, 1, 1}), blue}), near({127.5, 0, 127.5, 255}));

    Mesh crossing = green;
    for (Float3& position : crossing.positions) position[2] = 0.2F + position[0] / 4;
    EXPECT_THAT(drawn({red, crossing}, 38), near({127.5, 64, 0, 191}));
    EXPECT_THAT(drawn({red, crossing}, 58), near({64, 127.5, 0, 191}));
}

TEST_P(GlSurface, AMaskCutsByTheProductOfEveryAlpha) {
    ImageBuffer halves = filled({2, 1}, rgba8, {255, 255, 255, 255});
    write_pixel(halves.view(), 0, 0, {255, 255, 255, 128});
    Mesh mesh = pane(0, {1, 0, 0});
    mesh.material.texture = std::make_shared<ImageBuffer>(std::move(halves));
    mesh.material.is_pixelated = true;
    mesh.material.alpha_mode = AlphaMode::mask;
    mesh.material.alpha_cutoff = 0.24;
    mesh.alphas.assign(mesh.positions.size(), 0.5F);
    EXPECT_THAT(drawn({mesh}, 46), near({0, 0, 0, 0}));
    EXPECT_THAT(drawn({mesh}, 49), near({255, 0, 0, 255}));
}

TEST_P(GlSurface, AOneSidedMeshHidesItsBackWhateverTheHostCallsTheFront) {
    Mesh front = pane(0, {1, 0, 0});
    front.material.is_double_sided = false;
    Mesh back = front;
    std::ranges::reverse(back.indices);
    for (const GLenum winding : {GL_CCW, GL_CW}) {
        glFrontFace(winding);
        EXPECT_NEAR(drawn({front})[3], 127.5, 1);
        EXPECT_EQ(drawn({back})[3], 0);
    }
}

TEST_P(GlSurface, AFrameUploadsNoVertices) {
    static long uploads = 0;
    const auto buffer_data = [](GLenum target, GLsizeiptr size, const void* data, GLenum usage) {
        ++uploads;
        glBufferData(target, size, data, usage);
    };
    renderer = GlRenderer([&](const char* name) {
        return std::string_view(name) == "glBufferData" ? reinterpret_cast<void*>(+buffer_data)
                                                        : find_function(name);
    });
    Random random(1);
    Case test = random_relief(random);
    Surface surface = Surface::prepare({make_mesh(Shape::plane)}).value();
    uploads = 0;
    const ImageBuffer first = picture_of(test.scene, surface, surface.camera({}, frame));
    EXPECT_GE(std::exchange(uploads, 0), 2);
    test.scene.seek(0.1).value();
    test.scene.emit(Springy{}).value();
    EXPECT_GT(differences(first, picture_of(test.scene, surface, surface.camera({}, frame))), 100);
    EXPECT_EQ(uploads, 0);
}

TEST_P(GlSurface, CanShareTheHostsDepthBuffer) {
    const RenderTexture depth(frame, GL_DEPTH_COMPONENT24);
    const RenderTexture target(frame);
    target.upload(filled(frame, rgba8, {}).view());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth.texture().id, 0);
    const std::array<float, 2> depths{1, 0};
    glClearBufferfv(GL_DEPTH, 0, depths.data());
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 48, 80);
    glClearBufferfv(GL_DEPTH, 0, &depths[1]);

    const auto expect_only_on_the_right = [&](const std::vector<Mesh>& meshes, const auto& is_expected) {
        Surface surface = Surface::prepare(meshes, {false}).value();
        renderer.render_surface({}, surface, surface.camera({}, frame), Layering::in_the_scene).value();
        const ImageBuffer picture = download(target);
        EXPECT_EQ(read_pixel(picture.view(), 44, 40)[3], 0);
        EXPECT_THAT(read_pixel(picture.view(), 52, 40), is_expected);
    };
    expect_only_on_the_right({pane(0.1F, {1, 0, 0}), pane(0, {0, 1, 0})}, near({127.5, 64, 0, 191}));
    expect_only_on_the_right({make_mesh(Shape::cube)},
                             testing::ElementsAre(testing::_, testing::_, testing::_, 255));
}

TEST_P(GlSurface, LeavesTheBlendingOfOtherDrawBuffersAlone) {
    if (epoxy_gl_version() < (epoxy_is_desktop_gl() ? 40 : 32))
        GTEST_SKIP() << "All draw buffers blend alike";
    glBlendFunci(1, GL_DST_COLOR, GL_ONE);
    glBlendEquationi(1, GL_MAX);
    Surface surface = Surface::prepare({make_mesh(Shape::cube)}, {false}).value();
    picture_of({}, surface, surface.camera({}, frame));
    for (const auto& [name, expected] :
         {std::pair{GL_BLEND_SRC_RGB, GL_DST_COLOR}, {GL_BLEND_EQUATION_RGB, GL_MAX}}) {
        GLint value = 0;
        glGetIntegeri_v(name, 1, &value);
        EXPECT_EQ(value, expected);
    }
}

}  // namespace
}  // namespace flinch::test
