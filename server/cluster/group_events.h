/* One request's transaction on parties, guilds or friends, and the events that tell of it. */
#pragma once

#include <proto/cluster.pb-c.h>
#include <proto/text.h>
#include <store/sql.h>

/* After a failure every read gives nothing and every write is skipped, so a rule need not check. */
struct group_work {
    struct sql *sql;
    const char *player_name; /* as in the request */
    uint8_t *own_events;     /* framed, for this node alone; they count only if it commits */
    uint8_t *first_event;    /* as it was written to the table, or NULL if none was */
    bool has_turn;
};

/* Begins a transaction, and waits until no other node is changing a group or writing an event. So
 * each change sees the last, and events are numbered in the order of their commits. */
void group_work_take_turn(struct group_work *work);

/* Ends the batch, and commits if it took a turn. */
bool group_work_finish(struct group_work *work, struct failure *failure);

/* After a finish that failed, of work that wrote an event: whether it was committed even so. The
 * work must have waited for the database between its turn and its finish, as any read does.
 * Otherwise all of it could still be on its way there, and be committed after this has looked. */
bool group_work_find_out(const struct group_work *work, bool *was_committed,
                         struct failure *failure);

void group_work_clear(struct group_work *work);

enum audience_nodes {
    THIS_NODE,
    EVERY_NODE, /* through the table `events` */
};

void group_emit(struct group_work *work, enum audience_nodes nodes, const Sl__ClusterEvent *event);

struct ties {
    bool has_party, has_friends;
};

/* Reads a player's party, guild and friends, and emits them. */
struct ties group_emit_groups(struct group_work *work, enum audience_nodes nodes,
                              uint32_t player_id);

/* Whom a notice is for. Set one. */
struct listeners {
    uint32_t player_id, party_id;
    const char *guild;
};

struct group_notice {
    Sl__SocialNotice__Event event;
    Sl__Scope group;
    const char *player_name;
    const char *guild_name; /* may be NULL */
    uint32_t inviter_id;
};

void group_emit_notice(struct group_work *work, enum audience_nodes nodes,
                       struct listeners listeners, struct group_notice notice);

/* Tells a player on this node that its chat or social intent did nothing. */
void group_frame_refusal(uint8_t **events, const Sl__Command *command, Sl__Refusal__Cause cause);
