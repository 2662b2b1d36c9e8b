# shellcheck shell=bash
# Shared by the scripts beside it. Each runs from the project's root and builds under $HANTEI_BUILD_DIR.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

out=${HANTEI_BUILD_DIR:-$PWD/build}/$(basename "$0")
mkdir -p "$out"

# Installs those of the Debian packages that are missing. Elsewhere, installing them is left to the user.
need() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Sets `catch2` to what a compiler needs, after the sources, to make a program of Catch2 tests.
# shellcheck disable=SC2034
need_catch2() {
    need catch2
    if echo '#include <catch2/catch.hpp>' | g++ -x c++ -E - >/dev/null 2>&1; then
        [[ -f $out/catch_main.o ]] || g++ -std=c++17 -c tests/support/catch_main.cpp -o "$out/catch_main.o"
        catch2_flags=(-DHANTEI_TESTS_CATCH2_V2) catch2=("$out/catch_main.o" -pthread)
    else
        catch2_flags=() catch2=(-lCatch2Main -lCatch2 -pthread)
    fi
}
