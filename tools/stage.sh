#!/usr/bin/env bash
# Usage: stage.sh NAME COMMAND...
# Runs the command and prints how long it took. If STAGE_TIMES names a file, it adds that line to the file too.
set -uo pipefail
name=$1
shift

exec 3>&1 4>&2
LC_NUMERIC=C TIMEFORMAT='%0R %0U %0S'
times=$({ time "$@" >&3 2>&4 3>&- 4>&-; } 2>&1)
status=$?
read -r elapsed user system <<<"$times"

outcome=ok
if ((status != 0)); then outcome=FAILED; fi
printf '== %-28s %5d s, %5d s of CPU  %s\n' "$name" "$elapsed" $((user + system)) "$outcome" | tee -a "${STAGE_TIMES:-/dev/null}"
exit "$status"
