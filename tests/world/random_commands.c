#include "random_commands.h"

#include <common/memory.h>

#include "stage.h"

#define PICK(rng, array) ((array)[rng_below(rng, COUNT_OF(array))])

static char *const players[] = {"ann", "bob", "cat", "dan", "eve", "fay",
                                "gus", "hal", "ivy", "joe", "kim", "lea"};
static char *const anyone[] = {"ann", "bob", "cat", "dan", "eve", "fay", "rat", "imp", "orc", ""};
static char *const labels[] = {"rat", "imp", "orc"};
static char *const scenes[] = {"maze", "maze", "maze", "maze", "maze", "", "town", "plain", "moon"};

static float coordinate(struct rng *rng)
{
    static const float odd[] = {NAN, INFINITY, -1e38F, 1e-40F, 0, MAZE_SIDE_M, 192, 2};
    uint32_t kind = rng_below(rng, 10);
    float metres = rng_between(rng, 30, 60);
    return kind == 0 ? PICK(rng, odd) : kind < 4 ? floorf(metres) : metres;
}

/* Drawn in one place, because C leaves the order of a call's arguments open. */
struct draw {
    char *player, *subject, *other, *label, *scene;
    float x, y;
    uint32_t number;
};

static void random_join(struct draw draw)
{
    join(draw.player, draw.scene, draw.x, draw.y);
}

static void random_leave(struct draw draw)
{
    if (draw.number % 4 == 0)
        leave(draw.player);
}

static void random_walk(struct draw draw)
{
    walk(draw.subject, draw.x, draw.y);
}

static void random_steer(struct draw draw)
{
    INTEND(draw.subject, WALK_DEG, .walk_deg = draw.x * 45);
}

static void random_jump(struct draw draw)
{
    if (draw.number % 2)
        teleport(draw.subject, draw.scene, draw.x, draw.y);
    else
        ORDER(draw.subject, STEP_TO, .step_to = POINT(draw.x, draw.y));
}

static void random_cast(struct draw draw)
{
    cast(draw.subject, draw.number % (SAMPLE_SKILL_COUNT + 1), draw.other);
}

static void random_spawn(struct draw draw)
{
    if (draw.number % 8 == 0)
        ORDER(draw.label, REMOVE, .remove = EMPTY);
    else
        SPAWN(draw.label, MONSTER, draw.scene, draw.x, draw.y, .aggro_m = 10, .skill = "kick",
              .respawn_ms = draw.number % 3 * 100);
}

static void random_settings(struct draw draw)
{
    if (draw.number % 3 == 0)
        SET_HP(draw.subject, draw.number % 4 * 50);
    else if (draw.number % 3 == 1)
        SET_PARTY(draw.subject, draw.other);
    else
        SET(draw.subject, .has_speed_case = SL__SETTINGS__HAS_SPEED_SPEED_M_S,
            .speed_m_s = draw.x - 30);
}

static void random_social(struct draw draw)
{
    INTEND(draw.subject, SOCIAL,
           .social = MAKE(SocialIntent, social_intent, .action = draw.number % 4,
                          .group = SL__SCOPE__SCOPE_PARTY + draw.number / 4 % 3,
                          .name = field_of_text(draw.other)));
}

static void random_speech(struct draw draw)
{
    INTEND(draw.subject, SAY,
           .say = MAKE(SayIntent, say_intent, .scope = draw.number % 8, .text = field_of_text("hi"),
                       .to_name = field_of_text(draw.other)));
}

static void finish_last_save(struct draw draw)
{
    (void)draw;
    const Sl__Save *save = world_save(the_world());
    COMMAND(0, SAVED_THROUGH_ID, .saved_through_id = save ? save->save_id : 0);
}

void queue_random_command(struct rng *rng)
{
    static void (*const makers[])(struct draw) = {
        random_join,   random_leave,  random_walk,   random_walk,     random_steer,
        random_jump,   random_cast,   random_cast,   random_cast,     random_spawn,
        random_social, random_social, random_speech, random_settings, finish_last_save,
    };
    struct draw draw;
    draw.player = PICK(rng, players);
    draw.subject = PICK(rng, anyone);
    draw.other = PICK(rng, anyone);
    draw.label = PICK(rng, labels);
    draw.scene = PICK(rng, scenes);
    draw.x = coordinate(rng);
    draw.y = coordinate(rng);
    draw.number = rng_below(rng, 1200);
    PICK(rng, makers)(draw);
}
