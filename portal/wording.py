"""How the portal puts Jide's labels and numbers into words."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from characters.models import Language
from language.labels import Emotion
from memories.models import Bond, Task

LOCALES: dict[object, str] = {Language.CHINESE: "zh-hans", Language.ENGLISH: "en"}

# Fixed sentences, named in addresses and headers, so that no player's words travel there.
NOTICES = {
    "added": _("Added to the album."),
    "corrected": _("Corrected. Your wording is the one that counts."),
    "starred": _("Starred. It matters most, and will not fade."),
    "unstarred": _("Star removed."),
    "locked": _("Locked. It will not fade or be rewritten."),
    "unlocked": _("Unlocked."),
    "revived": _("Brought back."),
    "accepted": _("Updated."),
    "dismissed": _("Kept as it was."),
    "joke": _("Taken as a joke. Its effect is undone."),
    "erased": _("Deleted for good."),
    "saved": _("Saved."),
    "paused": _("Memory is paused."),
    "resumed": _("Memory is on again."),
    "blocked": _("That topic will not be remembered. Nothing stored matches it."),
    "unblocked": _("That topic can be remembered again."),
    "unmatched": _("Nothing stored matches that topic."),
    "unchosen": _("Choose something first."),
    "missing": _("That is no longer here."),
}

# Each band starts at its number.
WEIGHTS = (
    (1, _("A small thing")),
    (4, _("Worth remembering")),
    (7, _("Important")),
    (9, _("Unforgettable")),
)

# A part of a memory's importance, the size from which it is worth naming, and what it means.
REASONS = (
    ("consequence", 6, _("It makes a real difference.")),
    ("force", 0.3, _("There was strong feeling in it.")),
    ("concerns", 0.5, _("It is close to what %(name)s cares about.")),
    ("temperament", 0.3, _("%(name)s takes such things to heart.")),
    ("returns", 0.1, _("You have come back to it.")),
)

STANDING = {
    "familiarity": (
        (0, _("You have only just met.")),
        (4, _("You are getting to know each other.")),
        (20, _("You are familiar faces by now.")),
        (45, _("You know each other well.")),
        (75, _("You go back a long way.")),
    ),
    "trust": (
        (0, _("%(name)s is still finding out what you are like.")),
        (8, _("%(name)s is beginning to trust you.")),
        (30, _("%(name)s trusts you.")),
        (65, _("%(name)s trusts you deeply.")),
    ),
    "affinity": (
        (0, _("Things between you are polite.")),
        (8, _("%(name)s enjoys your company.")),
        (30, _("%(name)s is fond of you.")),
        (60, _("%(name)s holds you dear.")),
    ),
}

# Each completes "Marit felt …". Calm is left out, as there is nothing to tell.
EMOTIONS: dict[str, object] = {
    Emotion.INTERESTED: pgettext_lazy("felt", "curious"),
    Emotion.GLAD: pgettext_lazy("felt", "glad"),
    Emotion.PROUD: pgettext_lazy("felt", "proud"),
    Emotion.WARM: pgettext_lazy("felt", "touched"),
    Emotion.GRATEFUL: pgettext_lazy("felt", "grateful"),
    Emotion.MOVED: pgettext_lazy("felt", "moved"),
    Emotion.RELIEVED: pgettext_lazy("felt", "relieved"),
    Emotion.CONCERNED: pgettext_lazy("felt", "concerned"),
    Emotion.WORRIED: pgettext_lazy("felt", "worried"),
    Emotion.SAD: pgettext_lazy("felt", "sad"),
    Emotion.HURT: pgettext_lazy("felt", "hurt"),
    Emotion.ANGRY: pgettext_lazy("felt", "angry"),
    Emotion.AFRAID: pgettext_lazy("felt", "afraid"),
}

DEPTHS: dict[str, tuple[object, object]] = {
    Bond.Depth.MAJOR: (_("Only major things"), _("Big news, your name and your allergies. Everyday talk is let go.")),
    Bond.Depth.NORMAL: (pgettext_lazy("depth", "Normal"), _("What matters stays. Small things fade as you play on.")),
    Bond.Depth.DEEP: (pgettext_lazy("depth", "Deep"), _("Small things stay much longer too.")),
}

TASK_STATES: dict[str, object] = {
    Task.State.ACTIVE: pgettext_lazy("task", "Under way"),
    Task.State.PAUSED: pgettext_lazy("task", "On hold"),
    Task.State.DONE: pgettext_lazy("task", "Finished"),
    Task.State.CANCELLED: pgettext_lazy("task", "Called off"),
}
