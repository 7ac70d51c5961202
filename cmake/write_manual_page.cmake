# Writes flinch(1), and a gzip of it, from the program's own help.
# Usage: cmake -Dprogram=FLINCH -Doutput=FILE -P write_manual_page.cmake
cmake_minimum_required(VERSION 4.4)

function(ask answer)
  execute_process(COMMAND ${program} ${ARGN} OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  set(${answer} "${text}" PARENT_SCOPE)
endfunction()

# A help text is a summary, a usage line, lists of options, and a free footer. This sets `summary`, `usage`, `lists` and
# `footer` to each as roff.
function(parse help)
  string(REPLACE "\\" "\\e" help "${help}")
  string(REGEX REPLACE "([ ,])--([a-z])" "\\1\\\\-\\\\-\\2" help "${help}")
  string(REGEX REPLACE "([ ,])-([a-z ])" "\\1\\\\-\\2" help "${help}")
  if(NOT "${help}\n" MATCHES "^([^\n]+)\nUsage: ([^\n]+)\n((\n(Positionals|Options|Subcommands):\n(  [^\n]+\n)+)+)(.*)$")
    message(FATAL_ERROR "This help is not laid out as expected:\n${help}")
  endif()
  set(summary "${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(usage "${CMAKE_MATCH_2}" PARENT_SCOPE)
  set(lists "${CMAKE_MATCH_3}")
  string(STRIP "${CMAKE_MATCH_7}" footer)

  string(REGEX REPLACE "\nSubcommands:.*" "" lists "${lists}")  # Each gets a section of its own.
  string(REGEX REPLACE "\n[A-Z][a-z]+:\n" "" lists "${lists}")
  string(REGEX REPLACE "\n  ([^ \n]+( [^ \n]+)?)\n? +" "\n.TP\n.B \\1\n\\\\&" lists "\n${lists}")
  string(REGEX REPLACE "\n +" " " lists "${lists}")
  string(STRIP "${lists}" lists)
  set(lists "${lists}\n" PARENT_SCOPE)

  if(footer)
    string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" footer "${footer}")
    set(footer ".PP\n.EX\n${footer}\n.EE\n")
  endif()
  set(footer "${footer}" PARENT_SCOPE)
endfunction()

ask(version --version)
ask(help --help)
parse("${help}")
string(TIMESTAMP date %Y-%m-%d UTC)  # Follows SOURCE_DATE_EPOCH.
set(page ".TH FLINCH 1 ${date} \"${version}\"
.SH NAME
flinch \\- bend pictures, video and models
.SH SYNOPSIS
.B ${usage}
.SH DESCRIPTION
${summary}
${footer}.SH OPTIONS
${lists}.SH COMMANDS
")

string(REGEX MATCH "\nSubcommands:(\n  [^\n]+)+" commands "${help}")
string(REGEX MATCHALL "\n  [a-z-]+" commands "${commands}")
list(TRANSFORM commands STRIP)
foreach(command IN LISTS commands)
  ask(help ${command} --help)
  parse("${help}")
  string(APPEND page ".SS ${usage}\n${summary}.\n${lists}${footer}")
endforeach()

string(APPEND page ".SH EXIT STATUS
0 for success, 1 for bad input and 2 for bad usage.
.SH SEE ALSO
The whole manual, with scenes to try, is installed in
.IR share/doc/flinch .
")
file(WRITE ${output} "${page}")
execute_process(COMMAND gzip --best --no-name --keep --force ${output} COMMAND_ERROR_IS_FATAL ANY)
