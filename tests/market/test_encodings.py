"""Every encoding that the first release read, in each kind of file."""

import codecs
from datetime import date

import pytest

import core
from core.market.files import reader

ENCODINGS = {
    "utf-8": b"",
    "utf-8-sig": b"",
    "cp1252": b"",
    "latin-1": b"",
    "utf-16-le": b"",
    "utf-16-be": b"",
    "utf_16_le": codecs.BOM_UTF16_LE,
    "utf_16_be": codecs.BOM_UTF16_BE,
    "utf_32_le": codecs.BOM_UTF32_LE,
}
TITLES = ["Results", "Nestlé results", "Nestlé\u2019s AGM \u2013 €5", "Dividend ₹12", "बजट", "½ year, £ and °"]


def saved(text, encoding):
    return ENCODINGS[encoding] + text.encode(encoding)


def can_hold(encoding, text):
    return text.encode(encoding, "replace").decode(encoding) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("rows", [1, 2, 3000])
def test_prices_read_though_the_only_unusual_character_is_in_the_last_row(encoding, rows):
    days = [date.fromordinal(735_000 + number) for number in range(rows)]
    text = "date,open,high,low,close\r\n" + "".join(f"{day},5,6,4,5\r\n" for day in days[:-1])
    text += f"{days[-1]},5,1\xa0200.5,4,5\r\n"
    [found] = reader.read([core.PriceFile("ACME.csv", saved(text, encoding))], None, None, date(2026, 1, 1))
    assert (len(found.candles["ACME"]), found.candles["ACME"].high[-1]) == (rows, 1200.5)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_words_keep_their_letters_and_signs(workspace, encoding):
    titles = [title + end for title in TITLES for end in ("", ".") if can_hold(encoding, title)]
    for title in titles:
        content = saved(f'date,event\n2027-01-12,"{title}"\n', encoding)
        core.scan.import_events(workspace, [core.PriceFile("events.csv", content)])
    assert [event.title for event in core.scan.list_events(workspace)] == titles


@pytest.mark.parametrize("stray", [b"\x81", b"\xff", b"\x1a", b"\xe2\x82"])
def test_a_stray_byte_in_a_title_does_not_keep_prices_out(stray):
    content = b"Prices " + stray + b"\ndate,open,high,low,close\n2024-03-13,5,6,4,5\n"
    [found] = reader.read([core.PriceFile("ACME.csv", content)], None, None, date(2026, 1, 1))
    assert found.candles["ACME"].close.tolist() == [5]
