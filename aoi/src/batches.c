/* Many changes in one call, for languages in which a call into C costs more than a change does. */
#include <aoi/aoi.h>

/* Each loop stops with `made` at the first change that failed. */
static enum aoi_status report(enum aoi_status status, size_t made, size_t *done)
{
    if (done)
        *done = made;
    return status;
}

enum aoi_status aoi_add_many(struct aoi_world *world, const struct aoi_vec *positions,
                             const struct aoi_view *view, const uint64_t *users, size_t count,
                             aoi_handle *handles, size_t *done)
{
    enum aoi_status status =
        count == 0 || (positions && users && handles) ? AOI_OK : AOI_BAD_ARGUMENT;
    size_t made = 0;
    for (; status == AOI_OK && made < count; made += status == AOI_OK)
        status = aoi_add(world, positions[made], view, users[made], &handles[made]);
    return report(status, made, done);
}

enum aoi_status aoi_move_many(struct aoi_world *world, const aoi_handle *entities,
                              const struct aoi_vec *positions, size_t count, size_t *done)
{
    enum aoi_status status = count == 0 || (entities && positions) ? AOI_OK : AOI_BAD_ARGUMENT;
    size_t made = 0;
    for (; status == AOI_OK && made < count; made += status == AOI_OK)
        status = aoi_move(world, entities[made], positions[made]);
    return report(status, made, done);
}

enum aoi_status aoi_remove_many(struct aoi_world *world, const aoi_handle *entities, size_t count,
                                size_t *done)
{
    enum aoi_status status = count == 0 || entities ? AOI_OK : AOI_BAD_ARGUMENT;
    size_t made = 0;
    for (; status == AOI_OK && made < count; made += status == AOI_OK)
        status = aoi_remove(world, entities[made]);
    return report(status, made, done);
}
