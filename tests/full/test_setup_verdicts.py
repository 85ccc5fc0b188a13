"""A statistical proof that is too long for the plain suite."""

from benchmarks import setup_verdicts


def test_of_forty_markets_it_finds_a_planted_edge_and_not_an_absent_one(tmp_path):
    def better(planted):
        markets = (setup_verdicts.market(tmp_path, seed, 10, planted) for seed in range(40))
        return sum(setup_verdicts.tested(each, *setup_verdicts.IDEAS[0]).verdict == "better" for each in markets)

    assert better(0) <= 2 and better(setup_verdicts.PLANTED_A_DAY) >= 32
