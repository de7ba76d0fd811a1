/* Records the journals in journals/: random commands of every kind, with the hashes that today's
 * rules give them. It is run once for each version of the rules; see docs/recording.md. */
#include <common/cli.h>
#include <common/log.h>
#include <common/memory.h>
#include <store/journal.h>

#include "../world/random_commands.h"
#include "../world/stage.h"

enum {
    TICKS = 800, /* enough for an invitation to expire */
    COMMANDS_PER_TICK = 3
};

static void record_tick(struct journal_writer *journal, struct rng *rng)
{
    for (int i = 0; i < COMMANDS_PER_TICK; i++)
        queue_random_command(rng);
    struct bytes queued = queued_commands();
    uint8_t *commands = copy_bytes(queued.data, queued.size);
    tick(1);
    journal_append(journal,
                   &(struct journal_tick){{commands, queued.size}, world_hash(the_world())});
    free(commands);
}

static bool record(const struct content *content, const char *path)
{
    const struct journal_header header = {.tick_hz = 10,
                                          .seed = 1,
                                          .content_fingerprint = content->fingerprint,
                                          .rules_version = WORLD_RULES_VERSION,
                                          .content = content_bundle(content)};
    struct failure failure;
    struct journal_writer *journal = journal_create(path, &header, &failure);
    if (!journal) {
        log_error("%s", failure.text);
        return false;
    }
    stage_open(NULL);
    use_content(content);
    struct rng rng = rng_seeded(header.seed, 0);
    for (int i = 0; i < TICKS; i++)
        record_tick(journal, &rng);
    stage_close(NULL);
    return journal_finish(journal);
}

int main(int argc, char **argv)
{
    const struct cli_command command = {.usage = "record_sample_journal DATA_FOLDER JOURNAL",
                                        .summary = "Records random play under today's rules.",
                                        .least_operands = 2,
                                        .most_operands = 2};
    char **operands = cli_parse(&command, argc, argv).items;
    struct content *content =
        content_open(&(struct content_options){operands[0], .keeps_files = true}, stderr);
    if (!content)
        return EXIT_BAD_INPUT;
    bool recorded = record(content, operands[1]);
    content_free(content);
    return recorded ? EXIT_OK : EXIT_RUN_FAILED;
}
