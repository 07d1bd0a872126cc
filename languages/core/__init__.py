"""The grammar and lowering that the three languages share. Each adds only what is its own."""
