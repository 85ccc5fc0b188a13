"""A broker's tradebook: reading its fills, and matching them into trades."""
