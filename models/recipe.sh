#!/usr/bin/env bash
# Trains the bundled adapter. Run it from the project's root; running it again resumes it.
set -euo pipefail

train() {
  litetui train prooflite stratlite applite --plain --tuning lora \
    --validation-tasks 360 --validation-samples 1 "$@"
}

train --out runs/stage-1 --base HuggingFaceTB/SmolLM2-360M-Instruct \
  --cold-start-examples 13000 --rounds 0
train --out runs/stage-2 --base runs/stage-1 --seed 1 \
  --cold-start-examples 6000 --rounds 1 --tasks-per-round 96 --samples-per-task 4
train --out runs/stage-3 --base runs/stage-2 --seed 2 \
  --cold-start-examples 12000 --rounds 0
# The usual mix has too few examples of each style to stop a strategy contradicting itself.
litetui tasks stratlite --styles -n 480 --seed 3 >runs/styles.jsonl
train --out runs/stage-4 --base runs/stage-3 --seed 3 --corpus stratlite=runs/styles.jsonl \
  --cold-start-examples 12000 --rounds 0
python scripts/bundle_model.py runs/stage-4
