"""Expands the families in `data/curriculum` into seeded, verified tasks."""
