/* A guard walks past a chest. It comes into view at 30 m, and stays until it is 35 m behind. */
#include <stdio.h>
#include <stdlib.h>

#include <aoi/aoi.h>

static const char *const names[] = {"guard", "chest"};

static void check(enum aoi_status status)
{
    if (status != AOI_OK) {
        fprintf(stderr, "aoi: %s\n", aoi_status_text(status));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    struct aoi_world *world;
    check(aoi_create(NULL, &world));

    /* The numbers 0 and 1 are ours to choose, and come back in every event. */
    struct aoi_view view = aoi_circle_view(30, 5);
    aoi_handle guard, chest;
    check(aoi_add(world, (struct aoi_vec){0, 0, 0}, &view, 0, &guard));
    check(aoi_add(world, (struct aoi_vec){50, 0, 0}, NULL, 1, &chest));

    for (int x = 0; x <= 100; x++) {
        check(aoi_move(world, guard, (struct aoi_vec){(float)x, 0, 0}));
        check(aoi_update(world));

        size_t count;
        const struct aoi_event *events = aoi_events(world, &count);
        for (size_t i = 0; i < count; i++)
            printf("at %d m the %s %s the %s\n", x, names[events[i].watcher_user],
                   events[i].new_level ? "sees" : "loses", names[events[i].target_user]);
    }
    aoi_destroy(world);
    return EXIT_SUCCESS;
}
