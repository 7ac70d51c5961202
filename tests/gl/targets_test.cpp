// The ways that a host can hand over its frame: which way up, where, and in what format.
#include "tests/gl/every_path.hpp"

namespace flinch::test {
namespace {

class GlTargets : public EveryPath {
protected:
    static constexpr Size frame{70, 50};
    static constexpr Size canvas_size{100, 80};

    static void look_at_part_of(const RenderTexture& canvas) {
        canvas.bind();
        glViewport(11, 7, frame.width, frame.height);
    }
    static ImageView part_of(ImageBuffer& canvas) {
        return {canvas.view().at(11, 7), frame, canvas.format(), canvas.view().row_step()};
    }

    static GLuint bind_multisampled(GLenum format) {
        GLuint samples = 0;
        GLuint framebuffer = 0;
        glGenRenderbuffers(1, &samples);
        glBindRenderbuffer(GL_RENDERBUFFER, samples);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, format, canvas_size.width, canvas_size.height);
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
        glViewport(0, 0, canvas_size.width, canvas_size.height);
        return framebuffer;
    }

    /// Checks the viewport, which is bottom-up, and that nothing around it changed.
    void expect_only_the_part_bent(const ConstImageView& source, ImageBuffer& before,
                                   ImageBuffer after) const {
        EXPECT_TRUE(matches_reference(test, source, flipped(part_of(after)), filtered));
        CpuRenderer().render({}, part_of(before), part_of(after)).value();
        EXPECT_TRUE(same_pixels(after.view(), before.view()));
    }

