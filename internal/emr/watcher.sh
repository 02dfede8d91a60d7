#!/bin/sh
# Runs a metastore until Spark's container ends, which EMR shows by no longer touching a file.
# Arguments: that file, the seconds it may take to appear, the seconds it may go untouched,
# and the metastore's command.
heartbeat=$1 patience=$2 staleness=$3
shift 3

"$@" &
metastore=$!

stop() {
  echo "Stopping the metastore: $1"
  kill "$metastore" 2>/dev/null
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    kill -0 "$metastore" 2>/dev/null || break
    sleep 1
  done
  exit 0
}
trap 'stop "the pod is being deleted"' TERM INT

started=$(date +%s)
seen=
while kill -0 "$metastore" 2>/dev/null; do
  now=$(date +%s)
  if touched=$(date -r "$heartbeat" +%s 2>/dev/null); then
    seen=yes
    [ $((now - touched)) -le "$staleness" ] || stop "Spark has ended"
  elif [ -n "$seen" ]; then
    stop "Spark has ended"
  elif [ $((now - started)) -gt "$patience" ]; then
    stop "Spark never started"
  fi
  sleep 1
done
wait "$metastore"
