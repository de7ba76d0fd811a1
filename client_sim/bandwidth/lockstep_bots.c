#include "lockstep_bots.h"

#include <bots/swarm.h>
#include <common/array.h>

enum {
    MAX_SPREADING_TICKS = 50 /* then the rest stay on the free ground nearest their point */
};

struct bot {
    const struct trial_server *server;
    const struct snapshot_scene *scene;
    struct client *client;
};

bool lockstep_bots_join(struct trial_server *server, struct failure *failure)
{
    for (uint32_t number = 0; number < server->run->bots; number++) {
        char *name = bot_name_create("bot", number);
        struct lab_client *player = trial_server_join(server, name, failure);
        free(name);
        if (!player)
            return false;
        player->mind = mind_create(server->study->seed, number);
        if (server->run->view_source != VIEW_OF_WORLD)
            trial_server_set_view(server, player, server->run->view);
    }
    return true;
}

/* The server moves a bot that we send into a wall, and then we draw another point for it. */
static uint32_t resend_misplaced(struct trial_server *server, struct rng *rng, struct vec2 *wanted)
{
    const struct snapshot *truth = &server->snapshot;
    uint32_t count = 0;
    for (size_t i = 0; i < arrlenu(server->players); i++) {
        uint32_t id = lab_client_id(server->players[i]);
        const struct sighting *self = snapshot_find(truth, snapshot_scene_of(truth, id), id);
        if (self && vec2_distance(self->position, wanted[i]) == 0)
            continue;
        wanted[i] = random_point_in(rng, server->run->size_m);
        testbed_teleport(&server->testbed, server->players[i]->name, wanted[i]);
        count++;
    }
    return count;
}

bool lockstep_bots_place(struct trial_server *server, struct failure *failure)
{
    const struct study *study = server->study;
    struct rng rng = rng_seeded(study->seed, UINT64_MAX);
    for (uint32_t i = 0; !study->data_folder && i < server->run->monsters; i++)
        testbed_spawn_monster(&server->testbed, random_point_in(&rng, server->run->size_m));
    /* An open scene spreads its players by itself. */
    if (!study->map_path || study->data_folder)
        return trial_server_tick(server, failure);

    struct vec2 *wanted = allocate_zeroed(arrlenu(server->players), sizeof *wanted);
    bool ticked = true;
    for (int i = 0; ticked && i < MAX_SPREADING_TICKS && resend_misplaced(server, &rng, wanted);
         i++)
        ticked = trial_server_tick(server, failure);
    free(wanted);
    return ticked;
}

static struct sighting entity_at(void *context, size_t position)
{
    const struct bot *bot = context;
    return bot->server->snapshot.entities[bot->scene->first + position];
}

static bool find(void *context, uint32_t id, struct sighting *found)
{
    const struct bot *bot = context;
    const struct sighting *entity = snapshot_find(&bot->server->snapshot, bot->scene, id);
    if (entity)
        *found = *entity;
    return entity != NULL;
}

static void send_intent(void *context, const Sl__Intent *intent)
{
    const struct bot *bot = context;
    client_send_intent(bot->client, intent);
}

static bool is_players_skill(void *context, uint32_t skill_id)
{
    const struct bot *bot = context;
    const struct content *world = bot->server->study->world;
    for (size_t i = 0; i < world->player.skill_count; i++) {
        if (world->player.skills[i] == &world->skills[skill_id])
            return true;
    }
    return !world->player.skill_count;
}

void lockstep_bots_think(struct trial_server *server)
{
    const struct snapshot *truth = &server->snapshot;
    for (size_t i = 0; i < arrlenu(server->players); i++) {
        struct lab_client *player = server->players[i];
        const struct snapshot_scene *scene = snapshot_scene_of(truth, lab_client_id(player));
        if (!scene)
            continue;
        struct senses senses = {.self = *snapshot_find(truth, scene, lab_client_id(player)),
                                .scene_size_m =
                                    run_scene_size_m(server->study, server->run, scene->plan_index),
                                .welcome = mirror_welcome(client_mirror(player->client)),
                                .entity_count = scene->count,
                                .context = &(struct bot){server, scene, player->client},
                                .entity_at = entity_at,
                                .find = find,
                                .send = send_intent,
                                .can_cast = server->study->data_folder ? is_players_skill : NULL};
        if (server->study->portals)
            senses.portals = server->study->portals[scene->plan_index];
        mind_think(&player->mind, server->run->behaviour, &senses);
    }
}
