"""How large a condition may be. `nodes.py` refuses one that is larger."""

LONGEST_TEXT = 20_000  # characters
DEEPEST = 100  # steps, each bracket or sum being one
LONGEST_PERIOD = 5_000  # bars
MOST_PARTS = 2_000
MOST_INDICATORS = 100
MOST_OF_THE_MARKET = 8  # as many tables as Standings keeps
BARS_A_COUNT = 500  # an indicator counts once more for each so many bars of its period
