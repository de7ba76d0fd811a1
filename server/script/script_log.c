#include "script_log.h"

#include <proto/text.h>

enum {
    PERIOD_MS = 10000,
    MAX_PRINTS_PER_PERIOD = 200,
    MAX_ERRORS_PER_PERIOD = 100,
    MAX_LINE_BYTES = 1000,
};

/* A script's text may be any bytes, and a cut may fall within a character. */
static char *tidy_line(const char *text)
{
    char *line = format_text("%.*s", MAX_LINE_BYTES, text);
    if (!text_is_utf8(text_key(line)))
        for (char *at = line; *at; at++)
            if (*at & 0x80)
                *at = '?';
    return line;
}

static void add_note(struct script_log *log, const char *text)
{
    if (log->game->keeps_notes)
        arrput(log->game->notes, ((struct note){.kind = NOTE_SCRIPT, .text = tidy_line(text)}));
}

void script_log_error(struct script_log *log, const char *text)
{
    add_note(log, text);
    if (hash_map_count(log->errors) == MAX_ERRORS_PER_PERIOD ||
        hash_map_find(log->errors, text_key(text)))
        return;
    hash_map_add(&log->errors, text_key(text), log);
    arrput(log->lines, tidy_line(text));
}

void script_log_print(struct script_log *log, const char *text)
{
    add_note(log, text);
    if (++log->line_count < MAX_PRINTS_PER_PERIOD)
        arrput(log->lines, tidy_line(text));
    else if (log->line_count == MAX_PRINTS_PER_PERIOD)
        arrput(log->lines,
               copy_text("scripts print too much; the rest is left out for up to 10 s"));
}

static void clear_lines(struct script_log *log)
{
    for (size_t i = 0; i < arrlenu(log->lines); i++)
        free(log->lines[i]);
    arrfree(log->lines);
}

void script_log_begin_tick(struct script_log *log)
{
    const struct sim *sim = log->game->sim;
    if (sim->tick > 1) /* the first tick reports what happened at start-up too */
        clear_lines(log);
    if (sim->tick < log->period_end_tick)
        return;
    hash_map_clear(&log->errors, NULL);
    log->line_count = 0;
    log->period_end_tick = tick_after_ms(sim, PERIOD_MS);
}

void script_log_free(struct script_log *log)
{
    clear_lines(log);
    hash_map_clear(&log->errors, NULL);
}
