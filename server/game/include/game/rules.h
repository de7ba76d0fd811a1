/* A rule that has been corrected is a flag here, so that an older journal replays as it was played.
 * Something new that old content never uses needs no flag. See docs/recording.md. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct rules {
    /* From version 2. */
    bool short_paths_go_first;   /* and a player's path goes around portals */
    bool monsters_lead_targets;  /* they follow one who walks on during their wind-up */
    bool monsters_give_up;       /* on a target that they have no way to strike */
    bool invitation_names_guild; /* and is void once the inviter is in another */
    bool lone_member_is_free;    /* the last one in a party can be invited to another */
    bool avoids_sealed_ground;   /* camps, spawns and logins keep to ground that can be walked to */
};

static inline struct rules rules_of_version(uint32_t version)
{
    return (struct rules){
        .short_paths_go_first = version >= 2,
        .monsters_lead_targets = version >= 2,
        .monsters_give_up = version >= 2,
        .invitation_names_guild = version >= 2,
        .lone_member_is_free = version >= 2,
        .avoids_sealed_ground = version >= 2,
    };
}
