#include <testbed/testbed.h>

#include <inttypes.h>

#include <common/array.h>
#include <common/log.h>
#include <harness/scratch.h>
#include <proto/point.h>

static const char SKILLS[] = "name,shape,radius,angle,damage,windup_ms,cooldown_ms\n"
                             "whirl,circle,5,,20,300,2000\n"
                             "sweep,sector,6,100,10,,1000\n";

/* With no aggro radius it attacks only those who attack it. */
static const char MONSTERS[] = "name,hp,speed,aggro,leash,wander,skills,respawn_ms\n"
                               "boar,60,5,0,30,10,sweep,10000\n";

static bool write_content(const char *folder, const struct testbed_plan *plan,
                          struct failure *failure)
{
    char *scenes = format_text("name,width,height,pvp\nlab,%.3f,%.3f,%s\n", (double)plan->size_m.x,
                               (double)plan->size_m.y, plan->pvp ? "yes" : "no");
    bool written = scratch_write_text(folder, "scenes.csv", scenes, failure) &&
                   scratch_write_text(folder, "skills.csv", SKILLS, failure) &&
                   scratch_write_text(folder, "monsters.csv", MONSTERS, failure);
    free(scenes);
    return written;
}

static void add_flag(const char ***flags, const char *name, const char *value)
{
    arrput(*flags, name);
    arrput(*flags, value);
}

static bool start_server(struct testbed *testbed, const struct testbed_plan *plan,
                         struct failure *failure)
{
    char *database = format_text("%s/players.db", testbed->folder);
    char *seed = format_text("%" PRIu64, plan->seed);
    const char **flags = NULL;
    add_flag(&flags, "--data", plan->data_folder ? plan->data_folder : testbed->folder);
    add_flag(&flags, "--seed", seed);
    add_flag(&flags, "--max-clients", "1000000");
    if (plan->database_on_disk)
        add_flag(&flags, "--db", database);
    if (plan->map_path)
        add_flag(&flags, "--map", plan->map_path);
    for (const char *const *flag = plan->flags; flag && *flag; flag++)
        arrput(flags, *flag);
    arrput(flags, NULL);

    bool started =
        server_process_start(&testbed->server, &(struct server_launch){.flags = flags}, failure);
    arrfree(flags);
    free(seed);
    free(database);
    return started;
}

bool testbed_start(struct testbed *testbed, const struct testbed_plan *plan,
                   struct failure *failure)
{
    *testbed = (struct testbed){.folder = scratch_create(failure)};
    if (testbed->folder && write_content(testbed->folder, plan, failure) &&
        start_server(testbed, plan, failure))
        testbed->link = control_link_open(&testbed->server.control, failure);
    return testbed->link != NULL;
}

bool testbed_stop(struct testbed *testbed)
{
    struct failure failure;
    bool stopped = server_process_stop(&testbed->server, &failure);
    if (!stopped)
        log_error("%s", failure.text);
    control_link_close(testbed->link);
    scratch_remove(testbed->folder);
    *testbed = (struct testbed){0};
    return stopped;
}

static Sl__Order order_for(const char *subject, Sl__Order__BodyCase body)
{
    Sl__Order order = SL__ORDER__INIT;
    if (subject)
        order.subject = (char *)subject;
    order.body_case = body;
    return order;
}

static void spawn(struct testbed *testbed, const char *label, Sl__EntityKind kind, const char *type,
                  struct vec2 at)
{
    Sl__Point point = point_of_vec2(at);
    Sl__Place place = SL__PLACE__INIT;
    place.position = &point;
    Sl__Spawn spawning = SL__SPAWN__INIT;
    spawning.kind = kind;
    spawning.monster_type = (char *)type;
    spawning.place = &place;
    Sl__Order order = order_for(label, SL__ORDER__BODY_SPAWN);
    order.spawn = &spawning;
    control_link_queue_order(testbed->link, &order);
}

void testbed_spawn_monster(struct testbed *testbed, struct vec2 at)
{
    spawn(testbed, NULL, SL__ENTITY_KIND__KIND_MONSTER, "boar", at);
}

void testbed_spawn_npc(struct testbed *testbed, const char *label, struct vec2 at)
{
    spawn(testbed, label, SL__ENTITY_KIND__KIND_NPC, "", at);
}

void testbed_remove(struct testbed *testbed, const char *label)
{
    Sl__Order order = order_for(label, SL__ORDER__BODY_REMOVE);
    order.remove = &(Sl__Empty)SL__EMPTY__INIT;
    control_link_queue_order(testbed->link, &order);
}

void testbed_teleport(struct testbed *testbed, const char *subject, struct vec2 to)
{
    Sl__Point point = point_of_vec2(to);
    Sl__Place place = SL__PLACE__INIT;
    place.position = &point;
    Sl__Order order = order_for(subject, SL__ORDER__BODY_TELEPORT);
    order.teleport = &place;
    control_link_queue_order(testbed->link, &order);
}

void testbed_step(struct testbed *testbed, const char *subject, struct vec2 to)
{
    Sl__Point point = point_of_vec2(to);
    Sl__Order order = order_for(subject, SL__ORDER__BODY_STEP_TO);
    order.step_to = &point;
    control_link_queue_order(testbed->link, &order);
}

void testbed_set(struct testbed *testbed, const char *subject, Sl__Settings *settings)
{
    Sl__Order order = order_for(subject, SL__ORDER__BODY_SET);
    order.set = settings;
    control_link_queue_order(testbed->link, &order);
}

struct vec2 random_point_in(struct rng *rng, struct vec2 size_m)
{
    float x = rng_between(rng, 0, size_m.x);
    return (struct vec2){x, rng_between(rng, 0, size_m.y)};
}
