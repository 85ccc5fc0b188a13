"""What the trader does again and again, what it costs, and when they are about to do it once more."""
