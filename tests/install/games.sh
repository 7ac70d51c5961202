# shellcheck shell=bash
# Two games, in C and in the README's C++, that succeed if they bend a picture. Source it from the checkout's root.
source tests/docs/markdown.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Usage: copy_games WORD
# Puts them in $scratch/game, outside the checkout. manual.cmake there is the manual's block of CMake that has the word.
copy_games() {
    mkdir "$scratch/game"
    cp tests/install/{CMakeLists.txt,game.c,game.cpp} "$scratch/game"
    fenced_with cpp README.md flinch.hpp > "$scratch/game/readme.hpp"
    fenced_with cmake docs/install.md "$1" > "$scratch/game/manual.cmake"
}
