// glTF against values worked from its specification. tests/web/models.test.js holds it to other readers.
#include <nlohmann/json.hpp>

#include "tests/models/measures.hpp"

namespace flinch::test {
namespace {

using Json = nlohmann::json;
using testing::ElementsAre;

/// A file that starts as one triangle, with corners at the origin and one along x and along y.
class Gltf : public Program {
protected:
    static inline const std::string primitive = "/meshes/0/primitives/0";

    Gltf() { attribute("POSITION", add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0})); }

    void set(const std::string& place, const std::string& text) {
        json_[Json::json_pointer(place)] = Json::parse(text);
    }
    void attribute(const std::string& name, const std::string& accessor) {
        set(primitive + "/attributes/" + name, accessor);
    }

    void material(const std::string& text) {
        set("/materials/0", text);
        set(primitive + "/material", "0");
    }

    /// `info` holds the members of the base colour's texture reference.
    void textured(const std::string& uri, const std::string& info = R"("index": 0)") {
        material(R"({"pbrMetallicRoughness": {"baseColorTexture": {)" + info + "}}}");
        set("/textures/0/source", "0");
        set("/images/0/uri", '"' + uri + '"');
        attribute("TEXCOORD_0", add<float>("VEC2", {0, 0, 0, 0, 0, 0}));
    }

    /// This and `add` give the new item's index.
    std::string add_view(const std::string& bytes) {
        json_["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", data_.size()}, {"byteLength", bytes.size()}});
        data_ += bytes + std::string(-bytes.size() % 4, '\0');
        return std::to_string(json_["bufferViews"].size() - 1);
    }

    template <class T>
    std::string add(const std::string& type, const std::vector<T>& numbers, bool is_normalized = false) {
        const int component = std::is_same_v<T, float> ? 5126 : 5118 + 2 * sizeof(T) + std::is_unsigned_v<T>;
        return add_accessor(type, component, numbers.size(), packed(numbers), is_normalized);
    }

    std::string saved() {
        json_["buffers"][0]["byteLength"] = data_.size();
        write("data.bin", data_);
        write("model.gltf", json_.dump());
        return "model.gltf";
    }

    Mesh mesh() { return only_mesh(saved()); }

    /// The middle of the triangle, as the program draws it.
    Values drawn() {
        flinch("render " + saved() + " -o out.png --size 64x64");
        return read_pixel(load("out.png").view(), 26, 38);
    }

private:
    std::string add_accessor(const std::string& type, int component, std::size_t numbers,
                             const std::string& bytes, bool is_normalized) {
        const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
        json_["accessors"].push_back({{"bufferView", std::stoi(add_view(bytes))},
                                      {"type", type},
                                      {"componentType", component},
                                      {"count", numbers / width},
                                      {"normalized", is_normalized}});
        return std::to_string(json_["accessors"].size() - 1);
    }

    Json json_ =
        Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "buffers": [{"uri": "data.bin"}]})");
    std::string data_;
};

TEST_F(Gltf, NodeTransformsApplyHoweverSmallAndMirrorsKeepTheOutside) {
    set("/nodes/0/translation", "[0, 0, 0.005]");
    EXPECT_EQ(mesh().positions[0], (Float3{0, 0, 0.005F}));
    set("/nodes/0", R"({"mesh": 0, "scale": [-1, 1, 1]})");
    EXPECT_EQ(mesh().positions[1], (Float3{-1, 0, 0}));
    EXPECT_THAT(mesh().indices, ElementsAre(0, 2, 1));
}

TEST_F(Gltf, OnlyTheDefaultSceneShowsAndParentsMoveTheirChildren) {
    attribute("NORMAL", add<float>("VEC3", {0, 1, 0, 1, 0, 0, 0, 0, 1}));
    set("/nodes", R"([{"mesh": 0}, {"children": [2], "matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,7,1]},
        {"mesh": 0, "scale": [2, 3, 1]}])");
    set("/scenes/1/nodes", "[1]");
    set("/scene", "1");
    EXPECT_THAT(flat(mesh().positions), near({0, 0, 7, 2, 0, 7, 3, 3, 7}));
    EXPECT_THAT(flat(mesh().normals), near({0, 1, 0, 0.707107, -0.707107, 0, 0, 0, 1}));
}

