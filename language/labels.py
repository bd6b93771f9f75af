"""The judgements that readers make of a line. `training/README.md` defines each one."""

from enum import StrEnum, auto


class Act(StrEnum):
    FACT = auto()
    EVENT = auto()
    STATE = auto()
    PLAN = auto()
    PROMISE = auto()
    ADVICE = auto()
    ASK = auto()
    CHAT = auto()
    JOKE = auto()
    WISH = auto()
    FORGET = auto()
    FIX = auto()


class Deed(StrEnum):
    """What a line does to the listener."""

    HELP = auto()
    GIFT = auto()
    CARE = auto()
    THANKS = auto()
    LOVE = auto()
    TRUST = auto()
    VOW = auto()
    RESCUE = auto()
    SORRY = auto()
    INSULT = auto()
    THREAT = auto()
    BETRAY = auto()
    LETDOWN = auto()


HOSTILE_DEEDS = frozenset({Deed.INSULT, Deed.THREAT, Deed.BETRAY, Deed.LETDOWN})


class Feeling(StrEnum):
    """The speaker's."""

    JOY = auto()
    PRIDE = auto()
    LOVE = auto()
    WORRY = auto()
    SAD = auto()
    ANGER = auto()
    ANNOY = auto()
    SHAME = auto()
    TIRED = auto()
    GRIEF = auto()


class Emotion(StrEnum):
    """The character's, on hearing it."""

    CALM = auto()
    INTERESTED = auto()
    GLAD = auto()
    PROUD = auto()
    WARM = auto()
    GRATEFUL = auto()
    MOVED = auto()
    RELIEVED = auto()
    CONCERNED = auto()
    WORRIED = auto()
    SAD = auto()
    HURT = auto()
    ANGRY = auto()
    AFRAID = auto()


class Topic(StrEnum):
    HEALTH = auto()
    MENTAL = auto()
    FAMILY = auto()
    ROMANCE = auto()
    SEX = auto()
    FRIENDS = auto()
    WORK = auto()
    STUDY = auto()
    MONEY = auto()
    RELIGION = auto()
    POLITICS = auto()
    CRIME = auto()
    DEATH = auto()
    FOOD = auto()
    HOME = auto()
    TRAVEL = auto()
    PETS = auto()
    SPORT = auto()
    ARTS = auto()
    GAMES = auto()
    WEATHER = auto()
    LOOKS = auto()
    COMBAT = auto()
    IDENTITY = auto()


class Slot(StrEnum):
    NAME = auto()
    NICKNAME = auto()
    AGE = auto()
    BIRTHDAY = auto()
    JOB = auto()
    SCHOOL = auto()
    HOME = auto()
    ORIGIN = auto()
    PARTNER = auto()
    FAMILY = auto()
    PET = auto()
    ALLERGY = auto()
    CONDITION = auto()
    FEAR = auto()
    DIET = auto()
    LIKE = auto()
    DISLIKE = auto()
    HABIT = auto()
    SKILL = auto()
    PROJECT = auto()
    BELIEF = auto()
    POSSESSION = auto()
    IDENTITY = auto()


class Intent(StrEnum):
    SMALL_TALK = auto()
    IDENTITY = auto()
    PERSONAL = auto()
    SORE_SPOT = auto()
    RECOLLECTION = auto()
    VAGUE = auto()
    FOLLOW_UP = auto()
    PROPOSAL = auto()
    OTHER = auto()


class Happening(StrEnum):
    """The kinds of memory that a line may seek, beside the slots of facts."""

    EVENT = auto()
    PLAN = auto()
    PROMISE = auto()
    ADVICE = auto()
    GIFT = auto()
    HELP = auto()
    QUARREL = auto()
    SECRET = auto()
