#!/usr/bin/env bash
# provide.sh GROUP: installs a group of dependencies.txt in .deps/GROUP, unless it is there already.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
prefix=$root/.deps/$1
platform=linux-$(uname -m | sed s/x86_//)
read -ra packages < <(sed -n "s/PLATFORM/$platform/g; s/^$1://p" "$root/dependencies.txt")

mkdir -p "$root/.deps"
exec 9>"$prefix.lock"
flock 9
[[ -f $prefix/installed && $(<"$prefix/installed") == "${packages[*]}" ]] && exit

if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
  echo "blasalt: install micromamba, mamba or conda, or else these packages: ${packages[*]}" >&2
  exit 1
fi
echo "blasalt: fetching ${packages[*]} into .deps/$1" >&2
rm -rf "$prefix"
if ! log=$("$conda" create --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" 2>&1); then
  echo "$log" >&2
  exit 1
fi
echo "${packages[*]}" >"$prefix/installed"
