# shellcheck shell=bash
# Sourced by ./run and .ci/run. "provide PROGRAM..." puts programs on the PATH, installing those that are missing.

unpacked=${XDG_CACHE_HOME:-${HOME:-~}/.cache}/freshet/packages

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "Error: $*"
  exit 1
}

# Prints the package of the manager $1 (apt or brew) that holds the program $2.
package_of() {
  case $1:$2 in
    apt:postgres) echo postgresql ;;
    brew:postgres) echo postgresql@17 ;;
    apt:mariadbd) echo mariadb-server-core mariadb-client-core ;; # These come without a service.
    brew:mariadbd) echo mariadb ;;
    brew:redis-server) echo redis ;;
    apt:gcc) echo gcc libc6-dev ;;
    apt:javac) echo default-jdk-headless ;;
    apt:mvn) echo maven ;;
    *) echo "$2" ;;
  esac
}

# Succeeds if the file $1 runs and is new enough.
usable() {
  case ${1##*/} in
    postgres) [ "$("$1" --version | sed 's/^[^0-9]*\([0-9]*\).*/\1/')" -ge 13 ] ;;
    spin) "$1" -V ;;
    wrk) command -v "$1" ;; # It has no option that succeeds.
    *) "$1" --version ;;
  esac >/dev/null 2>&1
}

# Succeeds if the program $1 is, or can be put, on the PATH.
locate() {
  local file
  usable "$1" && return
  for file in {/usr/lib/postgresql/*,{/opt/homebrew,/usr/local}/opt/postgresql@*,"$unpacked/$1"}/bin/"$1" /usr/sbin/"$1"; do
    if usable "$file"; then
      export PATH="${file%/*}:$PATH"
      hash -r
      return
    fi
  done
  return 1
}

provide() {
  local program
  for program; do
    locate "$program" && continue
    install_program "$program"
    locate "$program" || fail "$program was installed, but does not run or is too old (PostgreSQL must be 13 or newer)."
  done
}

install_program() {
  local packages
  if command -v apt-get >/dev/null; then
    read -ra packages <<<"$(package_of apt "$1")"
    if [ "$(id -u)" = 0 ]; then
      say "$1 is missing. Installing ${packages[*]} with apt-get."
      bash test-support/apt-install "${packages[@]}"
    elif can_sudo "$1"; then
      say "$1 is missing. Installing ${packages[*]} with sudo apt-get."
      sudo bash test-support/apt-install "${packages[@]}"
    elif [ "$1" = gcc ]; then
      fail "gcc is missing, and installing it takes root: apt-get install ${packages[*]}"
    else
      say "$1 is missing, and so are root rights. Unpacking ${packages[*]} into $unpacked."
      bash test-support/apt-unpack "$unpacked/$1" "${packages[@]}"
    fi
  elif command -v brew >/dev/null; then
    say "$1 is missing. Installing $(package_of brew "$1") with Homebrew."
    brew install "$(package_of brew "$1")"
  else
    fail "$1 is missing, and so are apt-get and Homebrew. Put it on the PATH. For the servers, --containers also works."
  fi || fail "could not install $1."
}

can_sudo() {
  command -v sudo >/dev/null || return
  sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v -p "Installing $1 needs sudo. Password for %p: "; }
}
