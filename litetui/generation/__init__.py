"""From a spec in English to a program that was checked."""
