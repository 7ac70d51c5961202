# shellcheck shell=bash disable=SC2034
# Package lists and build steps for ./dev and the release checks. Source it from the checkout's root.

library_packages=(binutils libc6-dev ninja-build libhwy-dev nlohmann-json3-dev libglm-dev libgles-dev)
build_packages=("${library_packages[@]}" pkg-config libfmt-dev libcli11-dev dpkg-dev file
    libvips-dev libtiff-dev libopenexr-dev libheif-dev libjxl-dev libwebp-dev liblcms2-dev libxml2-dev zlib1g-dev
    libpango1.0-dev shared-mime-info libmeshoptimizer-dev libdraco-dev
    libepoxy-dev libegl-dev libegl-mesa0 libgles2 libgl1-mesa-dri libgl1 libglx-mesa0
    libsdl2-dev libimgui-dev libstb-dev libfontconfig-dev
    libavformat-dev libavcodec-dev libavutil-dev libswscale-dev libswresample-dev frei0r-plugins-dev)
test_packages=(libgtest-dev libgmock-dev libx11-dev xvfb xauth xdotool ffmpeg melt libxml2-utils chromium
    libimage-exiftool-perl libjxl-tools libtiff-tools gltfpack)
peer_packages=(libopencv-imgproc-dev)
format_packages=(clang-format-19 git)
lint_packages=(clang-22 clang-tidy-22 shellcheck)
web_packages=(emscripten binaryen)

fail() {
    echo "dev: $1" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs what is missing where apt can, and elsewhere names it.
need() {
    if ! command -v apt-get > /dev/null; then
        echo "If the build fails, install your system's versions of these Debian packages: $*" >&2
        return
    fi
    local missing=() package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing ${missing[*]}"
    local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    if ! { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}" > /dev/null; }; then
        fail "these packages are missing, and could not be installed: ${missing[*]}"
    fi
}

# Usage: need_tool COMMAND NAME VERSION. Debian 12's own are too old, so these are not installed.
need_tool() {
    local found
    found=$("$1" --version 2> /dev/null | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | head -n 1) || true
    printf '%s\n' "$3" "$found" | sort --version-sort --check=quiet ||
        fail "this needs $2 $3 or later as \"$1\", and found ${found:-none}"
}

# Usage: configure DIR [CMAKE_OPTION]...
configure() {
    need_tool cmake CMake 4.4
    cmake -S . -B "$@" -G Ninja -DFLINCH_WERROR="${CI:-false}" --log-level=WARNING
}

# Ninja's default of two more jobs than cores can exhaust memory.
compile() {
    cmake --build "$@" --parallel "$(getconf _NPROCESSORS_ONLN)"
}

configure_wasm() {
    need "${library_packages[@]}" "${web_packages[@]}"
    export NODE_PATH=/usr/share/nodejs  # For Emscripten's own scripts.
    configure "$1" -DFLINCH_BUILD_APPS=OFF -DFLINCH_BUILD_SHARED=OFF \
        -DCMAKE_TOOLCHAIN_FILE="$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake"
}

# The lines of a sources.list for the mirrors from which this machine gets Debian 12, with the main one first.
debian_sources() {
    # shellcheck disable=SC2016  # These are apt's variables.
    apt-get indextargets --format 'deb $(REPO_URI) $(CODENAME) main' 'Origin: Debian' 'Component: main' |
        sort --unique --key 3,3 | grep ' bookworm' || fail "apt knows no mirror of Debian 12; try apt-get update"
}
