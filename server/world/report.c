#include <world/world.h>

#include <game/ai_state.h>

#include "state.h"

struct population {
    uint64_t of_kind[KIND_LIMIT];
    uint64_t awake_monsters, awaiting_path, in_walls, statuses;
};

/* Counted when asked, so that the tick keeps no tallies. */
static struct population count_population(const struct sim *sim)
{
    struct population population = {0};
    for (size_t slot = 0; slot < arrlenu(sim->slots); slot++) {
        const struct entity *entity = sim->slots[slot];
        if (!entity || entity->state.removed)
            continue;
        population.of_kind[entity->state.kind]++;
        population.awake_monsters += is_monster(entity) && monster_is_awake(entity);
        population.awaiting_path += entity->walk.mode == WALK_AWAITING_PATH;
        population.in_walls += !ground_is_free(ground_under(entity), entity->state.position);
        population.statuses += is_creature(entity) ? arrlenu(creature_of(entity)->statuses) : 0;
    }
    return population;
}

static void add_by_kind(struct counter **counters, const char *name, const char *help,
                        const uint64_t values[KIND_LIMIT])
{
    static const char *const kind_names[] = {
        [KIND_PLAYER] = "player", [KIND_MONSTER] = "monster", [KIND_NPC] = "npc"};
    for (size_t kind = KIND_PLAYER; kind <= KIND_NPC; kind++)
        counter_add_labelled(counters, name, help, "kind", kind_names[kind], (double)values[kind]);
}

/* The instances of a plan count together, so that the labels are bounded. */
static void add_by_scene(struct counter **counters, const struct game *game)
{
    const struct content *content = game->content;
    size_t *counts = allocate_zeroed(content->scene_count, sizeof *counts);
    for (size_t i = 0; i < arrlenu(game->sim->scenes); i++) {
        const struct scene *scene = game->sim->scenes[i];
        if (scene)
            counts[state_of_scene(scene)->plan - content->scenes] += arrlenu(scene->slots);
    }
    for (size_t i = 0; i < content->scene_count; i++)
        counter_add_labelled(counters, "scene_entities", "Entities in each scene.", "scene",
                             content->scenes[i].name, (double)counts[i]);
    free(counts);
}

void world_report(const struct world *world, struct counter **counters)
{
    const struct game *game = world->game;
    const struct game_totals *totals = &game->totals;
    const struct sim_totals *engine = &game->sim->totals;
    struct script_totals scripts = scripts_totals(world->scripts);
    struct population now = count_population(game->sim);
    add_by_kind(counters, "entities", "Players, monsters and NPCs in all scenes.", now.of_kind);
    add_by_scene(counters, game);
    add_by_kind(counters, "hits_dealt_total", "Blows, by who struck.", totals->hits_dealt);
    add_by_kind(counters, "hits_taken_total", "Blows, by who was hit.", totals->hits_taken);

    const struct {
        const char *name, *help;
        uint64_t value;
    } rows[] = {
        {"awake_monsters", "Living monsters that walk or are due to think.", now.awake_monsters},
        {"entities_in_walls", "Entities on blocked ground; any is a bug.", now.in_walls},
        {"entities_awaiting_path", "Entities that wait for a path search.", now.awaiting_path},
        {"projectiles", "Projectiles in flight.", now.of_kind[KIND_PROJECTILE]},
        {"areas", "Areas that linger.", now.of_kind[KIND_AREA]},
        {"statuses", "Statuses on all entities.", now.statuses},
        {"instances", "Copies of instanced scenes that are open.", arrlenu(game->instances)},
        {"instances_opened_total", "Copies that were opened.", totals->instances_opened},
        {"script_calls_total", "Calls of scripts' handlers.", scripts.calls},
        {"script_errors_total", "Handlers and reloads that failed.", scripts.errors},
        {"script_reloads_total", "Reloads that took effect.", scripts.reloads},
        {"script_heap_bytes", "Memory that Lua holds.", scripts.heap_bytes},
        {"aoi_events_total", "Enters, leaves and changes of level.", engine->aoi_events},
        {"casts_total", "Casts that were accepted.", totals->casts},
        {"deaths_total", "Deaths of players and monsters.", totals->deaths},
        {"refusals_total", "Players' intents that were refused.", totals->refusals},
        {"world_messages_total", "Messages, however many heard each.", engine->messages},
        {"path_searches_total", "Walks that needed a way around a wall.", engine->paths.searches},
        {"path_steps_total", "Work done by path searches.", engine->paths.steps},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        counter_add(counters, rows[i].name, rows[i].help, (double)rows[i].value);
}
