from dataclasses import replace

import pytest
import torch

from gistline import Dialogue
from gistline.evaluation.example import Example
from gistline.nets import recipe_of
from gistline.nets.key_points import SUPPORT_RULES, load_rules
from gistline.nets.samples import encode, with_summary
from gistline.training.labelling import labelled, vocabulary_of
from gistline.training.own_net import train_net
from gistline.training.trainer import Budget

CALLS = {
    "Customer: My lamp AB-4471 is broken.\nAgent: I can send a voucher.\nCustomer: No thanks.\n"
    "Agent: Then I can send a refund.\nCustomer: Yes please.": (
        "The customer's lamp AB-4471 is broken. The agent offered a voucher. The customer refused. "
        "The agent offered a refund. The customer accepted."
    ),
    "Customer: Parcel 99120 is late.\nAgent: I will escalate this.": (
        "The customer's parcel 99120 is late. The case was escalated."
    ),
    "Agent: Hello.\nCustomer: I cannot log in to the app at all since this morning.\nAgent: I can send a link.": (
        "The customer cannot log in. The agent offered a link."
    ),
}


@pytest.fixture(scope="session")
def calls():
    return [Example(Dialogue.from_text(text), "support", (summary,)) for text, summary in CALLS.items()]


@pytest.fixture(scope="session")
def tiny():
    """A net's settings, for training in a second."""

    def settings(name, **changes):
        small = recipe_of(name).presets["small"]
        quick = {"width": 32, "word_dropout": 0, "warm_up": 5, "learning_rate": 2 * small.learning_rate}
        return replace(small, **quick | changes)

    return settings


@pytest.fixture(scope="session")
def overfitted(calls, tiny, tmp_path_factory):
    """The net that has learnt `calls` by heart, and its folder."""
    done = {}

    def train(name):
        if name not in done:
            folder = tmp_path_factory.mktemp(name)
            done[name] = train_net(name, calls, folder, Budget(steps=120), settings=tiny(name), report=str), folder
        return done[name]

    return train


@pytest.fixture
def fresh(calls, tiny):
    """An untrained net, and `calls` as its samples."""

    def build(name, **changes):
        recipe, rules = recipe_of(name), load_rules(SUPPORT_RULES)
        taught = [labelled(call, recipe, rules) for call in calls]
        vocabulary = vocabulary_of(taught, 100, rules.keys)
        torch.manual_seed(0)
        net = recipe.build(tiny(name, **changes), vocabulary).eval()
        return net, [with_summary(encode(t.dialogue, vocabulary), t.summaries[0], vocabulary) for t in taught]

    return build
