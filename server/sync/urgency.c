#include "urgency.h"

#include <common/array.h>

enum {
    FIRST_IN_LINE = UINT8_MAX,
    TYPICAL_CORRECTION_BITS = 12, /* to guess the gaps of corrections from their sum */
};

/* Each level nearer counts as one more second of waiting, so the far ones get their turn too. */
static uint32_t claim_ticks(const struct due *due, uint32_t tick_hz)
{
    return due->waited_ticks + (uint32_t)(LEVEL_OVERVIEW - due->level) * tick_hz;
}

/* A correction that waits must go whole, at several times the size, so a client that once fell
 * behind could stay there for good. While keeping up would be cheap, it therefore comes first. */
static bool can_keep_up(const struct review *review, struct choice choice)
{
    size_t gap_bits = review->upkeep_bits / TYPICAL_CORRECTION_BITS * (ORDER_GAP + 1);
    return review->upkeep_bits + gap_bits <= choice.room_bits / 2;
}

/* At most half of the room goes to those who jump the line. */
static void rank(const struct roster *roster, struct review *review, struct choice choice)
{
    struct due *dues = review->dues;
    uint32_t longest_ticks = 0, shift = 0;
    for (size_t i = 0; i < arrlenu(dues); i++) {
        uint32_t ticks = claim_ticks(&dues[i], choice.tick_hz);
        longest_ticks = ticks > longest_ticks ? ticks : longest_ticks;
    }
    while (longest_ticks >> shift >= FIRST_IN_LINE)
        shift++;

    bool keeps_up = can_keep_up(review, choice);
    size_t spare_bits = choice.room_bits / 2;
    for (size_t i = 0; i < arrlenu(dues); i++) {
        struct due *due = &dues[i];
        due->urgency = (uint8_t)(claim_ticks(due, choice.tick_hz) >> shift);
        bool jumps = (keeps_up && due->parts == PART_RELATIVE_MOTION) ||
                     roster->pairs[due->place].id == roster->own_id;
        if (jumps && due->body_bits + choice.gap_bits <= spare_bits) {
            spare_bits -= due->body_bits + choice.gap_bits;
            due->urgency = FIRST_IN_LINE;
        }
    }
}

/* Counts instead of sorting: all above one urgency fit, and of that one, as many as can. */
void choose_urgent(const struct roster *roster, struct review *review, struct choice choice)
{
    rank(roster, review, choice);
    struct due *dues = review->dues;
    size_t bits_by_urgency[FIRST_IN_LINE + 1] = {0};
    for (size_t i = 0; i < arrlenu(dues); i++)
        bits_by_urgency[dues[i].urgency] += dues[i].body_bits + choice.gap_bits;

    size_t left_bits = choice.room_bits;
    int cutoff = FIRST_IN_LINE;
    for (; cutoff >= 0 && bits_by_urgency[cutoff] <= left_bits; cutoff--)
        left_bits -= bits_by_urgency[cutoff];

    for (size_t i = 0; i < arrlenu(dues); i++) {
        size_t bits = dues[i].body_bits + choice.gap_bits;
        bool squeezes_in = dues[i].urgency == cutoff && bits <= left_bits;
        left_bits -= squeezes_in ? bits : 0;
        dues[i].chosen = squeezes_in || dues[i].urgency > cutoff;
    }
}
