# shellcheck shell=bash
# What the scripts share: installing what is missing, and building. Source it; do not run it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

JOBS=${JOBS:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}
BUILD_PACKAGES=(gcc g++ make cmake libboost-math-dev zlib1g-dev libarchive-dev libsimdjson-dev
    libuchardet-dev libutf8proc-dev liblapacke-dev liblinear-dev libsqlite3-dev nettle-dev
    libblis-serial-dev libzstd-dev liblz4-dev libxml2-dev librsvg2-2 fonts-liberation python3-pip)
# Where Debian keeps JavaScript libraries, which only its own node looks in.
export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs

say() {
    printf '== %s\n' "$*" >&2
}

has_command() {
    command -v "$1" >/dev/null
}

# Paths are hashed relative to the checkout, so a copy of it elsewhere finds the same objects.
use_ccache() {
    export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD
    # pip would call the same compilers by other names, which ccache takes for other compilers.
    export CC=${CC:-cc} CXX=${CXX:-c++}
}

has_header() {
    "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1 <<EOF
#if !__has_include(<$1>)
#error
#endif
EOF
}

# Looks for what a Debian package provides, so that a copy from elsewhere will do.
is_provided() {
    case $1 in
    gcc) has_command "${CC:-cc}" ;;
    g++) has_command "${CXX:-c++}" ;;
    make) has_command make || has_command ninja ;;
    libboost-math-dev) has_header boost/math/distributions/normal.hpp ;;
    zlib1g-dev) has_header zlib.h ;;
    libarchive-dev) has_header archive.h ;;
    libsimdjson-dev) has_header simdjson.h ;;
    libuchardet-dev) has_header uchardet/uchardet.h ;;
    libutf8proc-dev) has_header utf8proc.h ;;
    libzstd-dev) has_header zstd.h ;;
    liblz4-dev) has_header lz4frame.h ;;
    libxml2-dev) has_header libxml2/libxml/parser.h ;;
    python3-pip) python3 -c 'import pip' 2>/dev/null ;;
    liblinear-dev) has_header linear.h ;;
    libsqlite3-dev) has_header sqlite3.h ;;
    nettle-dev) has_header nettle/sha2.h ;;
    liblapacke-dev) has_header lapacke.h ;;
    libblis-serial-dev) has_header blis-serial/blis.h || { ! has_command apt-get && has_header blis.h; } ;;
    librsvg2-2) grep -q librsvg-2.so.2 <(PATH=$PATH:/sbin ldconfig -p) || ! has_command apt-get ;;
    fonts-liberation) compgen -G '/usr/share/fonts/*/liberation*' >/dev/null || ! has_command apt-get ;;
    poppler-utils) has_command pdftotext ;;
    libcmocka-dev) has_header cmocka.h ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir 2>&1)/libclang_rt.fuzzer*" >/dev/null ;;
    time) [[ -x /usr/bin/time ]] ;;
    slurm-client) has_command sbatch ;;
    dpkg-dev) has_command dpkg-shlibdeps ;;
    man-db) has_command man ;;
    iproute2) has_command ip ;;
    weka) [[ -f /usr/share/java/weka.jar ]] && has_command java ;;
    node-css-tree) node -e 'require("css-tree")' 2>/dev/null ;;
    python3-venv) python3 -c 'import ensurepip, venv' 2>/dev/null ;;
    *) has_command "$1" ;;
    esac
}

# need PACKAGE...: installs those that are missing, or where it cannot, names them and stops.
need() {
    local package missing=() as_root=(env)
    for package; do
        is_provided "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo env)
    if ! has_command apt-get || ! has_command "${as_root[0]}"; then
        say "Install these packages (as Debian names them), then run this again: ${missing[*]}"
        exit 1
    fi
    say "Installing with apt-get: ${missing[*]}"
    # One unreachable repository fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || say "Some package lists could not be updated"
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_environment FOLDER REQUIREMENTS: keeps a Python environment in step, and first on the path.
need_environment() {
    if ! cmp -s "$2" "$1/requirements.txt" || ! "$1/bin/python" -c 'import pip' 2>/dev/null; then
        need python3-venv
        say "Installing $2 in $1"
        python3 -m venv --clear "$1"
        "$1/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$2" >&2
        cp "$2" "$1/requirements.txt"
    fi
    PATH=$PWD/$1/bin:$PATH
}

need_python_tools() {
    need_environment .venv tests/requirements.txt
}

# Only Debian has Chromium as a plain package: Ubuntu's is a snap, which tests cannot drive.
need_browser() {
    if grep -qsx ID=debian /etc/os-release; then
        need chromium
    elif ! has_command chromium && [[ -z ${ASSAY_BROWSER-} ]]; then
        say "Skipping the browser tests; to run them, set ASSAY_BROWSER to Chromium or Chrome"
    fi
}

# configure PRESET. The generator is chosen here, where a folder made by plain CMake keeps its own.
configure() {
    if has_command ninja; then
        export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    fi
    cmake --preset "$1" -DASSAY_WERROR="${ASSAY_WERROR:-OFF}" >/dev/null
}

# build PRESET [TARGET...]
build() {
    say "Building ($1)"
    configure "$1"
    cmake --build --preset "$1" --parallel "$JOBS" ${2:+--target "${@:2}"} >&2
}
