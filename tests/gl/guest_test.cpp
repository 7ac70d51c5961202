// Flinch as a guest in the host's context.
#include <map>

#include "tests/gl/every_path.hpp"

namespace flinch::test {
namespace {

class GlGuest : public EveryPath {
protected:
    static constexpr Size frame{70, 50};

    GlGuest() {
        test.scene.add(Map{.image = test.keep(demo::noise({9, 5}, rgb8))}).value();
        for (int i = 0; i < 10; ++i) test.scene.add(Shockwave{.center = {7 * i, 20}, .start = -0.3}).value();
    }

    static bool is_desktop() { return GetParam().api != Api::gles; }
    static bool has_compute() { return epoxy_gl_version() >= (is_desktop() ? 43 : 31); }

    static GLuint make(void (*generate)(GLsizei, GLuint*)) {
        GLuint id = 0;
        generate(1, &id);
        return id;
    }

    static std::vector<GLenum> switches() {
        std::vector<GLenum> names{GL_BLEND,           GL_CULL_FACE,          GL_DEPTH_TEST,
                                  GL_DITHER,          GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE,
                                  GL_SAMPLE_COVERAGE, GL_SCISSOR_TEST,       GL_STENCIL_TEST};
        if (is_desktop())
            names.insert(names.end(),
                         {GL_COLOR_LOGIC_OP, GL_FRAMEBUFFER_SRGB, GL_CLIP_DISTANCE2, GL_POLYGON_SMOOTH});
        if (GetParam().api == Api::desktop_compatibility) names.push_back(GL_ALPHA_TEST);
        return names;
    }

    static void set_odd_state() {
        for (const GLenum name : switches()) glEnable(name);
        glBlendFunc(GL_ZERO, GL_ONE);
        glCullFace(GL_FRONT_AND_BACK);
        glDepthFunc(GL_NEVER);
        glDepthMask(GL_FALSE);
        glBlendEquation(GL_MIN);
        glBindBuffer(GL_ARRAY_BUFFER, make(glGenBuffers));
        glBindRenderbuffer(GL_RENDERBUFFER, make(glGenRenderbuffers));
        glScissor(3, 3, 5, 5);
        glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
        for (const GLenum name :
             {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS})
            glPixelStorei(name, 8);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, make(glGenBuffers));
        glBindVertexArray(make(glGenVertexArrays));
        glEnableVertexAttribArray(0);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, make(glGenFramebuffers));
        for (GLuint unit = 0; unit < 6; ++unit) {
            const GLuint sampler = make(glGenSamplers);
            glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
            glBindSampler(unit, sampler);
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, make(glGenTextures));
        }
        if (is_desktop()) {
            glLogicOp(GL_INVERT);
            glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
            glPixelStorei(GL_UNPACK_SWAP_BYTES, 1);
            glDisablei(GL_BLEND, 1);
        }
        if (GetParam().api == Api::desktop_compatibility) glAlphaFunc(GL_NEVER, 0);
        if (has_compute()) {
            const GLuint image = make(glGenTextures);
            glBindTexture(GL_TEXTURE_2D, image);
            glTexStorage2D(GL_TEXTURE_2D, 2, GL_R32F, 4, 4);
            glBindImageTexture(0, image, 1, GL_FALSE, 0, GL_READ_ONLY, GL_R32F);
            const GLuint storage = make(glGenBuffers);
            glBindBuffer(GL_SHADER_STORAGE_BUFFER, storage);
            glBufferData(GL_SHADER_STORAGE_BUFFER, 1024, nullptr, GL_STATIC_DRAW);
            glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, storage, 256, 64);
            glBindBuffer(GL_SHADER_STORAGE_BUFFER, make(glGenBuffers));
        }

        const std::string version = is_desktop() ? "#version 330 core\n" : "#version 300 es\n";
        const GLuint program =
            headless::link_program((version + "void main() { gl_Position = vec4(0); }").c_str(),
                                   (version + "void main() {}").c_str());
        glUseProgram(program);
    }

    /// Every integer that GL will tell, by trying all the names in the ranges where its state lives.
    static std::map<std::pair<GLenum, int>, std::array<GLint, 4>> whole_state() {
        std::map<std::pair<GLenum, int>, std::array<GLint, 4>> state;
        std::vector<GLint> values(1024);
        const auto note = [&](GLenum name, int index) {
            if (glGetError() == GL_NO_ERROR)
                state[{name, index}] = {values[0], values[1], values[2], values[3]};
            std::fill_n(values.begin(), 4, 0);
        };
        for (const auto& [first, last] :
             {std::pair<GLenum, GLenum>{0x0B00, 0x0E00}, {0x3000, 0x3008}, {0x8000, 0x9400}}) {
            for (GLenum name = first; name < last; ++name) {
                if (name == GL_TIMESTAMP || (name >= 0x9047 && name <= 0x904B) ||
                    (name >= 0x87FB && name <= 0x87FD))
                    continue;  // Clock, free memory.
                glGetIntegerv(name, values.data());
                note(name, -1);
                for (int index = 0; index < 2; ++index) {
                    glGetIntegeri_v(name, index, values.data());
                    note(name, index);
                }
            }
        }
        const auto active = static_cast<GLenum>(state.at({GL_ACTIVE_TEXTURE, -1})[0]);
        for (int unit = 0; unit < 8; ++unit) {
            glActiveTexture(GL_TEXTURE0 + unit);
            for (const GLenum name : {GL_TEXTURE_BINDING_2D, GL_SAMPLER_BINDING}) {
                glGetIntegerv(name, values.data());
                note(name, 100 + unit);
            }
        }
        glActiveTexture(active);
        return state;
    }

    Case test;
    ImageBuffer pixels = demo::noise(frame, demo::bench_format);
};
INSTANTIATE_TEST_SUITE_P(On, GlGuest, EveryPath::setups(), testing::PrintToStringParamName());