TEST_F(Gltf, IntegerAttributesAreScaledOnlyIfNormalized) {
    set("/extensionsRequired", R"(["KHR_mesh_quantization"])");
    attribute("POSITION", add<std::int16_t>("VEC3", {-300, 0, 0, 300, 0, 0, 0, 200, 0}));
    attribute("NORMAL", add<std::int8_t>("VEC3", {0, 0, 127, -128, 0, 0, 0, 127, 0}, true));
    attribute("TEXCOORD_0", add<std::uint16_t>("VEC2", {0, 0, 65535, 0, 0, 65535}, true));
    attribute("COLOR_0", add<std::uint8_t>("VEC4", {255, 0, 0, 255, 0, 51, 0, 102, 0, 0, 0, 0}, true));
    const Mesh read = mesh();
    EXPECT_THAT(flat(read.positions), near({-300, 0, 0, 300, 0, 0, 0, 200, 0}));
    EXPECT_THAT(flat(read.normals), near({0, 0, 1, -1, 0, 0, 0, 1, 0}));
    EXPECT_THAT(flat(read.uvs), near({0, 0, 1, 0, 0, 1}));
    EXPECT_THAT(flat(read.colors), near({1, 0, 0, 0, 0.2, 0, 0, 0, 0}));
    EXPECT_THAT(read.alphas, near({1, 0.4, 0}));
}

TEST_F(Gltf, StripsAndFansKeepTheirWindingAndLinesAreLeftOut) {
    attribute("POSITION", add<float>("VEC3", {0, 0, 0, 2, 0, 0, 0, 1, 0, 2, 1, 0}));
    set("/meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}, "mode": 3})");
    set(primitive + "/mode", "5");
    EXPECT_THAT(front_and_back_areas(mesh()), ElementsAre(2, 0));
    set(primitive + "/mode", "6");
    set(primitive + "/indices", add<std::uint8_t>("SCALAR", {0, 1, 3, 2}));
    EXPECT_THAT(front_and_back_areas(mesh()), ElementsAre(2, 0));
}

TEST_F(Gltf, MorphTargetsTakeTheNodesWeightsOrElseTheMeshs) {
    const std::string indices = add_view(packed<std::uint8_t>({2}));
    const std::string values = add_view(packed<float>({0, 4, 0}));
    set("/accessors/1", R"({"type": "VEC3", "componentType": 5126, "count": 3, "sparse": {"count": 1,
        "indices": {"componentType": 5121, "bufferView": )" +
                            indices + R"(}, "values": {"bufferView": )" + values + "}}}");
    set(primitive + "/targets", R"([{"POSITION": 1}])");
    set("/meshes/0/weights", "[0.5]");
    EXPECT_THAT(flat(mesh().positions), near({0, 0, 0, 1, 0, 0, 0, 3, 0}));
    set("/nodes/0/weights", "[1]");
    EXPECT_THAT(flat(mesh().positions), near({0, 0, 0, 1, 0, 0, 0, 5, 0}));
}

TEST_F(Gltf, ASkinFollowsItsJointsAndNotItsOwnNode) {
    attribute("JOINTS_0", add<std::uint8_t>("VEC4", {0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0}));
    attribute("WEIGHTS_0", add<float>("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0}));
    set("/nodes",
        R"([{"mesh": 0, "skin": 0, "scale": [0.01, 0.01, 0.01]}, {"children": [2], "scale": [1, 2, 1]},
        {"translation": [1, 0, 4]}])");
    set("/skins/0/joints", "[1, 2]");
    set("/skins/0/inverseBindMatrices",
        add<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,
                            1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1}));
    EXPECT_THAT(flat(mesh().positions), near({0, 0, 0, 1, 0, 4, 0, 2, 2}));
}

TEST_F(Gltf, EachInstanceIsPlacedWithinItsNode) {
    set("/nodes/0/scale", "[2, 2, 2]");
    set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION",
        add<float>("VEC3", {0, 0, 1, 5, 0, 0}));
    EXPECT_THAT(flat(mesh().positions), near({0, 0, 2, 2, 0, 2, 0, 2, 2, 10, 0, 0, 12, 0, 0, 10, 2, 0}));
}

