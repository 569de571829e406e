# What the scripts in this folder share. They source it from the root of the checkout.

target="$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")"

# usage: need COMMAND DEBIAN_PACKAGE...
need() {
  command -v "$1" >/dev/null || { apt-get update && apt-get install --yes --no-install-recommends "${@:2}"; }
}

step() {
  echo "== $1, after $SECONDS s"
}
