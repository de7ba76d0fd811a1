#include <bots/behaviour.h>

#include <common/cli.h>
#include <common/memory.h>
#include <proto/session.pb-c.h>
#include <proto/text.h>

#include "moves.h"

enum {
    WAYPOINT_RADIUS_M = 50,
    CROWD_RADIUS_M = 15,
    BOTS_PER_FIGHTER = 5,
    CHAT_INTERVAL_S = 30
};

static void walk_waypoints(struct mind *mind, const struct senses *senses)
{
    roam(mind, senses, senses->self.position, WAYPOINT_RADIUS_M);
}

static void travel(struct mind *mind, const struct senses *senses)
{
    if (senses->portals.count)
        seek_portal(mind, senses);
    else
        walk_waypoints(mind, senses);
}

static void fight(struct mind *mind, const struct senses *senses)
{
    if (!hunt(mind, senses))
        walk_waypoints(mind, senses);
}

static void mill_about(struct mind *mind, const struct senses *senses)
{
    roam(mind, senses, vec2_scale(senses->scene_size_m, 0.5F), CROWD_RADIUS_M);
}

static void stand(struct mind *mind, const struct senses *senses)
{
    (void)mind;
    (void)senses;
}

static void brawl(struct mind *mind, const struct senses *senses)
{
    mill_about(mind, senses);
    fight_in_place(mind, senses);
}

static void chat_now_and_then(struct mind *mind, const struct senses *senses)
{
    uint32_t interval_ticks = CHAT_INTERVAL_S * senses->welcome->tick_hz;
    if (mind->tick == 0)
        mind->next_chat_tick = rng_below(&mind->rng, interval_ticks);
    if (mind->tick < mind->next_chat_tick)
        return;
    mind->next_chat_tick += interval_ticks;
    Sl__SayIntent say = SL__SAY_INTENT__INIT;
    say.scope = SL__SCOPE__SCOPE_NEAR;
    say.text = field_of_text("Anyone up for the cave after this?");
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_SAY;
    intent.say = &say;
    senses->send(senses->context, &intent);
}

static void play_mixed(struct mind *mind, const struct senses *senses)
{
    if (mind->number % BOTS_PER_FIGHTER == 0)
        fight(mind, senses);
    else
        walk_waypoints(mind, senses);
    chat_now_and_then(mind, senses);
}

static const struct behaviour BEHAVIOURS[] = {
    {"waypoint", "each walks to a random point within 50 m, then at once to the next",
     .decide = walk_waypoints},
    {"steer", "each keeps walking, and turns by up to 20 degrees every tick", .decide = steer},
    {"pilot", "each holds a direction, as on a keyboard, and slides along any wall in its way",
     .decide = pilot, .predicts = true},
    {"travel", "each walks to a random portal of its scene, and then of the next", .decide = travel,
     .travels = true},
    {"fight", "each fights monsters and players nearby, and roams to find some", .decide = fight,
     .bots_per_fighter = 1},
    {"crowd", "all walk to the middle of the scene and mill about there", .decide = mill_about,
     .gathers = true},
    {"idle", "all stand still", .decide = stand},
    {"brawl", "a crowd in which everyone fights", .decide = brawl, .gathers = true,
     .bots_per_fighter = 1},
    {"mixed", "four in five walk waypoints, the fifth fights, and each speaks every 30 s",
     .decide = play_mixed, .bots_per_fighter = BOTS_PER_FIGHTER},
};

const struct behaviour *behaviour_from_option(const char *name)
{
    const char *names[COUNT_OF(BEHAVIOURS)];
    for (size_t i = 0; i < COUNT_OF(BEHAVIOURS); i++)
        names[i] = BEHAVIOURS[i].name;
    return &BEHAVIOURS[cli_parse_choice("behaviour", name, names, COUNT_OF(names))];
}

/* A traveller's acknowledgements give it a frame in every tick, from which to time a hand-off. */
uint32_t behaviour_features(const struct behaviour *behaviour, uint32_t number,
                            bool asks_for_skills)
{
    uint32_t features = 0;
    if (asks_for_skills && behaviour_fights(behaviour, number))
        features |= SL__FEATURE__FEATURE_SKILLS;
    if (behaviour->predicts || behaviour->travels)
        features |= SL__FEATURE__FEATURE_PREDICTION;
    return features;
}

struct mind mind_create(uint64_t seed, uint32_t number)
{
    /* The server gives the same seed's first streams to its scenes. */
    const uint64_t first_stream = UINT64_C(1) << 32;
    return (struct mind){.rng = rng_seeded(seed, first_stream + number), .number = number};
}

void mind_think(struct mind *mind, const struct behaviour *behaviour, const struct senses *senses)
{
    behaviour->decide(mind, senses);
    mind->tick++;
}
