"""A second round for short conversations: the marks say what a summary lacks, and the writer is asked for just that."""

from collections.abc import Iterator, Sequence

from gistline.engines import prompts
from gistline.engines.base import Draft, DraftPoint
from gistline.engines.stand_ins import StandIns
from gistline.plan.actions import tasks
from gistline.plan.filing import key_odds, refiled
from gistline.plan.omissions import Omissions
from gistline.runtime.model import Model, Reply
from gistline.summary import ACTION

_LACKING = 0.15  # the least chance that an utterance adds something
_MOST = 3  # sentences
_CUE = 2  # words


def additions(model: Model, summaries: Sequence[tuple[Omissions, list[str]]]) -> list[Draft]:
    """For each summary so far, further sentences, which are yet to be checked."""
    drafts = [Draft(marks=dict(omissions.marks)) for omissions, _ in summaries]
    asked = []
    for (omissions, told), draft in zip(summaries, drafts, strict=True):
        plan = omissions.plan
        if omissions.marks and plan.takes_additions:
            stand_ins = StandIns(plan.transcript)
            if cues := [stand_ins.hide(cue) for cue in _cues(omissions, told)]:
                passage = stand_ins.passage(range(len(plan.transcript)))
                asked.append((prompts.notes(passage, dict.fromkeys(cues, "")), draft, omissions, cues, stand_ins))
    replies = model.generate([prompt for prompt, *_ in asked])
    for (_, draft, omissions, cues, stand_ins), reply in zip(asked, replies, strict=True):
        draft.points += _points(reply, omissions, cues, stand_ins)
    return drafts


def _cues(omissions: Omissions, told: list[str]) -> list[str]:
    """The most wanted words of the utterances that add most, in the order of the conversation."""
    transcript, told = omissions.plan.transcript, list(told)
    everything = list(range(len(transcript)))
    cues = {}
    for _ in range(_MOST):
        chances = omissions.chances(told, everything)
        if chances[index := int(chances.argmax())] >= _LACKING:
            lacking = omissions.lacking(told, index)
            cues[index] = prompts.cue(transcript[index].text, set(sorted(lacking, key=lacking.__getitem__)[-_CUE:]))
            told.append(transcript[index].text)
    return [cue for _, cue in sorted(cues.items()) if cue]


def _points(reply: Reply, omissions: Omissions, cues: list[str], stand_ins: StandIns) -> Iterator[DraftPoint]:
    template, transcript = omissions.plan.template, omissions.plan.transcript
    for _, text in prompts.parse_notes(reply.text, cues)[1]:
        odds = key_odds(sentence := stand_ins.restore(text), template)
        key = template.for_a_part(refiled(max(odds, key=odds.__getitem__), sentence, template, transcript.cast))
        for part in tasks(text) if key == ACTION else [text]:
            if ": " not in part:  # or it holds a misspelt cue
                yield DraftPoint(key, stand_ins.restore(part), range(len(transcript)), doubts=reply.doubts_in(part))
