/* An AOI world that updates on a thread of its own, while the caller gets on with other work.
 *
 * Queue changes at any time, call aoi_background_start(), and later collect the result with
 * aoi_background_finish(). Changes queued in between wait for the next start.
 *
 * Threads: make these calls from one thread at a time. The filter may run on either thread,
 * and the allocator on both at once. Where the library is built without threads, a start does the
 * work before it returns.
 *
 * Errors: a change or a start that returns anything but AOI_OK has done nothing. */
#ifndef AOI_BACKGROUND_H
#define AOI_BACKGROUND_H

#include <aoi/aoi.h>

#ifdef __cplusplus
extern "C" {
#endif

struct aoi_background;

/* Names an entity from the moment it is queued, before the world has a handle for it. Once that is
 * removed, its ticket is AOI_STALE_HANDLE for good. A zeroed one names nothing. */
struct aoi_ticket {
    uint64_t number;
};

/* The options are those of aoi_create(). Lack of a thread counts as lack of memory. */
AOI_API enum aoi_status aoi_background_create(const struct aoi_options *options,
                                              struct aoi_background **background);

/* Waits for an update that is under way. */
AOI_API void aoi_background_destroy(struct aoi_background *background);

/* ---- Changes: as in aoi.h, checked at once. None waits for the thread, and only an add
 * allocates: an entity's later changes replace its earlier ones. ---- */

AOI_API enum aoi_status aoi_background_add(struct aoi_background *background,
                                           struct aoi_vec position, const struct aoi_view *view,
                                           uint64_t user, struct aoi_ticket *ticket);
AOI_API enum aoi_status aoi_background_remove(struct aoi_background *background,
                                              struct aoi_ticket entity);
AOI_API enum aoi_status aoi_background_move(struct aoi_background *background,
                                            struct aoi_ticket entity, struct aoi_vec position);
AOI_API enum aoi_status aoi_background_set_view(struct aoi_background *background,
                                                struct aoi_ticket entity,
                                                const struct aoi_view *view);
AOI_API enum aoi_status aoi_background_set_mask(struct aoi_background *background,
                                                struct aoi_ticket entity, uint32_t categories,
                                                uint32_t sees);
AOI_API enum aoi_status aoi_background_refresh(struct aoi_background *background,
                                               struct aoi_ticket entity);

/* ---- Updates: each start is followed by one finish. Out of turn, either is AOI_BAD_ARGUMENT. */

/* Hands the queued changes to the thread, which applies them and updates. */
AOI_API enum aoi_status aoi_background_start(struct aoi_background *background);

/* Whether a finish would have to wait. */
AOI_API bool aoi_background_is_busy(struct aoi_background *background);

/* Waits for the update, and lends out the world until the next start: read its events, lists and
 * queries as aoi.h says. If the update failed it lends nothing, and the next start takes up the
 * same changes again, so no event is lost. */
AOI_API enum aoi_status aoi_background_finish(struct aoi_background *background,
                                              const struct aoi_world **world);

/* The entity's handle in the world that is lent out. 0 if none is, or the entity isn't in it. */
AOI_API aoi_handle aoi_background_handle(const struct aoi_background *background,
                                         struct aoi_ticket entity);

#ifdef __cplusplus
}
#endif

#endif
