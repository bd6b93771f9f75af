"""The plot of a game's forgetting curve."""

from math import ceil
from typing import Any

from django.forms import modelform_factory
from django.utils.translation import gettext as _

from characters.models import Game
from memories.admin.charts import AMBER, BLUE, GREY, RED, TEAL, VIOLET, Chart, Series
from memories.consolidate.fading import FADES_AT, LIFESPANS, Curve

PLOTTED = {2: GREY, 4: AMBER, 5: VIOLET, 6: BLUE, 7: TEAL}
# The same at any pace, so that a change of pace is seen to move the lines.
DAYS_PLOTTED = 200

_PaceForm = modelform_factory(Game, fields=["forgetting_pace"])


def curve_context(pace: Any) -> dict[str, Any]:
    """For a pace as it was typed. There is no plot for one that could not be saved."""
    form = _PaceForm({"forgetting_pace": pace})
    if not form.is_valid():
        return {}
    curve = Curve(form.instance.forgetting_pace)
    days = list(range(DAYS_PLOTTED))
    series = [
        Series(str(importance), [round(100 * curve.strength(day, importance), 1) for day in days], colour)
        for importance, colour in PLOTTED.items()
    ]
    series.append(Series(_("Fades"), [100 * FADES_AT] * len(days), RED, dashed=True))
    return {
        "curve": Chart("line", days, series, x_title=_("Days of play"), y_title=_("Strength, %")),
        "lifespans": [(level, ceil(curve.lifespan(level)), ceil(curve.erased_after(level))) for level in LIFESPANS],
    }
