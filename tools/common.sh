# shellcheck shell=bash disable=SC2034
# Package lists and build steps for ./dev and the release checks. Source it from the checkout's root.

build_packages=(g++ cmake ninja-build pkg-config libhwy-dev nlohmann-json3-dev libglm-dev libfmt-dev libcli11-dev
    libvips-dev libassimp-dev libtiff-dev libopenexr-dev zlib1g-dev libepoxy-dev libegl-dev libgles-dev libegl-mesa0 libgles2 libgl1-mesa-dri libgl1 libglx-mesa0
    libsdl2-dev libimgui-dev libstb-dev libfontconfig-dev
    libavformat-dev libavcodec-dev libavutil-dev libswscale-dev libswresample-dev frei0r-plugins-dev)
test_packages=(libgtest-dev libgmock-dev libx11-dev xvfb xauth xdotool ffmpeg melt libxml2-utils chromium)
peer_packages=(libopencv-imgproc-dev)
format_packages=(clang-format-19 git)
lint_packages=(clang-tidy-22 eslint shellcheck)
web_packages=(emscripten)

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
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    if ! { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}" > /dev/null; }; then
        echo "dev: these packages are missing, and could not be installed: ${missing[*]}" >&2
        exit 1
    fi
}

# Usage: configure DIR [CMAKE_OPTION]...
configure() {
    cmake -S . -B "$@" -G Ninja -DFLINCH_WERROR="${CI:-false}" --log-level=WARNING
}

# Ninja's default of two more jobs than cores can exhaust memory.
compile() {
    cmake --build "$@" --parallel "$(getconf _NPROCESSORS_ONLN)"
}
