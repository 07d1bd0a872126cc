"""The model in training. Nothing outside this package imports torch."""
