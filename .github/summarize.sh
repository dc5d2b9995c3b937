#!/usr/bin/env bash
# Runs a command, and adds what it prints to the job's summary: summarize.sh TITLE COMMAND...
set -uo pipefail

printf '### %s\n\n```text\n' "$1" >>"$GITHUB_STEP_SUMMARY"
"${@:2}" 2>&1 | tee -a "$GITHUB_STEP_SUMMARY"
status=$?
printf '```\n\n' >>"$GITHUB_STEP_SUMMARY"
exit "$status"
