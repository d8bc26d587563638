"""A seeded simulator of support calls. Each split has its own wording and its own identifiers."""

import random
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

from gistline.dialogue import Dialogue, Turn
from gistline.evaluation.example import Example, LabelledPoint

RULES = Path(__file__).with_name("rules.toml")
IDENTIFIERS = ("order", "account", "tracking", "voucher", "ticket", "phone", "email")
WORDINGS = {"train": slice(0, 3), "validation": slice(3, 4), "test": slice(4, 5)}


class Problem(NamedTuple):
    checks: tuple[str, ...]
    solutions: tuple[str, ...]


_PROBLEMS = {
    "late": Problem(("shipping_status",), ("refund", "replacement", "voucher")),
    "damaged": Problem(("evidence_request",), ("refund", "replacement", "repair", "voucher")),
    "wrong": Problem(("evidence_request", "policy"), ("refund", "replacement", "voucher")),
    "charge": Problem(("evidence_request",), ("refund", "voucher")),
    "faulty": Problem(("troubleshooting",), ("repair", "replacement", "refund")),
    "return": Problem(("membership", "policy"), ("refund", "voucher")),
    "login": Problem(("troubleshooting",), ("reset",)),
}
_FOLLOW_UPS = {
    "refund": "refund_details",
    "replacement": "tracking",
    "voucher": "voucher_code",
    "repair": "appointment",
    "reset": "link_sent",
}
_ASIDES = ("address_update", "payment_update", "unsubscribe", "suggestion", "promotion")
_IDLE = ("small_talk-weather", "small_talk-aside", "hold")
_OPENERS = ("Okay.", "Right.", "So.", "Listen.", "Hm, okay.", "Look.", *[""] * 14)
_DAYS = "Monday, Tuesday, Wednesday, Thursday, Friday, Saturday"
_PRODUCTS = (
    "kettle, laptop, printer, desk lamp, blender, router, camera, coffee machine, speaker, heater, tablet, drill"
)
_METHODS = "credit card, debit card, wallet, gift card"
_CHOICES = {
    "agent": "Maja, Tom, Priya, Chen, Lucia, Omar",
    "city": "Leeds, Denver, Austin, Dublin, Perth, Calgary",
    "event": "birthday, wedding, trip, deadline",
    "tier": "gold, silver, bronze",
    "proof": "photo, video, screenshot",
    "step": "restart it, update the software, clear the cache, reconnect the cable",
    "team": "billing, logistics, technical, retention",
    "idea": "longer opening hours, better packaging, a simpler website, weekend deliveries",
    "plan": "family, premium, student",
    "days": "7, 10, 14, 30",
    "stars": "1, 2, 3, 4, 5",
    "past_day": _DAYS,
}


class Call(NamedTuple):
    example: Example
    identifiers: tuple[str, ...]  # those in its summary


def simulate(count: int, split: str = "train", seed: int = 0) -> list[Call]:
    """A longer run starts with the same calls."""
    return [_call(random.Random(f"{seed} {split} {number}"), split, f"{split}-{number}") for number in range(count)]


@cache
def scenes() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("scenes.toml").read_text("utf-8"))


def _call(rng: random.Random, split: str, name: str) -> Call:
    facts = _facts(rng, list(WORDINGS).index(split))
    turns: list[Turn] = []
    points: list[LabelledPoint] = []
    for scene_name in _with_idle_talk(list(_story(rng)), rng):
        scene, first = scenes()[scene_name], len(turns)
        facts["step"] = rng.choice(_CHOICES["step"].split(", "))
        for speaker, wordings in scene.items():
            if speaker != "summary":
                wording = rng.choice(wordings[WORDINGS[split]])
                text = re.sub(r"\((.*?)\)", lambda choices: rng.choice(choices[1].split("|")), wording)
                turns.append(Turn(speaker.capitalize(), f"{rng.choice(_OPENERS)} {text.format_map(facts)}".strip()))
        if "summary" in scene:
            key = scene_name.partition("-")[0]
            points.append(LabelledPoint(key, scene["summary"].format_map(facts), tuple(range(first, len(turns)))))
    summary = " ".join(point.text for point in points)
    example = Example(Dialogue(tuple(turns), name), "support", (summary,), points=tuple(points))
    return Call(example, tuple(facts[slot] for slot in IDENTIFIERS if facts[slot] in summary))


