#include "truth.h"

#include <common/array.h>
#include <proto/heading.h>
#include <proto/point.h>
#include <proto/text.h>
#include <sim/properties.h>
#include <world/view.h>

/* Encoded repeated fields concatenate, so each entity and note is packed as a Truth of its own. */
struct truth_writer {
    const struct world *world;
    const Sl__TruthQuery *query;
    uint8_t *packed;
    void **parts; /* growable: the memory of the Truth that is being put together */
    struct aoi_neighbour *neighbours;
};

/* It lasts until the next append_packed(). */
static void *new_parts(struct truth_writer *writer, size_t count, size_t item_bytes)
{
    if (count == 0)
        return NULL;
    arrput(writer->parts, allocate_zeroed(count, item_bytes));
    return arrlast(writer->parts);
}

/* The array of pointers that a repeated field takes, to messages with no field set. */
static void *new_messages(struct truth_writer *writer, const ProtobufCMessageDescriptor *descriptor,
                          size_t count)
{
    void **pointers = new_parts(writer, count, sizeof *pointers);
    char *messages = new_parts(writer, count, descriptor->sizeof_message);
    for (size_t i = 0; i < count; i++) {
        pointers[i] = messages + i * descriptor->sizeof_message;
        protobuf_c_message_init(descriptor, pointers[i]);
    }
    return pointers;
}

static void append_packed(struct truth_writer *writer, const Sl__Truth *truth)
{
    size_t size = sl__truth__get_packed_size(truth);
    if (size && arrlenu(writer->packed) <= MAX_CONTROL_REPLY_BYTES)
        sl__truth__pack(truth, arraddnptr(writer->packed, size));
    while (arrlenu(writer->parts) > 0)
        free(arrpop(writer->parts));
}

static uint32_t instance_of(struct scene_view scene)
{
    return scene.plan->is_instanced ? scene.generation : 0;
}

/* ---- Entities ---- */

static void fill_value(struct truth_writer *writer, Sl__NamedValue *named,
                       const struct property *property, union property_value value)
{
    named->name = (char *)property->name;
    named->value = new_parts(writer, 1, sizeof *named->value);
    *named->value = world_wire_value(property->type, value);
}

static void fill_properties(struct truth_writer *writer, const struct entity_state *entity,
                            Sl__Truth__Entity *row)
{
    const struct property *table = world_content(writer->world)->properties;
    row->properties = new_messages(writer, &sl__named_value__descriptor, entity->property_count);
    for (size_t i = 0; i < entity->property_count; i++) {
        const struct stored_property *stored = &entity->properties[i];
        const struct property *property = &table[stored->index];
        if (!property_values_are_equal(property, stored->value, property->default_value))
            fill_value(writer, row->properties[row->n_properties++], property, stored->value);
    }
}

