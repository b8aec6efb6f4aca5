"""Data tests, decisions and unit tests."""
