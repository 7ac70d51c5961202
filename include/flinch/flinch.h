/* Flinch for C99, and for any language that can call C.
 *
 * The C++ headers beside this one hold the full contracts; these functions only forward to them.
 * Nothing here throws. A function that can fail returns a flinch_status or NULL, changes nothing when
 * it fails, and leaves a message for flinch_last_error. Objects are not locked: threads may share a
 * scene only while none of them changes it, and a renderer serves one call at a time. */
#ifndef FLINCH_FLINCH_H
#define FLINCH_FLINCH_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum flinch_status {
    FLINCH_OK = 0,
    FLINCH_BAD_VALUE = 1,    /* Null, out of range, not finite, or of the wrong kind. */
    FLINCH_UNKNOWN_NAME = 2, /* No such parameter, effect type or choice. */
    FLINCH_BAD_SYNTAX = 3,   /* Text that is not JSON. */
    FLINCH_BAD_IMAGE = 4,    /* An image or texture that is missing, misdescribed or mismatched. */
    FLINCH_OVER_LIMIT = 5,
    FLINCH_STALE_HANDLE = 6, /* The effect has retired, was removed, or is another scene's. */
    FLINCH_GL_FAILURE = 7,   /* No context, a lost or old one, or a target that it cannot draw to. */
    FLINCH_BAD_MESH = 8,
    FLINCH_OUT_OF_MEMORY = 100,
    FLINCH_UNEXPECTED = 101 /* One of the host's callbacks threw, or the system failed. */
} flinch_status;

/* The place and cause of this thread's last failure. It lasts until the thread's next failure. */
const char* flinch_last_error(void);

/* Such as "0.1.0". */
const char* flinch_version(void);

/* ---- Images and cameras. Zero is the default for each enumeration. ---- */

enum flinch_channels { FLINCH_RGBA, FLINCH_BGRA, FLINCH_RGB, FLINCH_BGR, FLINCH_GRAY, FLINCH_GRAY_ALPHA };
enum flinch_sample { FLINCH_U8, FLINCH_U16, FLINCH_F32 };

/* Pixels that the caller owns. */
typedef struct flinch_image {
    void* pixels; /* The top row. */
    int width;
    int height;
    ptrdiff_t stride; /* Bytes from a row to the one below: negative if bottom-up, 0 if packed. */
    int channels;     /* A flinch_channels, in memory order. */
    int sample;       /* A flinch_sample. */
    int is_premultiplied;
} flinch_image;

/* Where one plane of a planar frame, such as the chroma of a video, lies in that frame. */
typedef struct flinch_plane {
    int frame_width;
    int frame_height;
    double step[2];   /* Frame pixels per sample. */
    double origin[2]; /* Sample (i, j) sits at origin + (i + 0.5, j + 0.5) * step. */
    double blank;     /* The value that the "transparent" edge reads. */
} flinch_plane;

/* A game's camera. Wherever one is taken, NULL shows the world pixel for pixel. */
typedef struct flinch_view {
    double pan[2];    /* The world point that appears at `anchor`. */
    double zoom;      /* Frame pixels per world pixel. */
    double rotation;  /* Radians by which the world turns clockwise on screen. */
    double anchor[2]; /* Frame pixels. */
} flinch_view;

flinch_view flinch_view_default(void);

/* Each converts `point` in place. If the scene has a "size", the frame is one of that size. */
flinch_status flinch_view_to_frame(const flinch_view* view, double point[2]);
flinch_status flinch_view_to_world(const flinch_view* view, double point[2]);

/* ---- Effects: descriptions, which a scene copies. Parameters go by their names in scene files. ---- */

typedef struct flinch_effect flinch_effect;

/* A type such as "shockwave", "ripple" or "map" at its defaults, or a preset such as "blast". */
flinch_effect* flinch_effect_new(const char* type);
flinch_effect* flinch_effect_new_preset(const char* name);
void flinch_effect_free(flinch_effect* effect);

