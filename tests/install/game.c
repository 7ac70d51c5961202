#include <math.h>
#include <string.h>

#include <flinch/flinch.h>

int main(void) {
    enum { SIDE = 64 };
    static unsigned char before[SIDE * SIDE];
    static unsigned char after[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; ++i) before[i] = (unsigned char)(i * 37);
    const flinch_image source = {.pixels = before, .width = SIDE, .height = SIDE, .channels = FLINCH_GRAY};
    flinch_image target = source;
    target.pixels = after;

    flinch_scene* scene = flinch_scene_new();
    flinch_cpu* cpu = flinch_cpu_new(0);
    const int refuses_nan = flinch_scene_emit_at(scene, NULL, NAN, 32, NULL) != FLINCH_OK;
    flinch_scene_emit_at(scene, NULL, 32, 32, NULL);
    flinch_scene_advance(scene, 0.3);
    const flinch_status status = flinch_cpu_render(cpu, scene, &source, &target, NULL);
    flinch_cpu_free(cpu);
    flinch_scene_free(scene);
    const int is_bent = memcmp(before, after, SIDE) == 0 && memcmp(before, after, sizeof after) != 0;
    return refuses_nan && status == FLINCH_OK && is_bent ? 0 : 1;
}
