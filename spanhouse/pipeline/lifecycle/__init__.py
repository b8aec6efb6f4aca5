"""Taking data out of a store: retention, erasure, and giving up files that are damaged."""
