"""The what-if: an order and the open book, followed through simulated futures."""
