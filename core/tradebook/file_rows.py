"""The files that a book has imported, each with its account."""

from dataclasses import asdict, dataclass, replace

from core.store.connection import Store


@dataclass(frozen=True)
class BookFile:
    """One file's fills in one account. Of a file that an earlier release imported, only the name is known."""

    name: str
    broker: str = ""  # or, for a layout that is not known, a checksum of its headings
    client: str = ""  # a checksum of the client id, which is itself not kept
    digest: str = ""  # of its fills
    account: str = ""
    id: int = 0


def of_book(store: Store, book: str) -> list[BookFile]:
    """In the order of their import."""
    sql = "SELECT name, broker, client, digest, account, id FROM broker_files WHERE book = ? ORDER BY id"
    return [BookFile(*row) for row in store.run(sql, book)]


def add(store: Store, book: str, file: BookFile) -> BookFile:
    return replace(file, id=store.insert("broker_files", asdict(file) | {"id": None, "book": book}))


def remove(store: Store, file: BookFile) -> None:
    """With its fills."""
    store.run("DELETE FROM broker_fills WHERE file_id = ?", file.id)
    store.run("DELETE FROM broker_repeats WHERE file_id = ?", file.id)
    store.run("DELETE FROM broker_files WHERE id = ?", file.id)


def set_account(store: Store, file: BookFile, account: str) -> None:
    """With its fills."""
    store.run("UPDATE broker_fills SET account = ? WHERE file_id = ?", account, file.id)
    store.run("UPDATE broker_repeats SET account = ? WHERE file_id = ?", account, file.id)
    store.run("UPDATE broker_files SET account = ? WHERE id = ?", account, file.id)
