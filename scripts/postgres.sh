# shellcheck shell=bash
# A private PostgreSQL server that ends with the script. It listens only on a socket in a folder of
# its own. Source scripts/server.sh first, and have initdb on the PATH, as ./run check arranges.

postgres_folder=$(mktemp -d)
postgres_password=$(od -An -N8 -tx8 /dev/urandom | tr -d ' ')
postgres_url="postgresql://sightline:$postgres_password@/postgres?host=$postgres_folder"
postgres_programs=$(dirname "$(readlink -f "$(command -v initdb)")")
# shellcheck disable=SC2154
trap 'stop_background; stop_postgres || true; rm -rf "$scratch" "$postgres_folder"' EXIT

# PostgreSQL refuses to run as root.
run_postgres_program() {
    local as_user=()
    ((EUID != 0)) || as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
    (cd "$postgres_folder" && "${as_user[@]}" "$postgres_programs/$1" --pgdata data "${@:2}")
}

create_postgres() {
    if ((EUID == 0)); then
        chown nobody "$postgres_folder"
        # A copy that was unpacked into the checkout may be where nobody else can read it.
        if [[ $postgres_programs == */build/postgres/usr/* ]]; then
            cp -r --preserve=mode "${postgres_programs%/usr/*}/usr" "$postgres_folder/"
            postgres_programs=$postgres_folder/usr/${postgres_programs##*/usr/}
        fi
    fi
    (umask 022 && echo "$postgres_password" >"$postgres_folder/password")
    run_postgres_program initdb --username sightline --pwfile password --auth scram-sha-256 \
        --encoding UTF8 --locale C --no-sync >/dev/null
}

# $postgres_options may hold more settings, such as "-c fsync=off".
start_postgres() {
    local options="-c listen_addresses= -c unix_socket_directories=$postgres_folder -c jit=off"
    [[ -d $postgres_folder/data ]] || create_postgres
    run_postgres_program pg_ctl start --silent --log log --options "$options ${postgres_options:-}"
}

# Stops it as a crash would, with no checkpoint.
stop_postgres() {
    [[ ! -f $postgres_folder/data/postmaster.pid ]] ||
        run_postgres_program pg_ctl stop --silent --mode immediate
}

# ask_postgres SQL
ask_postgres() {
    psql --no-psqlrc --quiet --tuples-only --no-align --command "$1" "$postgres_url"
}
