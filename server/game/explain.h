/* Writing the tick's notes (game/notes.h). They cost nothing unless somebody has asked for them. */
#pragma once

#include <game/types.h>

/* The arguments are not evaluated unless notes are kept. `other` may be NULL. */
#define EXPLAIN(note_kind, subject, other, ...)                                                    \
    (game_of(subject)->keeps_notes                                                                 \
         ? note_about(note_kind, subject, other, format_text(__VA_ARGS__))                         \
         : (void)0)

/* Each takes the text over. */
void note_about(enum note_kind kind, const struct entity *subject, const struct entity *other,
                char *text);
void note_add(struct game *game, struct note note);

void notes_clear(struct game *game);

/* For a sentence, also when it has gone. */
const char *actor_name(const struct game *game, struct actor actor);
