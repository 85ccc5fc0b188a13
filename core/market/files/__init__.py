"""Price files as traders bring them."""
