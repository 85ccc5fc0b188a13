"""Hides secrets and personal numbers in any text that leaves this machine."""

import re
import unicodedata

GAP = r"[ .\-\u2010-\u2015]?"
# In order: the longer shapes first, so that a card is not read as an Aadhaar and a remainder.
SHAPES = {
    "key": r"\b(?:gsk|hsk|sk|pk|hf|ghp|xox.)[_-][\w-]{16,}"
    r"|\b(?=[A-Za-z0-9]*\d)(?=[A-Za-z0-9]*[A-Za-z])[A-Za-z0-9]{24,}\b",
    "e-mail": r"(?<![\w.+-])[\w.+-]+@[^\W\d][\w-]*(?:\.[\w-]+)*",  # and UPI ids
    "PAN": r"\b[A-Za-z]{5} ?\d{4} ?[A-Za-z](?<! [A-Za-z])\b|\b[A-Z]{3}[PCHF][A-Z] \d{4} [A-Z]\b",
    "card": rf"(?<!\d)(?<!\d,)\d{{4}}(?:{GAP}\d{{4}}){{3}}(?!\d)|(?<!\d)3\d{{3}}{GAP}\d{{6}}{GAP}\d{{5}}(?!\d)",
    "phone": rf"(?<!\d)(?<!\d,)(?:\+?91{GAP}|0)?(?:[6-9]\d{{4}}[ -]?\d{{5}}|[6-9]\d\d[ -]\d{{3}}[ -]\d{{4}})(?!\d)"
    r"|\+91(?:[ -]?\d){10}|\b0\d{2,4}[ -]\d{3,4} ?\d{3,4}\b",
    "Aadhaar": r"(?<!\d)(?<!\d,)\d{4}[ -]?\d{4}[ -]?\d{4}(?!\d)",
    "account": r"(?<!\d)\d{9,}|(?<![\d,.])\d{4}[ -]\d{4}[ -]\d{3,6}(?![\d.])|\bIN\d{6}[ -]?\d{8}\b",
}
_PATTERNS = {name: re.compile(shape) for name, shape in SHAPES.items()}


def masked(text: str) -> str:
    """Prices and sums are written with commas here, so they are left alone."""
    plain = "".join(char for char in text if unicodedata.category(char) != "Cf" or char in "\u200c\u200d")
    hidden = re.sub(r"\d", lambda digit: str(int(digit[0])), plain)  # any script's digits
    before = hidden
    for name, pattern in _PATTERNS.items():
        hidden = pattern.sub(f"[{name} hidden]", hidden)
    return text if hidden == before else hidden
