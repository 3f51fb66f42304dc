# shellcheck shell=bash
# Set-up shared by run.sh, test.sh and .ci/run. Source it. All that it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# The packages of a group in packages.txt, and of the groups above it.
packages_for() {
  awk -v group="$1" '/^#/ { next } seen && $1 != group { exit } $1 == group { seen = 1 }
    { for (i = 2; i <= NF; i++) print $i }' "$root/scripts/packages.txt"
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

explain_packages() {
  echo "error: install what is missing, then run this again. On Debian 12 the packages are:"
  packages_for "$1" | xargs echo " "
  exit 1
} >&2

# Elsewhere than on Debian's family it installs nothing, and CMake names what it cannot find.
install_packages() {
  local package missing=()
  command -v apt-get >/dev/null || return 0
  for package in $(packages_for "$1"); do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  if ! { as_root apt-get update -qq && as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; }; then
    echo "warning: could not install ${missing[*]}; trying to build with what is here"
  fi
} >&2 </dev/null

# configure GROUP FOLDER [CMAKE OPTIONS]
configure() {
  local group=$1 folder=$root/$2 generator=()
  shift 2
  if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
  cmake -S "$root" -B "$folder" "${generator[@]}" "$@" >/dev/null || explain_packages "$group"
}

# compile FOLDER [TARGET...]
compile() {
  local folder=$root/$1
  shift
  cmake --build "$folder" --parallel "$(nproc)" --target "${@:-all}" >&2
}

# Open MPI refuses root, and more ranks than cores, unless it is told.
allow_mpirun() {
  export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  if ((EUID == 0)); then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi
}
