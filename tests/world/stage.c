#include "stage.h"

#include <common/array.h>

#include "invariants.h"

struct delivery {
    uint32_t player_id;
    Sl__Message *message;
};

static struct stage {
    struct world_options options;
    struct world *world;
    uint8_t *commands;
    char **player_names;
    struct delivery *deliveries;
    Sl__PlayerRecord **records; /* oldest first */
} stage;

int stage_open(void **state)
{
    (void)state;
    stage = (struct stage){.options = {.content = sample_content(), .tick_hz = 10, .seed = 1}};
    return 0;
}

int stage_close(void **state)
{
    (void)state;
    restart();
    for (size_t i = 0; i < arrlenu(stage.records); i++)
        sl__player_record__free_unpacked(stage.records[i], NULL);
    arrfree(stage.records);
    for (size_t i = 0; i < arrlenu(stage.player_names); i++)
        free(stage.player_names[i]);
    arrfree(stage.player_names);
    arrfree(stage.commands);
    return 0;
}

void use_index(const char *aoi_index)
{
    stage.options.aoi_index = aoi_index;
}

void use_content(const struct content *content)
{
    stage.options.content = content;
}

void use_rules(uint32_t version)
{
    stage.options.rules_version = version;
}

void restart(void)
{
    if (stage.world)
        world_destroy(stage.world);
    stage.world = NULL;
    forget_messages();
}

struct world *the_world(void)
{
    struct failure failure;
    if (!stage.world)
        stage.world = world_create(&stage.options, &failure);
    assert_non_null(stage.world);
    return stage.world;
}

/* ---- Commands ---- */

void queue(const Sl__Command *command)
{
    frame_append(&stage.commands, &command->base);
}

struct bytes queued_commands(void)
{
    return (struct bytes){stage.commands, arrlenu(stage.commands)};
}

uint32_t player_id(const char *name)
{
    for (uint32_t i = 0; i < arrlenu(stage.player_names); i++)
        if (strcmp(stage.player_names[i], name) == 0)
            return i + 1;
    arrput(stage.player_names, copy_text(name));
    return (uint32_t)arrlenu(stage.player_names);
}

void join(const char *name, const char *scene, float x, float y)
{
    COMMAND(0, JOIN,
            .join = RECORD(name, .scene = (char *)scene, .position = POINT(x, y), .hp = 100));
}

void leave(const char *name)
{
    COMMAND(player_id(name), LEAVE, .leave = EMPTY);
}

void dummy(const char *name, const char *scene, float x, float y)
{
    SPAWN(name, MONSTER, scene, x, y, .aggro_m = 0);
}

void walk(const char *name, float x, float y)
{
    INTEND(name, WALK_TO, .walk_to = POINT(x, y));
}

void teleport(const char *name, const char *scene, float x, float y)
{
    ORDER(name, TELEPORT, .teleport = PLACE(scene, x, y));
}

void cast(const char *name, uint32_t skill_id, const char *target)
{
    ORDER(name, INTENT, .target = (char *)target,
          .intent = INTENT(CAST, .cast = MAKE(CastIntent, cast_intent, .skill_id = skill_id)));
}

static Sl__PlayerRecord *copy_record(const Sl__PlayerRecord *record)
{
    uint8_t *packed = allocate_zeroed(1, sl__player_record__get_packed_size(record));
    size_t size = sl__player_record__pack(record, packed);
    Sl__PlayerRecord *copy = sl__player_record__unpack(NULL, size, packed);
    free(packed);
    return copy;
}

const Sl__PlayerRecord *log_out(const char *name)
{
    leave(name);
    tick(1);
    const Sl__Save *save = world_save(stage.world);
    assert_non_null(save);
    size_t place = 0;
    while (place < save->n_players && save->players[place]->player_id != player_id(name))
        place++;
    assert_true(place < save->n_players);
    arrput(stage.records, copy_record(save->players[place]));
    return arrlast(stage.records);
}

void log_in(const char *name)
{
    size_t count = arrlenu(stage.records);
    while (count > 0 && stage.records[count - 1]->player_id != player_id(name))
        count--;
    assert_true(count > 0);
    COMMAND(0, JOIN, .join = stage.records[count - 1]);
}

/* ---- Delivery: simpler than sync's, in that only those who see the subject now look on ---- */

