#include <bots/audit.h>

#include <float.h>

#include <common/clock.h>
#include <common/log.h>
#include <proto/point.h>

enum {
    BOTS_PER_AUDIT = 8,
    AUDIT_TIME_LIMIT_MS = 10
};

float audit_slack_m(struct vec2 position)
{
    return 4 * FLT_EPSILON * (1 + fabsf(position.x) + fabsf(position.y));
}

static bool shows_at(const struct mirror *mirror, uint32_t id, uint32_t level, struct vec2 position,
                     uint32_t tick, struct failure *fault)
{
    struct mirrored_entity shown;
    if (!mirror_find(mirror, id, tick, &shown))
        return failed(fault, "it lacks entity %u", id);
    if (shown.level != level)
        return failed(fault, "it has entity %u at level %u, not %u", id, shown.level, level);
    float error_m = vec2_distance(shown.position, position);
    return error_m <= mirror_tolerance_m(mirror, shown.level) + audit_slack_m(position) ||
           failed(fault, "entity %u, at level %u, is %.3f m off", id, level, (double)error_m);
}

static bool matches(const struct mirror *mirror, const Sl__Truth__Entity *owner, uint32_t tick,
                    struct failure *fault)
{
    struct mirrored_entity self;
    if (!shows_at(mirror, owner->id, 1, vec2_of_point(owner->position), tick, fault))
        return false;
    if (mirror_find(mirror, owner->id, tick, &self) && self.hp != owner->hp)
        return failed(fault, "its own health is %u, not %u", self.hp, owner->hp);
    /* Under `batched`, only level 1 is promised for this very tick. */
    bool is_batched = mirror_welcome(mirror)->batch_ticks > 0;
    for (size_t i = 0; i < owner->n_interests; i++) {
        const Sl__Truth__Interest *seen = owner->interests[i];
        if (is_batched && seen->level > 1)
            continue;
        if (!shows_at(mirror, seen->id, seen->level, vec2_of_point(seen->position), tick, fault))
            return false;
    }
    size_t other_count = mirror_entity_count(mirror) - 1;
    return is_batched || other_count == owner->n_interests ||
           failed(fault, "it shows %zu others, not %zu", other_count, owner->n_interests);
}

void audit_mirror(struct audit *audit, const struct mirror *mirror, const Sl__Truth__Entity *owner,
                  uint32_t tick)
{
    if (mirror_is_behind(mirror)) {
        audit->excused++;
        return;
    }
    audit->mirrors++;
    struct failure fault;
    if (!matches(mirror, owner, tick, &fault) && audit->faults++ == 0)
        log_error("the mirror of %s is wrong at tick %u: %s", owner->name, tick, fault.text);
}

void audit_ground(struct audit *audit, const Sl__Truth *truth)
{
    for (size_t i = 0; i < truth->n_entities; i++) {
        const Sl__Truth__Entity *entity = truth->entities[i];
        struct vec2 at = vec2_of_point(entity->position);
        if (entity->in_wall && audit->faults++ == 0)
            log_error("%s (entity %u) stands in a wall of %s at %g, %g, at tick %u", entity->name,
                      entity->id, entity->scene, (double)at.x, (double)at.y, truth->tick);
    }
}

/* A comparison that waits for the simulated network to bring the mirror to the truth's tick. */
struct delayed_audit {
    struct audit *audit;
    const struct client *client;
    const Sl__Truth *truth;
    bool is_done;
};

static void audit_if_caught_up(void *context, struct bytes frame)
{
    (void)frame;
    struct delayed_audit *delayed = context;
    const Sl__Truth *truth = delayed->truth;
    uint64_t framed_bytes = client_traffic(delayed->client).framed_bytes;
    if (framed_bytes == truth->sent_bytes)
        audit_mirror(delayed->audit, client_mirror(delayed->client), truth->entities[0],
                     truth->tick);
    delayed->is_done = framed_bytes >= truth->sent_bytes;
}

static bool audit_after_delay(struct audit *audit, struct swarm *swarm, uint32_t number,
                              const Sl__Truth *truth, struct failure *failure)
{
    struct client *client = swarm_client(swarm, number);
    uint16_t port = client_local_port(client);
    struct delayed_audit delayed = {audit, client, truth, false};
    audit_if_caught_up(&delayed, (struct bytes){0});
    client_tap(client, audit_if_caught_up, &delayed);
    bool is_running = true;
    while (is_running && !delayed.is_done) {
        is_running = swarm_run(swarm, AUDIT_TIME_LIMIT_MS, failure);
        client = swarm_client(swarm, number);
        if (!client || client_local_port(client) != port)
            return is_running; /* that connection has ended, and reads no more */
    }
    client_tap(client, NULL, NULL);
    return is_running;
}

/* The bot reads nothing while we ask, so it can then be brought to exactly the truth's tick. */
static bool audit_bot(struct audit *audit, struct swarm *swarm, uint32_t number,
                      struct control_link *link, struct failure *failure)
{
    struct client *client = swarm_client(swarm, number);
    const char *name = swarm_bot_name(swarm, number);
    Sl__TruthQuery query = SL__TRUTH_QUERY__INIT;
    query.subjects = (char **)&name;
    query.n_subjects = 1;
    query.with_interests = true;
    query.port = client_local_port(client);
    const Sl__Truth *truth = control_link_truth(link, &query, failure);
    if (!truth || truth->n_entities != 1 || !truth->sent_bytes)
        return truth != NULL;
    if (!network_is_perfect(swarm_options(swarm)->network))
        return audit_after_delay(audit, swarm, number, truth, failure);
    if (client_read_until(client, truth->sent_bytes))
        audit_mirror(audit, client_mirror(client), truth->entities[0], truth->tick);
    return true;
}

bool audit_some_bots(struct audit *audit, struct swarm *swarm, struct control_link *link,
                     struct failure *failure)
{
    uint64_t until_ns = monotonic_ns() + AUDIT_TIME_LIMIT_MS * NS_PER_MS;
    for (int i = 0; i < BOTS_PER_AUDIT && monotonic_ns() < until_ns; i++) {
        uint32_t number;
        do
            number = audit->next_bot++ % swarm_options(swarm)->count;
        while (!swarm_bot_decodes(swarm, number));
        if (swarm_client(swarm, number) && !audit_bot(audit, swarm, number, link, failure))
            return false;
    }
    return true;
}
