// Stands in for the parts of the C and C++ libraries that JavaScript has already, or that cannot be reached.
#include <array>
#include <cstddef>

#include <GLES3/gl3.h>

extern "C" {

void gl_renderer(std::size_t room, GLubyte* out);

double math_sin(double);
double math_cos(double);
double math_exp(double);
double math_expm1(double);
double math_log(double);
double math_hypot(double, double);
double math_fmod(double, double);

double sin(double x) { return math_sin(x); }
double cos(double x) { return math_cos(x); }
double exp(double x) { return math_exp(x); }
double expm1(double x) { return math_expm1(x); }
double log(double x) { return math_log(x); }
double hypot(double x, double y) { return math_hypot(x, y); }
double fmod(double x, double y) { return math_fmod(x, y); }

double round(double x) { return __builtin_trunc(x + __builtin_copysign(0.49999999999999994, x)); }

/// The library's own is unrolled, and this is one instruction.
void* memcpy(void* to, const void* from, std::size_t bytes) { return __builtin_memmove(to, from, bytes); }

/// Views of the memory are made afresh for each use.
void emscripten_notify_memory_growth(std::size_t) {}

const GLubyte* glGetString(GLenum name) {
    static std::array<GLubyte, 256> renderer;
    if (name != GL_RENDERER) return reinterpret_cast<const GLubyte*>("OpenGL ES 3");
    gl_renderer(renderer.size(), renderer.data());
    return renderer.data();
}

// Only dynamic_cast and catch call through these tables, and the module has neither. The library's shared_ptr
// names them all the same.
extern const void* const class_type_info[] asm("_ZTVN10__cxxabiv117__class_type_infoE") = {nullptr};
extern const void* const single_type_info[] asm("_ZTVN10__cxxabiv120__si_class_type_infoE") = {nullptr};
extern const void* const multiple_type_info[] asm("_ZTVN10__cxxabiv121__vmi_class_type_infoE") = {nullptr};
}
