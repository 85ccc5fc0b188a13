"""Stage 4: a typed, cited hypothesis. An analyst chooses and explains; code owns every number."""
