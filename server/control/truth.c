/* The world's own account of its entities, for tests to hold clients to. */
#include <common/array.h>
#include <proto/heading.h>
#include <proto/point.h>
#include <world/view.h>

#include "channel.h"

/* Encoded repeated fields concatenate, so each entity is packed as a Truth of its own. */
struct truth_writer {
    const struct world *world;
    bool with_interests;
    uint8_t *packed;
    struct aoi_neighbour *neighbours;
};

struct interest_row {
    Sl__Truth__Interest interest;
    Sl__Point position;
};

static void append_packed(uint8_t **bytes, const Sl__Truth *truth)
{
    size_t size = sl__truth__get_packed_size(truth);
    if (size)
        sl__truth__pack(truth, arraddnptr(*bytes, size));
}

static size_t list_interests(struct truth_writer *writer, const struct entity_state *entity)
{
    const struct aoi_world *aoi = world_scene(writer->world, entity->scene_index).aoi;
    size_t count = 0;
    aoi_interests(aoi, entity->aoi_handle, writer->neighbours, arrlenu(writer->neighbours), &count);
    if (count > arrlenu(writer->neighbours)) {
        arrsetlen(writer->neighbours, count);
        aoi_interests(aoi, entity->aoi_handle, writer->neighbours, count, &count);
    }
    return count;
}

/* The caller frees what it returns, and the row's `interests`. */
static struct interest_row *fill_interests(struct truth_writer *writer,
                                           const struct entity_state *entity,
                                           Sl__Truth__Entity *row)
{
    row->n_interests = list_interests(writer, entity);
    row->interests = allocate_zeroed(row->n_interests, sizeof *row->interests);
    struct interest_row *rows = allocate_zeroed(row->n_interests, sizeof *rows);
    for (size_t i = 0; i < row->n_interests; i++) {
        const struct aoi_neighbour *neighbour = &writer->neighbours[i];
        const struct entity_state *target = world_entity(writer->world, (uint32_t)neighbour->user);
        sl__truth__interest__init(row->interests[i] = &rows[i].interest);
        rows[i].position = point_of_vec2(target->position);
        rows[i].interest.id = target->id;
        rows[i].interest.level = neighbour->level;
        rows[i].interest.position = &rows[i].position;
    }
    return rows;
}

static void write_entity(struct truth_writer *writer, const struct entity_state *entity)
{
    const struct scene_plan *plan = world_scene(writer->world, entity->scene_index).plan;
    Sl__Point position = point_of_vec2(entity->position);
    Sl__Truth__Entity row = SL__TRUTH__ENTITY__INIT;
    row.id = entity->id;
    row.kind = entity->kind;
    row.name = (char *)entity->name;
    row.scene = (char *)plan->name;
    row.position = &position;
    row.heading_deg = heading_to_degrees(entity->heading);
    row.hp = entity->hp;
    row.look = entity->look;
    row.in_wall = !ground_is_free(&plan->ground, entity->position);
    struct interest_row *interests =
        writer->with_interests ? fill_interests(writer, entity, &row) : NULL;

    Sl__Truth truth = SL__TRUTH__INIT;
    truth.n_entities = 1;
    truth.entities = (Sl__Truth__Entity *[]){&row};
    append_packed(&writer->packed, &truth);
    free(row.interests);
    free(interests);
}

static void write_everyone(struct truth_writer *writer)
{
    for (size_t scene = 0; scene < world_content(writer->world)->scene_count; scene++) {
        struct slot_list entities = world_scene(writer->world, scene).entities;
        for (size_t i = 0; i < entities.count; i++)
            if (arrlenu(writer->packed) <= MAX_CONTROL_REPLY_BYTES)
                write_entity(writer, world_entity(writer->world, entities.slots[i]));
    }
}

static void write_subjects(struct truth_writer *writer, const Sl__TruthQuery *query)
{
    for (size_t i = 0; i < query->n_subjects; i++) {
        const struct entity_state *entity = world_find_name(writer->world, query->subjects[i]);
        if (entity && arrlenu(writer->packed) <= MAX_CONTROL_REPLY_BYTES)
            write_entity(writer, entity);
    }
}

/* A ControlReply around a Truth that is packed already. */
static void append_reply(uint8_t **replies, const uint8_t *truth, uint32_t truth_bytes)
{
    uint8_t field[1 + MAX_VARINT_BYTES] = {SL__CONTROL_REPLY__BODY_TRUTH << 3 |
                                           PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED};
    size_t field_bytes = 1 + varint_write(field + 1, truth_bytes);
    uint8_t length[MAX_VARINT_BYTES];
    append_bytes(replies, length, varint_write(length, (uint32_t)field_bytes + truth_bytes));
    append_bytes(replies, field, field_bytes);
    append_bytes(replies, truth, truth_bytes);
}

void answer_truth(struct controller *controller, const Sl__TruthQuery *query)
{
    const struct control_options *options = &controller->control->options;
    const struct connection *client =
        sessions_find_connection(options->sessions, (uint16_t)query->port);
    Sl__Truth header = SL__TRUTH__INIT;
    header.tick = world_tick(options->world);
    header.sent_bytes = client ? connection_written_bytes(client) : 0;

    struct truth_writer writer = {.world = options->world, .with_interests = query->with_interests};
    append_packed(&writer.packed, &header);
    if (query->n_subjects)
        write_subjects(&writer, query);
    else
        write_everyone(&writer);

    if (arrlenu(writer.packed) < MAX_CONTROL_REPLY_BYTES - 1 - MAX_VARINT_BYTES)
        append_reply(&controller->replies, writer.packed, (uint32_t)arrlenu(writer.packed));
    else
        reply_plainly(controller, "the truth is too large for one reply: name fewer subjects");
    arrfree(writer.packed);
    arrfree(writer.neighbours);
}
