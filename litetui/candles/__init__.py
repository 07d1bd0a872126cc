"""Candle files, read as exact integers."""
