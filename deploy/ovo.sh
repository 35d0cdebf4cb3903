#!/usr/bin/env bash
# The `ovo` command of an installed referee. Commands about the service run as its user, on its games.
set -euo pipefail
readonly ovo=/opt/ovo/current/bin/ovo
OVO_PORT=8000
# shellcheck source=/dev/null
[ ! -r /etc/default/ovo ] || . /etc/default/ovo

case ${1:-} in
    doctor | join) arguments=("$1" --port "$OVO_PORT" "${@:2}") ;;
    games) arguments=("$@") ;;
    *) exec "$ovo" "$@" ;;
esac
if [ "$EUID" -eq 0 ]; then as_service=(runuser -u ovo-referee --); else as_service=(sudo -u ovo-referee); fi
cd /
exec "${as_service[@]}" env OVO_DATA=/var/lib/ovo "$ovo" "${arguments[@]}"
