#!/bin/sh
# Forge tasks from a project of your own, then see how a model does on them.
#
#   examples/own_project.sh PROJECT OUT --model MODEL --base-url URL
#
# PROJECT is a folder with a pytest suite that passes. What follows OUT goes to `patchbench eval`.
# Set COUNT for more or fewer than 50 tasks. After an interrupt, the same command goes on.
set -eu
project=${1:?name a project folder} out=${2:?name a folder for the results}
shift 2

patchbench forge "$project" --out "$out/tasks" --count "${COUNT:-50}"

# The floor needs no model: it sends the broken code back.
patchbench eval --tasks "$out/tasks" --out "$out/noop" --agent noop
patchbench eval --tasks "$out/tasks" --out "$out/model" "$@"
patchbench compare "$out/noop" "$out/model"
patchbench report "$out/model"
