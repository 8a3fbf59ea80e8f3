# shellcheck shell=bash
# What every script starts from: its folders, its messages, and clean-up on exit.

if declare -F clean_up >/dev/null; then return; fi # already loaded

set -euo pipefail
shopt -s inherit_errexit

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck disable=SC2034 # used by the files that source this one
cache=$(realpath -ms "${MOSAIC_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/mosaic}")
scratch=$(mktemp -d -t mosaic-script.XXXXXX)
declare -gA spawned=()

say() { printf '%s\n' "$*" >&2; }

# die MESSAGE [HINT]
die() {
  say "${0##*/}: $1"
  [[ -z ${2:-} ]] || say "hint: $2"
  exit 1
}

have() { command -v "$1" >/dev/null; }

# need PROGRAM [HINT]
need() { have "$1" || die "$1 is not on PATH" "${2:-install $1 with your package manager}"; }

# retry_for SECONDS COMMAND...: succeeds as soon as COMMAND does.
retry_for() {
  local deadline=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}

# spawn COMMAND...: runs COMMAND in the background until `stop $!` or the script's end.
# Job control gives it a process group, so that its children can be stopped with it.
spawn() {
  set -m
  "$@" </dev/null &
  spawned[$!]=1
  set +m
}

gone() { ! kill -0 -- "-$1" 2>/dev/null; }

stop() {
  kill -TERM -- "-$1" || true
  wait "$1" || true
  retry_for 3 gone "$1" || kill -KILL -- "-$1" || true
  unset "spawned[$1]"
} 2>/dev/null

clean_up() {
  trap '' HUP INT TERM
  local pid
  for pid in "${!spawned[@]}"; do stop "$pid"; done
  rm -rf "$scratch"
}

trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# Goes to the checkout, and keeps a relative CARGO_TARGET_DIR pointing where the caller meant.
enter_root() {
  [[ -z ${CARGO_TARGET_DIR:-} ]] || CARGO_TARGET_DIR=$(realpath -ms "$CARGO_TARGET_DIR")
  cd "$root"
}

# cargo_executable NAME COMMAND ARGUMENT...: runs cargo, and prints where it put the target NAME.
# Only cargo knows: its own config files can move the target folder.
cargo_executable() (
  enter_root
  cargo "$2" --message-format=json-render-diagnostics "${@:3}" |
    sed -nE 's/.*"name":"'"$1"'".*"executable":"([^"]+)".*/\1/p' | grep . ||
    die "cargo could not build $1" "if it asks for a newer Rust, run: rustup update"
)

need_cargo() { need cargo "install Rust: https://rustup.rs"; }
