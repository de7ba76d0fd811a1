# shellcheck shell=bash disable=SC2034
# The Debian packages that each job needs, and how to get the missing ones.

program_packages=(
    gcc g++ libc6-dev cmake ninja-build pkgconf protobuf-c-compiler
    libcmocka-dev libcsv-dev libevent-dev libexpat1-dev libjansson-dev libjwt-dev liblua5.4-dev
    libmd-dev libnats-dev libpq-dev libprotobuf-c-dev libsodium-dev libsqlite3-dev libssl-dev libstb-dev
    libutf8proc-dev libwslay-dev libxxhash-dev libzstd-dev uthash-dev zlib1g-dev
)
peer_packages=(libboost-dev libnanoflann-dev)
bench_packages=(git jq postgresql-client python3 python3-protobuf protobuf-compiler)
page_packages=(nodejs npm)
check_packages=(
    clang clang-format clang-tidy libclang-rt-dev shellcheck git curl jq sqlite3 postgresql-client
    chromium-headless-shell fonts-dejavu-core tiled gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    dpkg-dev file make openssl lua-check mono-mcs gcc-mingw-w64-x86-64
    python3 python3-protobuf protobuf-compiler mypy python3-pyflakes
)

is_installed() {
    # Node often comes from elsewhere, and Debian's would then conflict with it.
    case $1 in
    nodejs) command -v node >/dev/null ;;
    npm) command -v npm >/dev/null ;;
    *) [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ ^installed ]] ;;
    esac
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "run: this is not Debian, so install your system's form of: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        echo "run: as root, first do: apt-get install ${missing[*]}" >&2
        exit 1
    fi
    echo "run: installing ${missing[*]}" >&2
    as_root apt-get update -qq >&2
    if ! as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes -qq --no-install-recommends --no-remove "${missing[@]}" >/dev/null; then
        echo "run: that failed. It never removes a package to make room; to decide for yourself," \
            "do: apt-get install ${missing[*]}" >&2
        exit 1
    fi
}

# The oldest Node that will do is the one that the page's package.json names.
need_node() {
    need_packages "${page_packages[@]}"
    local oldest found
    oldest=$(sed -n 's/.*"node": ">=\(.*\)".*/\1/p' page/package.json)
    found=$(node --version 2>/dev/null) || true
    if ! printf '%s\n' "$oldest" "${found#v}" | sort --version-sort --check=quiet; then
        echo "run: the page needs Node $oldest or later, and the PATH has ${found:-none}" >&2
        exit 1
    fi
}

# Installing a server's package would start it as a service. This only unpacks it, into build/.
# unpack_package PACKAGE FOLDER [TAR_ARGUMENT...]
unpack_package() {
    echo "run: unpacking $1 into $2" >&2
    mkdir -p "$2"
    (
        cd "$2" || exit
        apt-get download -qq "$1" || { as_root apt-get update -qq && apt-get download -qq "$1"; }
        dpkg-deb --fsys-tarfile "$1"_*.deb | tar -x "${@:3}"
        rm "$1"_*.deb
    ) >&2
}

need_promtool() {
    local folder=$PWD/build/promtool
    PATH=$PATH:$folder/usr/bin
    ! command -v promtool >/dev/null && command -v apt-get >/dev/null || return 0
    unpack_package prometheus "$folder" ./usr/bin/promtool
}

# Puts nats-server on the PATH.
need_nats() {
    local folder=$PWD/build/nats
    PATH=$PATH:$folder/usr/sbin
    ! command -v nats-server >/dev/null && command -v apt-get >/dev/null || return 0
    unpack_package nats-server "$folder" ./usr/sbin/nats-server
}

# tests/web/nginx.test.mjs looks for it there.
need_nginx() {
    local folder=$PWD/build/nginx
    [[ ! -x $folder/usr/sbin/nginx && ! ${NGINX_ROOT:-} ]] && command -v apt-get >/dev/null || return 0
    unpack_package libnginx-mod-stream "$folder" ./usr/lib/nginx
    unpack_package nginx "$folder" ./usr/sbin/nginx
}

# Puts initdb and pg_ctl on the PATH.
need_postgres() {
    local folder=$PWD/build/postgres version libraries
    ! command -v initdb >/dev/null && command -v apt-get >/dev/null || return 0
    version=$(dpkg-query --show --showformat='${Version}' postgresql-client)
    version=${version%%+*}
    PATH=$PATH:/usr/lib/postgresql/$version/bin:$folder/usr/lib/postgresql/$version/bin
    ! command -v initdb >/dev/null || return 0
    [[ $(apt-cache pkgnames "postgresql-$version") ]] || as_root apt-get update -qq >&2
    # LLVM is only for its just-in-time compiler.
    mapfile -t libraries < <(LC_ALL=C apt-cache depends "postgresql-$version" |
        awk '$1 == "Depends:" && $2 ~ /^(lib|tzdata)/ && $2 !~ /llvm/ { print $2 }')
    need_packages "${libraries[@]}"
    unpack_package "postgresql-$version" "$folder" --exclude bitcode
}