    Case test{scene_of({Shockwave{.center = {20, 12}, .amplitude = 4}}, 0.5)};
    ImageBuffer pixels = demo::noise(frame, demo::bench_format);
};
INSTANTIATE_TEST_SUITE_P(On, GlTargets, EveryPath::setups(), testing::PrintToStringParamName());

TEST_P(GlTargets, EitherMayBeEitherWayUp) {
    const RenderTexture source(frame);
    const RenderTexture target(frame);
    source.upload(pixels.view());
    const auto upright = [](const ImageBuffer& image, Origin origin) {
        return origin == Origin::top_left ? image.view() : flipped(image.view());
    };
    for (const Origin from : {Origin::top_left, Origin::bottom_left}) {
        for (const Origin to : {Origin::top_left, Origin::bottom_left}) {
            renderer
                .render_to(test.scene, {source.texture().id, frame, from}, {target.texture().id, frame, to})
                .value();
            EXPECT_TRUE(
                matches_reference(test, upright(pixels, from), upright(download(target), to), filtered));
        }
    }
}

TEST_P(GlTargets, AViewportInsideALargerFramebuffer) {
    const RenderTexture source(frame);
    const RenderTexture canvas(canvas_size);
    ImageBuffer before = demo::noise(canvas_size, demo::bench_format, 9);
    source.upload(pixels.view());
    canvas.upload(before.view());
    look_at_part_of(canvas);
    renderer.render_from(test.scene, source.texture()).value();
    expect_only_the_part_bent(pixels.view(), before, download(canvas));
}

TEST_P(GlTargets, TheViewportsOwnPixels) {
    for (const GLenum format : {GL_RGBA8, GL_SRGB8_ALPHA8}) {
        const RenderTexture canvas(canvas_size, format);
        ImageBuffer before = demo::noise(canvas_size, demo::bench_format);
        canvas.upload(before.view());
        look_at_part_of(canvas);
        renderer.render(test.scene).value();
        expect_only_the_part_bent(flipped(part_of(before)), before, download(canvas));
    }
}

TEST_P(GlTargets, AMultisampledFramebuffer) {
    const RenderTexture canvas(canvas_size);
    ImageBuffer before = demo::noise(canvas_size, demo::bench_format);
    canvas.upload(before.view());

    const GLuint framebuffer = bind_multisampled(GL_RGBA8);
    renderer.render_from({}, canvas.texture(), {}, Origin::top_left).value();

    glViewport(11, 7, frame.width, frame.height);
    renderer.render(test.scene).value();
    canvas.bind();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, 100, 80, 0, 0, 100, 80, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    expect_only_the_part_bent(flipped(part_of(before)), before, download(canvas));
}

TEST_P(GlTargets, EveryMultisampledFormatResolves) {
    for (const GLenum format : {GL_R8, GL_RG8, GL_RGB8, GL_RGB565, GL_RGBA4, GL_RGB5_A1, GL_RGB10_A2,
                                GL_SRGB8_ALPHA8, GL_R16F, GL_RG16F, GL_RGBA16F, GL_R11F_G11F_B10F}) {
        bind_multisampled(format);
        renderer.render(test.scene).value();
        EXPECT_EQ(glGetError(), GL_NO_ERROR) << std::hex << format;
    }
}

TEST_P(GlTargets, SrgbValuesAreInterpolatedAsStored) {
    if (GetParam().api != Api::gles) glEnable(GL_FRAMEBUFFER_SRGB);
    for (const auto& [from, to] : {std::pair{GL_SRGB8_ALPHA8, GL_SRGB8_ALPHA8},
                                   {GL_SRGB8_ALPHA8, GL_RGBA8},
                                   {GL_RGBA8, GL_SRGB8_ALPHA8}}) {
        const RenderTexture source(frame, from);
        const RenderTexture target(frame, to);
        source.upload(pixels.view());
        renderer.render_to(test.scene, source.texture(), target.texture()).value();
        EXPECT_TRUE(matches_reference(test, pixels.view(), download(target).view(), filtered))
            << from << " to " << to;
    }
}

TEST_P(GlTargets, FloatsAreLightBesideSrgb) {
    if (GetParam().api != Api::gles) glEnable(GL_FRAMEBUFFER_SRGB);
    constexpr PixelFormat floats{Channels::rgba, Sample::f32};
    const RenderTexture light(frame, GL_RGBA16F);
    const RenderTexture srgb(frame, GL_SRGB8_ALPHA8);
    light.upload(filled(frame, floats, {0.2159, 0, 1, 1}).view());
    renderer.render_to(test.scene, light.texture(), srgb.texture()).value();
    EXPECT_EQ(read_pixel(download(srgb).view(), 5, 5), (Values{128, 0, 255, 255}));
    light.upload(filled(frame, floats, {}).view());
    renderer.render_to(test.scene, srgb.texture(), light.texture()).value();
    EXPECT_NEAR(read_pixel(download(light, floats).view(), 5, 5)[0], 0.2159, 1e-3);
}

TEST_P(GlTargets, AMutableTextureThatLacksItsMipmaps) {
    const auto plain_texture = [&] {
        GLuint id = 0;
        glGenTextures(1, &id);
        glBindTexture(GL_TEXTURE_2D, id);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, frame.width, frame.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     pixels.view().pixels);
        return GlTexture{id, frame, Origin::top_left};
    };
    const GlTexture bent = plain_texture();
    renderer.render_to(test.scene, plain_texture(), bent).value();
    const RenderTexture copy(frame);
    renderer.render_to({}, bent, copy.texture()).value();
    EXPECT_TRUE(matches_reference(test, pixels.view(), download(copy).view(), filtered));
}

TEST_P(GlTargets, TheFramebuffersOwnTextureMayBeTheSource) {
    const RenderTexture surface(frame);
    surface.upload(pixels.view());
    renderer.render_from(test.scene, surface.texture(), {}, Origin::top_left).value();
    EXPECT_TRUE(matches_reference(test, pixels.view(), download(surface).view(), filtered));
}

