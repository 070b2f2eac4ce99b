import pytest

from tests.chaos.run import Chaos


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_nothing_is_lost_repeated_or_left_behind_under_random_faults(tmp_path, models):
    outcome = Chaos(tmp_path, seed=1, models=models).run(videos=40, faults=10)

    assert outcome.broken == []
    assert outcome.videos == 40
