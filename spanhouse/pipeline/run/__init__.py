"""Brings the models up to date."""
