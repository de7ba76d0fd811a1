#!/usr/bin/env bash
# PostgreSQL and NATS for fault_check, until its input ends. Prints how to reach them, and then
# answers each line of input, which names a function, with one line.
set -euo pipefail
scripts=$(dirname "$0")/../../scripts
for program in initdb nats-server; do
    command -v "$program" >/dev/null && continue
    echo "$program is not on the PATH: use ./run check or ./run bench, which arrange that" >&2
    exit 1
done
# shellcheck source=scripts/server.sh
source "$scripts/server.sh"
# shellcheck source=scripts/postgres.sh
source "$scripts/postgres.sh"
# shellcheck source=scripts/nats.sh
source "$scripts/nats.sh"

# Of both services, with PostgreSQL's process for each connection.
cpu_ns() {
    local postmaster pid ns total_ns=0
    read -r postmaster <"$postgres_folder/data/postmaster.pid"
    for pid in "$nats_pid" "$postmaster" $(<"/proc/$postmaster/task/$postmaster/children"); do
        while read -r ns _; do
            total_ns=$((total_ns + ns))
        done < <(cat "/proc/$pid"/task/*/schedstat 2>/dev/null)
    done
    echo -n "$total_ns"
}

start_postgres
start_nats
echo "$postgres_folder $postgres_password $nats_port"
while read -r command; do
    case $command in
    start_postgres | stop_postgres | start_nats | stop_nats | cpu_ns) "$command" </dev/null ;;
    *) exit 1 ;;
    esac
    echo
done
