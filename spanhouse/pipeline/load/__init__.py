"""Takes exports and label files into the store, once each."""