TEST_F(Gltf, ATextureKeepsItsCoordinateSetTransformAndSampling) {
    save("skin.png", filled({2, 2}, rgb8, {0, 255, 0}));
    textured("skin.png", R"("index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform":
        {"offset": [0.25, 0.5], "scale": [2, 3], "rotation": 1.5707963}})");
    attribute("TEXCOORD_1", add<float>("VEC2", {0, 0, 1, 0, 0, 1}));
    set("/textures/0/sampler", "0");
    set("/samplers/0", R"({"wrapS": 33071, "magFilter": 9728})");
    const Mesh read = mesh();
    EXPECT_THAT(flat(read.uvs), near({0.25, 0.5, 0.25, -1.5, 3.25, 0.5}));
    EXPECT_THAT(read.material.edges, ElementsAre(Edge::clamp, Edge::wrap));
    EXPECT_TRUE(read.material.is_pixelated);
}

TEST_F(Gltf, AWebpTextureComesBeforeItsFallback) {
    save("green.png", filled({2, 2}, rgb8, {0, 255, 0}));
    save("a red.webp[lossless]", filled({2, 2}, rgb8, {255, 0, 0}));
    textured("green.png");
    set("/images/1/uri", R"("a%20red.webp")");
    set("/textures/0/extensions/EXT_texture_webp/source", "1");
    EXPECT_THAT(first_texel(mesh()), ElementsAre(255, 0, 0, 255));
    EXPECT_THAT(io::read_model(saved()).files,
                testing::UnorderedElementsAre("model.gltf", "data.bin", "green.png", "a red.webp"));
}

TEST_F(Gltf, ATexturesColourProfileIsIgnored) {
    save("wide.png[profile=p3]", filled({2, 2}, rgb8, {200, 100, 50}));
    ASSERT_FALSE(profile_of(open("wide.png")).empty());
    textured("wide.png");
    EXPECT_THAT(first_texel(mesh()), ElementsAre(200, 100, 50, 255));
    set("/images/0", R"({"mimeType": "image/png", "bufferView": )" + add_view(read("wide.png")) + "}");
    EXPECT_THAT(first_texel(mesh()), ElementsAre(200, 100, 50, 255));
}

TEST_F(Gltf, ATexturesOrientationTagIsIgnored) {
    VImage turned = VImage::black(4, 2).copy();
    turned.set("orientation", 6);
    turned.write_to_file("turned.jpg");
    textured("turned.jpg");
    EXPECT_EQ(mesh().material.texture->size(), (Size{4, 2}));
}

TEST_F(Gltf, AnImageThatNamesNothingGetsAWarning) {
    textured("");
    set("/images/0", "{}");
    EXPECT_THAT(io::read_model(saved()).warnings, ElementsAre(HasSubstr("drawing without this texture")));
}

TEST_F(Gltf, TheCopyrightGoesWithTheMeshAndItsPictures) {
    set("/asset/copyright", R"("CC-BY Ames")");
    for (const std::string name : {"out.glb", "out.png"}) {
        flinch("render " + saved() + " --size 16x16 -o " + name);
        EXPECT_THAT(read(name), HasSubstr("CC-BY Ames")) << name;
    }
}

TEST_F(Gltf, TheGlossyModelsDiffuseColourIsTheBaseColour) {
    material(
        R"({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.25, 0.5, 1, 0.75]}}})");
    EXPECT_EQ(mesh().material.color.red, 0.25);
    EXPECT_EQ(mesh().material.alpha, 0.75);
}

TEST_F(Gltf, AlphaModesAndSidesDecideWhatIsDrawnAndSurviveAGlb) {
    material(
        R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.4]}, "extensions": {"KHR_materials_unlit": {}}})");
    EXPECT_THAT(drawn(), ElementsAre(255, 0, 0, 255));
    set("/materials/0/alphaMode", R"("BLEND")");
    EXPECT_THAT(drawn(), ElementsAre(255, 0, 0, 102));
    set("/materials/0/alphaMode", R"("MASK")");
    EXPECT_EQ(drawn()[3], 0);
    set("/materials/0/alphaCutoff", "0.25");
    set(primitive + "/indices", add<std::uint8_t>("SCALAR", {0, 2, 1}));
    EXPECT_EQ(drawn()[3], 0);
    set("/materials/0/doubleSided", "true");
    EXPECT_THAT(drawn(), ElementsAre(255, 0, 0, 255));

    attribute("COLOR_0", add<float>("VEC4", {1, 1, 1, 0, 1, 1, 1, 0.5, 1, 1, 1, 1}));
    flinch("render " + saved() + " -o again.glb");
    const Mesh again = only_mesh("again.glb");
    EXPECT_THAT(again.alphas, near({0, 0.5, 1}));
    EXPECT_THAT(again.material, testing::FieldsAre(testing::_, nullptr, testing::_, AlphaMode::mask, 0.4,
                                                   0.25, true, true, false));
}

