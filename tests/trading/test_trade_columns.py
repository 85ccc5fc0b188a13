import numpy as np

from core.trading import trade_columns


def test_a_fraction_is_read_to_its_last_bit(workspace):
    random = np.random.default_rng(0)
    sizes = random.choice([-1, 1], 500) * 10 ** random.uniform(-9, 12, 500)
    fractions = [*sizes.tolist(), 0.1 + 0.2, 0, 3, None]
    workspace.store.run("CREATE TEMP TABLE fractions (id INTEGER PRIMARY KEY, book TEXT, value REAL)")
    workspace.store.insert_many("fractions", [{"book": "live", "value": value} for value in fractions])
    columns = {"id": ("id", "i8"), "value": ("value", trade_columns.FRACTION)}
    read = trade_columns._read(workspace.store, columns, "fractions WHERE book = ?", "live")
    assert np.array_equal(read["value"], np.array(fractions, float), equal_nan=True)
