"""One module or folder for each format, which declares its name, its version and how to know it."""
