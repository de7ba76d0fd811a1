/* Area of interest: who sees whom, as entities move.
 *
 * Change entities freely, call aoi_update(), and read what it changed as an array of events.
 *
 * Threads: worlds share nothing. Calls that take a const world may run at once; any other call
 * needs that world to itself.
 *
 * Errors: a call that returns anything but AOI_OK has changed nothing, batches aside. */
#ifndef AOI_AOI_H
#define AOI_AOI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(AOI_BUILDING_DLL)
#define AOI_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define AOI_API __attribute__((visibility("default")))
#else
#define AOI_API
#endif

#define AOI_VERSION_MAJOR 1
#define AOI_VERSION_MINOR 1 /* rises with each addition */

#define AOI_MAX_LEVELS 3
#define AOI_MAX_THREADS 64
#define AOI_ALL_CATEGORIES UINT32_MAX

/* Names one entity for good: once that is removed, its handle is an error. Never 0.
 * It belongs to one world; another may take it for an entity of its own. */
typedef uint64_t aoi_handle;

struct aoi_world;

/* Later versions may add statuses. */
enum aoi_status {
    AOI_OK = 0,
    AOI_BAD_ARGUMENT = 1, /* such as NaN, infinity, a negative radius or radii out of order */
    AOI_STALE_HANDLE = 2,
    AOI_NO_MEMORY = 3,
    AOI_UNKNOWN_INDEX = 4,
    AOI_LIMIT_REACHED = 5,
};

/* In any unit, the same throughout. A flat world ignores z. */
struct aoi_vec {
    float x, y, z;
};

enum aoi_shape {
    AOI_CIRCLE = 0, /* a sphere in 3D */
    AOI_BOX = 1,
};

/* What an entity sees. A target comes to a level at that level's reach or nearer, and keeps it
 * until it is farther than the reach plus the margin. Level 1 is the nearest, and 0 is unseen. */
struct aoi_view {
    uint32_t shape;                              /* an aoi_shape */
    uint32_t level_count;                        /* 1 to AOI_MAX_LEVELS */
    float radii[AOI_MAX_LEVELS];                 /* of a circle, nearest first */
    struct aoi_vec half_extents[AOI_MAX_LEVELS]; /* of a box, nearest first */
    float margin;
};

/* `resize` works as realloc() does, and frees when `new_bytes` is 0. */
struct aoi_allocator {
    void *(*resize)(void *context, void *memory, size_t old_bytes, size_t new_bytes);
    void *context;
};

/* Gets two user values. It must not call this library, and when its answer for a pair changes,
 * aoi_refresh() must be called for one of the two. With worker threads, they call it at once. */
typedef bool (*aoi_filter)(void *context, uint64_t watcher_user, uint64_t target_user);

/* Fill with aoi_options_init(), then set what you need. Later versions add fields at the end.
 * Setting one that the linked library lacks is AOI_BAD_ARGUMENT. */
struct aoi_options {
    size_t size;
    const char *index;          /* see aoi_index_name(); "grid" by default */
    uint32_t dimensions;        /* 2 (default) or 3 */
    uint32_t thread_count;      /* that share an update, the caller's included; 1 by default */
    struct aoi_vec lower;       /* a hint of the map's corners; entities may lie outside */
    struct aoi_vec upper;       /* equal to `lower` (default) when unknown */
    uint32_t expected_entities; /* a hint: room for so many is made at once; 0 by default */
    bool portable;              /* use no AVX2, even where the processor has it */
    aoi_filter filter;          /* NULL by default */
    void *filter_context;
    struct aoi_allocator allocator;
    /* Since 1.1. A world keeps about 100 bytes for each entity that it had at its fullest. This
     * lets it give those back too, but its handles and the order of its events then differ from
     * those of a world without it. False by default. */
    bool shrinks_to_fit;
};

/* The watcher's level for the target changed. An enter has old_level 0, a leave new_level 0. */
struct aoi_event {
    aoi_handle watcher, target;
    uint64_t watcher_user, target_user;
    uint8_t old_level, new_level;
};

/* One of an entity's interests or observers. */
struct aoi_neighbour {
    aoi_handle handle;
    uint64_t user;
    uint8_t level;
};

/* One answer to a query. */
struct aoi_hit {
    aoi_handle handle;
    uint64_t user;
};

/* ---- Worlds ---- */

AOI_API void aoi_options_init_sized(struct aoi_options *options, size_t size);

/* From another language, call the above with the size of your own struct. */
static inline void aoi_options_init(struct aoi_options *options)
{
    aoi_options_init_sized(options, sizeof *options);
}

/* NULL options are the defaults. */
AOI_API enum aoi_status aoi_create(const struct aoi_options *options, struct aoi_world **world);
AOI_API void aoi_destroy(struct aoi_world *world);

/* The names that `aoi_options.index` takes, from 0 until NULL. All give the same events. */
AOI_API const char *aoi_index_name(size_t position);

/* The instructions that this world's index uses: "avx2" or "portable". */
AOI_API const char *aoi_instruction_set(const struct aoi_world *world);

