#include "delayed_mirrors.h"

#include <client/client.h>
#include <common/array.h>
#include <common/clock.h>
#include <common/hash_map.h>
#include <common/statistics.h>
#include <mirror/mirror.h>

enum {
    MAX_KEPT_ERRORS = 100000 /* for each level's p99; beyond that, a fair sample of them */
};

struct delayed_mirror {
    struct delay_line *line;
    struct mirror *mirror;
};

struct delayed_mirrors {
    struct network network;
    uint64_t seed, tick_ns, now_ns;
    uint32_t max_clients;
    struct hash_map *by_client;
    struct arena arena;
    struct rng moments, sampling;
    struct level_error errors[LEVEL_COUNT];
    double *kept_m[LEVEL_COUNT]; /* growable */
};

struct delayed_mirrors *delayed_mirrors_create(struct network network, uint32_t tick_hz,
                                               uint64_t seed, uint32_t max_clients)
{
    struct delayed_mirrors *mirrors = allocate_zeroed(1, sizeof *mirrors);
    *mirrors = (struct delayed_mirrors){network,
                                        seed,
                                        NS_PER_S / tick_hz,
                                        0,
                                        max_clients,
                                        .moments = rng_seeded(seed, UINT64_MAX - 1),
                                        .sampling = rng_seeded(seed, UINT64_MAX - 2)};
    mirrors->arena.max_bytes = CLIENT_MAX_UNPACKED_BYTES;
    return mirrors;
}

static void free_mirror(void *memory)
{
    struct delayed_mirror *delayed = memory;
    if (!delayed)
        return;
    delay_line_destroy(delayed->line);
    mirror_destroy(delayed->mirror);
    free(delayed);
}

void delayed_mirrors_finish(struct delayed_mirrors *mirrors, struct level_error errors[LEVEL_COUNT])
{
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
        errors[level] = mirrors->errors[level];
        errors[level].p99_m =
            percentile(mirrors->kept_m[level], arrlenu(mirrors->kept_m[level]), 99);
        arrfree(mirrors->kept_m[level]);
    }
    hash_map_clear(&mirrors->by_client, free_mirror);
    arena_free(&mirrors->arena);
    free(mirrors);
}

void delayed_mirrors_add(struct delayed_mirrors *mirrors, uint32_t client)
{
    if (hash_map_count(mirrors->by_client) == mirrors->max_clients)
        return;
    /* Apart from the streams of the bots' own decisions. */
    uint64_t stream = UINT64_C(1) << 32 | client;
    struct delayed_mirror delayed = {delay_line_create(mirrors->network, mirrors->seed, stream),
                                     mirror_create(NULL)};
    hash_map_add(&mirrors->by_client, KEY_OF(client), copy_bytes(&delayed, sizeof delayed));
}

void delayed_mirrors_remove(struct delayed_mirrors *mirrors, uint32_t client)
{
    free_mirror(hash_map_remove(&mirrors->by_client, KEY_OF(client)));
}

void delayed_mirrors_send(struct delayed_mirrors *mirrors, uint32_t client, struct bytes frame)
{
    const struct delayed_mirror *delayed = hash_map_find(mirrors->by_client, KEY_OF(client));
    if (delayed)
        delay_line_push(delayed->line, frame, mirrors->now_ns);
}

static void add_error(struct delayed_mirrors *mirrors, size_t level, double error_m)
{
    level_error_add(&mirrors->errors[level], error_m);
    uint64_t count = mirrors->errors[level].sample_count;
    if (count <= MAX_KEPT_ERRORS) {
        arrput(mirrors->kept_m[level], error_m);
        return;
    }
    uint64_t place = rng_next(&mirrors->sampling) % count;
    if (place < MAX_KEPT_ERRORS)
        mirrors->kept_m[level][place] = error_m;
}

/* A player's own entity is left out, since a client predicts that from its own input. */
static void compare(struct delayed_mirrors *mirrors, const struct mirror *mirror,
                    const struct snapshot *truth)
{
    uint32_t own_id = mirror_scene(mirror).own_id;
    const struct snapshot_scene *scene = snapshot_scene_of(truth, own_id);
    for (size_t i = 0; i < mirror_entity_count(mirror); i++) {
        struct mirrored_entity shown = mirror_entity_at(mirror, i, truth->tick);
        const struct sighting *real = snapshot_find(truth, scene, shown.id);
        if (real && shown.id != own_id)
            add_error(mirrors, shown.level - 1U, vec2_distance(shown.position, real->position));
    }
}

void delayed_mirrors_step(struct delayed_mirrors *mirrors, const struct snapshot *truth,
                          bool is_measuring)
{
    for (const struct hash_map *at = mirrors->by_client; at; at = hash_map_next(at)) {
        const struct delayed_mirror *delayed = hash_map_value(at);
        uint64_t moment_ns = mirrors->now_ns + rng_next(&mirrors->moments) % mirrors->tick_ns;
        for (struct bytes frame; (frame = delay_line_take_write(delayed->line, moment_ns)).size;)
            mirror_apply(delayed->mirror, frame, &mirrors->arena);
        if (is_measuring)
            compare(mirrors, delayed->mirror, truth);
    }
    mirrors->now_ns += mirrors->tick_ns;
}
