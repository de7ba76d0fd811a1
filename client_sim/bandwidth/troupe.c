#include "troupe.h"

#include <bots/swarm.h>
#include <common/array.h>

enum {
    MAX_SPREADING_TICKS = 50 /* then the rest stay on the free ground nearest their point */
};

struct actor {
    const struct venue *venue;
    struct client *client;
};

bool troupe_join(struct venue *venue, struct failure *failure)
{
    for (uint32_t number = 0; number < venue->run->bots; number++) {
        char *name = bot_name_create("bot", number);
        struct player *player = venue_join(venue, name, failure);
        free(name);
        if (!player)
            return false;
        player->mind = mind_create(venue->study->seed, number);
        venue_set_view(venue, player, venue->run->view);
    }
    return true;
}

/* Only the server knows the walls, so a bot that is not where we sent it draws another point. */
static uint32_t resend_misplaced(struct venue *venue, struct rng *rng, struct vec2 *wanted)
{
    uint32_t count = 0;
    for (size_t i = 0; i < arrlenu(venue->players); i++) {
        const struct sighting *self = venue_find_player(venue, venue->players[i]);
        if (self && vec2_distance(self->position, wanted[i]) == 0)
            continue;
        wanted[i] = random_point_in(rng, venue->run->size_m);
        testbed_teleport(&venue->testbed, venue->players[i]->name, wanted[i]);
        count++;
    }
    return count;
}

bool troupe_spread(struct venue *venue, struct failure *failure)
{
    struct rng rng = rng_seeded(venue->study->seed, UINT64_MAX);
    for (uint32_t i = 0; i < venue->run->monsters; i++)
        testbed_spawn_monster(&venue->testbed, random_point_in(&rng, venue->run->size_m));
    /* An open scene spreads its players by itself. */
    if (!venue->study->map_path)
        return venue_tick(venue, failure);

    struct vec2 *wanted = allocate_zeroed(arrlenu(venue->players), sizeof *wanted);
    bool ticked = true;
    for (int i = 0; ticked && i < MAX_SPREADING_TICKS && resend_misplaced(venue, &rng, wanted); i++)
        ticked = venue_tick(venue, failure);
    free(wanted);
    return ticked;
}

static struct sighting entity_at(void *context, size_t position)
{
    const struct actor *actor = context;
    return actor->venue->entities[position];
}

static bool find(void *context, uint32_t id, struct sighting *found)
{
    const struct actor *actor = context;
    const struct sighting *entity = venue_find(actor->venue, id);
    if (entity)
        *found = *entity;
    return entity != NULL;
}

static void send_intent(void *context, const Sl__Intent *intent)
{
    const struct actor *actor = context;
    client_send_intent(actor->client, intent);
}

void troupe_think(struct venue *venue)
{
    for (size_t i = 0; i < arrlenu(venue->players); i++) {
        struct player *player = venue->players[i];
        const struct sighting *self = venue_find_player(venue, player);
        if (!self)
            continue;
        struct senses senses = {.self = *self,
                                .scene_size_m = venue->run->size_m,
                                .welcome = mirror_welcome(client_mirror(player->client)),
                                .entity_count = arrlenu(venue->entities),
                                .context = &(struct actor){venue, player->client},
                                .entity_at = entity_at,
                                .find = find,
                                .send = send_intent};
        mind_think(&player->mind, venue->run->behaviour, &senses);
    }
}
