#!/usr/bin/env bash
# Install KenLM into a virtual environment: the Python query module, compiled for 8-grams, and the
# programs lmplz and build_binary. Safe to repeat: whatever is already there is left alone.
#
# The AoA reader needs the query module. Without the programs, Pellucid estimates the same models itself.
# What cannot be built is reported, and the script still succeeds, since the other three methods need neither.
# JOBS sets how many files are compiled at once (default: one per core).
set -euo pipefail

VERSION=0.3.0
SHA256=c4628bb9fb63c8a6f9240035b8b037385cfc404cb72e933cf48878291edac1e8
ORDER="${MAX_ORDER:-8}"
CYTHON=3.3.2
PACKAGES="g++ make cmake libboost-program-options-dev libboost-thread-dev libboost-test-dev"

say() { echo "build_kenlm: $*" >&2; }
die() { say "error: $*"; exit 1; }

if [ $# -ne 1 ] || [ ! -x "$1/bin/python" ]; then
    echo "usage: $0 VENV    (a virtual environment, made by: python3 -m venv VENV)" >&2
    exit 2
fi
bin="$(cd "$1" && pwd)/bin"
python="$bin/python"
jobs="${JOBS:-$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1)}"
work="$(mktemp -d "${TMPDIR:-/tmp}/kenlm.XXXXXX")"
trap 'rm -rf "$work"' EXIT
source_dir="$work/kenlm-$VERSION"
# Outside the work folder, so that it outlives a failure.
log="$(dirname "$bin")/kenlm-build.log"

# The module does not publish its highest order, but names it when it refuses a model.
module_is_ready() {
    "$python" - "$work/probe.arpa" "$ORDER" >/dev/null 2>&1 <<'PYTHON'
import pathlib, re, sys
import kenlm

counts = "".join(f"ngram {n}=1\n" for n in range(1, 256))
pathlib.Path(sys.argv[1]).write_text(f"\\data\\\n{counts}\n")
try:
    kenlm.Model(sys.argv[1])
except OSError as error:
    sys.exit(int(re.search(r"support up to (\d+)", str(error)).group(1)) < int(sys.argv[2]))
PYTHON
}

# Running them also catches programs whose Boost libraries have since been removed.
programs_are_ready() {
    [ -x "$bin/build_binary" ] && echo "a b" |
        "$bin/lmplz" -o 2 -S 10M --vocab_estimate 1000 --discount_fallback -T "$work/" >/dev/null 2>&1
}

# Print the first build tool that is absent, or nothing.
missing_tool() {
    for tool in "$@"; do
        command -v "$tool" >/dev/null || { echo "$tool"; return; }
    done
}

missing_for_programs() {
    tool="$(missing_tool c++ make cmake)"
    if [ -n "$tool" ]; then
        echo "$tool"
        return
    fi
    mkdir -p "$work/boost"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(probe CXX)' \
        'find_package(Boost REQUIRED COMPONENTS program_options thread unit_test_framework)' \
        >"$work/boost/CMakeLists.txt"
    rm -rf "$work/boost/build"
    cmake -S "$work/boost" -B "$work/boost/build" >>"$log" 2>&1 || echo Boost
}

install_packages_if_root() {
    if [ "$(id -u)" -eq 0 ] && command -v apt-get >/dev/null; then
        say "installing $PACKAGES"
        # shellcheck disable=SC2086  # one word per package
        { apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $PACKAGES; } \
            >>"$log" 2>&1 || true
    fi
}

# Sets $problem and fails when the source cannot be had. A wrong checksum always stops the script.
fetch_source() {
    [ -d "$source_dir" ] && return
    # With a hash in the requirement, pip checks the archive before it runs any of its code.
    echo "kenlm==$VERSION --hash=sha256:$SHA256" >"$work/requirements.txt"
    if ! "$python" -m pip download --no-deps --no-binary kenlm -r "$work/requirements.txt" -d "$work" \
        >>"$log" 2>&1; then
        if grep -q "DO NOT MATCH THE HASHES" "$log"; then
            die "the kenlm $VERSION archive does not have the expected SHA-256 (see $log)."
        fi
        problem="pip could not download kenlm $VERSION (see $log)"
        return 1
    fi
    tar -xzf "$work/kenlm-$VERSION.tar.gz" -C "$work"
    # Boost's system component has needed no library since 1.69, and 1.89 no longer has one.
    sed -i.old '/^ *system *$/d' "$source_dir/CMakeLists.txt"
}

# The binding that KenLM ships was generated before Python 3.13, and does not compile there.
regenerate_binding() {
    "$python" -c 'import sys; sys.exit(sys.version_info >= (3, 13))' && return
    "$python" -m pip install --target "$work/cython" "cython==$CYTHON" &&
        PYTHONPATH="$work/cython" "$python" -m cython --cplus "$source_dir/python/kenlm.pyx"
}

# Sets $problem and fails when the query module cannot be built.
build_module() {
    tool="$(missing_tool c++ make)"
    if [ -n "$tool" ]; then
        problem="$tool is missing"
        return 1
    fi
    fetch_source || return 1
    say "compiling the query module for order $ORDER (a minute or two)"
    # setup.py compiles everything a second time, for a shared library that the module never loads.
    : >"$source_dir/python/BuildStandalone.cmake"
    problem="the query module did not compile (see $log)"
    {
        regenerate_binding &&
            MAX_ORDER=$ORDER CFLAGS="${CFLAGS:-} -g0" CXXFLAGS="${CXXFLAGS:-} -g0" \
                "$python" -m pip install --no-cache-dir --no-deps --force-reinstall "$source_dir"
    } >>"$log" 2>&1 && module_is_ready
}

# Sets $problem and fails when the programs cannot be built.
build_programs() {
    if [ -n "$missing" ]; then
        problem="$missing is missing"
        return 1
    fi
    fetch_source || return 1
    say "compiling lmplz and build_binary (a minute or two)"
    if ! {
        cmake -S "$source_dir" -B "$work/build" -DKENLM_MAX_ORDER=$ORDER -DENABLE_INTERPOLATE=OFF &&
            cmake --build "$work/build" --parallel "$jobs" --target lmplz build_binary &&
            install -m 755 "$work/build/bin/build_binary" "$work/build/bin/lmplz" "$bin/"
    } >>"$log" 2>&1; then
        problem="the build failed (see $log)"
        return 1
    fi
}

need_module=true
need_programs=true
module_is_ready && need_module=false
programs_are_ready && need_programs=false
if ! $need_module && ! $need_programs; then
    say "KenLM is already installed."
    exit 0
fi

: >"$log"
missing="$(missing_for_programs)"
if [ -n "$missing" ] && { $need_programs || [ -n "$(missing_tool c++ make)" ]; }; then
    install_packages_if_root
    missing="$(missing_for_programs)"
fi

if $need_module && ! build_module; then
    say "KenLM was not installed: $problem. The AoA reader needs it, and nothing else does. It takes a C++ compiler" \
        "and Python's headers: run 'sudo apt-get install g++ make python3-dev' (macOS: 'xcode-select --install')," \
        "and then this script again."
    exit 0
fi
if $need_programs && ! build_programs; then
    say "lmplz was not built: $problem. To get it, run 'sudo apt-get install $PACKAGES'" \
        "(macOS: 'brew install cmake boost') and then this script again." \
        "Meanwhile Pellucid uses its own estimator, which gives the same models."
    exit 0
fi
say "KenLM is installed."
