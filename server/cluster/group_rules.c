#include "group_rules.h"

#include <stdlib.h>
#include <string.h>

#include <social/limits.h>

#include "group_table.h"

#define CAUSE(name) SL__REFUSAL__CAUSE__##name
#define EVENT(name) SL__SOCIAL_NOTICE__EVENT__##name
#define ACCEPTED CAUSE(UNSPECIFIED)
#define PARTY SL__SCOPE__SCOPE_PARTY
#define GUILD SL__SCOPE__SCOPE_GUILD
#define FRIENDS SL__SCOPE__SCOPE_FRIENDS

#define STATEMENT(sql_text, ...)                                                                   \
    ((struct sql_statement){.text = (sql_text), SQL_VALUES(__VA_ARGS__)})

/* ---- Changes ---- */

static struct listeners members_with(const struct person *person, Sl__Scope group)
{
    return group == PARTY ? (struct listeners){.party_id = person->party_id}
                          : (struct listeners){.guild = person->guild};
}

/* To its whole party or guild, itself included. */
static void announce(struct group_work *work, const struct person *person, Sl__Scope group,
                     Sl__SocialNotice__Event event)
{
    group_emit_notice(work, EVERY_NODE, members_with(person, group),
                      (struct group_notice){event, group, person->name,
                                            group == GUILD ? person->guild : NULL, 0});
}

/* Puts it in the party or guild that `like` is in. */
static void move_to_group(struct group_work *work, uint32_t player_id, Sl__Scope group,
                          const struct person *like)
{
    struct sql_value id = sql_integer(player_id);
    if (group == PARTY)
        sql_send(work->sql, &STATEMENT("UPDATE presence SET party_id = $2 WHERE player_id = $1", id,
                                       sql_integer(like->party_id)));
    else
        sql_send(work->sql, &STATEMENT("UPDATE players SET guild = $2 WHERE id = $1", id,
                                       sql_text(like->guild)));
    group_emit_groups(work, EVERY_NODE, player_id);
}

static void join_group(struct group_work *work, const struct person *guest, Sl__Scope group,
                       const struct person *like)
{
    move_to_group(work, guest->id, group, like);
    struct person joined = person_with_id(work, guest->id);
    announce(work, &joined, group, EVENT(JOINED));
    if (group == PARTY)
        person_send_roster(work, EVERY_NODE, &joined, PARTY);
}

/* A host with no party takes over the guest's party of one, and so any instance that it owns. */
static void start_party(struct group_work *work, struct person *host, const struct person *guest)
{
    static const struct sql_statement NEW_ID = {.text = "SELECT nextval('party_ids')"};
    host->party_id =
        guest->party_id ? guest->party_id : (uint32_t)sql_ask_integer(work->sql, NEW_ID);
    move_to_group(work, host->id, PARTY, host);
}

static void set_friendship(struct group_work *work, const struct person *a, const struct person *b,
                           Sl__SocialNotice__Event event)
{
    static const char BEGIN[] = "INSERT INTO friendships VALUES ($1, $2)";
    static const char END[] = "DELETE FROM friendships WHERE lower_id = $1 AND higher_id = $2";
    const struct person *pair[] = {a->id < b->id ? a : b, a->id < b->id ? b : a};
    sql_send(work->sql, &STATEMENT(event == EVENT(JOINED) ? BEGIN : END, sql_integer(pair[0]->id),
                                   sql_integer(pair[1]->id)));
    for (size_t i = 0; i < 2; i++) {
        group_emit_groups(work, EVERY_NODE, pair[i]->id);
        group_emit_notice(work, EVERY_NODE, (struct listeners){.player_id = pair[i]->id},
                          (struct group_notice){event, FRIENDS, .player_name = pair[1 - i]->name});
    }
}

/* ---- Invitations ---- */

static Sl__Refusal__Cause may_bring_in(struct group_work *work, const struct person *host,
                                       const struct person *guest, Sl__Scope group)
{
    if (group == GUILD && !*host->guild)
        return CAUSE(NOT_A_MEMBER);
    uint32_t guest_size = person_group_size(work, guest, group);
    /* The last one in a party is free to join another. */
    if (group == FRIENDS ? persons_are_friends(work, host, guest) : guest_size > (group == PARTY))
        return CAUSE(ALREADY_A_MEMBER);
    uint32_t limit = group == PARTY   ? MAX_PARTY_MEMBERS
                     : group == GUILD ? MAX_GUILD_MEMBERS
                                      : MAX_FRIENDS;
    return person_group_size(work, host, group) >= limit || guest_size >= limit ? CAUSE(GROUP_FULL)
                                                                                : ACCEPTED;
}

/* Gives the host of the latest one that still holds: from that host, or with 0 from any. One to a
 * guild is void once its host is in another. */