/* For example ("width", 54), ("tint", {2, 1, 0.5}, 3), ("profile", "classic"), ("width", "5%").
 * A dot reaches a key inside another, and leaves the keys beside it as they are: ("strength.from", 0).
 * Choices, types and presets may be in any letter case. */
flinch_status flinch_effect_set_number(flinch_effect* effect, const char* name, double value);
flinch_status flinch_effect_set_numbers(flinch_effect* effect, const char* name, const double* values,
                                        size_t count);
flinch_status flinch_effect_set_text(flinch_effect* effect, const char* name, const char* text);

/* Any value as a scene file has it, such as "null" or "[\"25%\", 300]". */
flinch_status flinch_effect_set_json(flinch_effect* effect, const char* name, const char* json);

/* Copies the pixels. `path` is what a saved scene calls them. */
flinch_status flinch_effect_set_image(flinch_effect* effect, const char* name, const flinch_image* image,
                                      const char* path);

/* ---- Scenes ---- */

typedef struct flinch_scene flinch_scene;

/* Names an effect in a scene. Ids are never reused, and 0 names nothing. */
typedef uint64_t flinch_id;

flinch_scene* flinch_scene_new(void);
void flinch_scene_free(flinch_scene* scene);

/* Starts an effect at a point of the world, now: a default shock wave if `look` is NULL. `id` may be NULL. */
flinch_status flinch_scene_emit_at(flinch_scene* scene, const flinch_effect* look, double x, double y,
                                   flinch_id* id);

/* Each adds an effect: with `start` counted from now, and from time 0. `id` may be NULL. */
flinch_status flinch_scene_emit(flinch_scene* scene, const flinch_effect* effect, flinch_id* id);
flinch_status flinch_scene_add(flinch_scene* scene, const flinch_effect* effect, flinch_id* id);

/* Copies an effect out of the scene, over `effect`, and back in. */
flinch_status flinch_scene_get(const flinch_scene* scene, flinch_id id, flinch_effect* effect);
flinch_status flinch_scene_replace(flinch_scene* scene, flinch_id id, const flinch_effect* effect);

flinch_status flinch_scene_remove(flinch_scene* scene, flinch_id id);
flinch_status flinch_scene_clear(flinch_scene* scene);

/* Moves the clock on and retires what has finished; or sets the clock and keeps everything. */
flinch_status flinch_scene_advance(flinch_scene* scene, double seconds);
flinch_status flinch_scene_seek(flinch_scene* scene, double time);

/* Each treats NULL as an empty scene. While a scene is idle, drawing it would only copy the picture. */
double flinch_scene_time(const flinch_scene* scene);
double flinch_scene_settle_time(const flinch_scene* scene);
int flinch_scene_is_idle(const flinch_scene* scene);
size_t flinch_scene_count(const flinch_scene* scene);
flinch_id flinch_scene_id_at(const flinch_scene* scene, size_t index);

/* The scene's own keys, as an effect's: ("edge", "mirror"), ("light", 0.8), ("mask", &lake, "lake.png"). */
flinch_status flinch_scene_set_number(flinch_scene* scene, const char* name, double value);
flinch_status flinch_scene_set_json(flinch_scene* scene, const char* name, const char* json);
flinch_status flinch_scene_set_image(flinch_scene* scene, const char* name, const flinch_image* image,
                                     const char* path);
flinch_status flinch_scene_set_text(flinch_scene* scene, const char* name, const char* text);
flinch_status flinch_scene_set_numbers(flinch_scene* scene, const char* name, const double* values,
                                       size_t count);

/* Describes the pixels of a map that a scene names, and returns nonzero; or returns 0 if it cannot.
 * They are copied before it is next called. */
typedef int (*flinch_image_loader)(const char* path, flinch_image* image, void* user);

/* Replaces the scene with the `length` bytes of a scene file. `load` may be NULL if it has no map. */
flinch_status flinch_scene_read_json(flinch_scene* scene, const char* text, size_t length,
                                     flinch_image_loader load, void* user);

