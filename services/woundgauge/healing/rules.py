"""The rule table. It is this project's own, and awaits a clinician's approval.

Any change to a rule or a limit needs a new VERSION, and the same change in docs/healing.md.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from woundgauge.healing.answers import Answer
from woundgauge.healing.observation import Observation
from woundgauge.healing.visits import Course

VERSION = "1"
Urgency = Literal["routine", "undetermined", "prompt", "urgent"]  # rising
Debridement = Literal[
    "cannot_tell", "not_needed", "not_advised", "dressings", "consider", "surgical"
]


class Signs:
    """The answers that the rules are written in."""

    def __init__(self, course: Course, seen: Observation) -> None:
        clinical = seen.visit.clinical

        def asked(name: str, is_yes: Callable[..., bool] = bool) -> Answer:
            value = getattr(clinical, name)
            return Answer.to(
                seen.field(f"clinical.{name}"), None if value is None else is_yes(value)
            )

        def at(*sites: str) -> Answer:
            return Answer.to("site", None if course.site is None else course.site in sites)

        abnormal_temperature = asked("temperature_celsius", lambda t: not 36 <= t <= 38)
        abnormal_count = asked("white_cells_per_mm3", lambda n: not 4_000 <= n <= 12_000)
        self.systemic = abnormal_temperature | abnormal_count
        self.spreading = asked("spreading_redness") | asked("fluctuance")
        self.pus = asked("pus")
        self.any_infection = self.systemic | self.spreading | self.pus | asked("odour")
        self.bone = seen.shows("bone")
        self.non_viable = seen.shows("necrosis") | seen.shows("slough")
        self.stable_eschar = seen.shows("necrosis") & asked("dry_stable_eschar")
        self.heel = at("heel")
        implied = Answer(course.aetiology in ("diabetic_foot", "venous", "arterial"))
        self.leg_or_foot = at("heel", "foot", "leg") | implied
        self.poor_perfusion = asked("perfusion", lambda perfusion: perfusion == "poor")
        self.unknown_perfusion = Answer(clinical.perfusion is None)
        share = seen.tissues["granulation"].share_percent
        self.granulating = Answer.to(
            seen.field("findings.granulation_percent"), None if share is None else share >= 50
        )


@dataclass(frozen=True)
class Rule:
    id: str
    text: str
    holds: Callable[[Signs], Answer]
    urgency: Urgency | None = None
    debridement: Debridement | None = None


RULES = (
    Rule(
        "systemic-signs",
        "Temperature above 38 or below 36 °C, or white cells above 12,000 or below 4,000 per mm³",
        lambda signs: signs.systemic,
        urgency="urgent",
    ),
    Rule(
        "spreading-signs",
        "Spreading redness or fluctuance",
        lambda signs: signs.spreading,
        urgency="prompt",
    ),
    Rule("pus", "Pus", lambda signs: signs.pus, urgency="prompt"),
    Rule("visible-bone", "Visible bone", lambda signs: signs.bone, urgency="prompt"),
    Rule(
        "clean-bed",
        "Neither slough nor necrosis",
        lambda signs: ~signs.non_viable,
        debridement="not_needed",
    ),
    Rule(
        "stable-heel-eschar",
        "Dry, stable eschar on a heel",
        lambda signs: signs.heel & signs.stable_eschar,
        debridement="not_advised",
    ),
    Rule(
        "poor-perfusion",
        "A leg or foot whose perfusion is poor",
        lambda signs: signs.leg_or_foot & signs.poor_perfusion,
        debridement="not_advised",
    ),
    Rule(
        "unknown-perfusion",
        "A leg or foot whose perfusion is unknown",
        lambda signs: signs.leg_or_foot & signs.unknown_perfusion,
        debridement="not_advised",
    ),
    Rule(
        "infected-tissue",
        "Slough or necrosis, with systemic signs, spreading redness, fluctuance, pus or odour",
        lambda signs: signs.non_viable & signs.any_infection,
        urgency="prompt",
        debridement="surgical",
    ),
    Rule(
        "little-granulation",
        "Slough or necrosis, with granulation on less than half of the bed",
        lambda signs: signs.non_viable & ~signs.granulating,
        debridement="consider",
    ),
    Rule(
        "mostly-granulation",
        "Slough or necrosis, with granulation on half of the bed or more",
        lambda signs: signs.non_viable & signs.granulating,
        debridement="dressings",
    ),
)
