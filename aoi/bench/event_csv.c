#include "event_csv.h"

#include <inttypes.h>

#include <common/array.h>

#include "library.h"

/* A spreadsheet would run these. An apostrophe in front makes it text, so a real one gets another,
 * and taking one off always gives the id back. */
static bool needs_apostrophe(const char *id)
{
    bool is_negative_number = id[0] == '-' && id[1 + strspn(id + 1, "0123456789.")] == '\0';
    return strspn(id, "=+-@\t\r\n'") > 0 && !is_negative_number;
}

static void write_id(FILE *stream, const char *id)
{
    if (!needs_apostrophe(id) && !strpbrk(id, ",;\" \t\r\n")) {
        fputs(id, stream);
        return;
    }
    fputs(needs_apostrophe(id) ? "\"'" : "\"", stream);
    for (; *id; id++) {
        if (*id == '"')
            fputc('"', stream);
        fputc(*id, stream);
    }
    fputc('"', stream);
}

static int compare_events(const void *left, const void *right)
{
    const struct aoi_event *a = left, *b = right;
    uint64_t a_key = a->watcher_user << 32 | a->target_user;
    uint64_t b_key = b->watcher_user << 32 | b->target_user;
    return (a_key > b_key) - (a_key < b_key);
}

static void write_tick(FILE *stream, const struct movement_log *log, int64_t tick, void *world)
{
    size_t count;
    const struct aoi_event *unsorted = library_events(world, &count);
    if (count == 0)
        return;
    struct aoi_event *events = copy_bytes(unsorted, count * sizeof *events);
    qsort(events, count, sizeof *events, compare_events);
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "%" PRId64 ",", tick);
        write_id(stream, log->id_names[events[i].watcher_user]);
        fputs(events[i].new_level ? ",enter," : ",leave,", stream);
        write_id(stream, log->id_names[events[i].target_user]);
        fputc('\n', stream);
    }
    free(events);
}

bool write_event_csv(FILE *stream, const struct movement_log *log, struct log_views views,
                     const struct contender *index)
{
    struct script *script = log_script(log, views);
    void *world = library_calls.create(index, &script->arena);
    fputs("tick,watcher,event,target\n", stream);
    for (size_t i = 0; i < script->step_count && !ferror(stream); i++) {
        struct step step = script->next(script);
        library_calls.play(world, &step);
        write_tick(stream, log, log_script_tick(script), world);
    }
    library_calls.destroy(world);
    script->destroy(script);
    return fflush(stream) == 0 && !ferror(stream);
}
