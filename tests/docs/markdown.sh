# shellcheck shell=bash disable=SC2016  # The backticks are Markdown's.
# Takes the code out of a page of the manual.

# Usage: fenced LANGUAGE PAGE
# Prints each block as its first line's number, a line break, its text and a NUL.
fenced() {
    awk -v fence="\`\`\`$1" '
        is_inside && $0 == "```" { is_inside = 0; printf "%c", 0 }
        is_inside { print }
        $0 == fence { is_inside = 1; print NR + 1 }' "$2"
}

# Usage: fenced_with LANGUAGE PAGE WORD
# Prints the blocks that hold the word, and fails if none does.
fenced_with() {
    fenced "$1" "$2" | grep --null-data --fixed-strings "$3" | sed --null-data 's/^[0-9]*\n//' | tr -d '\0'
}

# Usage: commands PAGE
# Prints the page's commands as a script. They are its sh blocks, its indented lines that start with a program of ours or a
# video host, and such `spans` if they name a file and have no PLACEHOLDER.
commands() {
    awk '
        function is_command(text) { return text ~ /^(flinch|ffmpeg|melt|\.\/dev|build\/bin\/flinch) / }
        /^```/ { fence = fence == "" ? $0 : ""; next }
        fence == "```sh" { print }
        fence != "" { next }
        /^    / && (continues || is_command(substr($0, 5))) { continues = /\\$/; print; next }
        {
            count = split($0, parts, "`")
            for (i = 2; i < count; i += 2) {
                gsub(/\\\|/, "|", parts[i])
                if (is_command(parts[i]) && parts[i] ~ /[a-z]\.[a-z]/ && parts[i] !~ / [A-Z]+( |$)/) print parts[i]
            }
        }' "$1"
}
