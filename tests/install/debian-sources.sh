# shellcheck shell=bash disable=SC2034
# Debian's copies of what the library would download, so that the checks need no host but apt's. Source it after
# tools/common.sh.

sources=$PWD/build-sources

# Usage: need_sources PACKAGE...
# Unpacks the upstream archive of each, with none of Debian's patches, into $sources/PACKAGE.
need_sources() {
    local package apt=(apt-get -qq -o "Dir::Etc::SourceList=$sources/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$sources/lists" -o "Dir::Cache=$sources" -o "APT::Sandbox::User=$(id -un)")
    for package in "$@"; do
        [[ ! -d $sources/$package ]] || continue
        mkdir -p "$sources/lists/partial" "$sources/$package.part"
        debian_sources | sed 's/^deb/deb-src/' > "$sources/sources.list"
        "${apt[@]}" update
        (cd "$sources" && "${apt[@]}" source --tar-only --only-source "$package")
        tar --extract --file "$sources/$package"_*.orig.tar.?z --strip-components 1 --directory "$sources/$package.part"
        mv "$sources/$package.part" "$sources/$package"
    done
}

need xz-utils libgles-dev
need_sources highway nlohmann-json3 glm
mkdir -p "$sources/libglvnd/include"
ln -sf /usr/include/{GLES3,KHR} "$sources/libglvnd/include"

# CMake options that stand these in for the downloads.
local_downloads=(
    "-DFETCHCONTENT_SOURCE_DIR_FLINCH_HIGHWAY=$sources/highway"
    "-DFETCHCONTENT_SOURCE_DIR_FLINCH_JSON=$sources/nlohmann-json3"
    "-DFETCHCONTENT_SOURCE_DIR_FLINCH_GLM=$sources/glm"
    "-DFETCHCONTENT_SOURCE_DIR_FLINCH_KHRONOS=$sources/libglvnd")
