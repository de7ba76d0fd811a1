#include "crash_players.h"

#include <poll.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>
#include <proto/text.h>

#include "intents.h"

enum {
    TURN_MS = 20,
    TURNS_BETWEEN_GUILD_CHANGES = 100 /* on average; well within the chat limit */
};

struct milestone {
    uint64_t at_ns;
    float x;
};

struct player {
    char name[MAX_NAME_BYTES];
    struct client *client;
    bool is_new, is_welcomed;
    char guild[MAX_NAME_BYTES];       /* as last acknowledged */
    char asked_guild[MAX_NAME_BYTES]; /* the same, unless a change is under way */
    uint32_t guild_change_count;
    struct milestone *milestones; /* growable; from the server's truth */
};

struct crash_players {
    struct player **all; /* growable: the regulars, and then this run's newcomers */
    size_t regular_count;
    uint32_t last_guild_number;
    uint64_t dropped_count, ended_ns;
    struct rng rng;
};

/* A name begins with the player's place in the list. */
static struct player *add_player(struct crash_players *players)
{
    struct player *player = allocate_zeroed(1, sizeof *player);
    snprintf(player->name, sizeof player->name, "%zu-%08x", arrlenu(players->all),
             (unsigned)rng_next(&players->rng));
    player->is_new = true;
    arrput(players->all, player);
    return player;
}

static void keep_first(struct crash_players *players, size_t count)
{
    while (arrlenu(players->all) > count) {
        struct player *player = arrpop(players->all);
        arrfree(player->milestones);
        free(player);
    }
}

struct crash_players *crash_players_create(uint32_t count, uint64_t seed)
{
    struct crash_players *players = allocate_zeroed(1, sizeof *players);
    players->rng = rng_seeded(seed, 1);
    players->regular_count = count;
    for (uint32_t i = 0; i < count; i++)
        add_player(players);
    return players;
}

void crash_players_destroy(struct crash_players *players)
{
    keep_first(players, 0);
    arrfree(players->all);
    free(players);
}

/* ---- Playing ---- */

static void hear(void *context, const Sl__Message *message)
{
    struct player *player = context;
    if (message->body_case != SL__MESSAGE__BODY_SOCIAL ||
        message->social->event == SL__SOCIAL_NOTICE__EVENT__MEMBER ||
        strcmp(message->social->player_name, player->name) != 0)
        return;
    bool has_joined = message->social->event == SL__SOCIAL_NOTICE__EVENT__JOINED;
    snprintf(player->guild, sizeof player->guild, "%s",
             has_joined ? message->social->guild_name : "");
    player->guild_change_count++;
}

static void log_in(struct crash_players *players, struct player *player, struct rig *rig)
{
    player->client = rig_connect(rig, &(struct mirror_listener){player, .message = hear});
    client_log_in(player->client, player->name, "");
    walk_toward(player->client, rng_between(&players->rng, -45, 45));
}

static void change_guild(struct crash_players *players, struct player *player)
{
    if (*player->guild)
        *player->asked_guild = '\0';
    else
        snprintf(player->asked_guild, sizeof player->asked_guild, "guild %u",
                 ++players->last_guild_number);
    socialise(player->client,
              *player->guild ? SL__SOCIAL_INTENT__ACTION__LEAVE : SL__SOCIAL_INTENT__ACTION__FOUND,
              SL__SCOPE__SCOPE_GUILD, player->asked_guild);
}

static void take_turn(struct crash_players *players, struct player *player)
{
    client_flush(player->client);
    if (client_state(player->client) != CLIENT_OPEN)
        return;
    if (!client_read(player->client)) {
        log_error("%s was dropped: %s", player->name, client_end_cause(player->client));
        players->dropped_count++;
    }
    bool is_settled = strcmp(player->guild, player->asked_guild) == 0;
    if (is_settled && rng_below(&players->rng, TURNS_BETWEEN_GUILD_CHANGES) == 0)
        change_guild(players, player);
}

