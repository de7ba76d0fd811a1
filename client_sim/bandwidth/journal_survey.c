#include "journal_survey.h"

#include <stdlib.h>

#include <client/client.h>
#include <common/memory.h>
#include <proto/session.pb-c.h>

const Sl__Command *next_command(struct bytes *commands, struct arena *arena)
{
    for (struct bytes body; frame_take(commands, SIZE_MAX, &body) == FRAME_READY;) {
        const Sl__Command *command = arena_unpack(arena, &sl__command__descriptor, body);
        if (command)
            return command;
    }
    return NULL;
}

static void note_feature(struct journal_survey *survey, uint32_t player_id, uint32_t feature)
{
    uint32_t *features = hash_map_find(survey->features, KEY_OF(player_id));
    if (!features) {
        features = allocate_zeroed(1, sizeof *features);
        hash_map_add(&survey->features, KEY_OF(player_id), features);
    }
    *features |= feature;
}

static void note_command(struct journal_survey *survey, struct hash_map **online,
                         const Sl__Command *command, bool has_features)
{
    if (command->body_case == SL__COMMAND__BODY_JOIN) {
        hash_map_remove(online, KEY_OF(command->join->player_id));
        hash_map_add(online, KEY_OF(command->join->player_id), survey);
    } else if (command->body_case == SL__COMMAND__BODY_LEAVE) {
        hash_map_remove(online, KEY_OF(command->player_id));
    } else if (command->body_case == SL__COMMAND__BODY_INTENT && has_features) {
        if (command->intent->action_case == SL__INTENT__ACTION_CAST)
            note_feature(survey, command->player_id, SL__FEATURE__FEATURE_SKILLS);
        else if (command->intent->action_case == SL__INTENT__ACTION_MOVE)
            note_feature(survey, command->player_id, SL__FEATURE__FEATURE_PREDICTION);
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
            note_command(survey, &online, command, playback->header.rules_version > 1);
        if (hash_map_count(online) > survey->most_players)
            survey->most_players = (uint32_t)hash_map_count(online);
    }
    hash_map_clear(&online, NULL);
    arena_free(&arena);
    if (status == JOURNAL_DAMAGED)
        return failed(failure, "it is damaged after tick %u", survey->ticks);
    return survey->most_players || failed(failure, "nobody played in it");
}
