"""The trader's own words, English or Hinglish, read by code: rules, questions and event reports."""
