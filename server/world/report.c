#include "monsters.h"

struct census {
    uint64_t of_kind[KIND_LIMIT];
    uint64_t awake_monsters, awaiting_path, in_walls;
};

/* Counted when asked, so that the tick keeps no tallies. */
static struct census take_census(const struct world *world)
{
    struct census census = {0};
    for (size_t slot = 0; slot < arrlenu(world->slots); slot++) {
        const struct entity *entity = world->slots[slot];
        if (!entity || entity->state.removed)
            continue;
        census.of_kind[entity->state.kind]++;
        census.awake_monsters += entity->monster && monster_is_awake(entity);
        census.awaiting_path += entity->walk.gait == GAIT_AWAITING_PATH;
        census.in_walls += !ground_is_free(&entity->scene->plan->ground, entity->state.position);
    }
    return census;
}

static void add_by_kind(struct counter **counters, const char *name, const char *help,
                        const uint64_t values[KIND_LIMIT])
{
    static const char *const kind_names[KIND_LIMIT] = {
        [SL__ENTITY_KIND__KIND_PLAYER] = "player",
        [SL__ENTITY_KIND__KIND_MONSTER] = "monster",
        [SL__ENTITY_KIND__KIND_NPC] = "npc",
    };
    for (size_t kind = SL__ENTITY_KIND__KIND_PLAYER; kind < KIND_LIMIT; kind++)
        counter_add_labelled(counters, name, help, "kind", kind_names[kind], (double)values[kind]);
}

void world_report(const struct world *world, struct counter **counters)
{
    const struct world_totals *totals = &world->totals;
    struct census census = take_census(world);
    add_by_kind(counters, "entities", "Entities in all scenes.", census.of_kind);
    for (size_t i = 0; i < world->content->scene_count; i++)
        counter_add_labelled(counters, "scene_entities", "Entities in each scene.", "scene",
                             world->content->scenes[i].name,
                             (double)world_scene(world, i).entities.count);
    add_by_kind(counters, "hits_dealt_total", "Blows, by who struck.", totals->hits_dealt);
    add_by_kind(counters, "hits_taken_total", "Blows, by who was hit.", totals->hits_taken);

    const struct {
        const char *name, *help;
        uint64_t value;
    } rows[] = {
        {"awake_monsters", "Living monsters that walk or are due to think.", census.awake_monsters},
        {"entities_in_walls", "Entities on blocked ground; any is a bug.", census.in_walls},
        {"entities_awaiting_path", "Entities that wait for a path search.", census.awaiting_path},
        {"aoi_events_total", "Enters, leaves and changes of level.", totals->aoi_events},
        {"casts_total", "Casts that were accepted.", totals->casts},
        {"deaths_total", "Deaths of players and monsters.", totals->deaths},
        {"refusals_total", "Players' intents that were refused.", totals->refusals},
        {"world_messages_total", "Messages, however many heard each.", totals->messages},
        {"path_searches_total", "Walks that needed a way around a wall.", totals->paths.searches},
        {"path_steps_total", "Work done by path searches.", totals->paths.steps},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        counter_add(counters, rows[i].name, rows[i].help, (double)rows[i].value);
}
