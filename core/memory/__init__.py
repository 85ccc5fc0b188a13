"""What the trader and the journal remember. SQLite is the record; Hindsight is the witness."""
