#include "delayed_mirrors.h"

#include <client/client.h>
#include <common/array.h>
#include <common/clock.h>
#include <common/hash_map.h>
#include <common/statistics.h>
#include <mirror/mirror.h>
#include <proto/framing.h>

enum {
    MAX_KEPT_ERRORS = 100000, /* for each p99; beyond that, a fair sample of them */
    DRAWS_PER_TICK = 3        /* often enough that the library draws as it would in a game */
};

struct error_sample {
    struct level_error summary;
    double *kept_m; /* growable */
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
    struct error_sample extrapolated[LEVEL_COUNT], drawn[LEVEL_COUNT];
    uint8_t *write; /* growable scratch */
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

static struct level_error finish_sample(struct error_sample *sample)
{
    sample->summary.p99_m = percentile(sample->kept_m, arrlenu(sample->kept_m), 99);
    arrfree(sample->kept_m);
    return sample->summary;
}

struct delayed_errors delayed_mirrors_finish(struct delayed_mirrors *mirrors)
{
    struct delayed_errors errors;
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
        errors.extrapolated[level] = finish_sample(&mirrors->extrapolated[level]);
        errors.drawn[level] = finish_sample(&mirrors->drawn[level]);
    }
    hash_map_clear(&mirrors->by_client, free_mirror);
    arena_free(&mirrors->arena);
    arrfree(mirrors->write);
    free(mirrors);
    return errors;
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
    if (!delayed)
        return;
    uint8_t length[MAX_VARINT_BYTES];
    arrclear(mirrors->write);
    append_bytes(&mirrors->write, length, varint_write(length, (uint32_t)frame.size));
    append_bytes(&mirrors->write, frame.data, frame.size);
    delay_line_push(delayed->line, (struct bytes){mirrors->write, arrlenu(mirrors->write)},
                    mirrors->now_ns);
}

static void add_error(struct error_sample *sample, struct rng *sampling, struct sl_pose shown,
                      struct vec2 real)
{
    double error_m = vec2_distance((struct vec2){shown.x, shown.y}, real);
    level_error_add(&sample->summary, error_m);
    if (sample->summary.sample_count <= MAX_KEPT_ERRORS) {
        arrput(sample->kept_m, error_m);
        return;
    }
    uint64_t place = rng_next(sampling) % sample->summary.sample_count;
    if (place < MAX_KEPT_ERRORS)
        sample->kept_m[place] = error_m;
}

/* A player's own entity is left out, since a client predicts that from its own input. */
static void draw(struct delayed_mirrors *mirrors, const struct mirror *mirror,
                 const struct snapshot *truth, uint64_t moment_ns, bool is_measuring)
{
    struct sl_client *library = mirror_library(mirror);
    uint32_t own_id = mirror_scene(mirror).own_id;
    const struct snapshot_scene *scene = snapshot_scene_of(truth, own_id);
    const struct sl_entity *entity;
    for (uint32_t i = 0; (entity = sl_client_entity_at(library, i)); i++) {
        struct sl_pose drawn = sl_client_pose(library, entity, ns_to_ms(moment_ns));
        const struct sighting *real = is_measuring ? snapshot_find(truth, scene, entity->id) : NULL;
        if (!real || entity->id == own_id)
            continue;
        add_error(&mirrors->drawn[entity->level - 1], &mirrors->sampling, drawn, real->position);
        add_error(&mirrors->extrapolated[entity->level - 1], &mirrors->sampling,
                  sl_client_pose_at_tick(library, entity, truth->tick), real->position);
    }
}

/* Each piece at the time of its arrival, from which the library sets its clock. */
static void receive_until(struct delayed_mirrors *mirrors, const struct delayed_mirror *delayed,
                          uint64_t moment_ns)
{
    for (uint64_t due_ns; (due_ns = delay_line_next_due_ns(delayed->line)) <= moment_ns;)
        mirror_receive(delayed->mirror, delay_line_take(delayed->line, due_ns), ns_to_ms(due_ns),
                       &mirrors->arena);
}

/* One draw of each tick is measured, so every moment of a tick is as likely as any other. */
void delayed_mirrors_step(struct delayed_mirrors *mirrors, const struct snapshot *truth,
                          bool is_measuring)
{
    uint64_t draw_ns = mirrors->tick_ns / DRAWS_PER_TICK;
    for (const struct hash_map *at = mirrors->by_client; at; at = hash_map_next(at)) {
        const struct delayed_mirror *delayed = hash_map_value(at);
        uint64_t moment_ns = mirrors->now_ns + rng_next(&mirrors->moments) % draw_ns;
        uint32_t measured = rng_below(&mirrors->moments, DRAWS_PER_TICK);
        for (uint32_t i = 0; i < DRAWS_PER_TICK; i++, moment_ns += draw_ns) {
            receive_until(mirrors, delayed, moment_ns);
            draw(mirrors, delayed->mirror, truth, moment_ns, is_measuring && i == measured);
        }
    }
    mirrors->now_ns += mirrors->tick_ns;
}
