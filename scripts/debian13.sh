#!/usr/bin/env bash
# A fresh clone of the last commit, on a fresh Debian 13. The system is kept in build-debian13/, or
# in $DEBIAN13_ROOT, so that a second run downloads nothing.
set -euo pipefail
source scripts/packages.sh

root=$(realpath --canonicalize-missing "${DEBIAN13_ROOT:-build-debian13}")
need_packages debootstrap debian-archive-keyring
if [[ ! -x $root/usr/bin/git || -d $root/debootstrap ]]; then
    as_root debootstrap --variant=minbase --include=git trixie "$root" >/dev/null
fi
as_root cp /etc/resolv.conf /etc/hosts "$root/etc/"
git bundle create --quiet - HEAD | as_root tee "$root/root/sightline.bundle" >/dev/null

as_root tee "$root/root/check.sh" >/dev/null <<'END'
set -euo pipefail
grep -q '^13' /etc/debian_version
rm -rf /root/sightline
git -c advice.detachedHead=false -c init.defaultBranch=main clone --quiet \
    /root/sightline.bundle /root/sightline
cd /root/sightline
./run demo
./run build
./run test

source scripts/server.sh
for start in first second; do
    start_server build/bin/scene_server --db "$scratch/players.db" --listen 127.0.0.1:0 \
        --http 127.0.0.1:0
    build/bin/client_sim bots --connect "$game_address" --count 5 --seconds 1 --quiet
    stop_background
    echo "the $start start on one database worked"
done
END

# The mounts belong to a namespace of their own, so they end with the run.
# shellcheck disable=SC2016
as_root unshare --mount bash -ec '
    mount --rbind /dev "$1/dev"
    mount --rbind /proc "$1/proc"
    exec env -i HOME=/root PATH=/usr/sbin:/usr/bin SIGHTLINE_WERROR=ON chroot "$1" bash /root/check.sh
' - "$root"
