# shellcheck shell=bash
# A Debian 12 with nothing installed by hand, in a folder. Source it after tools/common.sh.

bare_debian=build-debian/bare

# Mounts live in a namespace that ends with the command, so none is left under a folder that is later removed.
isolated() {
    as_root unshare --mount --pid --fork --kill-child "$@"
}

# Usage: new_debian DIR
# It has the base system, this machine's C++ runtime, and `user`, who may use sudo.
new_debian() {
    if [[ ! -d $bare_debian ]]; then
        need debootstrap
        local sources mirror
        sources=$(debian_sources)
        read -r _ mirror _ <<< "$sources"
        mkdir -p build-debian
        as_root rm -rf "$bare_debian.part"
        isolated debootstrap --variant=minbase --include=sudo bookworm "$bare_debian.part" "$mirror" > build-debian/debootstrap.log
        as_root tee "$bare_debian.part/etc/apt/sources.list" <<< "$sources" > /dev/null
        as_root tee "$bare_debian.part/etc/sudoers.d/user" <<< 'user ALL=NOPASSWD: ALL' > /dev/null
        as_root install /dev/stdin "$bare_debian.part/usr/sbin/policy-rc.d" <<< $'#!/bin/sh\nexit 101' # Start no service.
        as_root chroot "$bare_debian.part" useradd --create-home user
        as_root mv "$bare_debian.part" "$bare_debian"
    fi
    as_root rm -rf "$1"
    as_root cp -a "$bare_debian" "$1"
    as_root cp -L /etc/hosts /etc/resolv.conf "$1/etc"
    as_root cp -L "$(c++ -print-file-name=libstdc++.so.6)" "$1/usr/lib/$(c++ -print-multiarch)/libstdc++.so.6.0.99"
    as_root chroot "$1" ldconfig
}

# Usage: in_debian DIR SCRIPT
# Runs the script as `user`, at home, with a clean environment. After a mere chroot, Chromium could not make its sandbox.
# GCC, CMake and Node.js are newer than Debian's, and come from this machine's /opt and /usr/local.
in_debian() {
    # shellcheck disable=SC2016  # The inner shell expands these.
    isolated bash -ec '
        mount --bind "$1" "$1"
        cd "$1"
        for tools in opt usr/local; do mount --bind -o ro "/$tools" "$tools"; done
        mount -t proc proc proc
        mount -t sysfs -o ro sysfs sys
        mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
        mount -t tmpfs tmpfs dev/shm
        pivot_root . mnt
        umount --lazy /mnt
        cd /home/user
        env -i HOME=/home/user LANG=C.UTF-8 PATH=/usr/local/bin:/usr/bin:/bin /sbin/runuser -u user -- bash -euo pipefail -c "$2"
    ' - "$@"
}
