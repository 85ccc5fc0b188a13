"""The experiment: does memory help? docs/experiment.md states the method."""
