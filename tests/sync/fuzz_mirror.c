/* A server's byte stream, into a mirror that is asked about everything after each frame. */
#include <assert.h>

#include <mirror/mirror.h>

static void look_at(void *context, uint32_t id)
{
    const struct mirror *mirror = *(struct mirror **)context;
    struct mirrored_entity entity;
    bool found = mirror_find(mirror, id, mirror_tick(mirror) + 1000, &entity);
    assert(found && entity.id == id && entity.level >= 1 && entity.level <= 4);
    mirror_tolerance_m(mirror, entity.level);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct mirror *mirror = NULL;
    mirror = mirror_create(&(struct mirror_listener){&mirror, look_at, .left = look_at});
    struct arena arena = {.max_bytes = 1 << 20};
    struct bytes stream = {data, size}, body;
    while (frame_take(&stream, MAX_SERVER_FRAME_BYTES, &body) == FRAME_READY) {
        mirror_apply(mirror, body, &arena);
        for (size_t place = 0; place < mirror_entity_count(mirror); place++)
            look_at(&mirror, mirror_entity_at(mirror, place, mirror_tick(mirror)).id);
    }
    arena_free(&arena);
    mirror_destroy(mirror);
    return 0;
}
