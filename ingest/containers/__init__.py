"""From bytes to records. Nothing here knows a format: each is handed in, as its declaration."""
