#include "realm_parts.h"

#include <proto/text.h>

#include "saves.h"

enum {
    MAX_FRIENDS = 100
};

static struct friend_entry *find_friend(const struct player *player, uint32_t friend_id)
{
    for (size_t i = 0; i < arrlenu(player->friends); i++)
        if (player->friends[i].player_id == friend_id)
            return &player->friends[i];
    return NULL;
}

/* By name, because the friend may be offline. */
static struct friend_entry *find_friend_named(const struct player *player, struct bytes name)
{
    if (!name_is_valid(name))
        return NULL;
    char *wanted = name_fold(name);
    struct friend_entry *found = NULL;
    for (size_t i = 0; i < arrlenu(player->friends) && !found; i++) {
        char *folded = name_fold(bytes_of_text(player->friends[i].name));
        if (strcmp(folded, wanted) == 0)
            found = &player->friends[i];
        free(folded);
    }
    free(wanted);
    return found;
}

static void add_friend(struct player *player, uint32_t friend_id, const char *name)
{
    arrput(player->friends, ((struct friend_entry){friend_id, copy_text(name)}));
}

static void remove_friend(struct player *player, struct friend_entry *entry)
{
    size_t place = (size_t)(entry - player->friends);
    free(entry->name);
    arrdel(player->friends, place);
}

static void tell_when_saved(struct player *player, Sl__SocialNotice__Event event,
                            const char *friend_name, uint64_t save_id)
{
    player->awaited_save_id = save_id;
    notice_hold((struct notice){event, FRIENDS, friend_name, NULL}, &player, 1, save_id);
}

verdict friends_may_pair(const struct player *host, const struct player *guest)
{
    if (find_friend(host, guest->id) || find_friend(guest, host->id))
        return REFUSED(ALREADY_A_MEMBER);
    bool is_full = arrlenu(host->friends) >= MAX_FRIENDS || arrlenu(guest->friends) >= MAX_FRIENDS;
    return is_full ? REFUSED(GROUP_FULL) : ACCEPTED;
}

void friends_pair(struct player *host, struct player *guest)
{
    uint64_t save_id = saves_include_friendship(world_of(host->entity), host->id, guest->id, false);
    add_friend(host, guest->id, player_name(guest));
    add_friend(guest, host->id, player_name(host));
    tell_when_saved(host, NOTICE(JOINED), player_name(guest), save_id);
    tell_when_saved(guest, NOTICE(JOINED), player_name(host), save_id);
}

verdict friends_part(struct player *player, struct bytes name)
{
    struct world *world = world_of(player->entity);
    struct friend_entry *entry = find_friend_named(player, name);
    if (!entry)
        return REFUSED(NOT_A_MEMBER);
    uint64_t save_id = saves_include_friendship(world, player->id, entry->player_id, true);
    struct player *other = player_find(world, entry->player_id);
    tell_when_saved(player, NOTICE(LEFT), entry->name, save_id);
    remove_friend(player, entry);

    entry = other ? find_friend(other, player->id) : NULL;
    if (entry) {
        tell_when_saved(other, NOTICE(LEFT), entry->name, save_id);
        remove_friend(other, entry);
    }
    return ACCEPTED;
}

void friends_load(struct player *player, const Sl__PlayerRecord *record)
{
    for (size_t i = 0; i < record->n_friends && i < MAX_FRIENDS; i++) {
        const Sl__Friend *saved = record->friends[i];
        if (saved->player_id != player->id && !find_friend(player, saved->player_id) &&
            name_is_valid(bytes_of_text(saved->name)))
            add_friend(player, saved->player_id, saved->name);
    }
}

/* A friend may have ended it earlier in this tick, too late for the record, and even have left. */
void friends_drop_stale(struct player *player)
{
    for (size_t i = arrlenu(player->friends); i-- > 0;) {
        const struct player *other =
            player_find_loaded(world_of(player->entity), player->friends[i].player_id);
        if (other && !find_friend(other, player->id))
            remove_friend(player, &player->friends[i]);
    }
}

void friends_free(struct player *player)
{
    for (size_t i = 0; i < arrlenu(player->friends); i++)
        free(player->friends[i].name);
    arrfree(player->friends);
}
