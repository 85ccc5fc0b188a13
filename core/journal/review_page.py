"""A weekly review as one HTML page that needs nothing else."""

from html import escape

from core.journal import review_words
from core.journal.review import Review

STYLE = """body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 1.6rem 0 0.3rem } p { margin: 0.3rem 0; white-space: pre-wrap }
main { display: flex; flex-wrap: wrap; gap: 0.8rem }
figure { margin: 0; padding: 0.5rem; width: 220px; border: 1px solid #8885; border-radius: 0.5rem }"""


def _part(heading: str, lines: list[str]) -> str:
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in lines if line)
    return paragraphs and f"<h2>{escape(heading)}</h2>{paragraphs}"


def review_html(review: Review) -> str:
    said = review_words.sections(review)
    figures = "".join(
        f"<figure>{each.chart}{'<br>'.join(map(escape, said.captions[each.trade.id]))}</figure>"
        for each in review.trades
    )
    written = review.written.note if review.written else None
    body = [
        f"<h1>{escape(said.title)}</h1><p>Book: {escape(review.book.name)}</p><p><b>{escape(said.result)}</b></p>",
        _part("Your focus", [said.grade]),
        _part("One thing to fix", [said.to_fix]),
        figures and f"<h2>Trades</h2><main>{figures}</main>",
        *(_part(heading, lines) for heading, lines in said.parts.items()),
        _part("In your words", [written.words] if written else []),
        _part("Your focus for next week", [written.focus] if written else []),
    ]
    head = (
        f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(said.title)}</title>'
    )
    return (
        f'<!doctype html><html lang="en"><head>{head}<style>{STYLE}</style></head><body>{"".join(body)}</body></html>'
    )
