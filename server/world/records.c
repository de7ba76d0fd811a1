#include "records.h"

#include <game/creatures.h>
#include <game/players.h>
#include <game/saves.h>
#include <proto/point.h>
#include <world/view.h>

#include "carried.h"
#include "values.h"

/* ---- In ---- */

/* What a record's lists become. Each is a growable array. */
struct loaded {
    struct friend_record *friends;
    struct saved_value *values;
    struct value_text *texts;
    struct status_time *statuses;
    uint8_t *undeclared; /* framed NamedValues */
};

/* A value that the table has no row for, or none of its type, is kept as it is for later saves. So
 * taking a row out by mistake, and putting it back, loses nothing. */
static void load_values(const struct content *content, const Sl__PlayerRecord *record,
                        struct loaded *loaded)
{
    arrsetlen(loaded->texts, record->n_properties);
    for (size_t i = 0; i < record->n_properties; i++) {
        const Sl__NamedValue *saved = record->properties[i];
        const struct property *property = content_find_property(content, saved->name);
        union property_value value;
        if (property && property->is_saved &&
            read_value(saved->value, property->type, &value, &loaded->texts[i]))
            arrput(loaded->values,
                   ((struct saved_value){(uint32_t)(property - content->properties), value}));
        else
            frame_append(&loaded->undeclared, &saved->base);
    }
}

static void load_statuses(const struct content *content, const Sl__PlayerRecord *record,
                          struct loaded *loaded)
{
    for (size_t i = 0; i < record->n_statuses; i++) {
        const Sl__SavedStatus *saved = record->statuses[i];
        const struct status *status = content_find_status(content, saved->name);
        if (!status)
            continue;
        uint32_t left_ms =
            saved->left_ms < status->duration_ms ? saved->left_ms : status->duration_ms;
        arrput(loaded->statuses, ((struct status_time){status, left_ms, saved->next_pulse_ms}));
    }
}

static struct place read_way_back(const struct content *content, const Sl__Place *saved)
{
    struct place place = {0};
    if (saved && read_point(saved->position, &place.position))
        place.plan = content_find_scene(content, saved->scene);
    return place;
}

void records_join(struct world *world, const Sl__PlayerRecord *record)
{
    const struct content *content = world->game->content;
    struct loaded loaded = {0};
    for (size_t i = 0; i < record->n_friends; i++)
        arrput(loaded.friends,
               ((struct friend_record){record->friends[i]->player_id, record->friends[i]->name}));
    load_values(content, record, &loaded);
    load_statuses(content, record, &loaded);

    struct vec2 position;
    bool was_here = player_find_loaded(world->game, record->player_id);
    player_join(world->game,
                &(struct player_record){
                    .social = {record->player_id, record->name, record->guild, loaded.friends,
                               arrlenu(loaded.friends)},
                    .is_new = !*record->scene,
                    .plan = content_find_scene(content, record->scene),
                    .position = read_point(record->position, &position) ? &position : NULL,
                    .way_back = read_way_back(content, record->way_back),
                    .heading = (uint16_t)record->heading,
                    .hp = record->hp,
                    .look = record->look,
                    .values = loaded.values,
                    .value_count = arrlenu(loaded.values),
                    .statuses = loaded.statuses,
                    .status_count = arrlenu(loaded.statuses),
                    .undeclared_values = {loaded.undeclared, arrlenu(loaded.undeclared)},
                    .party_id = record->party_id,
                    .is_handed_over = record->carried != NULL,
                    .is_travelling = record->carried && record->carried->is_travelling,
                });
    struct entity *player = player_find(world->game, record->player_id);
    if (player && !was_here && record->carried) {
        carried_restore(player, record->carried);
        saves_include(player); /* which tells the store that it has arrived */
    }
    arrfree(loaded.friends);
    arrfree(loaded.values);
    arrfree(loaded.texts);
    arrfree(loaded.statuses);
    arrfree(loaded.undeclared);
}

/* ---- Out ---- */

/* Memory that lasts as long as this tick's save. */
static void *allocate_part(void *world, size_t size)
{
    void *part = allocate_zeroed(1, size + 1);
    arrput(((struct world *)world)->save_parts, part);
    return part;
}

static void keep_part(void *world, void *part)
{
    (void)world, (void)part;
}

#define KEEP(world, message)                                                                       \
    memcpy(allocate_part(world, sizeof(message)), &(message), sizeof(message))

static Sl__Point *save_point(struct world *world, struct vec2 position)
{
    Sl__Point point = point_of_vec2(position);
    return KEEP(world, point);
}

static bool has_value_named(const Sl__PlayerRecord *record, const char *name)
{
    for (size_t i = 0; i < record->n_properties; i++)
        if (strcmp(record->properties[i]->name, name) == 0)
            return true;
    return false;
}

