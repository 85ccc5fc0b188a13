"""What every package shares: money, dates, errors, formats and intervals."""