static void note_positions(struct crash_players *players, struct rig *rig)
{
    uint64_t asked_ns = monotonic_ns();
    const Sl__Truth *truth =
        control_link_truth(rig->link, &(Sl__TruthQuery)SL__TRUTH_QUERY__INIT, &rig->failure);
    rig_require(rig, truth != NULL);
    for (size_t i = 0; i < truth->n_entities; i++) {
        struct player *player = players->all[strtoul(truth->entities[i]->name, NULL, 10)];
        arrput(player->milestones, ((struct milestone){asked_ns, truth->entities[i]->position->x}));
    }
    players->ended_ns = monotonic_ns();
}

void crash_players_play(struct crash_players *players, struct rig *rig, double seconds)
{
    uint64_t began_ns = monotonic_ns();
    for (size_t i = 0; i < arrlenu(players->all); i++)
        log_in(players, players->all[i], rig);
    for (unsigned turn = 0; ns_to_s(monotonic_ns() - began_ns) < seconds; turn++) {
        poll(NULL, 0, TURN_MS);
        if (turn % 2 == 0)
            log_in(players, add_player(players), rig);
        for (size_t i = 0; i < arrlenu(players->all); i++)
            take_turn(players, players->all[i]);
        if (turn % 5 == 0)
            note_positions(players, rig);
    }
    note_positions(players, rig);
}

void crash_players_hear_out(struct crash_players *players)
{
    for (size_t i = 0; i < arrlenu(players->all); i++) {
        struct player *player = players->all[i];
        client_read_until(player->client, UINT64_MAX);
        player->is_welcomed = mirror_welcome(client_mirror(player->client));
        client_destroy(player->client);
        player->client = NULL;
    }
}

/* ---- Auditing ---- */

/* An upper bound: the time since the player was last seen no farther east than `saved_x`. One that
 * was never seen there has had no save since it came. */
static double position_age_s(const struct player *player, float saved_x, uint64_t ended_ns)
{
    size_t count = arrlenu(player->milestones);
    if (player->milestones[count - 1].x <= saved_x)
        return 0;
    while (count > 1 && player->milestones[count - 1].x > saved_x)
        count--;
    return ns_to_s(ended_ns - player->milestones[count - 1].at_ns);
}

static void audit_row(struct player *player, sqlite3_stmt *row, uint64_t ended_ns,
                      struct crash_findings *findings)
{
    const char *guild = (const char *)sqlite3_column_text(row, 0);
    if (strcmp(guild, player->guild) != 0 && strcmp(guild, player->asked_guild) != 0) {
        log_error("%s was told \"%s\", and saved in \"%s\"", player->name, player->guild, guild);
        findings->lost_guild_changes++;
    }
    snprintf(player->guild, sizeof player->guild, "%s", guild);

    if (arrlenu(player->milestones)) {
        double age_s = position_age_s(player, (float)sqlite3_column_double(row, 1), ended_ns);
        findings->oldest_position_s = fmax(findings->oldest_position_s, age_s);
        findings->positions++;
    }
}

void crash_players_audit(struct crash_players *players, sqlite3 *sqlite,
                         struct crash_findings *findings)
{
    sqlite3_stmt *row;
    sqlite3_prepare_v2(sqlite, "SELECT guild, x FROM players WHERE name = ?", -1, &row, NULL);
    for (size_t i = 0; i < arrlenu(players->all); i++) {
        struct player *player = players->all[i];
        findings->accounts += player->is_new && player->is_welcomed;
        player->is_new &= !player->is_welcomed;
        sqlite3_bind_text(row, 1, player->name, -1, SQLITE_STATIC);
        if (sqlite3_step(row) == SQLITE_ROW)
            audit_row(player, row, players->ended_ns, findings);
        else
            findings->lost_accounts += !player->is_new;
        sqlite3_reset(row);

        findings->guild_changes += player->guild_change_count;
        player->guild_change_count = 0;
        memcpy(player->asked_guild, player->guild, sizeof player->guild);
        arrclear(player->milestones);
    }
    sqlite3_finalize(row);
    findings->dropped_players += players->dropped_count;
    players->dropped_count = 0;
    keep_first(players, players->regular_count);
}
