"""Turns whatever `--model` names into a GGUF file. None of it needs torch."""
