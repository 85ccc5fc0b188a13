from core.base.caches import by_revision


def test_a_result_is_kept_across_connections_until_its_revision_changes():
    @by_revision(lambda store, _: store["revision"], most=2)
    def read(store, symbol):
        return [store[symbol]]

    first = read({"revision": 1, "TCS": 100}, "TCS")
    assert read({"revision": 1}, "TCS") is first
    assert read({"revision": 1, "INFY": 50}, "INFY") == [50]
    assert read({"revision": 2, "TCS": 101}, "TCS") == [101]
