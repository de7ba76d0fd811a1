#include "explain.h"

void note_add(struct game *game, struct note note)
{
    arrput(game->notes, note);
}

void note_about(enum note_kind kind, const struct entity *subject, const struct entity *other,
                char *text)
{
    note_add(game_of(subject), (struct note){.kind = kind,
                                             .scene_index = subject->state.scene_index,
                                             .subject_id = subject->state.id,
                                             .other_id = other ? other->state.id : 0,
                                             .text = text});
}

void notes_clear(struct game *game)
{
    for (size_t i = 0; i < arrlenu(game->notes); i++)
        free(game->notes[i].text);
    arrclear(game->notes);
}

const char *actor_name(const struct game *game, struct actor actor)
{
    const struct entity *entity = entity_find(game->sim, actor.id);
    return entity ? entity->state.name : "someone who has gone";
}
