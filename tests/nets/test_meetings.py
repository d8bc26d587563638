import json
import math
from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from gistline.dialogue import Dialogue, Look, Turn
from gistline.evaluation.example import Example
from gistline.nets import recipe_of
from gistline.nets.base import LIKELIHOOD
from gistline.nets.folder import load_net
from gistline.nets.meetings import inputs, topicseg
from gistline.nets.samples import encode, with_summary
from gistline.nets.search import Search
from gistline.nets.vocabulary import SYMBOLS, Vocabulary
from gistline.training.own_net import train_net
from gistline.training.trainer import Budget

TINY = replace(
    recipe_of("topicseg").presets["small"],
    width=24,
    embedding=16,
    encoder=8,
    dropout=0,
    learning_rate=0.015,
    batch=2,
    search=Search(beam=2, longest=20, block_trigrams=True),
)
WORDS = ["case", "price", "chip", "red"]


def untrained(name):
    torch.manual_seed(0)
    net = recipe_of(name).build(TINY, Vocabulary((*SYMBOLS, *WORDS))).eval().requires_grad_(False)
    for weights in net.parameters():
        weights.normal_(std=0.5)
    return net


def turn(speaker, text, gaze=None):
    focus = () if gaze is None else (Look("Zoe", speaker, gaze), Look("Zoe", "table", 1 - gaze))
    return Turn(speaker, text, focus=focus)


def by_word(encoded, padded):
    """From the blocks' order to the meeting's, without the padding."""
    blocks = encoded.memory.meeting.blocks
    real = torch.cat([block.rows.mask.flatten() for block in blocks])
    return padded[real][torch.cat([block.tokens for block in blocks]).argsort()]


def softmax(scores):
    return [math.exp(score) / sum(map(math.exp, scores)) for score in scores]


@pytest.mark.parametrize("name", ["topicseg-vfoa", "topicseg-vfoa-literal"])
def test_attention_matches_the_papers_equations_worked_one_by_one(name, monkeypatch):
    monkeypatch.setattr(inputs, "_BLOCK", 6)
    net, gaze = untrained(name), [0.25, None, 1.0]
    turns = map(turn, "ABA", ["case price chip", "red", "chip red"], gaze)
    encoded = net.encode(encode(Dialogue(tuple(turns)), net.vocabulary), starts=[0, 2])
    layers, d = net.attention, torch.randn(TINY.width)
    (w_w, w_u, w_s), (d1, d2, d3), (v1, v2, v3) = layers.words.weight.chunk(3), layers.states(d).chunk(3), layers.v
    words, features = by_word(encoded, encoded.words).split([4, 2, 3]), layers.features(encoded.memory.meeting.features)
    segments, literal = [[0, 1], [2]], name.endswith("literal")

    def weighted(scores, vectors):
        return sum(share * vector for share, vector in zip(softmax(scores), vectors, strict=True))

    e = [[float(v1 @ (d1 + w_w @ w + features[k]).tanh()) for w in words[k]] for k in range(3)]
    u = list(map(weighted, e, words))
    e1 = [float(v2 @ (d2 + w_u @ u[k]).tanh()) for k in range(3)]
    for k, g in enumerate(gaze):
        if g is not None:
            e1[k] = e1[k] * g if literal else e1[k] + math.log1p(math.exp(layers.gaze)) * g
    c = [weighted([e1[k] for k in members], [u[k] for k in members]) for members in segments]
    e2 = [float(v3 @ (d3 + w_s @ vector).tanh()) for vector in c]
    places = [(q, members, k, j) for q, members in enumerate(segments) for k in members for j in range(len(e[k]))]
    expected = (
        softmax([e[k][j] * e1[k] * e2[q] for q, _, k, j in places])
        if literal
        else [
            softmax(e[k])[j] * softmax([e1[m] for m in members])[members.index(k)] * softmax(e2)[q]
            for q, members, k, j in places
        ]
    )
    assert by_word(encoded, layers(encoded.memory, d[None])[0]).tolist() == pytest.approx(expected, abs=1e-5)


TURNS = st.builds(
    turn,
    st.sampled_from("BCDEFGHIJKL"),  # more people than there are seats
    st.lists(st.sampled_from([*WORDS, "unseen"]), max_size=9).map(" ".join),
    st.none() | st.floats(0, 1),
)
MEETINGS = st.lists(TURNS, max_size=14).map(lambda turns: Dialogue((turn("A", "red"), *turns)))


