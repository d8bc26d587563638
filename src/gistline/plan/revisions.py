"""Finding the later utterance that corrects, cancels or reassigns an earlier one."""

from collections import Counter
from collections.abc import Iterable

from gistline.heads import Floats, head
from gistline.plan.salience import utterance_features
from gistline.transcript import Transcript

_THRESHOLD = 0.4
_MIN_SHARED = 0.75  # about one rare word
_MOMENT, _BARE = 5, 6  # utterances, and words
_COMMON = 40  # a stem said this often points at nothing in particular


def revision_chances(transcript: Transcript, indexes: Iterable[int]) -> Floats:
    return head("revision").chances(utterance_features(transcript, indexes))


def revisions(transcript: Transcript, chances: Floats) -> dict[int, list[int]]:
    """For each utterance that is revised, the utterances that do so, however much later."""
    found: dict[int, list[int]] = {}
    for later, chance in enumerate(chances):
        if chance < _THRESHOLD:
            continue
        # "Scratch that." and the new value are often two sentences of one turn.
        turn = transcript[later].turn
        rest = [i for i in range(max(later - 1, 0), min(later + 3, len(transcript))) if transcript[i].turn == turn]
        shared: Counter[int] = Counter()
        for word in sorted({word for index in rest for word in transcript[index].stems}):
            if len(places := transcript.places[word]) < _COMMON:
                shared.update({index: transcript.rarity(word) for index in places if transcript[index].turn < turn})
        best = [earlier for earlier, weight in shared.most_common(1) if weight >= _MIN_SHARED]
        for earlier in best or _own_last_value(transcript, later):
            found.setdefault(earlier, []).extend(rest)
    return found


def _own_last_value(transcript: Transcript, later: int) -> list[int]:
    """A bare new value ("ok, 6 then") shares no word with what it revises: its speaker's value of a moment ago."""

    def has_value(index: int) -> bool:
        return transcript[index].speaker == transcript[later].speaker and any(map(str.isdigit, transcript[index].text))

    recent = [index for index in range(max(0, later - _MOMENT), later) if has_value(index)]
    return recent[-1:] if has_value(later) and transcript[later].size <= _BARE else []
