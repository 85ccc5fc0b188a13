"""The picture that a trade may keep, such as a screenshot of its chart. It is in the store, and so in backups."""

import io

from core.base.errors import Refusal
from core.trading import trade_rows
from core.workspace import Workspace

LARGEST_MB = 5
MOST_PIXELS = 40_000_000
KINDS = ("PNG", "JPEG", "WEBP")


def _kind_of(content: bytes) -> str:
    from PIL import Image

    if len(content) > LARGEST_MB * 10**6:
        raise Refusal(f"That picture is {len(content) / 10**6:.1f} MB, and the limit is {LARGEST_MB} MB. Crop it.")
    too_many = Refusal(f"That picture has over {MOST_PIXELS // 10**6} megapixels, which is the limit. Crop it.")
    try:
        with Image.open(io.BytesIO(content), formats=KINDS) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                raise too_many
            picture.load()
            return "jpeg" if picture.format == "MPO" else str(picture.format).lower()  # a phone's JPEG may be an MPO
    except Image.DecompressionBombError:
        raise too_many from None
    except (OSError, SyntaxError, ValueError):
        raise Refusal("That is not a whole PNG, JPEG or WebP picture. Save it as one of those.") from None


def set_picture(workspace: Workspace, trade_id: int, content: bytes | None) -> None:
    """In place of any that it has. None removes it."""
    store = workspace.store
    kind = None if content is None else _kind_of(content)
    with store.write():
        trade = trade_rows.get(store, trade_id)
        if not trade.is_own:
            raise Refusal(f"Trade {trade.id} is a {trade.name.lower()} trade. Only your own take a picture.")
        store.run("DELETE FROM pictures WHERE trade_id = ?", trade.id)
        if kind:
            store.run("INSERT INTO pictures VALUES (?, ?, ?)", trade.id, kind, content)


def picture_of(workspace: Workspace, trade_id: int) -> bytes | None:
    content: bytes | None = workspace.store.value("SELECT content FROM pictures WHERE trade_id = ?", trade_id)
    return content
