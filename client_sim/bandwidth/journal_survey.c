#include "journal_survey.h"

#include <client/client.h>
#include <common/hash_map.h>
#include <common/log.h>

const Sl__Command *next_command(struct bytes *commands, struct arena *arena)
{
    for (struct bytes body; frame_take(commands, SIZE_MAX, &body) == FRAME_READY;) {
        const Sl__Command *command = arena_unpack(arena, &sl__command__descriptor, body);
        if (command)
            return command;
    }
    return NULL;
}

/* The map is a set, so any value will do. */
static void follow_logins(struct hash_map **online, const Sl__Command *command)
{
    if (command->body_case == SL__COMMAND__BODY_JOIN) {
        hash_map_remove(online, KEY_OF(command->join->player_id));
        hash_map_add(online, KEY_OF(command->join->player_id), online);
    } else if (command->body_case == SL__COMMAND__BODY_LEAVE) {
        hash_map_remove(online, KEY_OF(command->player_id));
    }
}

bool journal_survey(struct playback *playback, struct journal_survey *survey,
                    struct failure *failure)
{
    *survey = (struct journal_survey){0};
    struct hash_map *online = NULL;
    struct arena arena = {.max_bytes = CLIENT_MAX_UNPACKED_BYTES};
    struct journal_tick tick;
    enum journal_status status;
    for (; (status = journal_read(playback->journal, &tick)) == JOURNAL_TICK; survey->ticks++) {
        for (const Sl__Command *command; (command = next_command(&tick.commands, &arena));)
            follow_logins(&online, command);
        if (hash_map_count(online) > survey->most_players)
            survey->most_players = (uint32_t)hash_map_count(online);
    }
    hash_map_clear(&online, NULL);
    arena_free(&arena);
    if (status == JOURNAL_DAMAGED)
        return failed(failure, "it is damaged after tick %u", survey->ticks);
    if (status == JOURNAL_CUT_SHORT)
        log_warning("the journal is cut short after tick %u, as by a crash", survey->ticks);
    return survey->most_players || failed(failure, "nobody played in it");
}