AOI_API const char *aoi_status_text(enum aoi_status status);

/* ---- Changes: queries see them at once; events and lists, after the next update ---- */

AOI_API struct aoi_view aoi_circle_view(float radius, float margin);
AOI_API struct aoi_view aoi_box_view(struct aoi_vec half_extents, float margin);

/* With a NULL view the entity is seen, and sees nothing. `user` comes back in every result. */
AOI_API enum aoi_status aoi_add(struct aoi_world *world, struct aoi_vec position,
                                const struct aoi_view *view, uint64_t user, aoi_handle *handle);

/* Its observers get a leave from the next update. It gets no events itself. */
AOI_API enum aoi_status aoi_remove(struct aoi_world *world, aoi_handle entity);

/* Any distance: a step and a jump are the same call. */
AOI_API enum aoi_status aoi_move(struct aoi_world *world, aoi_handle entity,
                                 struct aoi_vec position);

AOI_API enum aoi_status aoi_set_view(struct aoi_world *world, aoi_handle entity,
                                     const struct aoi_view *view);

/* A watcher sees only targets whose `categories` share a bit with its `sees`. An entity starts in
 * category 1, and sees all. */
AOI_API enum aoi_status aoi_set_mask(struct aoi_world *world, aoi_handle entity,
                                     uint32_t categories, uint32_t sees);

/* Asks the filter again about every pair with this entity in it. */
AOI_API enum aoi_status aoi_refresh(struct aoi_world *world, aoi_handle entity);

/* ---- Batches: the calls above, made in order for each item of some arrays ----
 * They stop at the first that fails, and give its status; those before it stay made. `done`, which
 * may be NULL, gets how many were made. */

/* All get the same view, which may be NULL. */
AOI_API enum aoi_status aoi_add_many(struct aoi_world *world, const struct aoi_vec *positions,
                                     const struct aoi_view *view, const uint64_t *users,
                                     size_t count, aoi_handle *handles, size_t *done);

AOI_API enum aoi_status aoi_move_many(struct aoi_world *world, const aoi_handle *entities,
                                      const struct aoi_vec *positions, size_t count, size_t *done);

AOI_API enum aoi_status aoi_remove_many(struct aoi_world *world, const aoi_handle *entities,
                                        size_t count, size_t *done);

/* ---- Updates ---- */

/* Works out what the changes did. Call it after each one, once a tick, or less often. One that
 * fails has no events, and keeps the changes for the next. */
AOI_API enum aoi_status aoi_update(struct aoi_world *world);

/* The same for at most `max_watchers`, those that have waited longest first. The others keep their
 * interests until their turn, except that a removed entity leaves at once. `waiting`, which may be
 * NULL, gets how many were left. */
AOI_API enum aoi_status aoi_update_some(struct aoi_world *world, size_t max_watchers,
                                        size_t *waiting);

/* The last update's events, at most one for each pair, in an order that no index or thread count
 * changes. The array is the world's, and lasts until the next update. */
AOI_API const struct aoi_event *aoi_events(const struct aoi_world *world, size_t *count);

/* ---- Lists and queries ----
 * Each fills at most `capacity` items, in no stated order, and sets `count` to the full number.
 * Items past `count` may be overwritten. Lists hold a removed entity until the next update. */

/* Whom it sees, as of the last update. */
AOI_API enum aoi_status aoi_interests(const struct aoi_world *world, aoi_handle watcher,
                                      struct aoi_neighbour *items, size_t capacity, size_t *count);

/* Who sees it, and at which level, as of the last update. */
AOI_API enum aoi_status aoi_observers(const struct aoi_world *world, aoi_handle target,
                                      struct aoi_neighbour *items, size_t capacity, size_t *count);

/* Queries find entities in any of `categories`, at their latest positions. Edges are inside. */
AOI_API enum aoi_status aoi_query_circle(const struct aoi_world *world, struct aoi_vec centre,
                                         float radius, uint32_t categories, struct aoi_hit *items,
                                         size_t capacity, size_t *count);

/* A cone in 3D. `direction` has any length but 0, and `half_angle_rad` is from 0 to pi. The apex is
 * inside. */
AOI_API enum aoi_status aoi_query_sector(const struct aoi_world *world, struct aoi_vec apex,
                                         struct aoi_vec direction, float radius,
                                         float half_angle_rad, uint32_t categories,
                                         struct aoi_hit *items, size_t capacity, size_t *count);

AOI_API enum aoi_status aoi_query_box(const struct aoi_world *world, struct aoi_vec centre,
                                      struct aoi_vec half_extents, uint32_t categories,
                                      struct aoi_hit *items, size_t capacity, size_t *count);

/* A beam: the rectangle that is `width` wide and has the segment down its middle, or a cylinder in
 * 3D. Its ends are flat. If `from` equals `to`, it is a circle that is `width` across. */
AOI_API enum aoi_status aoi_query_segment(const struct aoi_world *world, struct aoi_vec from,
                                          struct aoi_vec to, float width, uint32_t categories,
                                          struct aoi_hit *items, size_t capacity, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
