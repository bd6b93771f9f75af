from benchmarks.year import live


def test_over_a_season_the_active_set_levels_off_and_what_matters_is_recalled(api):
    season = live(api.call, "en", days=120, consolidate_every=20, lines_a_day=2)
    first_half, second_half = season.active[2], season.active[-1] - season.active[2]
    assert second_half < first_half / 2 and season.active[-1] < season.turns / 4
    assert all(season.recalled)
