#include "instance_table.h"

int64_t instance_table_place(struct sql *sql, const Sl__InstancePlace *proposal)
{
    /* As in one world, a party's own copy comes first; then one that a party mate is in, having
     * gone in alone; then the player's own. Of two mates on two nodes, the first to write wins. */
    static const char PLACE[] =
        "WITH me AS (SELECT NULLIF(max(party_id), 0) AS party_id FROM presence"
        "            WHERE player_id = $2),"
        " choices (rank, node_id) AS ("
        "  SELECT 1, node_id FROM instances, me WHERE scene = $1 AND owner = me.party_id"
        "  UNION ALL SELECT 2, mate.owner FROM me JOIN presence USING (party_id)"
        "   JOIN players mate ON mate.id = player_id"
        "   WHERE presence.party_id != 0 AND mate.id != $2 AND mate.scene = $1 AND EXISTS"
        "    (SELECT FROM instances WHERE node_id = mate.owner AND scene = $1)"
        "  UNION ALL SELECT 3, node_id FROM instances WHERE scene = $1 AND owner = -$2"
        "  UNION ALL SELECT 4, id FROM nodes WHERE id = $3 AND NOT is_draining)"
        " INSERT INTO instances SELECT $1, COALESCE(party_id, -$2), node_id, now()"
        " FROM choices, me ORDER BY rank LIMIT 1"
        " ON CONFLICT (scene, owner) DO UPDATE SET entered_at = now() RETURNING node_id";
    return sql_ask_integer(sql, (struct sql_statement){.text = PLACE,
                                                       SQL_VALUES(sql_text(proposal->scene),
                                                                  sql_integer(proposal->player_id),
                                                                  sql_integer(proposal->node_id))});
}

void instance_table_sweep(struct sql *sql, const Sl__InstanceOwners *open)
{
    /* For as long as a ticket lasts, the player who will open the copy may be on its way. */
    static const char SWEEP[] =
        "DELETE FROM instances WHERE node_id = $1 AND entered_at < now() - interval '60 s'"
        " AND owner NOT IN (SELECT unnest(CAST($2 AS bigint[])))";
    sql_send(sql, &(struct sql_statement){
                      .text = SWEEP, SQL_VALUES(sql_integer(sql->node_id), sql_text(open->list))});
}

void instance_table_leave(struct sql *sql)
{
    sql_send(sql, &(struct sql_statement){.text = "DELETE FROM instances WHERE node_id = $1",
                                          SQL_VALUES(sql_integer(sql->node_id))});
}
