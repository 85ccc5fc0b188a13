"""Reads a question, in English or Hinglish, whole or not at all."""