/* Lists the values that are saved, or those that are not, and returns how many there are. */
static size_t list_declared_values(struct world *world, const struct entity *player, bool saved,
                                   Sl__NamedValue **list)
{
    size_t count = 0;
    for (size_t i = 0; i < player->state.property_count; i++) {
        struct stored_property stored = player->state.properties[i];
        const struct property *property = &world->game->content->properties[stored.index];
        if (property->is_saved != saved ||
            property_values_are_equal(property, stored.value, property->default_value))
            continue;
        Sl__Value value = world_wire_value(property->type, stored.value);
        Sl__NamedValue named = SL__NAMED_VALUE__INIT;
        named.name = (char *)property->name;
        named.value = KEEP(world, value);
        list[count++] = KEEP(world, named);
    }
    return count;
}

static void save_values(struct world *world, const struct entity *player, Sl__PlayerRecord *record)
{
    uint8_t *undeclared = player_of(player)->undeclared_values;
    size_t most =
        player->state.property_count + arrlenu(undeclared); /* each takes a byte at least */
    if (most == 0)
        return;
    record->properties = allocate_part(world, most * sizeof *record->properties);
    record->n_properties = list_declared_values(world, player, true, record->properties);

    ProtobufCAllocator allocator = {allocate_part, keep_part, world};
    struct bytes stream = {undeclared, arrlenu(undeclared)}, body;
    while (frame_take(&stream, SIZE_MAX, &body) == FRAME_READY) {
        Sl__NamedValue *named = sl__named_value__unpack(&allocator, body.size, body.data);
        if (named && !has_value_named(record, named->name))
            record->properties[record->n_properties++] = named;
    }
}

static void save_statuses(struct world *world, const struct entity *player,
                          Sl__PlayerRecord *record)
{
    const struct active_status *statuses = creature_of(player)->statuses;
    record->n_statuses = arrlenu(statuses);
    if (record->n_statuses > 0)
        record->statuses = allocate_part(world, record->n_statuses * sizeof *record->statuses);
    for (size_t i = 0; i < record->n_statuses; i++) {
        struct status_time time = status_time_left(world->game->sim, &statuses[i]);
        Sl__SavedStatus saved = SL__SAVED_STATUS__INIT;
        saved.name = (char *)time.status->name;
        saved.left_ms = time.left_ms;
        saved.next_pulse_ms = time.next_pulse_ms;
        record->statuses[i] = KEEP(world, saved);
    }
}

static void save_hand_off(struct world *world, const struct entity *player,
                          Sl__PlayerRecord *record)
{
    struct place bound_for = player_of(player)->bound_for;
    if (bound_for.plan) {
        record->scene = (char *)bound_for.plan->name;
        record->position = save_point(world, bound_for.position);
    }
    Sl__Carried *carried =
        carried_save(player, &(ProtobufCAllocator){allocate_part, keep_part, world});
    carried->properties = allocate_part(world, player->state.property_count * sizeof(void *));
    carried->n_properties = list_declared_values(world, player, false, carried->properties);
    record->carried = carried;
}

static Sl__PlayerRecord *save_player(struct world *world, const struct entity *player)
{
    const struct player *own = player_of(player);
    Sl__PlayerRecord record = SL__PLAYER_RECORD__INIT;
    record.player_id = player->state.player_id;
    record.name = (char *)player->state.name;
    record.scene = (char *)plan_of(player)->name;
    record.position = save_point(world, player->state.position);
    record.heading = movement_facing(player);
    record.hp = player->state.hp;
    record.look = own->creature.own_look;
    record.guild = (char *)social_guild_name(world->game->social, record.player_id);
    save_values(world, player, &record);
    save_statuses(world, player, &record);
    if (own->way_back.plan) {
        Sl__Place way_back = SL__PLACE__INIT;
        way_back.scene = (char *)own->way_back.plan->name;
        way_back.position = save_point(world, own->way_back.position);
        record.way_back = KEEP(world, way_back);
    }
    if (own->is_handed_off)
        save_hand_off(world, player, &record);
    return KEEP(world, record);
}

void records_build_save(struct world *world)
{
    const struct saves *saves = &world->game->saves;
    Sl__Save *save = &world->save;
    save->save_id = saves->id;
    save->n_players = arrlenu(saves->players);
    save->n_friendships = arrlenu(saves->friendships);
    for (size_t i = 0; i < save->n_players; i++)
        arrput(save->players, save_player(world, saves->players[i]));
    for (size_t i = 0; i < save->n_friendships; i++) {
        Sl__Save__Friendship friendship = SL__SAVE__FRIENDSHIP__INIT;
        friendship.player_id = saves->friendships[i].player_id;
        friendship.friend_id = saves->friendships[i].friend_id;
        friendship.ended = saves->friendships[i].ended;
        arrput(save->friendships, KEEP(world, friendship));
    }
}

void records_clear_save(struct world *world)
{
    for (size_t i = 0; i < arrlenu(world->save_parts); i++)
        free(world->save_parts[i]);
    arrfree(world->save_parts);
    arrfree(world->save.players);
    arrfree(world->save.friendships);
    sl__save__init(&world->save);
}
