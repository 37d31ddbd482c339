#!/usr/bin/env bash
# Runs a command in a network of its own that has Avahi on it, at 10.77.0.1. Nothing can leave that network.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

if [ "${1:-}" != --inside ]; then
  exec unshare --net --mount --pid --fork --kill-child --mount-proc "$0" --inside "$@"
fi
shift

mount -t tmpfs tmpfs /run
mkdir /run/dbus
ip link set lo up
ip link add lan0 type veth peer name lan1
ip address add 10.77.0.1/24 dev lan0
ip link set lan0 up
ip link set lan1 up
ip route add 224.0.0.0/4 dev lan0

printf '[server]\nuse-ipv6=no\nallow-interfaces=lan0\n' >/run/avahi.conf
dbus-daemon --system
avahi-daemon --daemonize --file=/run/avahi.conf --no-chroot --no-drop-root --no-rlimits
"$@"
