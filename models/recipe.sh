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
python scripts/bundle_model.py runs/stage-3
