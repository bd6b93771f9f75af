from benchmarks.year import live


def test_over_a_season_the_active_set_levels_off_and_what_matters_is_recalled(api):
    api.game.forgetting_pace = 4  # so that a season forgets as much as a year
    api.game.save()
    season = live(api.call, "en", days=90, consolidate_every=15, lines_a_day=2)
    told_in_second_half = 45 * 2
    assert season.active[-1] - season.active[2] < told_in_second_half / 4
    assert "lost" not in season.landmarks