def _story(rng: random.Random) -> Iterator[str]:
    """The scenes that the summary tells of, in order."""
    problem = rng.choice(list(_PROBLEMS))
    yield f"question_description-{problem}"
    yield from _some(rng, ("previous_contact", "urgency"), 0.15)
    if rng.random() < 0.05:
        yield from ("identity_unverified", "need_call_back", "end")
        return
    opening = _some(rng, ("identity_verified",), 0.4)
    if problem != "login":
        opening += _some(rng, ("order_located-corrected" if rng.random() < 0.2 else "order_located-plain",), 0.7)
    yield from rng.sample(opening, len(opening))
    checks = list(_checks(rng, _PROBLEMS[problem]))
    yield from checks
    if "fix_worked" not in checks:
        yield from _some(rng, ("acknowledgement",), 0.2)
        yield from _bargaining(rng, _PROBLEMS[problem])
    yield from _some(rng, (*_ASIDES, "rating"), 0.1)
    yield "disconnected" if rng.random() < 0.1 else "end"


def _checks(rng: random.Random, problem: Problem) -> Iterator[str]:
    for check in _some(rng, problem.checks, 0.6):
        yield check
        if check == "evidence_request":
            yield rng.choice(("evidence_received", "evidence_missing"))
        elif check == "troubleshooting":
            yield from ("fix_failed", check) if rng.random() < 0.3 else ()
            yield rng.choice(("fix_worked", "fix_failed", "fix_failed"))


def _bargaining(rng: random.Random, problem: Problem) -> Iterator[str]:
    offers = rng.sample(problem.solutions, rng.randint(1, min(3, len(problem.solutions))))
    if len(offers) > 1 and rng.random() < 0.3:
        offers.append(offers[0])  # the agent comes back to an offer that was refused
    for offer in offers:
        yield f"solution-{offer}"
        if rng.random() < 0.45:
            yield from ("user_approval", _FOLLOW_UPS[offer])
            return
        yield "user_disapproval"
    yield from _some(rng, ("complaint", "threat_to_leave"), 0.25)
    yield "escalation"
    yield from _some(rng, ("ticket", "need_call_back"), 0.6)


def _with_idle_talk(story: list[str], rng: random.Random) -> Iterator[str]:
    yield "greeting"
    for scene in story:
        yield from _some(rng, _IDLE, 0.04)
        yield scene


def _some(rng: random.Random, scenes: tuple[str, ...], chance: float) -> list[str]:
    """Each with that chance, in any order."""
    return [scene for scene in rng.sample(scenes, len(scenes)) if rng.random() < chance]


def _facts(rng: random.Random, split: int) -> dict[str, str]:
    def digits(count: int) -> str:
        """The remainder by three tells the split, so no identifier is in two."""
        return str(rng.randrange(10 ** (count - 1) // 3 + 1, 10**count // 3) * 3 + split)

    facts = {slot: rng.choice(choices.split(", ")) for slot, choices in _CHOICES.items()}
    for slot, choices in (("product", _PRODUCTS), ("method", _METHODS), ("day", _DAYS)):
        facts[slot], facts[f"other_{slot}"] = rng.sample(choices.split(", "), 2)
    for slot in ("account", "tracking", "voucher", "ticket"):  # of one shape, so only the context tells them apart
        facts[slot] = "".join(rng.choices(ascii_uppercase, k=2)) + rng.choice(("-", "")) + digits(rng.randint(4, 6))
    return facts | {
        "order": digits(7),
        "other_order": digits(7),
        "phone": f"555-{digits(4)}",
        "email": f"{rng.choice(('kim', 'ravi', 'noor', 'jo'))}{digits(3)}@example.com",
        "amount": f"${rng.randint(10, 400)}.{rng.choice(('00', '50', '99'))}",
        "percent": f"{rng.randint(2, 8) * 5}%",
        "time": f"{rng.randint(9, 17)}:{rng.choice(('00', '30'))}",
        "street": f"{rng.randint(100, 999)} {rng.choice(('Mill', 'Oak', 'Station', 'Harbour'))} Road",
    }
