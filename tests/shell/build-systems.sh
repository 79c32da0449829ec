#!/usr/bin/env bash
# The fragments of doc/ci.md build, and build again when an included file or the spec changes.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

set_up() {
    cp "$AIK_SOURCE/tests/shell/cpu.aik" .
    echo 'li 2' >part.s
    printf '.include "part.s"\n.data\n.word 5\n' >prog.s
}

# Makes all files older, so that a change is newer on any file system.
age() { find . -exec touch -h -d '1 minute ago' {} +; }

# rebuilds IMAGE COMMAND...
rebuilds() {
    local image=$1
    shift
    expect 0 "$@"
    has "$image" 0102
    age
    echo 'li 3' >part.s
    expect 0 "$@"
    has "$image" 0103
    age
    sed -i 's/1:8/9:8/' cpu.aik
    expect 0 "$@"
    has "$image" 0903
    age
    echo 'label li 4' >part.s
    if "$@" >"$out" 2>&1; then fail 'a warning did not fail the build'; fi
    has "$out" '[missing-colon]'
}

test_make() {
    set_up
    extract ci.md Makefile
    rebuilds prog.vmem make
}

test_automake() {
    need autoreconf automake
    set_up
    extract ci.md configure.ac
    extract ci.md Makefile.am
    expect 0 autoreconf -i
    mkdir build
    (cd build && expect 0 ../configure)
    rebuilds build/prog.vmem make -C build
}

test_cmake() {
    need cmake
    set_up
    extract ci.md CMakeLists.txt
    expect 0 cmake -S . -B build
    rebuilds build/prog.vmem cmake --build build
}

test_cmake_with_ninja() {
    need cmake ninja
    set_up
    extract ci.md CMakeLists.txt
    expect 0 cmake -G Ninja -S . -B build
    expect 0 ninja -C build
    expect 0 ninja -C build
    has "$out" 'no work to do'
    has build/prog.data 05
    rebuilds build/prog.vmem cmake --build build
}

test_the_workflows_commands() {
    set_up
    mkdir src
    aikgen gen cpu.aik -o src
    aikgen test cpu.aik -o instances.s
    extract ci.md .github/workflows/check.yml
    sed -n 's/^ *- run: \(aikgen .*\)/\1/p' .github/workflows/check.yml >steps
    [ -s steps ]
    expect 0 sh -e steps
    echo 'nop := 0' >>cpu.aik
    expect 1 sh -e steps
    has "$err" '::error file=src/cpu.c,'
}

run_tests "$@"
