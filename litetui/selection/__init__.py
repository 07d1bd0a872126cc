"""Picks a strategy from a pool, and says how far the pick can be trusted."""
