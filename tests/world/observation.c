#include "observation.h"

#include <common/array.h>
#include <world/view.h>

static int compare_ids(const void *a, const void *b)
{
    uint32_t first = (*(const struct entity_state *const *)a)->id;
    uint32_t second = (*(const struct entity_state *const *)b)->id;
    return (first > second) - (first < second);
}

static void print_entities(const struct world *world, FILE *out)
{
    const struct entity_state **entities = NULL;
    for (uint32_t slot = 0; slot < world_slot_limit(world); slot++) {
        const struct entity_state *entity = world_entity(world, slot);
        if (entity && !entity->removed)
            arrput(entities, entity);
    }
    if (entities)
        qsort(entities, arrlenu(entities), sizeof *entities, compare_ids);
    for (size_t i = 0; i < arrlenu(entities); i++) {
        const struct entity_state *it = entities[i];
        uint32_t levels = it->view.level_count;
        fprintf(out, "%u %s scene %u at %.9g %.9g heading %u speed %.9g hp %u/%u look %u sees %g\n",
                it->id, it->name, it->scene_index, it->position.x, it->position.y, it->heading,
                it->speed_m_s, it->hp, it->max_hp, it->look,
                levels ? it->view.radii_m[levels - 1] : 0);
    }
    arrfree(entities);
}

/* A refusal has since gained fields, so only those that it always had are printed. */
static void print_body(struct bytes encoded, FILE *out)
{
    Sl__Message *message = sl__message__unpack(NULL, encoded.size, encoded.data);
    if (message->body_case == SL__MESSAGE__BODY_REFUSAL)
        fprintf(out, "refusal %d %u %u", message->refusal->cause, message->refusal->skill_id,
                message->refusal->action);
    else
        for (size_t i = 0; i < encoded.size; i++)
            fprintf(out, "%02x", encoded.data[i]);
    sl__message__free_unpacked(message, NULL);
}

static void print_messages(const struct world *world, FILE *out)
{
    size_t count;
    const struct world_message *messages = world_messages(world, &count);
    for (const struct world_message *it = messages; it < messages + count; it++) {
        print_body(it->encoded, out);
        fprintf(out, " onlookers %d", it->onlookers);
        if (it->onlookers == ONLOOKERS_OBSERVERS || it->onlookers == ONLOOKERS_SCENE)
            fprintf(out, " of %u level %u", world_entity(world, it->subject_slot)->id, it->level);
        for (size_t i = 0; i < it->addressee_count; i++)
            fprintf(out, " to %u", it->addressee_ids[i]);
        fputc('\n', out);
    }
}

/* The ids of saves come back in commands, so they must fall in the same ticks. */
static void print_save(const Sl__Save *save, FILE *out)
{
    fprintf(out, "save %llu of %zu friendships\n", (unsigned long long)save->save_id,
            save->n_friendships);
    for (size_t i = 0; i < save->n_players; i++) {
        const Sl__PlayerRecord *it = save->players[i];
        fprintf(out, "saved %s in %s at %.9g %.9g hp %u look %u guild %s\n", it->name, it->scene,
                it->position->x, it->position->y, it->hp, it->look, it->guild);
    }
}

void print_observation(const struct world *world, FILE *out)
{
    fprintf(out, "tick %u\n", world_tick(world));
    print_entities(world, out);
    print_messages(world, out);
    if (world_save(world))
        print_save(world_save(world), out);
}