TEST_P(GlGuest, IsRightInAnyStateAndPutsItAllBack) {
    const RenderTexture source(frame);
    const RenderTexture target(frame);
    const RenderTexture field(frame);
    const RenderTexture model(frame);
    GLint model_framebuffer = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &model_framebuffer);
    model.upload(filled(frame, rgba8, {}).view());
    const RenderTexture bound(frame);
    source.upload(pixels.view());
    bound.upload(pixels.view());
    set_odd_state();
    ASSERT_EQ(glGetError(), GL_NO_ERROR);
    const auto before = whole_state();
    ASSERT_GT(before.size(), 150);

    renderer.render_to(test.scene, source.texture(), target.texture()).value();
    renderer.render(test.scene, {}, Origin::top_left).value();
    renderer.render_field(test.scene, field.texture()).value();
    Mesh glass = make_mesh(Shape::cube);
    for (Float3& position : glass.positions) position[2] *= 1.5F;
    glass.material = {.alpha_mode = AlphaMode::blend, .alpha = 0.5};
    Surface cube = Surface::prepare({make_mesh(Shape::cube), glass}, {false}).value();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, model_framebuffer);
    renderer.render_surface(test.scene, cube, cube.camera({}, frame)).value();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, before.at({GL_DRAW_FRAMEBUFFER_BINDING, -1})[0]);

    EXPECT_FALSE(renderer.render_to(test.scene, {4321, frame}, target.texture()));
    ASSERT_EQ(glGetError(), GL_NO_ERROR);
    for (const auto& [key, value] : whole_state())
        EXPECT_EQ(value, before.at(key)) << "0x" << std::hex << key.first << " " << key.second;
    EXPECT_TRUE(matches_reference(test, pixels.view(), download(target).view(), filtered));
    EXPECT_TRUE(matches_reference(test, pixels.view(), download(bound).view(), filtered));
    EXPECT_EQ(read_pixel(download(model).view(), 35, 25)[3], 255);
}

TEST_P(GlGuest, LeavesTheHostsPendingErrorAlone) {
    const RenderTexture surface(frame);
    glEnable(0);
    renderer.render(test.scene).value();
    EXPECT_EQ(glGetError(), GL_INVALID_ENUM);
}

TEST_P(GlGuest, MakesNoGlCallOnceIdle) {
    const RenderTexture surface(frame);
    renderer.render({}).value();
    context.release();
    EXPECT_TRUE(renderer.render({}));
    EXPECT_FALSE(renderer.render(test.scene));
    context.make_current();
}

