#include "queries.h"

#include <assert.h>

#include <common/array.h>

static enum aoi_status search(const struct aoi_world *aoi, const AoiService__Query *query,
                              struct aoi_hit *hits, size_t *count)
{
    struct aoi_vec origin = vec_from_message(query->origin);
    uint32_t categories = query->categories ? query->categories : AOI_ALL_CATEGORIES;
    size_t capacity = arrlenu(hits);
    switch (query->kind) {
    case AOI_SERVICE__QUERY__KIND__CIRCLE:
        return aoi_query_circle(aoi, origin, query->radius, categories, hits, capacity, count);
    case AOI_SERVICE__QUERY__KIND__SECTOR:
        return aoi_query_sector(aoi, origin, vec_from_message(query->direction), query->radius,
                                query->half_angle_rad, categories, hits, capacity, count);
    case AOI_SERVICE__QUERY__KIND__BOX:
        return aoi_query_box(aoi, origin, vec_from_message(query->half_extents), categories, hits,
                             capacity, count);
    case AOI_SERVICE__QUERY__KIND__SEGMENT:
        return aoi_query_segment(aoi, origin, vec_from_message(query->end), query->width,
                                 categories, hits, capacity, count);
    default:
        return AOI_BAD_ARGUMENT;
    }
}

static enum aoi_status answer_area(const struct hosted_world *world, const AoiService__Query *query,
                                   struct aoi_hit **hits, AoiService__Answer *answer)
{
    arrsetlen(*hits, hash_map_count(world->handles));
    enum aoi_status status = search(world->aoi, query, *hits, &answer->n_ids);
    if (status != AOI_OK || answer->n_ids == 0)
        return status;
    assert(*hits);
    answer->ids = allocate_zeroed(answer->n_ids, sizeof *answer->ids);
    for (size_t i = 0; i < answer->n_ids; i++)
        answer->ids[i] = (*hits)[i].user;
    return AOI_OK;
}

static enum aoi_status answer_list(const struct hosted_world *world, const AoiService__Query *query,
                                   struct aoi_neighbour **neighbours, AoiService__Answer *answer)
{
    enum aoi_status (*list)(const struct aoi_world *, aoi_handle, struct aoi_neighbour *, size_t,
                            size_t *) =
        query->kind == AOI_SERVICE__QUERY__KIND__INTERESTS ? aoi_interests : aoi_observers;
    aoi_handle entity = hosted_world_handle(world, query->id);
    size_t count;
    enum aoi_status status = list(world->aoi, entity, NULL, 0, &count);
    if (status != AOI_OK || count == 0)
        return status;

    arrsetlen(*neighbours, count);
    assert(*neighbours);
    list(world->aoi, entity, *neighbours, count, &count);
    answer->n_ids = answer->n_levels = count;
    answer->ids = allocate_zeroed(count, sizeof *answer->ids);
    answer->levels = allocate_zeroed(count, sizeof *answer->levels);
    for (size_t i = 0; i < count; i++) {
        answer->ids[i] = (*neighbours)[i].user;
        answer->levels[i] = (*neighbours)[i].level;
    }
    return AOI_OK;
}

bool answer_query(const struct hosted_world *world, const AoiService__Query *query,
                  struct query_buffers *buffers, AoiService__Answer *answer,
                  struct failure *failure)
{
    aoi_service__answer__init(answer);
    int kind = (int)query->kind;
    if (kind < AOI_SERVICE__QUERY__KIND__CIRCLE || kind > AOI_SERVICE__QUERY__KIND__OBSERVERS)
        return failed(failure, "there is no query of kind %d", kind);
    enum aoi_status status = kind >= AOI_SERVICE__QUERY__KIND__INTERESTS
                                 ? answer_list(world, query, &buffers->neighbours, answer)
                                 : answer_area(world, query, &buffers->hits, answer);
    return hosted_world_check(world, status, failure);
}

void query_buffers_free(struct query_buffers *buffers)
{
    arrfree(buffers->hits);
    arrfree(buffers->neighbours);
}
