/* A real-time server under test. What the rig itself cannot do ends the program with a log line. */
#pragma once

#include <bots/swarm.h>
#include <harness/control_link.h>
#include <harness/server_process.h>

struct rig {
    struct server_process server;
    struct control_link *link;
    struct client_buffers *buffers;
    struct failure failure;
};

/* Logs the rig's failure, stops the server and exits. */
_Noreturn void rig_give_up(struct rig *rig);

static inline void rig_require(struct rig *rig, bool succeeded)
{
    if (!succeeded)
        rig_give_up(rig);
}

void rig_start(struct rig *rig, const char *const *flags);

/* The first requires an exit status of 0. */
void rig_stop(struct rig *rig);
void rig_kill(struct rig *rig);

struct client *rig_connect(struct rig *rig, const struct mirror_listener *listener);

/* Fighting bots, once each has been welcomed or rejected. */
struct swarm *rig_start_fighters(struct rig *rig, uint32_t count);

/* With a NULL label, the sum over all labels. */
double rig_counter(struct rig *rig, const char *name, const char *label);

/* A line of the server's /proc status, such as "VmRSS". */
double rig_memory_mib(const struct rig *rig, const char *field);
size_t rig_descriptor_count(const struct rig *rig);

/* By the scene_server beside this program, to the recorded hashes or up to a cut. */
bool journal_replays(const char *data_folder, const char *path);

/* Up to 2 KiB of random bytes. */
void send_garbage(struct client *client, struct rng *rng);

/* Prints a line of the result, and returns `holds`. */
bool verdict(bool holds, const char *format, ...) __attribute__((format(printf, 2, 3)));
