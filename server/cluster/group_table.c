#include "group_table.h"

#include <stdio.h>

#include <common/array.h>

#define SELECT_PERSON                                                                              \
    "SELECT id, party_id, name, guild FROM players LEFT JOIN presence ON player_id = id"

static void read_person(void *context, const struct sql_value *row)
{
    struct person *person = context;
    person->id = (uint32_t)row[0].integer;
    person->party_id = (uint32_t)row[1].integer;
    snprintf(person->name, sizeof person->name, "%s", row[2].text);
    snprintf(person->guild, sizeof person->guild, "%s", row[3].text);
}

static struct person find_person(struct group_work *work, const char *query, struct sql_value key)
{
    struct person person = {0};
    sql_send(work->sql, &(struct sql_statement){query, SQL_VALUES(key), read_person, &person});
    sql_wait(work->sql);
    return person;
}

struct person person_with_id(struct group_work *work, uint32_t player_id)
{
    return find_person(work, SELECT_PERSON " WHERE id = $1", sql_integer(player_id));
}

struct person person_named(struct group_work *work, struct bytes name)
{
    if (!name_is_valid(name))
        return (struct person){0};
    char *folded = name_fold(name);
    struct person person =
        find_person(work, SELECT_PERSON " WHERE name_fold = $1", sql_text(folded));
    free(folded);
    return person;
}

static uint32_t ask_number(struct group_work *work, const char *query, struct sql_value key)
{
    return (uint32_t)sql_ask_integer(work->sql,
                                     (struct sql_statement){.text = query, SQL_VALUES(key)});
}

bool person_is_online(struct group_work *work, const struct person *person)
{
    return person->id && ask_number(work, "SELECT count(*) FROM online_players WHERE id = $1",
                                    sql_integer(person->id));
}

uint32_t person_find_online(struct group_work *work, struct bytes name)
{
    if (!name_is_valid(name))
        return 0;
    char *folded = name_fold(name);
    uint32_t id =
        ask_number(work, "SELECT id FROM online_players WHERE name_fold = $1", sql_text(folded));
    free(folded);
    return id;
}

uint32_t person_group_size(struct group_work *work, const struct person *person, Sl__Scope group)
{
    if (group == SL__SCOPE__SCOPE_PARTY)
        return ask_number(
            work, "SELECT count(*) FROM online_players WHERE party_id = $1 AND party_id != 0",
            sql_integer(person->party_id));
    if (group == SL__SCOPE__SCOPE_GUILD)
        return ask_number(work, "SELECT count(*) FROM players WHERE guild = $1 AND guild != ''",
                          sql_text(person->guild));
    return ask_number(work,
                      "SELECT count(*) FROM friendships WHERE lower_id = $1 OR higher_id = $1",
                      sql_integer(person->id));
}

bool persons_are_friends(struct group_work *work, const struct person *a, const struct person *b)
{
    static const char FIND[] = "SELECT count(*) FROM friendships"
                               " WHERE (lower_id, higher_id) IN (($1, $2), ($2, $1))";
    return sql_ask_integer(
        work->sql,
        (struct sql_statement){.text = FIND, SQL_VALUES(sql_integer(a->id), sql_integer(b->id))});
}

static void add_name(void *names, const struct sql_value *row)
{
    arrput(*(char ***)names, copy_text(row[0].text));
}

void person_send_roster(struct group_work *work, enum audience_nodes nodes,
                        const struct person *person, Sl__Scope group)
{
    static const char PARTY[] =
        "SELECT name FROM online_players WHERE party_id != 0 AND id != $1"
        " AND party_id = (SELECT party_id FROM presence WHERE player_id = $1) ORDER BY id";
    static const char FRIENDS[] = "SELECT name FROM players WHERE id IN"
                                  " (SELECT higher_id FROM friendships WHERE lower_id = $1"
                                  " UNION SELECT lower_id FROM friendships WHERE higher_id = $1)"
                                  " ORDER BY id";
    char **names = NULL;
    sql_send(work->sql,
             &(struct sql_statement){group == SL__SCOPE__SCOPE_PARTY ? PARTY : FRIENDS,
                                     SQL_VALUES(sql_integer(person->id)), add_name, &names});
    sql_wait(work->sql);
    for (size_t i = 0; i < arrlenu(names); i++) {
        group_emit_notice(work, nodes, (struct listeners){.player_id = person->id},
                          (struct group_notice){SL__SOCIAL_NOTICE__EVENT__MEMBER, group,
                                                .player_name = names[i]});
        free(names[i]);
    }
    arrfree(names);
}