TEST_P(GlGuest, SaysSoWhenThereIsNoContext) {
    context.release();
    EXPECT_EQ(renderer.render(test.scene).error().message, "no OpenGL context is current on this thread");
    EXPECT_EQ(GlRenderer({}).render(test.scene).error().code, ErrorCode::gl_failure);
    context.make_current();
    const auto lacks_one = [](const char* name) {
        return std::string_view(name) == "glDrawArrays" ? nullptr : find_function(name);
    };
    EXPECT_EQ(GlRenderer(lacks_one).render(test.scene).error().message,
              "the loader did not find glDrawArrays");
    EXPECT_TRUE(matches_reference(test, pixels.view(), draw(test, pixels.view()).view(), filtered));
}

TEST_P(GlGuest, RebuildsInANewContextAndHarmsNothingThere) {
    const ImageBuffer expected = draw(test, pixels.view());
    const GlContext replacement(GetParam().api);
    // These take the numbers that Flinch's objects had in the old context.
    std::vector<std::array<GLuint, 3>> hosts(12);
    for (auto& [texture, sampler, program] : hosts) {
        glBindTexture(GL_TEXTURE_2D, texture = make(glGenTextures));
        sampler = make(glGenSamplers);
        program = glCreateProgram();
    }
    EXPECT_TRUE(same_pixels(draw(test, pixels.view()).view(), expected.view()));
    renderer = GlRenderer(find_function);
    for (const auto& [texture, sampler, program] : hosts)
        EXPECT_TRUE(glIsTexture(texture) && glIsSampler(sampler) && glIsProgram(program));
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST_P(GlGuest, SaysSoWhileTheContextIsLost) {
    // Mesa cannot be made to lose a context, so this answers as a lost one does.
    static bool is_lost = false;
    const auto is_sampler = [](GLuint id) -> GLboolean { return is_lost ? GL_FALSE : glIsSampler(id); };
    renderer = GlRenderer(
        [&](const char* name) {
            return std::string_view(name) == "glIsSampler" ? reinterpret_cast<void*>(+is_sampler)
                                                           : find_function(name);
        },
        GetParam().path);
    const ImageBuffer expected = draw(test, pixels.view());
    is_lost = true;
    EXPECT_THAT(renderer.render(test.scene).error().message,
                testing::HasSubstr("the OpenGL context is lost"));
    is_lost = false;
    EXPECT_TRUE(same_pixels(draw(test, pixels.view()).view(), expected.view()));
}

TEST_P(GlGuest, ComputeShadersWaitForEarlierReadsOfTheTarget) {
    if (GetParam().path != GlPath::compute) return;
    // Mesa runs commands in order whatever it is told, so this watches the calls.
    static bool has_waited = false;
    static int dispatches = 0;
    const auto barrier = [](GLbitfield bits) {
        has_waited = (bits & GL_SHADER_IMAGE_ACCESS_BARRIER_BIT) != 0;
        glMemoryBarrier(bits);
    };
    const auto dispatch = [](GLuint x, GLuint y, GLuint z) {
        EXPECT_TRUE(has_waited);
        ++dispatches;
        glDispatchCompute(x, y, z);
    };
    renderer = GlRenderer(
        [&](const char* name) {
            if (std::string_view(name) == "glMemoryBarrier") return reinterpret_cast<void*>(+barrier);
            if (std::string_view(name) == "glDispatchCompute") return reinterpret_cast<void*>(+dispatch);
            return find_function(name);
        },
        GlPath::compute);
    has_waited = false;
    dispatches = 0;
    draw({}, pixels.view());  // With no ring to bin, the only dispatch is the one that draws.
    EXPECT_EQ(dispatches, 1);
}

TEST_P(GlGuest, FreesAllThatItMade) {
    const auto objects = [] {
        int count = 0;
        for (GLuint id = 1; id < 200; ++id)
            count += glIsTexture(id) + glIsSampler(id) + glIsProgram(id) + glIsShader(id) + glIsBuffer(id) +
                     glIsFramebuffer(id) + glIsVertexArray(id);
        return count;
    };
    draw(test, pixels.view());
    EXPECT_GT(objects(), 0);
    renderer = GlRenderer(find_function);
    EXPECT_EQ(objects(), 0);
}

}  // namespace
}  // namespace flinch::test
