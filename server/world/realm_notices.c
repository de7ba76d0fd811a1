#include "realm_parts.h"

#include "broadcast.h"

enum {
    MAX_HELD_NOTICES = 4096
};

/* Owns its notice's names. */
struct held_notice {
    uint64_t save_id;
    struct notice notice;
    uint32_t *listener_ids;
};

void notice_send(struct notice notice, const struct player *listener)
{
    Sl__SocialNotice social = SL__SOCIAL_NOTICE__INIT;
    social.event = notice.event;
    social.group = notice.scope;
    social.player_name = (char *)notice.player_name;
    if (notice.guild_name)
        social.guild_name = (char *)notice.guild_name;
    call_self(listener->entity, MESSAGE(SOCIAL, social, &social));
}

void notice_hold(struct notice notice, struct player *const *listeners, size_t listener_count,
                 uint64_t save_id)
{
    struct held_notice held = {save_id, notice, NULL};
    held.notice.player_name = copy_text(notice.player_name);
    held.notice.guild_name = notice.guild_name ? copy_text(notice.guild_name) : NULL;
    for (size_t i = 0; i < listener_count; i++)
        arrput(held.listener_ids, listeners[i]->id);
    arrput(world_of(listeners[0]->entity)->realm.held_notices, held);
}

bool notices_are_backed_up(const struct world *world)
{
    return arrlenu(world->realm.held_notices) >= MAX_HELD_NOTICES;
}

static void free_held(struct held_notice *held)
{
    free((char *)held->notice.player_name);
    free((char *)held->notice.guild_name);
    arrfree(held->listener_ids);
}

static void deliver(const struct world *world, const struct held_notice *held)
{
    for (size_t i = 0; i < arrlenu(held->listener_ids); i++) {
        struct player *listener = player_find(world, held->listener_ids[i]);
        if (!listener)
            continue;
        notice_send(held->notice, listener);
        if (listener->is_owed_roster)
            realm_send_roster(listener);
    }
}

void realm_release_notices(struct world *world)
{
    struct held_notice *held = world->realm.held_notices;
    size_t count = 0;
    for (; count < arrlenu(held) && held[count].save_id <= world->saves.on_disk_id; count++) {
        deliver(world, &held[count]);
        free_held(&held[count]);
    }
    if (count > 0)
        arrdeln(held, 0, count);
}

void notices_free(struct world *world)
{
    for (size_t i = 0; i < arrlenu(world->realm.held_notices); i++)
        free_held(&world->realm.held_notices[i]);
    arrfree(world->realm.held_notices);
}
