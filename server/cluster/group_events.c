#include "group_events.h"

#include <sodium.h>

#include <common/array.h>
#include <proto/framing.h>

void group_work_take_turn(struct group_work *work)
{
    static const char LOCK[] = "SELECT pg_advisory_xact_lock(1397181518, 2)";
    if (work->has_turn)
        return;
    sql_begin(work->sql);
    sql_send(work->sql, &(struct sql_statement){.text = LOCK});
    work->has_turn = true;
}

bool group_work_finish(struct group_work *work, struct failure *failure)
{
    return work->has_turn ? sql_commit(work->sql, failure) : sql_finish(work->sql, failure);
}

bool group_work_find_out(const struct group_work *work, bool *was_committed,
                         struct failure *failure)
{
    static const char FIND[] = "SELECT count(*) FROM events WHERE body = $1";
    struct sql_value body = sql_blob(work->first_event, arrlenu(work->first_event));
    struct group_work inquiry = {.sql = work->sql};
    /* The turn comes only when the transaction in doubt has ended, one way or the other. */
    group_work_take_turn(&inquiry);
    *was_committed =
        sql_ask_integer(work->sql, (struct sql_statement){.text = FIND, SQL_VALUES(body)}) > 0;
    return group_work_finish(&inquiry, failure);
}

void group_work_clear(struct group_work *work)
{
    arrfree(work->own_events);
    arrfree(work->first_event);
}

void group_emit(struct group_work *work, enum audience_nodes nodes, const Sl__ClusterEvent *event)
{
    if (nodes == THIS_NODE) {
        frame_append(&work->own_events, &event->base);
        return;
    }
    Sl__ClusterEvent marked = *event;
    if (!work->first_event)
        randombytes_buf(&marked.request_id, sizeof marked.request_id);
    uint8_t *body = NULL;
    frame_append(&body, &marked.base);
    group_work_take_turn(work);
    sql_send(work->sql, &(struct sql_statement){.text = "INSERT INTO events (body) VALUES ($1)",
                                                SQL_VALUES(sql_blob(body, arrlenu(body)))});
    if (work->first_event)
        arrfree(body);
    else
        work->first_event = body;
}

static void read_membership(void *context, const struct sql_value *row)
{
    Sl__Membership *membership = context;
    membership->party_id = (uint32_t)row[0].integer;
    membership->guild = copy_text(row[1].text);
}

static void add_id(void *ids, const struct sql_value *row)
{
    arrput(*(uint32_t **)ids, (uint32_t)row[0].integer);
}

struct ties group_emit_groups(struct group_work *work, enum audience_nodes nodes,
                              uint32_t player_id)
{
    static const char MEMBERSHIP[] =
        "SELECT party_id, guild FROM players LEFT JOIN presence ON player_id = id WHERE id = $1";
    static const char FRIENDS[] = "SELECT higher_id FROM friendships WHERE lower_id = $1"
                                  " UNION SELECT lower_id FROM friendships WHERE higher_id = $1";
    Sl__Membership membership = SL__MEMBERSHIP__INIT;
    Sl__ClusterEvent__Groups groups = SL__CLUSTER_EVENT__GROUPS__INIT;
    membership.guild = NULL;
    struct sql_value id = sql_integer(player_id);
    sql_send(work->sql,
             &(struct sql_statement){MEMBERSHIP, SQL_VALUES(id), read_membership, &membership});
    sql_send(work->sql,
             &(struct sql_statement){FRIENDS, SQL_VALUES(id), add_id, &groups.friend_ids});
    sql_wait(work->sql);

    groups.player_id = player_id;
    groups.membership = &membership;
    groups.n_friend_ids = arrlenu(groups.friend_ids);
    Sl__ClusterEvent event = SL__CLUSTER_EVENT__INIT;
    event.body_case = SL__CLUSTER_EVENT__BODY_GROUPS;
    event.groups = &groups;
    group_emit(work, nodes, &event);
    arrfree(groups.friend_ids);
    free(membership.guild);
    return (struct ties){membership.party_id != 0, groups.n_friend_ids > 0};
}

static Sl__ClusterEvent event_of(Sl__Delivery *notice)
{
    Sl__ClusterEvent event = SL__CLUSTER_EVENT__INIT;
    event.body_case = SL__CLUSTER_EVENT__BODY_NOTICE;
    event.notice = notice;
    return event;
}

void group_emit_notice(struct group_work *work, enum audience_nodes nodes,
                       struct listeners listeners, struct group_notice notice)
{
    Sl__SocialNotice social = SL__SOCIAL_NOTICE__INIT;
    social.event = notice.event;
    social.group = notice.group;
    social.player_name = (char *)notice.player_name;
    social.guild_name = (char *)notice.guild_name;
    Sl__Message message = SL__MESSAGE__INIT;
    message.body_case = SL__MESSAGE__BODY_SOCIAL;
    message.social = &social;
    Sl__Delivery delivery = SL__DELIVERY__INIT;
    delivery.message = &message;
    delivery.party_id = listeners.party_id;
    delivery.guild = (char *)listeners.guild;
    delivery.n_player_ids = listeners.player_id != 0;
    delivery.player_ids = &listeners.player_id;
    delivery.sender_id = notice.inviter_id;
    Sl__ClusterEvent event = event_of(&delivery);
    group_emit(work, nodes, &event);
}

void group_frame_refusal(uint8_t **events, const Sl__Command *command, Sl__Refusal__Cause cause)
{
    const Sl__Intent *intent = command->intent;
    struct bytes name =
        bytes_of_field(intent->action_case == SL__INTENT__ACTION_SAY ? intent->say->to_name
                                                                     : intent->social->name);
    Sl__Refusal refusal = SL__REFUSAL__INIT;
    refusal.cause = cause;
    refusal.action = intent->action_case;
    refusal.name =
        name.size <= MAX_NAME_BYTES && text_is_printable(name) ? text_from_bytes(name) : NULL;
    Sl__Message message = SL__MESSAGE__INIT;
    message.body_case = SL__MESSAGE__BODY_REFUSAL;
    message.refusal = &refusal;
    Sl__Delivery delivery = SL__DELIVERY__INIT;
    delivery.message = &message;
    delivery.n_player_ids = 1;
    delivery.player_ids = (uint32_t[]){command->player_id};
    Sl__ClusterEvent event = event_of(&delivery);
    frame_append(events, &event.base);
    free(refusal.name);
}