/* Each writes every key. The text lasts until this thread next calls either. */
const char* flinch_scene_to_json(const flinch_scene* scene);
const char* flinch_effect_to_json(const flinch_effect* effect);

/* ---- Drawing on the CPU ---- */

typedef struct flinch_cpu flinch_cpu;

/* Must call job(i, job_data) for each i in [0, count), on any threads, and return when all are done. */
typedef void (*flinch_parallel_for)(int count, void (*job)(int i, void* job_data), void* job_data,
                                    void* user);

/* `threads` counts the caller's; 0 is one for each core. The hosted kind starts none of its own. */
flinch_cpu* flinch_cpu_new(int threads);
flinch_cpu* flinch_cpu_new_hosted(int threads, flinch_parallel_for parallel_for, void* user);
void flinch_cpu_free(flinch_cpu* cpu);

/* The images have one size and format, and may be the same. */
flinch_status flinch_cpu_render(flinch_cpu* cpu, const flinch_scene* scene, const flinch_image* source,
                                const flinch_image* target, const flinch_view* view);
flinch_status flinch_cpu_render_plane(flinch_cpu* cpu, const flinch_scene* scene, const flinch_image* source,
                                      const flinch_image* target, const flinch_plane* plane,
                                      const flinch_view* view);

/* As YuvFormat in image.hpp. */
typedef struct flinch_yuv_format {
    int frame_width;
    int frame_height;
    double chroma_step[2];
    double chroma_origin[2];
    int bits;
    int is_full_range;
    double red_weight;
    double blue_weight;
} flinch_yuv_format;

flinch_yuv_format flinch_yuv_format_default(void);

/* Each frame is four grey images: luma, blue chroma, red chroma and alpha. Those it lacks have NULL pixels.
 */
flinch_status flinch_cpu_render_yuv(flinch_cpu* cpu, const flinch_scene* scene, const flinch_image source[4],
                                    const flinch_image target[4], const flinch_yuv_format* format,
                                    const flinch_view* view);

/* ---- The offsets of one frame, so that clicks and sprites can follow them ---- */

typedef struct flinch_distortion flinch_distortion;

typedef struct flinch_rectangle {
    int x;
    int y;
    int width;
    int height;
} flinch_rectangle;

flinch_distortion* flinch_distortion_new(void);
void flinch_distortion_free(flinch_distortion* distortion);

/* Takes the scene as it is now. */
flinch_status flinch_distortion_update(flinch_distortion* distortion, const flinch_scene* scene, int width,
                                       int height, const flinch_view* view);

/* Each converts `point` in place, through the effects, the scene's "size" and the view: from the frame to the
 * point of the world that shows there, as for a click, and back, as for a label. */
flinch_status flinch_distortion_screen_to_world(flinch_distortion* distortion, double point[2]);
flinch_status flinch_distortion_world_to_screen(flinch_distortion* distortion, double point[2]);

/* The same through the effects alone: to the point of the picture that shows there, and to where it shows. */
flinch_status flinch_distortion_source_of(flinch_distortion* distortion, double point[2]);
flinch_status flinch_distortion_shown_at(flinch_distortion* distortion, double point[2]);

flinch_status flinch_distortion_largest_offset(flinch_distortion* distortion, double* pixels);

/* The array lasts until the next call on `distortion`. */
flinch_status flinch_distortion_changed_rectangles(flinch_distortion* distortion,
                                                   const flinch_rectangle** rectangles, size_t* count);

/* `encoding` is "stmap" or "offset". */
flinch_status flinch_distortion_write_map(flinch_distortion* distortion, const flinch_image* target,
                                          const char* encoding, double amplitude);

/* ---- Drawing with OpenGL, in the current context, whose state is put back ---- */

typedef struct flinch_gl flinch_gl;

/* Which corner of the picture is at GL's (0, 0). */
enum flinch_origin { FLINCH_BOTTOM_LEFT, FLINCH_TOP_LEFT };
enum flinch_gl_path { FLINCH_GL_AUTOMATIC, FLINCH_GL_FRAGMENT, FLINCH_GL_COMPUTE };

