# shellcheck shell=bash
# Making and entering a Debian chroot. The rigs source this, as root, with debootstrap installed.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# make_chroot FOLDER SUITE: keeps one that is there, and gives it a fresh copy of the checkout at /src.
make_chroot() {
    root=$1
    if [ "$EUID" -ne 0 ] || ! command -v debootstrap >/dev/null; then
        echo "The rigs need root and debootstrap: install that, and run this with sudo." >&2
        exit 2
    fi
    if [ -d "$root" ] && [ -n "$(ls -A "$root")" ] && [ ! -e "$root/.ovo-rig" ]; then
        echo "$root holds something else: name a new folder." >&2
        exit 2
    fi
    mkdir -p "$root" && touch "$root/.ovo-rig"
    [ -x "$root/usr/bin/apt-get" ] || debootstrap --variant=minbase "$2" "$root" >/dev/null
    cp -L /etc/hosts /etc/resolv.conf "$root/etc/"
    cp -L /etc/ssl/certs/ca-certificates.crt "$root/etc/host-certificates.crt"
    # Packages must start no daemons on this machine.
    printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d" && chmod +x "$root/usr/sbin/policy-rc.d"
    rm -rf "$root/src" && mkdir "$root/src"
    git -C "$checkout" ls-files -z --cached --others --exclude-standard |
        tar -C "$checkout" --null --ignore-failed-read -T - -c | tar -C "$root/src" -x
}

# inside COMMAND...: its mounts and processes end with it.
inside() {
    unshare --pid --fork --mount-proc="$root/proc" chroot "$root" env -i --chdir=/src \
        PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
        PIP_CERT=/etc/host-certificates.crt "$@"
}
