#include <bandwidth/command.h>

#include <bots/swarm.h>
#include <common/array.h>
#include <common/cli.h>
#include <common/figures.h>
#include <common/log.h>

#include "plan.h"
#include "report.h"
#include "study_json.h"
#include "tables.h"
#include "trial_pool.h"

static bool make_room(const struct study *study)
{
    struct failure failure;
    for (size_t i = 0; !study->journal && i < arrlenu(study->runs); i++) {
        if (!make_room_for_sockets(study->runs[i].bots, &failure)) {
            log_error("%s", failure.text);
            return false;
        }
    }
    return true;
}

static bool publish(const struct study *study, const char *command_line)
{
    FILE *stream = figures_table_stream(study->json_path);
    tables_print(study, stream);
    bool passed = figures_write_json(study->json_path, study_to_json(study));
    if (!study_is_sound(study)) {
        log_error("a client found a violation, or the modes were not given the same movement");
        passed = false;
    }
    if (!study->html_path)
        return passed;
    if (!report_write(study, command_line))
        return false;
    fprintf(stream, "The report is in %s\n", study->html_path);
    return passed;
}

int bandwidth_command(int argc, char **argv)
{
    struct study study;
    enum exit_status status = EXIT_BAD_INPUT;
    struct arguments arguments = arguments_parse(&study, argc, argv);
    if (figures_can_write(study.json_path) && figures_can_write(study.html_path) &&
        figures_can_write(study.written_trace_path) && plan_study(&study, &arguments)) {
        char *command_line = report_quote_command(argc, argv);
        bool passed = make_room(&study) && trials_run_all(&study) && publish(&study, command_line);
        status = passed ? EXIT_OK : EXIT_RUN_FAILED;
        free(command_line);
    }
    study_free(&study);
    return (int)status;
}
