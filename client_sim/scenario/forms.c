#include "forms.h"

#include "actions.h"
#include "columns.h"
#include "declarations.h"
#include "expectations.h"
#include "script_files.h"
#include "setup.h"
#include "truth.h"

/* clang-format off */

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
    {"player NAME at " POINT, set_up_player, PLAYER_KEYS, .declare = declare_player,
     .takes_properties = true},
    {"monster NAME at " POINT, set_up_monster, MONSTER_KEYS, .declare = declare_monster,
     .takes_properties = true},
    {"npc NAME at " POINT, set_up_npc, NPC_KEYS, .declare = declare_npc, .takes_properties = true},

    {"tick COUNT", act_tick, .declare = declare_ticks, .is_control_flow = true},
    {"tick", act_tick, .is_control_flow = true},
    {"repeat COUNT", act_repeat, .declare = declare_repeat, .is_control_flow = true},
    {"end", .declare = declare_end},
    {"clear", act_clear},
    {"remove CREATURE", act_remove, .declare = declare_removal},

    {"expect PLAYER sees nobody", expect_sees},
    {"expect PLAYER sees SUBJECT...", expect_sees},
    {"expect PLAYER sees COUNT EFFECT_KIND", expect_effects},
    {"expect PLAYER sees COUNT EFFECT_KIND of SKILL", expect_effects},
    {"expect PLAYER shows SUBJECT", expect_shows, MIRROR_KEYS, KEYS_MAY_COMPARE,
     .takes_properties = true, .takes_unknown = true},
    {"expect PLAYER got nothing", expect_nothing},
    {"expect PLAYER got COUNT KIND", expect_count, NULL, KEYS_MAY_COMPARE},
    {"expect PLAYER got COUNT KIND of SUBJECT", expect_count, NULL, KEYS_MAY_COMPARE},
    {"expect PLAYER got some KIND", expect_some, NULL, KEYS_MAY_COMPARE},
    {"expect PLAYER got some KIND of SUBJECT", expect_some, NULL, KEYS_MAY_COMPARE},
    {"expect SUBJECT has", expect_has, TRUTH_KEYS, KEYS_MUST_COMPARE, .takes_properties = true},
    {"expect SUBJECT is gone", expect_gone},
    {"expect SUBJECT is within DISTANCE of SUBJECT", expect_within},
    {"expect SUBJECT is within DISTANCE of " POINT, expect_within},
    {"expect SUBJECT is beyond DISTANCE of SUBJECT", expect_beyond},
    {"expect SUBJECT is beyond DISTANCE of " POINT, expect_beyond},
    {"expect PLAYER is dropped", expect_dropped, BYE_KEYS, KEYS_MAY_COMPARE},
    {"expect counters", expect_counters, COUNTER_KEYS, KEYS_MUST_COMPARE, .declare = declare_counters},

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
    {"ENTITY sets", act_set, SET_KEYS, KEYS_MUST_SET, .takes_properties = true},
    {"PLAYER asks TEXT", act_ask},
    {"PLAYER asks TEXT ARGUMENT...", act_ask, .declare = declare_request},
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

    /* Last, so that `status stops` is about an entity of that name, if there is one. */
    {"property NAME", NULL, PROPERTY_KEYS, .declare = declare_property},
    {"status NAME", NULL, STATUS_KEYS, .declare = declare_status},
    {"world", .declare = declare_world},
    {"script FILE_NAME", .declare = declare_script},
    {"reload FILE_NAME", act_reload, .declare = declare_reload},
    {0},
};
/* clang-format on */
