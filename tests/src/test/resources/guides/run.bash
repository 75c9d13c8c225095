#!/usr/bin/env bash
# Runs the blocks 0.sh, 1.sh and so on of the given folder, for GuidesTest. Variables start with an
# underscore, since the blocks run in this shell.
set -e
_blocks=$1

# Usage: start_server NAME COMMAND... It replaces a server of that name, and waits for the new one.
start_server() {
  local file=$_blocks/server-${1//\//-} pid
  stop_server "$1"
  shift
  : >"$file.log"
  "$@" >>"$file.log" 2>&1 &
  pid=$!
  echo "$pid" >"$file.pid"
  until grep -qE ' is listening on | enroll --ca |^To let a host enroll' "$file.log"; do
    if ! kill -0 "$pid" 2>/dev/null; then
      # Some options of `serve` do one job and exit.
      rm "$file.pid"
      cat "$file.log"
      wait "$pid"
      return
    fi
    sleep 0.1
  done
  cat "$file.log"
}

stop_server() {
  local file=$_blocks/server-${1//\//-}.pid pid
  [[ -f $file ]] || return 0
  pid=$(<"$file")
  rm "$file"
  kill "$pid" 2>/dev/null || true
  wait "$pid" || true
}

# Making parameters can take minutes, so a scenario may put the tests' own into a data folder.
sample_parameters() {
  mkdir -p "$1"
  chmod 700 "$1"
  install -m 600 "$_blocks/params.pem" "$_blocks/ticket-key.pem" "$1"
}

stop_all() {
  local pid
  for pid in $(jobs -pr); do
    kill "$pid" 2>/dev/null || true
  done
  wait
}
trap stop_all EXIT

for ((_block = 0; ; _block++)); do
  [[ -f $_blocks/$_block.sh ]] || break
  # shellcheck disable=SC1090
  source "$_blocks/$_block.sh" >"$_blocks/$_block.out" 2>&1
  touch "$_blocks/$_block.done"
done
