# shellcheck shell=bash disable=SC2154  # run-commands exports build and checkout.
# What the manual's commands meet in place of programs that would wait for a person, change the machine or take minutes.
# The shell of each page reads this first.

# Closes the viewer once its window is up.
flinch() {
    if [[ ${1-} == view ]]; then
        "$build/bin/flinch" "$@" &
        while kill -0 $! 2> /dev/null && ! xdotool search --onlyvisible --pid $! > /dev/null 2>&1; do sleep 0.05; done
        kill $! 2> /dev/null || true
        wait $!
    else
        "$build/bin/flinch" "$@"
    fi
}
build/bin/flinch() { flinch "$@"; }

ffmpeg() { command ffmpeg -y "$@"; }  # It would ask before replacing a file.
ffplay() { ffmpeg -i "$@" -f null -; }

# Other suites and the release checks run these for real.
./dev() { grep -q "^command_$1()" "$checkout/dev"; }
cpack() { :; }
melt() { :; }
npm() { :; }
sudo() { :; }

cmake() {
    [[ $* == "--install build --prefix $HOME/"* ]] || { echo "Only an install under ~ can be tried here" >&2 && return 1; }
    command cmake "$@"
}
