"""Receipts: a result with all that it follows from, so that anyone can repeat the work."""
