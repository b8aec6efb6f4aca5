"""DuckDB itself: connections, quoting, and what a statement may do."""
