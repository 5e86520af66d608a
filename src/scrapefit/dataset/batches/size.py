"""How large a batch is."""

MOST_ROWS = 100_000
MOST_BYTES = 24_000_000  # so that rows of long texts come in smaller batches


def rows_per_batch(bytes_per_row: float) -> int:
    return max(1, min(MOST_ROWS, int(MOST_BYTES / max(bytes_per_row, 1))))
