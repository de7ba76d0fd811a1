/* Monsters' minds. One thinks only when its timer says so: every tick in a fight, at the ends of
 * its walks and rests while someone sees it, and otherwise never. */
#pragma once

#include "entity.h"
#include "threat.h"

enum mood {
    MOOD_RESTING,
    MOOD_WANDERING,
    MOOD_FIGHTING,
    MOOD_RETURNING,
    MOOD_CORPSE,
    MOOD_GONE, /* out of the scene, until it respawns */
};

struct monster {
    enum mood mood;
    struct monster_type type;
    const struct skill *only_skill; /* what `type.skills` points to, when it is not wild */
    bool is_wild;                   /* its type is a row of the content */
    struct vec2 home;
    uint32_t mood_since_tick;
    struct vec2 chase_goal;
    uint32_t retry_tick; /* before which a chase that ended short is not tried again */
    struct threat_table threat;
};

/* With a NULL name it has its type's. */
struct entity *monster_spawn_wild(struct scene *scene, struct vec2 home, const char *name,
                                  const struct monster_type *type);

/* One made for a test, with at most one skill. With no aggro it never fights back. */
struct entity *monster_spawn_custom(struct scene *scene, struct vec2 home, const char *name,
                                    const struct monster_type *type);

void monsters_populate(struct scene *scene);

/* On free ground of the scene that it is in. */
void monster_make_home(struct entity *entity, struct vec2 home);

/* Before anyone thinks: some of the players draw the monsters around them. */
void monsters_notice_players(struct world *world);

/* After the AOI update: wakes those who came into someone's view. */
void monsters_wake_seen(struct scene *scene);

/* Does nothing unless the victim is a monster that fights back, and the attacker a player. */
void monster_provoke(struct entity *victim, const struct entity *attacker, uint32_t threat);

void monster_died(struct entity *entity);

/* Makes it forget any fight and rest where it is. */
void monster_settle(struct entity *entity);

bool monster_is_immune_to(const struct entity *entity, const struct entity *attacker);

static inline bool monster_is_awake(const struct entity *entity)
{
    return entity->monster->mood < MOOD_CORPSE &&
           (timer_is_running(&entity->thought) || entity->walk.gait != GAIT_STANDING);
}
