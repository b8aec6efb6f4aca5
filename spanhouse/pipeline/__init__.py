"""Everything that writes to a store: loading, running models, testing and removing."""
