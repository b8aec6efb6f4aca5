"""Bounds on what one file may cost, set well above real use. docs/formats.md lists them."""

MEGABYTE = 1 << 20

# Enough of a file's start to tell its format, even after a program's own output.
HEAD_BYTES = 8 * MEGABYTE
# Input is parsed a piece at a time, and handed over a batch at a time.
PIECE_BYTES = 8 * MEGABYTE
BATCH_BYTES = 32 * MEGABYTE

MAX_RECORD_BYTES = 256 * MEGABYTE
# Objects and lists in one record. Each costs far more memory than its two bytes of input.
MAX_RECORD_PARTS = 16_000_000
# Every span's row repeats its resource and scope.
MAX_REPEATED_BYTES_PER_BATCH = 1024 * MEGABYTE
MAX_CSV_COLUMNS = 10_000
MAX_NESTING = 100
MAX_COMPRESSION_LAYERS = 3
# An agent's loop sends its whole history in every call, so it packs far better than other text.
MAX_COMPRESSION_RATIO = 20_000
# The ratio applies only past this size, since a small file can honestly be very repetitive.
FREELY_UNPACKED_BYTES = 1024 * MEGABYTE
MAX_ARCHIVE_MEMBERS = 100_000
MAX_REJECTS_PER_BATCH = 100_000