TEST_P(GlTargets, OtherDrawBuffersAreLeftAlone) {
    const RenderTexture normals(frame);
    const RenderTexture color(frame);
    normals.upload(pixels.view());
    color.upload(pixels.view());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, normals.texture().id, 0);
    glDrawBuffers(2, std::array<GLenum, 2>{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1}.data());
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    renderer.render(test.scene, {}, Origin::top_left).value();

    GLint second = 0;
    glGetIntegerv(GL_DRAW_BUFFER1, &second);
    EXPECT_EQ(second, GL_COLOR_ATTACHMENT1);
    EXPECT_TRUE(
        same_pixels(download(color).view(), pixels.view()));  // From the read buffer, still the second.
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    EXPECT_TRUE(matches_reference(test, pixels.view(), download(color).view(), filtered));
}

TEST_P(GlTargets, ASignedTargetIsNotWrittenAsAnUnsignedOne) {
    if (GetParam().api == Api::gles) return;  // It cannot draw to one without an extension.
    const RenderTexture source(frame);
    const RenderTexture target(frame, GL_RGBA8_SNORM);
    source.upload(filled(frame, rgba8, {255, 0, 255, 255}).view());
    renderer.render_to(test.scene, source.texture(), target.texture()).value();
    EXPECT_EQ(read_pixel(download(target, {.sample = Sample::f32}).view(), 5, 5), (Values{1, 0, 1, 1}));
    EXPECT_FALSE(renderer.render_field(test.scene, target.texture()));
}

TEST_P(GlTargets, AFrameIsRefusedPastWhatTheGpuCanDrawTo) {
    const auto get = [](GLenum name, GLint* values) {
        glGetIntegerv(name, values);
        if (name == GL_MAX_RENDERBUFFER_SIZE) *values = 2048;
    };
    GlRenderer modest([&](const char* name) {
        return std::string_view(name) == "glGetIntegerv" ? reinterpret_cast<void*>(+get)
                                                         : find_function(name);
    });
    const RenderTexture wide({2049, 1});
    const Status status = modest.render_to(test.scene, wide.texture(), wide.texture());
    ASSERT_FALSE(status);
    EXPECT_EQ(status.error().message, "the frame is 2049x1, over this GPU's limit of 2048 pixels a side");
}

TEST_P(GlTargets, RowsThatRunUpwardsAreUploaded) {
    const RenderTexture surface(frame);
    surface.upload(flipped(pixels.view()));
    EXPECT_TRUE(same_pixels(download(surface).view(), flipped(pixels.view())));
}

TEST_P(GlTargets, MistakesGetClearErrors) {
    const RenderTexture small({8, 8});
    const RenderTexture integers(frame, GL_RGBA8UI);
    const RenderTexture surface(frame);
    const auto error = [&](const GlTexture& source, const GlTexture& target) {
        return renderer.render_to(test.scene, source, target).error().message;
    };
    EXPECT_EQ(error(small.texture(), surface.texture()), "source: it is 8x8 but the target is 70x50");
    EXPECT_EQ(error({4321, frame}, surface.texture()), "source: this context has no texture 4321");
    EXPECT_EQ(error(surface.texture(), {0, frame}), "target: this context has no texture 0");
    EXPECT_THAT(error(integers.texture(), surface.texture()),
                testing::StartsWith("source: it has an integer format"));
    EXPECT_THAT(error(surface.texture(), {surface.texture().id, {60'000, 4}}),
                testing::HasSubstr("over this GPU's limit"));
    if (GetParam().api != Api::gles || epoxy_gl_version() >= 31) {
        EXPECT_THAT(error({small.texture().id, frame}, surface.texture()),
                    testing::EndsWith("is 8x8, not 70x50"));
    }
    EXPECT_EQ(renderer.render_from(test.scene, small.texture()).error().message,
              "source: it is 8x8 but the viewport is 70x50");
    EXPECT_THAT(renderer.render_field(test.scene, RenderTexture(frame, GL_R8).texture()).error().message,
                testing::HasSubstr("a field needs"));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    EXPECT_THAT(renderer.render(test.scene).error().message,
                testing::StartsWith("the bound framebuffer: it is incomplete"));
}

}  // namespace
}  // namespace flinch::test
