# What the scripts in this folder share. They source it from the root of the checkout.

target="$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")"

# usage: need COMMAND DEBIAN_PACKAGE...
need() {
  command -v "$1" >/dev/null || { apt-get update && apt-get install --yes --no-install-recommends "${@:2}"; }
}

step() {
  echo "== $1, after $SECONDS s"
}

# usage: beside NAME COMMAND..., and later: finish NAME. The output waits until then, so that it is not mixed.
declare -A started
beside() {
  mkdir -p "$target"
  "${@:2}" >"$target/$1.log" 2>&1 &
  started[$1]=$!
  trap wait EXIT
}

finish() {
  local status=0
  wait "${started[$1]}" || status=$?
  cat "$target/$1.log"
  return "$status"
}