typedef struct flinch_texture {
    unsigned id; /* A GL_TEXTURE_2D. */
    int width;
    int height;
    int origin; /* A flinch_origin. */
    int has_straight_alpha;
} flinch_texture;

/* `load` is such as SDL_GL_GetProcAddress, and `path` a flinch_gl_path. Free the renderer while its
 * context is current. */
flinch_gl* flinch_gl_new(void* (*load)(const char* name), int path);
void flinch_gl_free(flinch_gl* gl);

/* Fills the viewport of the bound framebuffer from `source` or, if that is NULL, from its own pixels. */
flinch_status flinch_gl_render(flinch_gl* gl, const flinch_scene* scene, const flinch_texture* source,
                               const flinch_view* view, int origin);
flinch_status flinch_gl_render_to(flinch_gl* gl, const flinch_scene* scene, const flinch_texture* source,
                                  const flinch_texture* target, const flinch_view* view);
flinch_status flinch_gl_render_plane(flinch_gl* gl, const flinch_scene* scene, const flinch_texture* source,
                                     const flinch_texture* target, const flinch_plane* plane,
                                     const flinch_view* view);

/* Writes the offsets alone, as gl_renderer.hpp describes. */
flinch_status flinch_gl_render_field(flinch_gl* gl, const flinch_scene* scene, const flinch_texture* target,
                                     const flinch_view* view);

/* ---- Springs ---- */

typedef struct flinch_spring {
    double stiffness;
    double damping;
} flinch_spring;

typedef struct flinch_spring_state {
    double position;
    double velocity;
} flinch_spring_state;

flinch_spring flinch_spring_timed(double duration, double bounce);

/* Exact for any `seconds`. The target may change from one step to the next. */
flinch_spring_state flinch_spring_step(flinch_spring spring, flinch_spring_state from, double target,
                                       double seconds);

/* ---- Surfaces: effects on meshes ---- */

typedef struct flinch_surface flinch_surface;

typedef struct flinch_material {
    double color[3];             /* Linear light. */
    const flinch_image* texture; /* RGBA8 in sRGB, or NULL. */
    int is_clamped;              /* Otherwise textures and maps repeat. */
} flinch_material;

/* Packed arrays, each but `positions` optional. */
typedef struct flinch_mesh {
    const float* positions; /* Three for each vertex, as are normals and colors. */
    const float* normals;
    const float* uvs; /* Two for each vertex, from a picture's top left. */
    const float* colors;
    size_t vertex_count;
    const uint32_t* indices;
    size_t index_count;
    const flinch_material* material; /* NULL is white. */
} flinch_mesh;

enum flinch_alpha_mode { FLINCH_ALPHA_OPAQUE, FLINCH_ALPHA_MASK, FLINCH_ALPHA_BLEND };

/* How a mesh is drawn, beyond its colours. Start from flinch_appearance_defaults. */
typedef struct flinch_appearance {
    int alpha_mode;
    double alpha;        /* Multiplies the texture's and the vertices'. */
    double alpha_cutoff; /* For FLINCH_ALPHA_MASK. */
    const float* alphas; /* One for each vertex, or NULL. */
    int is_double_sided; /* Otherwise a triangle shows only where its corners run anticlockwise. */
    int is_unlit;
    int is_pixelated; /* An enlarged texture takes the nearest texel. */
} flinch_appearance;

flinch_appearance flinch_appearance_defaults(void);

typedef struct flinch_vertex_buffers {
    void* positions;
    void* normals;          /* May be NULL. */
    size_t count;           /* The vertices that they have room for. */
    size_t position_stride; /* Bytes, or 0 if packed. */
    size_t normal_stride;
} flinch_vertex_buffers;

typedef struct flinch_bounds {
    double least[3];
    double most[3];
} flinch_bounds;

