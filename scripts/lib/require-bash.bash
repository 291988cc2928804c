#!/usr/bin/env bash
# Ends the script that sources this if its bash is too old. It comes before any newer syntax.

case $BASH_VERSION in
[0-3].* | 4.[0-3].*)
    echo "${0##*/}: this needs bash 4.4 or later, not $BASH_VERSION; put a newer bash first in PATH" >&2
    exit 2
    ;;
esac
