#include "apps/viewer/viewer.hpp"

#include <algorithm>

#include <imgui.h>

#include "apps/viewer/panel.hpp"
#include "apps/viewer/window.hpp"
#include "demo/builtin.hpp"
#include "demo/springy.hpp"
#include "io/picture.hpp"
#include "io/scene_file.hpp"

namespace flinch::viewer {
namespace {

void handle_key(Editor& editor, const SDL_Keysym& key) {
    if ((key.mod & (KMOD_CTRL | KMOD_GUI)) != 0) {
        if (key.sym == SDLK_s) editor.save(false);
        if (key.sym == SDLK_z) editor.document.undo();
        return;
    }
    switch (key.sym) {
        case SDLK_SPACE: return editor.playback.toggle(editor.document.scene());
        case SDLK_COMMA: return editor.playback.step(-1);
        case SDLK_PERIOD: return editor.playback.step(1);
        case SDLK_LEFT: return editor.nudge(Nudge::left);
        case SDLK_RIGHT: return editor.nudge(Nudge::right);
        case SDLK_UP: return editor.nudge(Nudge::up);
        case SDLK_DOWN: return editor.nudge(Nudge::down);
        case SDLK_RETURN: return editor.nudge(Nudge::poke);
        case SDLK_HOME: return editor.playback.seek(0);
        case SDLK_DELETE: return editor.remove_selected();
        case SDLK_f: return editor.model ? editor.model->fit() : editor.canvas.fit();
        case SDLK_1: return editor.canvas.show_actual_size();
        case SDLK_g: editor.preview.shows_grid = !editor.preview.shows_grid; return;
        case SDLK_b: editor.preview.uses_gl = !editor.preview.uses_gl; return;
        default: return;
    }
}

void handle(Editor& editor, const SDL_Event& event, unsigned gesture) {
    if (event.type == SDL_KEYDOWN && !ImGui::GetIO().WantTextInput) handle_key(editor, event.key.keysym);
    if (event.type == SDL_DROPFILE)
        editor.open(std::unique_ptr<char, void (*)(void*)>(event.drop.file, SDL_free).get());
    // A click outside an open menu only closes it.
    if (event.type == SDL_MOUSEBUTTONDOWN && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
    editor.point(event, gesture);
}

void add_springy_effects(Document& document, const std::optional<std::string>& map_path) {
    std::optional<MapImage> map;
    if (map_path) {
        const io::Path& folder = document.maps_folder();
        map = io::read_map(demo::is_builtin(*map_path) || folder.empty()
                               ? *map_path
                               : std::filesystem::proximate(*map_path, folder).string(),
                           folder);
    }
    for (const Springy& effect : demo::springy_effects(map, false)) document.add_initial(effect);
}

std::string title_of(const Editor& editor) {
    const char* const state = !editor.error.empty()           ? " (error)"
                              : editor.document.is_modified() ? " (modified)"
                                                              : "";
    return editor.document.path().filename().string() + state + " - Flinch";
}

}  // namespace

void run(const Options& options) {
    // Bad files are reported before any window opens.
    Document document;
    if (options.scene) document.open(*options.scene);
    const io::Path input = options.input.value_or("builtin:city");
    const bool is_model = io::is_model(input);
    auto clip = io::is_clip(input) ? std::make_unique<ClipView>(input) : nullptr;
    const auto picture = is_model || clip ? std::nullopt : std::optional(io::read_picture(input));
    io::Model model = is_model ? io::read_model(input, options.texture) : io::Model{};
    if (options.map || (is_model && !options.scene)) add_springy_effects(document, options.map);

    Window window;
    Editor editor(std::move(document), SDL_GL_GetProcAddress);
    if (picture) {
        editor.preview.set_picture(io::for_display(*picture),
                                   picture->format().has_alpha() && !demo::is_builtin(input.native()));
    } else if (clip) {
        editor.show(std::move(clip));
    } else {
        editor.show(std::move(model), input);
    }

    constexpr int file_check_ms = 250;
    constexpr int frames_to_settle = 3;  // ImGui's layout lags its input.
    int frames_owed = frames_to_settle;
    unsigned gesture = 1;
    const auto build = [&] { draw_panels(editor, gesture); };
    window.draw(build);  // Events need a layout to land on.
    for (bool is_open = true; is_open;) {
        const bool is_busy = !window.is_minimized() && (frames_owed > 0 || editor.is_moving());
        const bool had_events = window.take_events(is_busy ? 0 : file_check_ms, [&](const SDL_Event& event) {
            is_open = is_open && event.type != SDL_QUIT;
            if (event.type == SDL_MOUSEBUTTONDOWN) ++gesture;
            handle(editor, event, gesture);
        });
        if (editor.watch_file() || had_events) frames_owed = frames_to_settle;
        if (!is_busy && frames_owed == 0) continue;

        editor.playback.tick(editor.document.scene());
        window.draw(build);
        window.set_title(title_of(editor));
        frames_owed = editor.is_moving() && !window.is_minimized() ? 1 : std::max(frames_owed - 1, 0);
    }
}

}  // namespace flinch::viewer
