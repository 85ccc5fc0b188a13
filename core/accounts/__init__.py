"""An account run over a setup's signals: its capital, its positions, and what it grew to."""