static void fill_statuses(struct truth_writer *writer, uint32_t slot, Sl__Truth__Entity *row)
{
    const struct active_status *statuses = world_statuses(writer->world, slot, &row->n_statuses);
    row->statuses = new_messages(writer, &sl__truth__status__descriptor, row->n_statuses);
    for (size_t i = 0; i < row->n_statuses; i++) {
        row->statuses[i]->name = (char *)statuses[i].status->name;
        row->statuses[i]->end_tick = statuses[i].end_tick;
    }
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

static void fill_interests(struct truth_writer *writer, const struct entity_state *entity,
                           Sl__Truth__Entity *row)
{
    row->n_interests = list_interests(writer, entity);
    row->interests = new_messages(writer, &sl__truth__interest__descriptor, row->n_interests);
    Sl__Point *positions = new_parts(writer, row->n_interests, sizeof *positions);
    for (size_t i = 0; i < row->n_interests; i++) {
        const struct aoi_neighbour *neighbour = &writer->neighbours[i];
        const struct entity_state *target = world_entity(writer->world, (uint32_t)neighbour->user);
        positions[i] = point_of_vec2(target->position);
        row->interests[i]->id = target->id;
        row->interests[i]->level = neighbour->level;
        row->interests[i]->position = &positions[i];
    }
}

static void write_entity(struct truth_writer *writer, const struct entity_state *entity)
{
    const struct effect_state *effect = world_effect(writer->world, entity->slot);
    if (effect && !writer->query->with_effects)
        return;
    struct scene_view scene = world_scene(writer->world, entity->scene_index);
    Sl__Point position = point_of_vec2(entity->position);
    Sl__Truth__Entity row = SL__TRUTH__ENTITY__INIT;
    row.id = entity->id;
    row.kind = entity->kind;
    row.name = (char *)entity->name;
    row.scene = (char *)scene.plan->name;
    row.instance = instance_of(scene);
    row.position = &position;
    row.heading_deg = heading_to_degrees(entity->heading);
    row.hp = entity->hp;
    row.max_hp = entity->max_hp;
    row.look = entity->look;
    if (entity->view.level_count) {
        row.view_m = entity->view.radii_m[entity->view.level_count - 1];
        row.margin_m = entity->view.margin_m;
    }
    row.in_wall = !effect && !ground_is_free(&scene.plan->ground, entity->position);
    if (effect) {
        row.skill = (char *)effect->skill->name;
        row.caster_id = effect->caster.id;
    }
    fill_properties(writer, entity, &row);
    fill_statuses(writer, entity->slot, &row);
    if (writer->query->with_interests)
        fill_interests(writer, entity, &row);

    Sl__Truth truth = SL__TRUTH__INIT;
    truth.n_entities = 1;
    truth.entities = (Sl__Truth__Entity *[]){&row};
    append_packed(writer, &truth);
}

static bool has_room(const struct truth_writer *writer)
{
    return arrlenu(writer->packed) < MAX_CONTROL_REPLY_BYTES - 1 - MAX_VARINT_BYTES;
}

static void write_everyone(struct truth_writer *writer)
{
    for (size_t scene = 0; scene < world_scene_limit(writer->world); scene++) {
        struct slot_list entities = world_scene(writer->world, scene).entities;
        for (size_t i = 0; i < entities.count && has_room(writer); i++)
            write_entity(writer, world_entity(writer->world, entities.slots[i]));
    }
}

static void write_subjects(struct truth_writer *writer)
{
    for (size_t i = 0; i < writer->query->n_subjects && has_room(writer); i++) {
        const struct entity_state *entity =
            world_find_name(writer->world, writer->query->subjects[i]);
        if (entity)
            write_entity(writer, entity);
    }
}

/* ---- Notes ---- */

static void write_note(struct truth_writer *writer, const struct note *note)
{
    static const Sl__Note__Kind KINDS[] = {
        [NOTE_STRIKE] = SL__NOTE__KIND__STRIKE, [NOTE_HIT] = SL__NOTE__KIND__HIT,
        [NOTE_MISS] = SL__NOTE__KIND__MISS,     [NOTE_DECISION] = SL__NOTE__KIND__DECISION,
        [NOTE_EVENT] = SL__NOTE__KIND__EVENT,   [NOTE_REFUSAL] = SL__NOTE__KIND__REFUSAL,
        [NOTE_SCRIPT] = SL__NOTE__KIND__SCRIPT};
    static const char *const SHAPES[] = {[SKILL_SINGLE] = "single",
                                         [SKILL_CIRCLE] = "circle",
                                         [SKILL_SECTOR] = "sector",
                                         [SKILL_LINE] = "line"};
    Sl__Point origin = point_of_vec2(note->area.origin);
    Sl__Point direction = point_of_vec2(note->area.direction);
    Sl__Note__Area area = SL__NOTE__AREA__INIT;
    area.shape = (char *)SHAPES[note->area.shape];
    area.origin = &origin;
    area.direction = &direction;
    area.radius_m = note->area.radius_m;
    area.angle_deg = note->area.angle_deg;
    area.width_m = note->area.width_m;

    Sl__Note row = SL__NOTE__INIT;
    row.kind = KINDS[note->kind];
    row.text = note->text;
    row.subject_id = note->subject_id;
    row.other_id = note->other_id;
    row.area = note->kind == NOTE_STRIKE ? &area : NULL;
    struct scene_view scene = note->scene_index < world_scene_limit(writer->world)
                                  ? world_scene(writer->world, note->scene_index)
                                  : (struct scene_view){0};
    if (scene.plan) {
        row.scene = (char *)scene.plan->name;
        row.instance = instance_of(scene);
    }

    Sl__Truth truth = SL__TRUTH__INIT;
    truth.n_notes = 1;
    truth.notes = (Sl__Note *[]){&row};
    append_packed(writer, &truth);
}

/* ---- The reply ---- */

static void write_header(struct truth_writer *writer, const struct connection *client)
{
    const struct content *content = world_content(writer->world);
    Sl__Truth header = SL__TRUTH__INIT;
    header.tick = world_tick(writer->world);
    header.sent_bytes = client ? connection_written_bytes(client) : 0;
    header.n_property_defaults = content->property_count;
    header.property_defaults =
        new_messages(writer, &sl__named_value__descriptor, content->property_count);
    for (size_t i = 0; i < content->property_count; i++)
        fill_value(writer, header.property_defaults[i], &content->properties[i],
                   content->properties[i].default_value);
    append_packed(writer, &header);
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
    struct truth_writer writer = {.world = options->world, .query = query};
    write_header(&writer, sessions_find_connection(options->sessions, (uint16_t)query->port));
    if (query->n_subjects)
        write_subjects(&writer);
    else
        write_everyone(&writer);
    size_t note_count;
    const struct note *notes = world_notes(options->world, &note_count);
    for (size_t i = 0; i < note_count; i++)
        write_note(&writer, &notes[i]);

    if (has_room(&writer))
        append_reply(&controller->replies, writer.packed, (uint32_t)arrlenu(writer.packed));
    else
        reply_plainly(controller, "the truth is too large for one reply: name fewer subjects");
    arrfree(writer.packed);
    arrfree(writer.parts);
    arrfree(writer.neighbours);
}
