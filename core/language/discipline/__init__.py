"""Reads the rules of discipline: those on handling a trade, on pacing and losses, and on what to enter."""