static bool sees(const struct entity_state *player, const struct entity_state *subject, int level)
{
    struct aoi_neighbour seen[256];
    size_t count = 0;
    aoi_interests(world_scene(stage.world, player->scene_index).aoi, player->aoi_handle, seen,
                  COUNT_OF(seen), &count);
    for (size_t i = 0; i < count && i < COUNT_OF(seen); i++)
        if (seen[i].user == subject->slot)
            return seen[i].level <= level;
    return false;
}

static bool hears(const struct entity_state *player, const struct world_message *message)
{
    const struct entity_state *subject =
        message->subject_slot == NO_SLOT ? NULL : world_entity(stage.world, message->subject_slot);
    for (size_t i = 0; i < message->addressee_count; i++)
        if (message->addressee_ids[i] == player->player_id)
            return true;
    if (!subject)
        return message->onlookers == ONLOOKERS_WORLD;
    return (message->onlookers == ONLOOKERS_SCENE && player->scene_index == subject->scene_index) ||
           (message->onlookers == ONLOOKERS_OBSERVERS && sees(player, subject, message->level));
}

static void deliver(const struct world_message *message)
{
    for (uint32_t id = 1; id <= arrlenu(stage.player_names); id++) {
        const struct entity_state *player = world_find_player(stage.world, id);
        if (!player || !hears(player, message))
            continue;
        Sl__Message *copy = sl__message__unpack(NULL, message->encoded.size, message->encoded.data);
        assert_non_null(copy);
        arrput(stage.deliveries, ((struct delivery){id, copy}));
    }
}

void tick(int count)
{
    for (int i = 0; i < count; i++) {
        run_tick(the_world(), (struct bytes){stage.commands, arrlenu(stage.commands)});
        arrclear(stage.commands);
        const char *fault = find_broken_invariant(stage.world);
        if (fault)
            fail_msg("tick %u: %s", world_tick(stage.world), fault);

        size_t message_count;
        const struct world_message *messages = world_messages(stage.world, &message_count);
        for (size_t at = 0; at < message_count; at++)
            deliver(&messages[at]);
    }
}

/* ---- Results ---- */

const struct entity_state *the(const char *name)
{
    const struct entity_state *entity = world_find_name(stage.world, name);
    assert_non_null(entity);
    return entity;
}

double counter_value(const char *name)
{
    struct counter *counters = NULL;
    double sum = 0;
    size_t rows = 0;
    world_report(stage.world, &counters);
    for (size_t i = 0; i < arrlenu(counters); i++) {
        if (strcmp(counters[i].name, name) == 0) {
            sum += counters[i].value;
            rows++;
        }
    }
    arrfree(counters);
    assert_true(rows > 0);
    return sum;
}

const char *order_error(void)
{
    size_t count;
    const char *const *errors = world_order_errors(stage.world, &count);
    assert_true(count == 1);
    return errors[0];
}

static size_t find_heard(const char *name, Sl__Message__BodyCase kind, const Sl__Message **last)
{
    uint32_t id = player_id(name);
    size_t count = 0;
    for (size_t i = 0; i < arrlenu(stage.deliveries); i++) {
        if (stage.deliveries[i].player_id == id && stage.deliveries[i].message->body_case == kind) {
            *last = stage.deliveries[i].message;
            count++;
        }
    }
    return count;
}

size_t count_heard(const char *name, Sl__Message__BodyCase kind)
{
    const Sl__Message *last;
    return find_heard(name, kind, &last);
}

const Sl__Message *last_heard(const char *name, Sl__Message__BodyCase kind)
{
    const Sl__Message *last = NULL;
    find_heard(name, kind, &last);
    assert_non_null(last);
    return last;
}

void forget_messages(void)
{
    for (size_t i = 0; i < arrlenu(stage.deliveries); i++)
        sl__message__free_unpacked(stage.deliveries[i].message, NULL);
    arrfree(stage.deliveries);
}

void expect_refusal(const char *name, Sl__Refusal__Cause cause)
{
    size_t before = HEARD(name, REFUSAL);
    tick(1);
    assert_int_equal(HEARD(name, REFUSAL), before + 1);
    assert_int_equal(LAST(name, REFUSAL)->refusal->cause, cause);
}
