/* The columns of statuses.csv. */
#include "tables.h"

#define ROW struct status

enum {
    MAX_SPEED_PERCENT = 1000
};

static const char *const side_names[] = {
    [SIDE_FOES] = "foes", [SIDE_FRIENDS] = "friends", [SIDE_CASTER] = "caster"};

static void read_side(struct reading reading, void *member)
{
    *(enum status_side *)member =
        (enum status_side)read_choice(reading, side_names, COUNT_OF(side_names));
}

static json_t *side_to_json(const void *member)
{
    return json_string(side_names[*(const enum status_side *)member]);
}

static const struct field_type side_field = {read_side, side_to_json};

static const struct field fields[] = {
    NAME_FIELD(name),
    TEXT_FIELD("side", side, side_field, 0),
    WHOLE_FIELD("duration_ms", duration_ms, "ms", 0, MAX_AMOUNT, 0),
    WHOLE_FIELD("pulse_ms", pulse_ms, "ms", 0, MAX_AMOUNT, 0),
    WHOLE_FIELD("damage", damage, "hp", 0, MAX_AMOUNT, 0),
    WHOLE_FIELD("heal", heal, "hp", 0, MAX_AMOUNT, 0),
    WHOLE_FIELD("speed_percent", speed_percent, "%", 0, MAX_SPEED_PERCENT, 100),
    TEXT_FIELD("stun", stun, flag_field, 0),
    TEXT_FIELD("stealth", stealth, flag_field, 0),
};

static void warn_of_useless_status(struct reading reading, void *row, const struct table_row *cells)
{
    const struct status *status = row;
    const char *lack = NULL;
    if (!status->duration_ms)
        lack = "has no duration_ms, so it ends at once";
    else if ((status->damage || status->heal) && !status->pulse_ms)
        lack = "damages or heals, but has no pulse_ms";
    else if (status->pulse_ms > status->duration_ms)
        lack = "ends before its first pulse";
    if (lack && cells->sound)
        report_warning(reading.problems, cells->cells[0].place, "\"%s\" %s", status->name, lack);
}

const struct layout status_layout = {
    "statuses.csv",         "status",        fields, COUNT_OF(fields), sizeof(ROW),
    warn_of_useless_status, .is_late = true,
};
