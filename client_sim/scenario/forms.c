#include "forms.h"

#include "actions.h"
#include "declarations.h"
#include "expectations.h"
#include "setup.h"

/* clang-format off */

/* These four are the columns of the data tables. */
const struct key SKILL_KEYS[] = {
    {"shape", &SHAPE}, {"range", &DISTANCE}, {"radius", &DISTANCE}, {"angle", &DEGREES},
    {"damage", &COUNT}, {"heal", &COUNT}, {"pull", &DISTANCE}, {"push", &DISTANCE},
    {"windup_ms", &COUNT}, {"cooldown_ms", &COUNT},
    {"view", &DISTANCE}, {"look", &COUNT}, {"duration_ms", &COUNT}, {0}};
static const struct key SCENE_KEYS[] = {
    {"map", &TEXT}, {"width", &DISTANCE}, {"height", &DISTANCE}, {"view", &TEXT},
    {"margin", &DISTANCE}, {"pvp", &YES_OR_NO}, {0}};
static const struct key MONSTER_TYPE_KEYS[] = {
    {"hp", &HEALTH}, {"defence", &COUNT}, {"speed", &SPEED}, {"look", &COUNT},
    {"aggro", &DISTANCE}, {"leash", &DISTANCE}, {"wander", &DISTANCE}, {"skills", &TEXT},
    {"respawn_ms", &COUNT}, {0}};
static const struct key NPC_TYPE_KEYS[] = {
    {"greeting", &SPEECH}, {"look", &COUNT}, {"speed", &SPEED}, {0}};

/* These name fields of Settings and Spawn. */
#define BODY_KEYS \
    {"max_hp", &HEALTH, "max_hp"}, {"defence", &COUNT, "defence"}, {"speed", &SPEED, "speed_m_s"}, \
    {"facing", &DEGREES, "facing_deg"}, {"look", &COUNT, "look"}
#define GROUP_KEYS {"guild", &GROUP_NAME, "guild"}, {"party", &GROUP_NAME, "party"}
static const struct key PLAYER_KEYS[] = {
    {"hp", &HEALTH, "hp"}, BODY_KEYS, GROUP_KEYS, {"scene", &NEW_SCENE}, {0}};
static const struct key MONSTER_KEYS[] = {
    {"hp", &HEALTH, "hp"}, BODY_KEYS, {"aggro", &DISTANCE, "aggro_m"},
    {"leash", &DISTANCE, "leash_m"}, {"skill", &SKILL, "skill"},
    {"respawn_ms", &COUNT, "respawn_ms"}, {"type", &MONSTER_TYPE, "monster_type"},
    {"scene", &NEW_SCENE}, {0}};
static const struct key NPC_KEYS[] = {
    {"facing", &DEGREES, "facing_deg"}, {"look", &COUNT, "look"},
    {"type", &NPC_TYPE, "monster_type"}, {"scene", &NEW_SCENE}, {0}};
static const struct key SET_KEYS[] = {
    {"view", &DISTANCE}, {"hp", &COUNT, "hp"}, BODY_KEYS, GROUP_KEYS, {0}};

static const struct key TELEPORT_KEYS[] = {{"scene", &NEW_SCENE}, {0}};
static const struct key CALL_KEYS[] = {{"level", &LEVEL, "level"}, {0}};
static const struct key COUNTER_KEYS[] = {{ANY_KEY, &NUMBER}, {0}};

#define POINT "COORDINATE COORDINATE"

const struct form FORMS[] = {
    {"view DISTANCE... margin DISTANCE", set_up_view, .declare = declare_view},
    {"skill NAME", NULL, SKILL_KEYS, .declare = declare_skill},
    {"scene NAME", NULL, SCENE_KEYS, .declare = declare_scene},
    {"monster_type NAME", NULL, MONSTER_TYPE_KEYS, .declare = declare_monster_type},
    {"npc_type NAME", NULL, NPC_TYPE_KEYS, .declare = declare_npc_type},
    {"player NAME at " POINT, set_up_player, PLAYER_KEYS, .declare = declare_player},
    {"monster NAME at " POINT, set_up_monster, MONSTER_KEYS, .declare = declare_monster},
    {"npc NAME at " POINT, set_up_npc, NPC_KEYS, .declare = declare_npc},

    {"tick COUNT", act_tick, .declare = declare_ticks},
    {"tick", act_tick},
    {"repeat COUNT", act_repeat, .declare = declare_repeat},
    {"end", .declare = declare_end},
    {"clear", act_clear},
    {"remove CREATURE", act_remove, .declare = declare_removal},

    {"expect PLAYER sees nobody", expect_sees},
    {"expect PLAYER sees SUBJECT...", expect_sees},
    {"expect PLAYER shows SUBJECT", expect_shows, MIRROR_KEYS, KEYS_MAY_COMPARE},
    {"expect PLAYER got nothing", expect_nothing},
    {"expect PLAYER got COUNT KIND", expect_count, NULL, KEYS_MAY_COMPARE},
    {"expect PLAYER got COUNT KIND of SUBJECT", expect_count, NULL, KEYS_MAY_COMPARE},
    {"expect PLAYER got some KIND", expect_some, NULL, KEYS_MAY_COMPARE},
    {"expect PLAYER got some KIND of SUBJECT", expect_some, NULL, KEYS_MAY_COMPARE},
    {"expect SUBJECT has", expect_has, TRUTH_KEYS, KEYS_MUST_COMPARE},
    {"expect SUBJECT is gone", expect_gone},
    {"expect SUBJECT is within DISTANCE of SUBJECT", expect_within},
    {"expect SUBJECT is within DISTANCE of " POINT, expect_within},
    {"expect SUBJECT is beyond DISTANCE of SUBJECT", expect_beyond},
    {"expect SUBJECT is beyond DISTANCE of " POINT, expect_beyond},
    {"expect PLAYER is dropped", expect_dropped, BYE_KEYS, KEYS_MAY_COMPARE},
    {"expect counters", expect_counters, COUNTER_KEYS, KEYS_MUST_COMPARE},

    {"ENTITY walks " POINT, act_walk},
    {"ENTITY heads DEGREES", act_head},
    {"ENTITY stops", act_stop},
    {"ENTITY faces DEGREES", act_face},
    {"ENTITY teleports " POINT, act_teleport, TELEPORT_KEYS},
    {"ENTITY casts SKILL", act_cast},
    {"ENTITY casts SKILL at SUBJECT", act_cast},
    {"ENTITY casts SKILL at " POINT, act_cast},
    {"ENTITY says SCOPE SPEECH", act_say},
    {"ENTITY whispers PLAYER SPEECH", act_whisper},
    {"ENTITY calls AUDIENCE TEXT TEXT", act_call, CALL_KEYS},
    {"ENTITY sets", act_set, SET_KEYS, KEYS_MUST_SET},
    {"PLAYER talks to SUBJECT", act_talk},
    {"PLAYER founds guild GROUP_NAME", act_found},
    {"PLAYER invites PLAYER to GROUP", act_invite},
    {"PLAYER accepts GROUP from PLAYER", act_accept},
    {"PLAYER leaves GROUP", act_leave},
    {"PLAYER unfriends PLAYER", act_unfriend},
    {"PLAYER quits", act_quit},
    {"PLAYER joins", act_join},
    {"PLAYER stalls", act_stall},
    {"PLAYER resumes", act_resume},
    {0},
};
/* clang-format on */
