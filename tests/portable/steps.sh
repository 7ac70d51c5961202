# shellcheck shell=bash
# Source it after tools/common.sh.
source tests/install/debian-sources.sh

# Usage: build_portable DIR [CMAKE_OPTION]...
build_portable() {
    need cmake ninja-build googletest
    need_sources fmtlib
    cmake -S tests/portable -B "$@" -G Ninja --log-level=WARNING --no-warn-unused-cli "${local_downloads[@]}" \
        -DCMAKE_BUILD_TYPE=Release -DFLINCH_WERROR=ON -DFLINCH_BUILD_SHARED=ON \
        -DGOOGLETEST_SOURCE_DIR=/usr/src/googletest -DFMT_SOURCE_DIR="$sources/fmtlib"
    compile "$1"
}

# Usage: test_portable DIR
test_portable() {
    ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$(getconf _NPROCESSORS_ONLN)"
}
