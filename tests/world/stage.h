/* Drives a world of the sample content through commands alone, and keeps what each player was
 * told. The world is made at the first tick, so a test may draw walls until then. */
#pragma once

#include <testing.h>

#include <common/memory.h>
#include <proto/text.h>
#include <world/view.h>
#include <world/world.h>

#include "sample_content.h"

int stage_open(void **state);
int stage_close(void **state);
#define stage_test(test) cmocka_unit_test_setup_teardown(test, stage_open, stage_close)

void use_index(const char *aoi_index);
void use_content(const struct content *content);
void use_rules(uint32_t version);
struct world *the_world(void);

/* Ends the world, so that the next tick makes another. The records of log_out() stay. */
void restart(void);

/* A message of any type, by its fields: MAKE(Point, point, .x = 1). */
#define MAKE(Type, type, ...)                                                                      \
    (&(Sl__##Type){.base = PROTOBUF_C_MESSAGE_INIT(&sl__##type##__descriptor), __VA_ARGS__})
#define POINT(x_m, y_m) MAKE(Point, point, .x = (x_m), .y = (y_m))
#define EMPTY (&(Sl__Empty)SL__EMPTY__INIT)

#define COMMAND(id, CASE, ...)                                                                     \
    queue(MAKE(Command, command, .player_id = (id), .body_case = SL__COMMAND__BODY_##CASE,         \
               __VA_ARGS__))
#define ORDER(name, CASE, ...)                                                                     \
    COMMAND(0, ORDER,                                                                              \
            .order = MAKE(Order, order, .subject = (char *)(name),                                 \
                          .body_case = SL__ORDER__BODY_##CASE, __VA_ARGS__))
#define INTENT(CASE, ...)                                                                          \
    MAKE(Intent, intent, .action_case = SL__INTENT__ACTION_##CASE, __VA_ARGS__)
#define INTEND(name, CASE, ...) ORDER(name, INTENT, .intent = INTENT(CASE, __VA_ARGS__))
#define PLACE(scene_name, x, y)                                                                    \
    MAKE(Place, place, .scene = (char *)(scene_name), .position = POINT(x, y))
#define SET(name, ...) ORDER(name, SET, .set = MAKE(Settings, settings, __VA_ARGS__))
#define SET_HP(name, value) SET(name, .has_hp_case = SL__SETTINGS__HAS_HP_HP, .hp = (value))
#define SET_PARTY(name, value)                                                                     \
    SET(name, .has_party_case = SL__SETTINGS__HAS_PARTY_PARTY, .party = (value))
#define SPAWN(name, KIND, scene, x, y, ...)                                                        \
    ORDER(name, SPAWN,                                                                             \
          .spawn = MAKE(Spawn, spawn, .kind = SL__ENTITY_KIND__KIND_##KIND,                        \
                        .place = PLACE(scene, x, y), __VA_ARGS__))
#define SOCIAL(who, ACTION, GROUP, text)                                                           \
    INTEND(who, SOCIAL,                                                                            \
           .social =                                                                               \
               MAKE(SocialIntent, social_intent, .action = SL__SOCIAL_INTENT__ACTION__##ACTION,    \
                    .group = SL__SCOPE__SCOPE_##GROUP, .name = field_of_text(text)))
#define RECORD(player_name, ...)                                                                   \
    MAKE(PlayerRecord, player_record, .player_id = player_id(player_name),                         \
         .name = (char *)(player_name), __VA_ARGS__)

/* ---- Commands, for the next tick ---- */

void queue(const Sl__Command *command);

/* They last until the tick. */
struct bytes queued_commands(void);

/* The same for one name throughout a test. */
uint32_t player_id(const char *name);

void join(const char *name, const char *scene, float x, float y);
void leave(const char *name);
void dummy(const char *name, const char *scene, float x, float y);
void walk(const char *name, float x, float y);
void teleport(const char *name, const char *scene, float x, float y);

/* With a NULL target, it has no aim. */
void cast(const char *name, uint32_t skill_id, const char *target);

/* Ends its connection and runs a tick. Gives the record that was saved, which log_in() brings. */
const Sl__PlayerRecord *log_out(const char *name);
void log_in(const char *name);

/* Checks the invariants after each tick. */
void tick(int count);

/* ---- Results ---- */

/* Fails unless it is in the world. */
const struct entity_state *the(const char *name);

double counter_value(const char *name);

/* The one order error of the last tick. */
const char *order_error(void);

/* Since the start or forget_messages(). last_heard() fails when there is none. */
size_t count_heard(const char *name, Sl__Message__BodyCase kind);
const Sl__Message *last_heard(const char *name, Sl__Message__BodyCase kind);
void forget_messages(void);

#define HEARD(name, KIND) count_heard(name, SL__MESSAGE__BODY_##KIND)
#define LAST(name, KIND) last_heard(name, SL__MESSAGE__BODY_##KIND)

/* Runs a tick, which must bring that refusal. */
void expect_refusal(const char *name, Sl__Refusal__Cause cause);
#define assert_refused(name, CAUSE) expect_refusal(name, SL__REFUSAL__CAUSE__##CAUSE)

#define assert_at(name, x_m, y_m)                                                                  \
    assert_near(vec2_distance(the(name)->position, (struct vec2){x_m, y_m}), 0, 0.02)
