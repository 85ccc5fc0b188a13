import pytest

from core.memory import reasons


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("Tip from Telegram", ["tip"]),
        ("dost ne bola upar jayega", ["tip"]),
        ("My broker's call, near a 52-week high", ["tip", "breakout"]),
        ("Not a tip: my own breakout", ["breakout"]),
        ("tip nahi, support pe liya", ["dip"]),
        ("No news, just momentum", ["trend"]),
        ("kal ka loss recover karna hai", ["revenge"]),
        ("sab le rahe hain", ["impulse"]),
        ("Don't want to miss out", ["impulse"]),
        ("Strong Q2 results", ["results"]),
        ("bada order mila hai", ["news"]),
        ("Multiple bottoms on the third impulse wave", []),
        ("", []),
    ],
)
def test_a_reason_is_read_in_english_or_hinglish_and_not_where_it_is_denied(words, names):
    assert [reason.name for reason in reasons.of(words)] == names


def test_a_tag_joins_its_kind_or_stands_alone_and_a_note_counts_only_for_what_it_owns_up_to():
    found = reasons.of("", ["swing", "fomo"], note="Bad news came. I had bought on a tip")
    assert [reason.name for reason in found] == ["tip", "impulse", "tag:swing"]