@settings(max_examples=25)
@given(MEETINGS, st.sampled_from(["topicseg", "topicseg-vfoa", "topicseg-vfoa-literal"]))
def test_attention_sums_to_one_and_segments_cover_the_meeting(dialogue, name):
    net = untrained(name)
    encoded = net.encode(sample := encode(dialogue, net.vocabulary))
    attention = by_word(encoded, net.attention(encoded.memory, torch.randn(3, TINY.width)).T)
    assert attention.sum(0).tolist() == pytest.approx([1] * 3, abs=1e-5)
    lengths = encoded.memory.segments.lengths
    assert (encoded.starts[0], lengths.min() > 0, lengths.sum()) == (0, True, len(sample.utterances))


@settings(max_examples=25)
@given(MEETINGS, st.floats(0, 1), st.floats(0, 1))
def test_more_gaze_never_lowers_an_utterances_share_of_its_segment(dialogue, first, second):
    net = untrained("topicseg-vfoa")
    encoded, states = net.encode(encode(dialogue, net.vocabulary), starts=[0]), torch.randn(3, TINY.width)
    shares = []
    for gaze in sorted([first, second]):
        encoded.memory.meeting.gaze[0] = gaze
        shares.append(by_word(encoded, net.attention(encoded.memory, states).T)[:2].sum(0))
    assert (shares[1] >= shares[0] - 1e-6).all()


def sample_for(net, gaze):
    dialogue = Dialogue((turn("A", "red case", gaze), turn("B", "chip price")))
    return with_summary(encode(dialogue, net.vocabulary), [(None, "red chip case price")], net.vocabulary)


@pytest.mark.parametrize(("name", "matters"), [("topicseg", False), ("topicseg-vfoa", True)])
def test_only_the_vfoa_net_sees_focus(name, matters):
    net = untrained(name)
    assert (net.loss([sample_for(net, 1.0)], LIKELIHOOD) != net.loss([sample_for(net, None)], LIKELIHOOD)) == matters


def test_saving_memory_changes_no_gradient(monkeypatch):
    gradients = []
    for floats in (10**9, 1):
        monkeypatch.setattr(topicseg, "_AT_ONCE", floats)
        net = untrained("topicseg-vfoa").requires_grad_()
        net.loss([sample_for(net, 0.5)], LIKELIHOOD).backward()
        gradients.append(torch.cat([weights.grad.flatten() for weights in net.parameters()]))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def meeting(lines, summary, topics):
    turns = (turn(*line.split(": "), gaze=place % 2) for place, line in enumerate(lines))
    return Example(Dialogue(tuple(turns)), "meeting", (summary,), topics=dict.fromkeys(topics, ""))


TAUGHT = [
    meeting(
        [
            "Ana: The case is too heavy.",
            "Raj: We can make it of rubber.",
            "Ana: Next, the price.",
            "Mei: It is 125 euros.",
        ],
        "They chose rubber for 125 euros.",
        [0, 2],
    ),
    meeting(
        ["Raj: Hello to all of you.", "Mei: We need a new chip.", "Raj: I agree with that."],
        "They want another chip.",
        [0, 1],
    ),
]


@pytest.mark.parametrize("name", ["pgn", "topicseg-vfoa", "topicseg-vfoa-literal"])
def test_a_net_overfits_reloads_and_agrees_batched_and_alone(name, tmp_path, command):
    trained = train_net(name, TAUGHT, tmp_path / "net", Budget(steps=100), settings=TINY, report=lambda line: None)
    dialogues = [example.dialogue for example in TAUGHT]
    written = trained.write(dialogues)
    assert [each.text for each in written] == [example.references[0] for example in TAUGHT]
    assert [list(each.topics) for each in written] == [[] if name == "pgn" else list(e.topics) for e in TAUGHT]
    reloaded = load_net(tmp_path / "net")
    assert reloaded.write(dialogues) == written
    assert [reloaded.write([dialogue])[0].text for dialogue in dialogues] == [each.text for each in written]

    (tmp_path / "talk.txt").write_text("".join(f"{each.speaker}: {each.text}\n" for each in dialogues[0].turns))
    status, out, _ = command(tmp_path / "talk.txt", "--engine", tmp_path / "net", "--format", "json")
    summary = json.loads(out)
    assert (status, summary["made_with"]["engine"]) == (0, name)
    assert "125 euros" in summary["text"]
