#include "notices.h"

enum {
    MAX_HELD_NOTICES = 4096
};

void notice_send(struct notice notice, const struct member *listener)
{
    CALL_HOOK(listener->social, notify, listener->id, &notice);
}

void notice_hold(struct notice notice, struct member *const *listeners, size_t listener_count,
                 uint64_t save_id)
{
    struct held_notice held = {save_id, notice, NULL};
    held.notice.player_name = copy_text(notice.player_name);
    held.notice.guild_name = notice.guild_name ? copy_text(notice.guild_name) : NULL;
    for (size_t i = 0; i < listener_count; i++)
        arrput(held.listener_ids, listeners[i]->id);
    arrput(listeners[0]->social->held_notices, held);
}

static void send_membership(const struct member *listener, enum group_kind kind,
                            const char *player_name, const char *guild_name)
{
    notice_send((struct notice){NOTICE_MEMBER, kind, player_name, guild_name, 0}, listener);
}

void notices_send_party(const struct member *member)
{
    for (size_t i = 0; member->party && i < arrlenu(member->party->online); i++)
        if (member->party->online[i] != member)
            send_membership(member, GROUP_PARTY, member->party->online[i]->name, NULL);
}

void notices_send_roster(struct member *member)
{
    member->is_owed_roster = member->awaited_save_id > member->social->saved_id;
    if (member->is_owed_roster)
        return;
    notices_send_party(member);
    if (member->guild)
        send_membership(member, GROUP_GUILD, member->name, member->guild->name);
    for (size_t i = 0; i < arrlenu(member->friends); i++)
        send_membership(member, GROUP_FRIENDS, member->friends[i].name, NULL);
}

bool notices_are_backed_up(const struct social *social)
{
    return arrlenu(social->held_notices) >= MAX_HELD_NOTICES;
}

static void free_held(struct held_notice *held)
{
    free((char *)held->notice.player_name);
    free((char *)held->notice.guild_name);
    arrfree(held->listener_ids);
}

static void deliver(const struct social *social, const struct held_notice *held)
{
    for (size_t i = 0; i < arrlenu(held->listener_ids); i++) {
        struct member *listener = if_online(member_find(social, held->listener_ids[i]));
        if (!listener)
            continue;
        notice_send(held->notice, listener);
        if (listener->is_owed_roster)
            notices_send_roster(listener);
    }
}

void notices_release(struct social *social)
{
    struct held_notice *held = social->held_notices;
    size_t count = 0;
    for (; count < arrlenu(held) && held[count].save_id <= social->saved_id; count++) {
        deliver(social, &held[count]);
        free_held(&held[count]);
    }
    if (count > 0)
        arrdeln(held, 0, count);
}

void notices_free(struct social *social)
{
    for (size_t i = 0; i < arrlenu(social->held_notices); i++)
        free_held(&social->held_notices[i]);
    arrfree(social->held_notices);
}
