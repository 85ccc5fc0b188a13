"""The adapter for Hindsight, the optional memory server."""
