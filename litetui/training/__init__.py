"""Self-play with the verifier as the only judge. Only `policy` imports torch."""