static uint32_t find_invitation(struct group_work *work, uint32_t guest_id, uint32_t host_id,
                                Sl__Scope group)
{
    static const char FIND[] =
        "SELECT host_id FROM invitations JOIN players host ON host.id = host_id"
        " WHERE guest_id = $1 AND $2 IN (CAST(0 AS bigint), host_id) AND kind = $3"
        " AND expires_at > now() AND (invitations.guild = '' OR host.guild IN ('', "
        "invitations.guild))"
        " ORDER BY expires_at DESC LIMIT 1";
    return (uint32_t)sql_ask_integer(
        work->sql,
        STATEMENT(FIND, sql_integer(guest_id), sql_integer(host_id), sql_integer(group)));
}

static Sl__Refusal__Cause invite(struct group_work *work, struct person *host, Sl__Scope group,
                                 struct bytes name)
{
    static const char ADD[] =
        "INSERT INTO invitations VALUES ($1, $2, $3, $4, clock_timestamp() + make_interval(secs => "
        "$5))"
        " ON CONFLICT (guest_id, host_id, kind)"
        " DO UPDATE SET guild = excluded.guild, expires_at = excluded.expires_at";
    static const char DROP_OLDEST[] =
        "DELETE FROM invitations WHERE guest_id = $1 AND expires_at <= (SELECT expires_at"
        " FROM invitations WHERE guest_id = $1 ORDER BY expires_at DESC OFFSET $2 LIMIT 1)";
    struct person guest = person_named(work, name);
    if (guest.id == host->id || !person_is_online(work, &guest))
        return CAUSE(NO_SUCH_TARGET);
    Sl__Refusal__Cause cause = may_bring_in(work, host, &guest, group);
    if (cause != ACCEPTED)
        return cause;
    if (find_invitation(work, guest.id, host->id, group))
        return CAUSE(ALREADY_INVITED);

    const char *guild = group == GUILD ? host->guild : "";
    sql_send(work->sql, &STATEMENT(ADD, sql_integer(guest.id), sql_integer(host->id),
                                   sql_integer(group), sql_text(guild), sql_integer(INVITATION_S)));
    sql_send(work->sql,
             &STATEMENT(DROP_OLDEST, sql_integer(guest.id), sql_integer(MAX_INVITATIONS)));
    group_emit_notice(work, EVERY_NODE, (struct listeners){.player_id = guest.id},
                      (struct group_notice){EVENT(INVITED), group, host->name, guild, host->id});
    return ACCEPTED;
}

static Sl__Refusal__Cause accept_invitation(struct group_work *work, struct person *guest,
                                            Sl__Scope group, struct bytes name)
{
    static const char SPEND[] =
        "DELETE FROM invitations WHERE guest_id = $1 AND host_id = $2 AND kind = $3";
    struct person host = person_named(work, name);
    if (name.size > 0 && !person_is_online(work, &host))
        return CAUSE(NO_SUCH_TARGET);
    uint32_t host_id = find_invitation(work, guest->id, host.id, group);
    if (!host_id)
        return CAUSE(NOT_INVITED);
    host = person_with_id(work, host_id);
    Sl__Refusal__Cause cause = person_is_online(work, &host)
                                   ? may_bring_in(work, &host, guest, group)
                                   : CAUSE(NO_SUCH_TARGET);
    if (cause != ACCEPTED)
        return cause;

    sql_send(work->sql,
             &STATEMENT(SPEND, sql_integer(guest->id), sql_integer(host_id), sql_integer(group)));
    if (group == PARTY && !host.party_id)
        start_party(work, &host, guest);
    if (group == FRIENDS)
        set_friendship(work, &host, guest, EVENT(JOINED));
    else
        join_group(work, guest, group, &host);
    return ACCEPTED;
}

/* ---- Leaving and founding ---- */

static Sl__Refusal__Cause leave(struct group_work *work, struct person *person, Sl__Scope group,
                                struct bytes name)
{
    if (group == FRIENDS) {
        struct person friend = person_named(work, name);
        if (!persons_are_friends(work, person, &friend))
            return CAUSE(NOT_A_MEMBER);
        set_friendship(work, person, &friend, EVENT(LEFT));
        return ACCEPTED;
    }
    if (group == PARTY ? !person->party_id : !*person->guild)
        return CAUSE(NOT_A_MEMBER);
    announce(work, person, group, EVENT(LEFT));
    move_to_group(work, person->id, group, &(struct person){0});
    return ACCEPTED;
}

void group_rules_note_guild(struct sql *sql, const char *name)
{
    if (!name_is_valid(bytes_of_text(name)))
        return;
    char *folded = name_fold(bytes_of_text(name));
    sql_send(sql, &STATEMENT("INSERT INTO guild_names VALUES ($1, $2) ON CONFLICT DO NOTHING",
                             sql_text(folded), sql_text(name)));
    free(folded);
}

static Sl__Refusal__Cause found(struct group_work *work, struct person *person, Sl__Scope group,
                                struct bytes name)
{
    static const char IS_TAKEN[] =
        "SELECT 1 FROM guild_names JOIN players ON guild = guild_names.name"
        " WHERE guild_names.name_fold = $1 AND guild != '' LIMIT 1";
    if (group != GUILD || !name_is_valid(name))
        return CAUSE(BAD_VALUE);
    if (*person->guild)
        return CAUSE(ALREADY_A_MEMBER);
    char *folded = name_fold(name);
    bool is_taken = sql_ask_integer(work->sql, STATEMENT(IS_TAKEN, sql_text(folded)));
    free(folded);
    if (is_taken)
        return CAUSE(NAME_TAKEN);
    struct person founder = {0};
    memcpy(founder.guild, name.data, name.size);
    group_rules_note_guild(work->sql, founder.guild);
    join_group(work, person, GUILD, &founder);
    return ACCEPTED;
}

