"""Receives a program's OTLP and appends it to an export file, which is then loaded like any other."""
