"""The limits of one import, which keep a huge or hollow file from taking all the time and memory."""

from core.base.errors import Refusal

MOST_BYTES = 200 * 10**6
MOST_FILES = 10_000
# Tables shrink 3 to 15 times in a zip. Only blank or repeated rows shrink far more.
MOST_SWELLING = 100
FREE_SWELLING = 16 * 10**6  # bytes
# Enough for one spreadsheet that was formatted down to its last row, number 1,048,576.
MOST_BLANK_ROWS = 1_100_000
MOST_BLANK_CELLS = 20_000_000


class Allowance:
    """How much one import may still read. Each method refuses once it is used up."""

    def __init__(self) -> None:
        self._bytes = 0
        self._files = 0
        self._unpacked = 0
        self._blank_rows = 0
        self._blank_cells = 0

    def spend(self, name: str, size: int) -> None:
        """Counts a file of so many bytes."""
        self._bytes += size
        self._files += 1
        self._check_size(name)

    def unpack(self, name: str, growth: int, files: int) -> None:
        """Counts the files in an archive, and the bytes that unpacking adds, before it is unpacked."""
        self._unpacked += growth
        self._files += files
        self._check_size(name)
        if self._unpacked > FREE_SWELLING + MOST_SWELLING * self._bytes:
            raise Refusal(
                f"{name} would unpack to over {MOST_SWELLING} times its size, so it is nearly all blank or repeated "
                "rows. Copy the table alone into a new file."
            )

    def pass_over(self, name: str, rows: int, cells: int) -> None:
        """Counts rows and cells that hold nothing."""
        self._blank_rows += rows
        self._blank_cells += cells
        if self._blank_rows > MOST_BLANK_ROWS or self._blank_cells > MOST_BLANK_CELLS:
            raise Refusal(
                f"{name} takes this import past its limit of {MOST_BLANK_ROWS:,} blank rows and "
                f"{MOST_BLANK_CELLS:,} empty cells. Copy the table alone into a new file."
            )

    def _check_size(self, name: str) -> None:
        if self._bytes + self._unpacked > MOST_BYTES or self._files > MOST_FILES:
            raise Refusal(
                f"{name} takes this import past its limit of {MOST_BYTES // 10**6} MB, unpacked, and "
                f"{MOST_FILES:,} files. Import it in parts."
            )
