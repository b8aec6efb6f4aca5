import pyarrow.parquet as pq


def files_holding(folder, text):
    """Parquet is compressed, so each file is decoded as well as searched."""

    def content(path):
        return path.read_bytes() + (str(pq.read_table(path).to_pylist()).encode() if path.suffix == ".parquet" else b"")

    return [path for path in folder.store.rglob("*") if path.is_file() and text.encode() in content(path)]