static Sl__Refusal__Cause socialise(struct group_work *work, uint32_t player_id,
                                    const Sl__SocialIntent *wish)
{
    static Sl__Refusal__Cause (*const by_action[])(struct group_work *, struct person *, Sl__Scope,
                                                   struct bytes) = {
        [SL__SOCIAL_INTENT__ACTION__INVITE] = invite,
        [SL__SOCIAL_INTENT__ACTION__ACCEPT] = accept_invitation,
        [SL__SOCIAL_INTENT__ACTION__LEAVE] = leave,
        [SL__SOCIAL_INTENT__ACTION__FOUND] = found,
    };
    if ((size_t)wish->action >= COUNT_OF(by_action) || wish->group < PARTY || wish->group > FRIENDS)
        return CAUSE(BAD_VALUE);
    group_work_take_turn(work);
    struct person person = person_with_id(work, player_id);
    if (!person_is_online(work, &person))
        return CAUSE(NO_SUCH_TARGET);
    return by_action[wish->action](work, &person, wish->group, bytes_of_field(wish->name));
}

/* ---- Coming and going ---- */

/* One who was handed off, or whose node died, still has its row, and so its party. Its groups are
 * read again, since they may have changed between its load and now. */
static void come_online(struct group_work *work, uint32_t player_id)
{
    static const char ADD[] =
        "INSERT INTO presence (player_id) SELECT id FROM players WHERE id = $1"
        " ON CONFLICT DO NOTHING";
    struct person person = {.id = player_id};
    sql_send(work->sql, &STATEMENT(ADD, sql_integer(player_id)));
    struct ties ties = group_emit_groups(work, THIS_NODE, player_id);
    if (ties.has_party)
        person_send_roster(work, THIS_NODE, &person, PARTY);
    if (ties.has_friends)
        person_send_roster(work, THIS_NODE, &person, FRIENDS);
}

/* By now it may have logged in again and been handed to another node, which has the last word. */
static void go_offline(struct group_work *work, uint32_t player_id)
{
    static const char REMOVE[] = "DELETE FROM presence USING players WHERE player_id = $1"
                                 " AND id = $1 AND owner = $2 RETURNING party_id";
    group_work_take_turn(work);
    struct person person = person_with_id(work, player_id);
    if (sql_ask_integer(work->sql,
                        STATEMENT(REMOVE, sql_integer(player_id), sql_integer(work->sql->node_id))))
        announce(work, &person, PARTY, EVENT(LEFT));
    else /* nobody is told, so the other nodes need not wait for the disk to have their turn */
        sql_send(work->sql, &(struct sql_statement){.text = "SET LOCAL synchronous_commit = off"});
}

/* The database says who is online. The words go over the bus, and are never stored. */
static Sl__Refusal__Cause address_whisper(struct group_work *work, const Sl__Command *command)
{
    const Sl__SayIntent *say = command->intent->say;
    uint32_t listener_id = person_find_online(work, bytes_of_field(say->to_name));
    if (!listener_id)
        return CAUSE(NO_SUCH_TARGET);
    Sl__Chat chat = SL__CHAT__INIT;
    chat.speaker_name = (char *)work->player_name;
    chat.scope = SL__SCOPE__SCOPE_WHISPER;
    chat.text = text_from_bytes(bytes_of_field(say->text));
    Sl__Message message = SL__MESSAGE__INIT;
    message.body_case = SL__MESSAGE__BODY_CHAT;
    message.chat = &chat;
    Sl__Delivery delivery = SL__DELIVERY__INIT;
    delivery.message = &message;
    delivery.n_player_ids = 1;
    delivery.player_ids = &listener_id;
    delivery.sender_id = command->player_id;
    Sl__ClusterEvent event = SL__CLUSTER_EVENT__INIT;
    event.body_case = SL__CLUSTER_EVENT__BODY_WHISPER;
    event.whisper = &delivery;
    group_emit(work, THIS_NODE, &event);
    free(chat.text);
    return ACCEPTED;
}

void group_rules_apply(struct group_work *work, const Sl__Command *command)
{
    Sl__Refusal__Cause cause = ACCEPTED;
    if (command->body_case == SL__COMMAND__BODY_JOIN)
        come_online(work, command->join->player_id);
    else if (command->body_case == SL__COMMAND__BODY_LEAVE)
        go_offline(work, command->player_id);
    else if (command->intent->action_case == SL__INTENT__ACTION_SAY)
        cause = address_whisper(work, command);
    else
        cause = socialise(work, command->player_id, command->intent->social);
    if (cause != ACCEPTED)
        group_frame_refusal(&work->own_events, command, cause);
}
