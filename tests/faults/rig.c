#include "rig.h"

#include <glob.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <common/cli.h>
#include <common/log.h>
#include <common/memory.h>
#include <common/paths.h>

void rig_give_up(struct rig *rig)
{
    log_error("%s", rig->failure.text);
    if (!server_process_stop(&rig->server, &rig->failure))
        log_error("%s", rig->failure.text);
    exit(EXIT_RUN_FAILED);
}

void rig_start(struct rig *rig, const char *const *flags)
{
    rig_require(rig, server_process_start(&rig->server, &(struct server_launch){.flags = flags},
                                          &rig->failure));
    rig->link = control_link_open(&rig->server.control, &rig->failure);
    rig_require(rig, rig->link != NULL);
    rig->buffers = client_buffers_create();
}

static void release(struct rig *rig)
{
    control_link_close(rig->link);
    client_buffers_destroy(rig->buffers);
}

void rig_stop(struct rig *rig)
{
    rig_require(rig, server_process_stop(&rig->server, &rig->failure));
    release(rig);
}

void rig_kill(struct rig *rig)
{
    server_process_kill(&rig->server);
    release(rig);
}

struct client *rig_connect(struct rig *rig, const struct mirror_listener *listener)
{
    struct client *client =
        client_connect(&rig->server.game, rig->buffers, listener, &rig->failure);
    rig_require(rig, client != NULL);
    return client;
}

struct swarm *rig_start_fighters(struct rig *rig, uint32_t count)
{
    struct swarm_options options = {.server = rig->server.game,
                                    .count = count,
                                    .logins_per_s = DEFAULT_LOGINS_PER_S,
                                    .behaviour = behaviour_from_option("fight"),
                                    .name_prefix = "fighter",
                                    .key_secret = "",
                                    .seed = 1};
    struct swarm *swarm = swarm_create(&options, &rig->failure);
    rig_require(rig, swarm != NULL);
    while (!swarm_has_ramped_up(swarm))
        rig_require(rig, swarm_run(swarm, 100, &rig->failure));
    return swarm;
}

double rig_counter(struct rig *rig, const char *name, const char *label)
{
    const Sl__Stats *stats = control_link_stats(rig->link, &rig->failure);
    rig_require(rig, stats != NULL);
    return stats_counter(stats, name, label);
}

double rig_memory_mib(const struct rig *rig, const char *field)
{
    char *path = format_text("/proc/%d/status", rig->server.pid), line[256];
    FILE *status = fopen(path, "re");
    free(path);
    double kib = NAN;
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, field, strlen(field)) == 0)
            kib = strtod(line + strlen(field) + 1, NULL);
    if (status)
        fclose(status);
    return kib / 1024;
}

size_t rig_descriptor_count(const struct rig *rig)
{
    char *pattern = format_text("/proc/%d/fd/*", rig->server.pid);
    glob_t found;
    size_t count = glob(pattern, GLOB_NOSORT, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    free(pattern);
    return count;
}

void send_garbage(struct client *client, struct rng *rng)
{
    uint8_t bytes[2048];
    size_t size = 1 + rng_below(rng, sizeof bytes);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)rng_next(rng);
    client_send_raw(client, (struct bytes){bytes, size});
}

bool verdict(bool holds, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs(holds ? "ok    " : "FAIL  ", stdout);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    return holds;
}

bool journal_replays(const char *data_folder, const char *path)
{
    char *program = sibling_program_path("scene_server");
    char *command =
        format_text("'%s' --data '%s' --replay '%s' >/dev/null 2>&1", program, data_folder, path);
    bool has_replayed = system(command) == 0;
    free(command);
    free(program);
    return has_replayed;
}
