"""What holds for all eight rows of the Leader-Writer paper's table."""

import re

import pytest
import torch

from gistline.nets import NETS, recipe_of
from gistline.nets.base import LIKELIHOOD
from gistline.nets.folder import load_net
from gistline.nets.samples import encode, with_summary
from gistline.nets.vocabulary import SYMBOLS, Vocabulary

PUBLISHED_MILLIONS = dict(zip(NETS, (16, 17, 14, 17, 16, 17, 17, 17), strict=False))
every_net = pytest.mark.parametrize("name", PUBLISHED_MILLIONS)


@every_net
def test_overfits_and_reloads(name, overfitted, calls):
    trained, folder = overfitted(name)
    written = trained.write(call.dialogue for call in calls)
    expected = [call.references[0] for call in calls]
    if not trained.net.copies:  # identifiers are in no vocabulary
        expected = [re.sub(r" \S*\d+", "", text) for text in expected]
    assert [each.text for each in written] == expected
    assert load_net(folder).write(call.dialogue for call in calls) == written


@every_net
def test_agrees_batched_and_alone(name, overfitted, calls):
    trained, _ = overfitted(name)
    together = trained.write(call.dialogue for call in calls)
    for call, batched in zip(calls, together, strict=True):
        (alone,) = trained.write([call.dialogue])
        for ours, theirs in zip(alone.passages, batched.passages, strict=True):
            assert ours[:2] == theirs[:2]
            assert ours.doubts == pytest.approx(theirs.doubts, abs=1e-4)


@pytest.mark.parametrize("name", ["seq2seq", "seq2seq-attention", "transformer", "hierarchical-transformer"])
def test_cached_search_gives_the_probabilities_of_the_training_pass(name, overfitted, calls):
    net = overfitted(name)[0].net
    sample = encode(calls[2].dialogue, net.vocabulary)
    (passage,) = net.write([sample])[0].passages
    labelled = with_summary(sample, [(None, passage.text)], net.vocabulary)
    total = net.loss([labelled], LIKELIHOOD).item() * len(labelled.summary)
    assert 0 <= total - sum(passage.doubts) < 0.05  # the stop symbol's doubt


@every_net
def test_paper_size_is_within_15_percent(name):
    recipe = recipe_of(name)
    vocabulary = Vocabulary(SYMBOLS + ("word",) * (23_950 - len(SYMBOLS)), keys=("key",) * 51)
    with torch.device("meta"):
        net = recipe.build(recipe.presets["paper"], vocabulary)
    assert net.size / 1e6 == pytest.approx(PUBLISHED_MILLIONS[name], rel=0.15)
