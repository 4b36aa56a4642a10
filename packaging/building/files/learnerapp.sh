#!/bin/sh
# Starts Learner with the Python in the folder beside this file.
exec "$(dirname "$(readlink -f "$0")")/runtime/bin/python" -I -m learnerapp "$@"
