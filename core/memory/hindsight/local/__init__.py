"""A real Hindsight server on this machine: on loopback, behind a generated key."""
