#!/bin/sh
# Stands in for a program, alone in a folder at the front of PATH, where a variable cannot be relied on to reach it.
name=${0##*/} folder=${0%/*}
hooks=${folder%/bin/*}

# A version manager's own stand-in may search PATH again.
rest=:$PATH:
while case $rest in *":$folder:"*) true ;; *) false ;; esac do
    rest=${rest%%":$folder:"*}:${rest#*":$folder:"}
done
rest=${rest#:}
PATH=${rest%:}

if [ -n "$REASONING_TESTS" ] && [ -z "$REASONING_TESTS_TAKEN" ]; then
    case $name in
    cargo | go)
        # An upgrade may have replaced it under a server that is still running.
        exec "${REASONING_PROGRAM%" (deleted)"}" --as-test-runner "$name" "$@"
        ;;
    node)
        case $NODE_OPTIONS in
        *"$hooks/node.cjs"*) ;;
        *) export NODE_OPTIONS="--require \"$hooks/node.cjs\" $NODE_OPTIONS" ;;
        esac
        ;;
    *)
        case $name,$REASONING_UNSET,$PYTHONPATH: in
        *",$hooks/python:"*) ;;
        # What it starts may yet give the variable its default.
        uv,*PYTHONPATH,: | poetry,*PYTHONPATH,: | pdm,*PYTHONPATH,: | hatch,*PYTHONPATH,: | pipenv,*PYTHONPATH,:) ;;
        *) export PYTHONPATH="$hooks/python${PYTHONPATH:+:$PYTHONPATH}" ;;
        esac
        ;;
    esac
fi
exec "$name" "$@"
