#include "friends.h"

#include "notices.h"

static struct friend_entry *find_friend(const struct member *member, uint32_t friend_id)
{
    for (size_t i = 0; i < arrlenu(member->friends); i++)
        if (member->friends[i].player_id == friend_id)
            return &member->friends[i];
    return NULL;
}

/* By name, because the friend may be offline. */
static struct friend_entry *find_friend_named(const struct member *member, struct bytes name)
{
    if (!name_is_valid(name))
        return NULL;
    char *wanted = name_fold(name);
    struct friend_entry *found = NULL;
    for (size_t i = 0; i < arrlenu(member->friends) && !found; i++) {
        char *folded = name_fold(bytes_of_text(member->friends[i].name));
        if (strcmp(folded, wanted) == 0)
            found = &member->friends[i];
        free(folded);
    }
    free(wanted);
    return found;
}

static void add_friend(struct member *member, uint32_t friend_id, const char *name)
{
    arrput(member->friends, ((struct friend_entry){friend_id, copy_text(name)}));
}

static void remove_friend(struct member *member, struct friend_entry *entry)
{
    size_t place = (size_t)(entry - member->friends);
    free(entry->name);
    arrdel(member->friends, place);
}

static void tell_when_saved(struct member *member, enum notice_event event, const char *friend_name,
                            uint64_t save_id)
{
    member->awaited_save_id = save_id;
    notice_hold((struct notice){event, GROUP_FRIENDS, friend_name, NULL, 0}, &member, 1, save_id);
}

enum refusal friends_may_pair(const struct member *host, const struct member *guest)
{
    if (find_friend(host, guest->id) || find_friend(guest, host->id))
        return REFUSED_ALREADY_A_MEMBER;
    bool is_full = arrlenu(host->friends) >= MAX_FRIENDS || arrlenu(guest->friends) >= MAX_FRIENDS;
    return is_full ? REFUSED_GROUP_FULL : ACCEPTED;
}

void friends_pair(struct member *host, struct member *guest)
{
    uint64_t save_id = CALL_HOOK(host->social, save_friendship, host->id, guest->id, false);
    add_friend(host, guest->id, guest->name);
    add_friend(guest, host->id, host->name);
    tell_when_saved(host, NOTICE_JOINED, guest->name, save_id);
    tell_when_saved(guest, NOTICE_JOINED, host->name, save_id);
}

enum refusal friends_part(struct member *member, struct bytes name)
{
    struct social *social = member->social;
    struct friend_entry *entry = find_friend_named(member, name);
    if (!entry)
        return REFUSED_NOT_A_MEMBER;
    uint64_t save_id = CALL_HOOK(social, save_friendship, member->id, entry->player_id, true);
    struct member *other = if_online(member_find(social, entry->player_id));
    tell_when_saved(member, NOTICE_LEFT, entry->name, save_id);
    remove_friend(member, entry);

    entry = other ? find_friend(other, member->id) : NULL;
    if (entry) {
        tell_when_saved(other, NOTICE_LEFT, entry->name, save_id);
        remove_friend(other, entry);
    }
    return ACCEPTED;
}

void friends_load(struct member *member, const struct social_record *record)
{
    for (size_t i = 0; i < record->friend_count && i < MAX_FRIENDS; i++) {
        const struct friend_record *saved = &record->friends[i];
        if (saved->player_id != member->id && !find_friend(member, saved->player_id) &&
            name_is_valid(bytes_of_text(saved->name)))
            add_friend(member, saved->player_id, saved->name);
    }
}

/* A friend may have ended it earlier in this tick, too late for the record, and even have left. */
void friends_drop_stale(struct member *member)
{
    for (size_t i = arrlenu(member->friends); i-- > 0;) {
        const struct member *other = member_find(member->social, member->friends[i].player_id);
        if (other && !find_friend(other, member->id))
            remove_friend(member, &member->friends[i]);
    }
}

void friends_free(struct member *member)
{
    for (size_t i = 0; i < arrlenu(member->friends); i++)
        free(member->friends[i].name);
    arrfree(member->friends);
}