typedef struct flinch_hit {
    int is_hit;
    uint32_t triangle;
    double distance;
    double position[3];
    double normal[3];
    double rest_position[3];
} flinch_hit;

/* Column-major matrices, as OpenGL has them. `view` starts from the model's own space. */
typedef struct flinch_camera {
    float view[16];
    float projection[16];
    int width;
    int height;
} flinch_camera;

enum flinch_shape { FLINCH_PLANE, FLINCH_DISC, FLINCH_SPHERE, FLINCH_CUBE };
enum flinch_layering { FLINCH_ON_TOP, FLINCH_IN_THE_SCENE };

/* Each copies what it is given. */
flinch_surface* flinch_surface_new(const flinch_mesh* meshes, size_t count, int subdivide);
flinch_surface* flinch_surface_new_shape(int shape, const flinch_material* material);
/* `appearances` has one for each mesh, or is NULL for the defaults. */
flinch_surface* flinch_surface_new_with_appearances(const flinch_mesh* meshes,
                                                    const flinch_appearance* appearances, size_t count,
                                                    int subdivide);
void flinch_surface_free(flinch_surface* surface);

/* A mesh as it was prepared, which is the one to draw. Its arrays last as long as the surface. */
flinch_status flinch_surface_mesh(const flinch_surface* surface, size_t index, flinch_mesh* mesh);
size_t flinch_surface_vertex_count(const flinch_surface* surface);

/* Writes the vertices of all meshes, one after another. `bounds` may be NULL. */
flinch_status flinch_surface_deform(flinch_surface* surface, const flinch_scene* scene,
                                    const flinch_vertex_buffers* buffers, flinch_bounds* bounds);
flinch_status flinch_surface_bounds(flinch_surface* surface, const flinch_scene* scene,
                                    flinch_bounds* bounds);
flinch_status flinch_surface_pick(flinch_surface* surface, const flinch_scene* scene, const double origin[3],
                                  const double direction[3], flinch_hit* hit);

flinch_status flinch_surface_camera(const flinch_surface* surface, const flinch_scene* scene, int width,
                                    int height, flinch_camera* camera);
flinch_status flinch_camera_ray(const flinch_camera* camera, double x, double y, double origin[3],
                                double direction[3]);

flinch_status flinch_gl_render_surface(flinch_gl* gl, const flinch_scene* scene, flinch_surface* surface,
                                       const flinch_camera* camera, int layering);

/* ---- Gestures: pointer events in, a shape's motion out ---- */

typedef struct flinch_gestures flinch_gestures;

enum flinch_phase { FLINCH_POINTER_DOWN, FLINCH_POINTER_MOVE, FLINCH_POINTER_UP, FLINCH_POINTER_CANCEL };
enum flinch_nudge {
    FLINCH_NUDGE_LEFT,
    FLINCH_NUDGE_RIGHT,
    FLINCH_NUDGE_UP,
    FLINCH_NUDGE_DOWN,
    FLINCH_NUDGE_POKE
};

typedef struct flinch_pointer_event {
    int phase;   /* A flinch_phase. */
    double time; /* On the scene's clock. */
    double x;
    double y;
    int64_t pointer;
} flinch_pointer_event;

/* `stretch` and `poke` are springy effects, or NULL for the defaults. A `limit` of 0 is none. */
flinch_gestures* flinch_gestures_new(const flinch_effect* stretch, const flinch_effect* poke, double limit,
                                     int records);
void flinch_gestures_free(flinch_gestures* gestures);
flinch_status flinch_gestures_adopt(flinch_gestures* gestures, const flinch_scene* scene);

/* `is_taken` may be NULL. */
flinch_status flinch_gestures_pointer(flinch_gestures* gestures, const flinch_pointer_event* event,
                                      flinch_scene* scene, flinch_surface* surface,
                                      const flinch_camera* camera, int* is_taken);
flinch_status flinch_gestures_nudge(flinch_gestures* gestures, int nudge, double time, flinch_scene* scene,
                                    flinch_surface* surface, const flinch_camera* camera);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
