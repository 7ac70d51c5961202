#include "capi/bridge.hpp"

#include <array>
#include <cstdio>
#include <functional>

#include "base/checks.hpp"

namespace flinch::capi {
namespace {

static_assert(FLINCH_BAD_VALUE == static_cast<int>(ErrorCode::bad_value) &&
              FLINCH_UNKNOWN_NAME == static_cast<int>(ErrorCode::unknown_name) &&
              FLINCH_BAD_SYNTAX == static_cast<int>(ErrorCode::bad_syntax) &&
              FLINCH_BAD_IMAGE == static_cast<int>(ErrorCode::bad_image) &&
              FLINCH_OVER_LIMIT == static_cast<int>(ErrorCode::over_limit) &&
              FLINCH_STALE_HANDLE == static_cast<int>(ErrorCode::stale_handle) &&
              FLINCH_GL_FAILURE == static_cast<int>(ErrorCode::gl_failure) &&
              FLINCH_BAD_MESH == static_cast<int>(ErrorCode::bad_mesh));

/// Of a fixed size, so that running out of memory can be reported.
thread_local std::array<char, 1024> last_error{};

flinch_status remember(flinch_status status, const char* message) noexcept {
    static_cast<void>(std::snprintf(last_error.data(), last_error.size(), "%s", message));
    return status;
}

flinch_status convert_point(const flinch_view* view, double* point, Vec2 (View::*convert)(Vec2) const) {
    return guard([&] {
        require(check_view(view_of(view)));
        convert_in_place(point, std::bind_front(convert, view_of(view)));
    });
}

}  // namespace

flinch_status remember(const Error& error) noexcept {
    return remember(static_cast<flinch_status>(error.code), error.message.c_str());
}

flinch_status remember_exception() noexcept {
    try {
        throw;
    } catch (const Refusal& refusal) {
        return remember(refusal.error);
    } catch (const std::bad_alloc&) {
        return remember(FLINCH_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& exception) {
        return remember(FLINCH_UNEXPECTED, exception.what());
    } catch (...) {
        return remember(FLINCH_UNEXPECTED, "a callback threw an exception");
    }
}

ImageView image_of(const flinch_image* image, const char* name) {
    // C lists RGBA first, so that a zeroed struct has the default.
    constexpr std::array channels{Channels::rgba, Channels::bgra, Channels::rgb,
                                  Channels::bgr,  Channels::gray, Channels::gray_alpha};
    require(image, name);
    const PixelFormat format{channels[choice(image->channels, FLINCH_GRAY_ALPHA, "channels")],
                             choice(image->sample, Sample::f32, "sample"),
                             image->is_premultiplied != 0 ? Alpha::premultiplied : Alpha::straight};
    return {image->pixels, {image->width, image->height}, format, image->stride};
}

View view_of(const flinch_view* view) {
    if (view == nullptr) return {};
    return {{view->pan[0], view->pan[1]}, view->zoom, view->rotation, {view->anchor[0], view->anchor[1]}};
}

}  // namespace flinch::capi

using namespace flinch;

const char* flinch_last_error() { return capi::last_error.data(); }

const char* flinch_version() { return FLINCH_VERSION; }

flinch_view flinch_view_default() {
    const View view;
    return {{view.pan.x, view.pan.y}, view.zoom, view.rotation, {view.anchor.x, view.anchor.y}};
}

flinch_status flinch_view_to_frame(const flinch_view* view, double* point) {
    return capi::convert_point(view, point, &View::to_frame);
}

flinch_status flinch_view_to_world(const flinch_view* view, double* point) {
    return capi::convert_point(view, point, &View::to_world);
}
