"""Full-text search of the trader's own sentences, strict enough that what it finds can be quoted to them."""

import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import closing

WORD = re.compile(r"[\w\u0900-\u0963]+")
# Words that say nothing of what a trade was about, in English and in Hinglish.
COMMON_WORDS = """
a about after again all also always am an and any are as at back be because been before being but by can could d did
didn do does doing don for from get getting go going gone got had has have he her here him his how i if in into is
it its just let ll m me more most much must my never no not now of off on once one only or other our out over re s
same she should so some still such t than that the their them then there these they this those time to today too up
us ve very was way we went were what when which while who why will with won would you your bought buy buying day
position price sell selling share sold stock take taking took trade traded trading aaj ab aur bhi diya gaya hai hain
ho hoon hu hua ka kar ke ki kiya ko liya main me mein na nahi par pe raha se tha thi to toh ye yeh
"""
COMMON = frozenset(COMMON_WORDS.split())
LEAST_SHARED = 2


def _telling_words(text: str) -> set[str]:
    return {word for word in WORD.findall(text.lower()) if word not in COMMON and not word.isdigit()}


def alike(words: str, sentences: Sequence[str]) -> list[str]:
    """The sentences that share two telling words with `words`, in any ending, or its only one. Most shared first."""
    wanted = _telling_words(words)
    shared = Counter[int]()
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(
            "CREATE VIRTUAL TABLE said USING fts5 (text, tokenize = \"porter unicode61 categories 'L* N* M*'\")"
        )
        index.executemany("INSERT INTO said (rowid, text) VALUES (?, ?)", enumerate(sentences))
        for word in wanted:
            shared.update(place for (place,) in index.execute("SELECT rowid FROM said(?)", [f'"{word}"']))
    enough = min(LEAST_SHARED, len(wanted))
    best_first = sorted(shared, key=lambda place: (-shared[place], place))
    return [sentences[place] for place in best_first if shared[place] >= enough]
