"""Scores pools of programs: one record for each sample, and the figures of the whole."""
