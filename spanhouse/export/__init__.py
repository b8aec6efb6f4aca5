"""`spanhouse export`: the public tables as plain Parquet files, for tools that know nothing of a store."""
