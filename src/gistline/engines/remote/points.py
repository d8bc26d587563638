"""From a reply's sentences to draft points: which are worth checking, under which key, and from which utterances."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gistline.engines.base import DraftPoint
from gistline.engines.remote.completion import Completion, Failure, Fault
from gistline.engines.remote.languages import Language
from gistline.engines.remote.prompts import Line, Task
from gistline.engines.remote.replies import Sentence, parse
from gistline.evidence.quotation import quotation
from gistline.plan.filing import key_odds, refiled
from gistline.plan.planner import Plan
from gistline.summary import ACTION
from gistline.templates import OVERVIEW, TOPIC
from gistline.text.language import detect_language
from gistline.text.sentences import sentence_spans
from gistline.text.words import content_stems, words

# A summary has no "I": this is a refusal, a greeting, or a speaker's words gone wrong.
_OWN_VOICE = re.compile(r"(?:I|As an AI|Sorry|Sure|Here (?:is|are)|Here['’]s|Let me know)\b(?![-/])")
_ENOUGH_WORDS = 12  # to tell a language


@dataclass(frozen=True)
class Reading:
    """One request's lines and task, by which its reply is understood."""

    plan: Plan
    lines: Sequence[Line]
    task: Task
    language: Language
    translated: bool

    @cached_property
    def _window(self) -> list[int]:
        return sorted({index for line in self.lines for index in line.sources})

    @cached_property
    def _stems(self) -> frozenset[str]:
        return content_stems(" ".join(line.text for line in self.lines))

    def understand(self, completion: Completion) -> tuple[list[DraftPoint], list[str]]:
        """The points and the titles, or a Failure that says why there are none."""
        text = _before_cut(completion.text) if completion.is_cut_off else completion.text
        notes = parse(text, self.task.points, english=self.language.code == "en")
        if self._is_wrong_language(notes.sentences):
            raise Failure(Fault.WRONG_LANGUAGE)
        points = list(self._points(notes.sentences, completion))
        # One label with "none" behind it does not excuse notes that are of no use.
        is_empty = self.task.may_be_empty and notes.says_nothing and (self.task.key or not notes.sentences)
        if not (points or is_empty):
            raise Failure(Fault.MALFORMED if completion.text else Fault.EMPTY)
        return points, notes.titles

    def _is_wrong_language(self, sentences: Sequence[Sentence]) -> bool:
        """Models slip into English or the conversation's language. Any other verdict may be the identifier's slip."""
        slips = {"en", self.plan.language} - {self.language.code}
        written = words(self.plan.transcript.cast.without_names(" ".join(sentence.text for sentence in sentences)))
        return bool(slips) and len(written) >= _ENOUGH_WORDS and detect_language(written) in slips

    def _points(self, sentences: Sequence[Sentence], completion: Completion) -> Iterator[DraftPoint]:
        transcript = self.plan.transcript
        spoken = {transcript[index].words: index for index in self._window}
        # A few of the speakers' own words may be an answer or a brief. A whole stretch of them is an echo.
        is_pointed = self.task.key and len(sentences) <= 3
        for sentence in dict.fromkeys(sentences):
            prefix, colon, rest = sentence.text.partition(": ")
            is_speech = colon and not words(transcript.cast.without_names(prefix))
            if colon and not (is_speech or sentence.key or self.task.key or " " in prefix):  # an invented label
                sentence = replace(sentence, text=rest)
            said = rest if is_speech else sentence.text
            if (copied := spoken.get(tuple(words(said)))) is not None:
                if key := self.task.key if is_pointed else sentence.key:
                    yield DraftPoint(key, *quotation(transcript, copied), quoted=True)
            elif (sentence.key or not is_speech) and not self._is_aside(said):
                key, sources = self.task.key or self._key(sentence), self._sources(sentence)
                if key and sources:
                    doubts = completion.doubts_in(sentence.text)
                    yield DraftPoint(key, _stopped(sentence.text), sources, gist=self._is_gist(sentence), doubts=doubts)

    def _is_aside(self, text: str) -> bool:
        is_echo = any(words(text) == words(point.description) for point in self.task.points)
        return is_echo or (self.language.code == "en" and _OWN_VOICE.match(text) is not None)

    def _is_gist(self, sentence: Sentence) -> bool:
        """Where topics have a key of their own, the overview only says what the talk is about."""
        return self.task.gist or (sentence.key == OVERVIEW and TOPIC in self.plan.template.keys)

    def _sources(self, sentence: Sentence) -> list[int]:
        """None, if the sentence is not about these lines."""
        if not self.translated:
            stems = content_stems(sentence.text)
            # A note with no label must show by its words that it is one.
            needed = 1 if sentence.key or self.task.key else max(2, len(stems) / 2)
            return self._window if len(stems & self._stems) >= needed else []
        cited = [self.lines[number - 1] for number in sentence.cited if 0 < number <= len(self.lines)]
        sources = {index for line in cited for index in line.sources}
        if not sources and self.task.gist:  # no line in particular bears out what the talk is about
            sources = set(self._window)
        return sorted(sources, key=lambda index: (-self.plan.weights[index], index))

    def _key(self, sentence: Sentence) -> str | None:
        """The trained filing, which knows only English, finds a missing label and corrects a task that is none."""
        template = replace(self.plan.template, points=self.task.points)
        is_english = self.language.code == "en"
        if sentence.key:
            is_task = is_english and sentence.key == ACTION
            return refiled(ACTION, sentence.text, template, self.plan.transcript.cast) if is_task else sentence.key
        if not self.plan.is_general:
            return None
        odds = key_odds(sentence.text, template) if is_english else {}
        return max(odds, key=odds.__getitem__, default=OVERVIEW)


def _stopped(sentence: str) -> str:
    """Notes often lack the full stop that Latin, Greek and Cyrillic writing has."""
    is_european = all(sign < "\u0530" for sign in sentence if sign.isalpha())
    return f"{sentence}." if is_european and sentence[-1].isalnum() else sentence


def _before_cut(text: str) -> str:
    """A model that had begun to repeat itself had nothing more to say. From any other, something is missing."""
    whole = list(sentence_spans(text))[:-1]
    counts = Counter(text[start:end] for start, end in whole)
    if not any(count > 2 and words(sentence) for sentence, count in counts.items()):
        raise Failure(Fault.CUT_OFF)
    return text[: whole[-1][1]]
