"""Applies the rule table to a visit."""

from dataclasses import dataclass
from typing import get_args

from woundgauge.healing.answers import Answer
from woundgauge.healing.observation import Observation
from woundgauge.healing.rules import RULES, VERSION, Debridement, Rule, Signs, Urgency
from woundgauge.healing.visits import Course

_WORDS = {
    "routine": "Routine review.",
    "undetermined": "An early review cannot be ruled out until the missing answers are given.",
    "prompt": "Prompt review.",
    "urgent": "Urgent review.",
    "cannot_tell": "No advice on debridement until the missing answers are given.",
    "not_needed": "Debridement is not needed.",
    "not_advised": "Debridement is not advised.",
    "dressings": "Continue with dressings, and look at the non-viable tissue again next time.",
    "consider": "Consider debridement.",
    "surgical": "Refer for surgical debridement.",
}
_WITHHOLDING = ("not_needed", "not_advised")
Outcomes = dict[Rule, Answer]


@dataclass(frozen=True)
class FiredRule:
    id: str
    text: str
    provisional: bool


@dataclass(frozen=True)
class Advice:
    urgency: Urgency
    debridement: Debridement
    summary: str
    rules: list[FiredRule]
    missing: list[str]
    rules_version: str = VERSION


def advise(course: Course, seen: Observation) -> tuple[Advice, Advice]:
    """The advice, and what it would be if the investigational surfaces were confirmed."""
    firm, provisional = (_outcomes(Signs(course, view)) for view in (seen.confirmed(), seen))
    # An investigational surface may raise a review, and never lowers one.
    reviews = {r: a if r.urgency and a.value else firm[r] for r, a in provisional.items()}
    urgency = _urgency(reviews)

    def advice(outcomes: Outcomes, listed: Outcomes) -> Advice:
        debridement = _debridement(outcomes)
        fired = [
            FiredRule(rule.id, rule.text, not firm[rule].value)
            for rule, answer in listed.items()
            if answer.value
        ]
        missing = dict.fromkeys(
            field
            for rule, answer in outcomes.items()
            if rule.urgency or debridement != "not_needed"
            for field in answer.missing
        )
        summary = f"{_WORDS[urgency]} {_WORDS[debridement]}"
        return Advice(urgency, debridement, summary, fired, list(missing))

    return advice(firm, reviews), advice(provisional, provisional)


def _outcomes(signs: Signs) -> Outcomes:
    return {rule: rule.holds(signs) for rule in RULES}


def _urgency(outcomes: Outcomes) -> Urgency:
    levels: list[Urgency] = ["routine"]
    for rule, answer in outcomes.items():
        if rule.urgency and answer.value is not False:
            levels.append(rule.urgency if answer.value else "undetermined")
    return max(levels, key=get_args(Urgency).index)


def _debridement(outcomes: Outcomes) -> Debridement:
    """The first rule that fires decides. To treat, every rule above it must be ruled out."""
    undecided = False
    for rule, answer in outcomes.items():
        if rule.debridement:
            if answer.value and (rule.debridement in _WITHHOLDING or not undecided):
                return rule.debridement
            undecided |= answer.value is None
    return "cannot_tell"
