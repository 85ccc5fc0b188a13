"""Speed targets, as ratios in one run."""