TEST_F(Gltf, ARequiredExtensionIsRefusedByNameUnlessItChangesNothingDrawn) {
    set("/extensionsRequired", R"(["KHR_lights_punctual", "KHR_materials_clearcoat"])");
    set("/extensionsUsed", R"(["KHR_lights_punctual", "KHR_materials_clearcoat", "VENDOR_physics"])");
    EXPECT_EQ(mesh().positions.size(), 3);
    set("/extensionsRequired/2", R"("KHR_texture_basisu")");
    expect_failure("flinch render " + saved() + " -o out.png", 1,
                   R"(model.gltf: it needs the glTF extension "KHR_texture_basisu")");
    set("/asset/version", R"("1.0")");
    EXPECT_THAT(refusal_of(saved()), HasSubstr("Flinch reads version 2"));
}

TEST_F(Gltf, TheJsonMayHaveAByteOrderMarkAndTheBufferAnotherLetterCase) {
    set("/buffers/0/uri", R"(".\\DATA.BIN")");
    write("Marked.GLTF", "\xEF\xBB\xBF" + read(saved()) + "\r\n");
    EXPECT_THAT(front_and_back_areas(only_mesh("Marked.GLTF")), ElementsAre(0.5, 0));
}

TEST_F(Gltf, WhatGltfpackWritesLooksAsItsInputDoes) {
    flinch("render builtin:cube -o cube.glb");
    flinch("render cube.glb -o cube.png --size 64x64");
    for (const std::string options : {"-o packed.gltf", "-cc -o packed.gltf", "-cc -o packed.glb"}) {
        ASSERT_EQ(shell("gltfpack -i cube.glb " + options).status, 0);
        const std::string name = options.substr(options.rfind(' ') + 1);
        EXPECT_THAT(read(name), HasSubstr(options.starts_with("-cc") ? "EXT_meshopt_compression"
                                                                     : "KHR_mesh_quantization"));
        for (const float coordinate : flat(only_mesh(name).positions))
            EXPECT_NEAR(std::abs(coordinate), 1, 1e-3);
        flinch("render " + name + " -o packed.png --size 64x64");
        EXPECT_LT(mean_difference(open("packed.png"), open("cube.png")), 0.1) << options;
    }
}

TEST_F(Gltf, AFaultIsNamedWithItsPlace) {
    const std::string wild = add<std::uint16_t>("SCALAR", {0, 1, 3});
    const Json clean = Json::parse(read(saved()));
    const std::vector<std::array<std::string, 3>> faults{
        {"/accessors/0/count", "6", "accessors[0]: it ends at byte 72, but its buffer view has 36"},
        {"/bufferViews/0/byteLength", "400", "bufferViews[0]: it ends at byte 400"},
        {"/nodes/0/children", "[0]", "its own ancestor"},
        {"/nodes/0/mesh", "1", "nodes[0].mesh: got 1, expected the index of one of the 1 meshes"},
        {"/nodes/0/scale", R"("big")", R"(nodes[0].scale: got "big")"},
        {primitive + "/indices", wild, "it has the index 3, but there are 3 vertices"},
        {"/buffers/0/uri", R"("gone.bin")", R"(its buffer "gone.bin" is missing)"}};
    for (const auto& [place, value, message] : faults) {
        Json json = clean;
        json[Json::json_pointer(place)] = Json::parse(value);
        write("faulty.gltf", json.dump());
        EXPECT_THAT(refusal_of("faulty.gltf"), HasSubstr(message));
    }
}

TEST_F(Gltf, AGlbThatIsCutAtAnyLengthIsRefused) {
    flinch("render " + saved() + " -o whole.glb");
    const std::string whole = read("whole.glb");
    for (std::size_t size = 0; size < whole.size(); ++size) {
        write("cut.glb", whole.substr(0, size));
        ASSERT_THAT(refusal_of("cut.glb"), testing::StartsWith("cut.glb: ")) << size;
    }
}

}  // namespace
}  // namespace flinch::test
