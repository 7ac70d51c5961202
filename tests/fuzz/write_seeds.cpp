// write_seeds FOLDER: scenes for fuzz_scene to start from. Each effect is at its defaults, and filled in.
#include <fstream>

#include "tests/fuzz/fuzzing.hpp"
#include "tests/support/full_effects.hpp"

int main(int argc, char** argv) {
    using namespace flinch;
    if (argc != 2) return 2;
    const MapImage image = fuzz::load_map("map.png").value();
    for (Effect effect : default_effects()) {
        Settings settings;
        for (const char* kind : {"plain", "full"}) {
            Scene scene;
            scene.set_settings(settings).value();
            if (scene.add(effect)) {
                std::ofstream(std::string(argv[1]) + "/" + kind + "-" + std::string(type_name(effect)))
                    << to_json(scene) << "?3@h";
            }
            test::fill_in(effect, image);
            test::fill_in(settings, image);
        }
    }
}
