/* The game's account of a tick, for people who ask why a skill missed or a monster turned. */
#pragma once

#include <content/content.h>

enum note_kind {
    NOTE_STRIKE,   /* the subject's skill landed on `area` */
    NOTE_HIT,      /* it reached the other */
    NOTE_MISS,     /* it did not, though the other was its target or within 5 m of its area */
    NOTE_DECISION, /* a monster chose a target or a skill, or gave up */
    NOTE_EVENT,    /* a status began or ended, a projectile flew or stopped, and the like */
    NOTE_REFUSAL,
    NOTE_SCRIPT, /* a script printed something, or failed */
};

/* The ground that a skill covers. A `single` skill's is a line of no width, to its target. */
struct skill_area {
    enum skill_shape shape;
    struct vec2 origin;    /* a circle's centre, a sector's apex or a line's start */
    struct vec2 direction; /* of length 1 */
    float radius_m, angle_deg, width_m;
};

struct note {
    enum note_kind kind;
    uint32_t scene_index;
    uint32_t subject_id, other_id; /* entities; 0 for none */
    const struct skill *skill;     /* NULL for none */
    struct skill_area area;        /* of a strike */
    char *text;                    /* a whole sentence, with names */
};
