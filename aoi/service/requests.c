#include "requests.h"

#include <common/array.h>

#include "changes.h"

void client_init(struct client *client, size_t max_world_bytes)
{
    *client = (struct client){.world = {.max_bytes = max_world_bytes},
                              .arena = {.max_bytes = MAX_UNPACKED_BYTES}};
}

void client_release(struct client *client)
{
    hosted_world_close(&client->world);
    query_buffers_free(&client->buffers);
    arena_free(&client->arena);
}

static bool open_world(struct hosted_world *world, const AoiService__Options *options,
                       struct failure *failure)
{
    if (world->aoi)
        return !options || failed(failure, "options: only the first request may have them");
    struct failure cause;
    return hosted_world_open(world, options, &cause) || failed(failure, "options: %s", cause.text);
}

static bool make_changes(struct hosted_world *world, const AoiService__Request *request,
                         AoiService__Reply *reply, struct failure *failure)
{
    struct failure cause;
    for (size_t i = 0; i < request->n_changes; i++)
        if (!make_change(world, request->changes[i], &reply->changes_made, &cause))
            return failed(failure, "changes[%zu]: %s", i, cause.text);
    return true;
}

static bool update(struct hosted_world *world, AoiService__Reply *reply, struct failure *failure)
{
    struct failure cause;
    if (!hosted_world_check(world, aoi_update(world->aoi), &cause))
        return failed(failure, "update: %s", cause.text);

    size_t count;
    const struct aoi_event *events = aoi_events(world->aoi, &count);
    AoiService__Events *lists = reply->events = allocate_zeroed(1, sizeof *lists);
    aoi_service__events__init(lists);
    if (count == 0)
        return true;
    lists->n_watchers = lists->n_targets = lists->n_old_levels = lists->n_new_levels = count;
    lists->watchers = allocate_zeroed(count, sizeof *lists->watchers);
    lists->targets = allocate_zeroed(count, sizeof *lists->targets);
    lists->old_levels = allocate_zeroed(count, sizeof *lists->old_levels);
    lists->new_levels = allocate_zeroed(count, sizeof *lists->new_levels);
    for (size_t i = 0; i < count; i++) {
        lists->watchers[i] = events[i].watcher_user;
        lists->targets[i] = events[i].target_user;
        lists->old_levels[i] = events[i].old_level;
        lists->new_levels[i] = events[i].new_level;
    }
    return true;
}

static bool answer_queries(struct client *client, const AoiService__Request *request,
                           AoiService__Reply *reply, struct failure *failure)
{
    if (request->n_queries > 0)
        reply->answers = allocate_zeroed(request->n_queries, sizeof(AoiService__Answer *));
    struct failure cause;
    for (size_t i = 0, id_count = 0; i < request->n_queries; i++) {
        AoiService__Answer answer;
        if (!answer_query(&client->world, request->queries[i], &client->buffers, &answer, &cause))
            return failed(failure, "queries[%zu]: %s", i, cause.text);
        id_count += answer.n_ids;
        if (id_count > MAX_ANSWER_IDS) {
            free(answer.ids);
            free(answer.levels);
            return failed(failure, "queries[%zu]: the answers would pass %d ids", i,
                          MAX_ANSWER_IDS);
        }
        reply->answers[reply->n_answers++] = copy_bytes(&answer, sizeof answer);
    }
    return true;
}

void append_error(uint8_t **output, const char *error)
{
    AoiService__Reply reply = AOI_SERVICE__REPLY__INIT;
    reply.error = (char *)error;
    frame_append(output, &reply.base);
}

bool serve_request(struct client *client, struct bytes body, uint8_t **output)
{
    const AoiService__Request *request =
        arena_unpack(&client->arena, &aoi_service__request__descriptor, body);
    if (!request) {
        append_error(output, "the request is malformed, or too large once unpacked");
        return false;
    }
    /* All of it is from malloc(), so that protobuf-c can free it as if it had unpacked it. */
    AoiService__Reply *reply = allocate_zeroed(1, sizeof *reply);
    aoi_service__reply__init(reply);
    struct failure failure;
    if (!open_world(&client->world, request->options, &failure) ||
        !make_changes(&client->world, request, reply, &failure) ||
        (request->update && !update(&client->world, reply, &failure)) ||
        !answer_queries(client, request, reply, &failure))
        reply->error = copy_text(failure.text);
    frame_append(output, &reply->base);
    aoi_service__reply__free_unpacked(reply, NULL);
    return true;
}
