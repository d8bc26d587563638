"""From a reply's sentences to draft points: which are worth checking, under which key, and from which utterances."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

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

    @property
    def sources(self) -> list[int]:
        return sorted({index for line in self.lines for index in line.sources})

    def understand(self, completion: Completion) -> tuple[list[DraftPoint], list[str]]:
        """The points and the titles, or a Failure that says why there are none."""
        text = _before_cut(completion.text) if completion.is_cut_off else completion.text
        reply = parse(text, self.task.points, english=self.language.code == "en")
        sentences = reply.sentences
        if self._is_wrong_language(sentences):
            raise Failure(Fault.WRONG_LANGUAGE)
        points = [
            point
            if point.quoted
            else replace(point, text=_stopped(point.text), doubts=completion.doubts_in(point.text))
            for point in self._points(sentences)
        ]
        if not points and not (self.task.may_be_empty and reply.says_nothing):
            raise Failure(Fault.MALFORMED if completion.text else Fault.EMPTY)
        return points, reply.titles

    def _is_wrong_language(self, sentences: Sequence[Sentence]) -> bool:
        """Models slip into English or the conversation's language. Any other verdict may be the identifier's slip."""
        slips = {"en", self.plan.language} - {self.language.code}
        written = words(self.plan.transcript.cast.without_names(" ".join(sentence.text for sentence in sentences)))
        return bool(slips) and len(written) >= _ENOUGH_WORDS and detect_language(written) in slips

    def _points(self, sentences: Sequence[Sentence]) -> Iterator[DraftPoint]:
        transcript, window = self.plan.transcript, self.sources
        spoken = {transcript[index].words: index for index in window}
        shown = content_stems(" ".join(line.text for line in self.lines))
        # A few of the speakers' own words may be an answer or a brief. A whole stretch of them is an echo.
        is_pointed = self.task.key and len(sentences) <= 3
        for sentence in dict.fromkeys(sentences):
            speaker, colon, rest = sentence.text.partition(": ")
            is_speech = bool(colon) and not words(transcript.cast.without_names(speaker))
            if colon and not (is_speech or sentence.key or self.task.key or " " in speaker):  # a label of its own
                sentence = replace(sentence, text=rest)
            said = rest if is_speech else sentence.text
            if (copied := spoken.get(tuple(words(said)))) is not None:
                if key := self.task.key if is_pointed else sentence.key:
                    yield DraftPoint(key, *quotation(transcript, copied), quoted=True)
            elif (sentence.key or not is_speech) and not self._is_aside(said):
                is_about = self._is_about(sentence, shown)
                sources = self._cited(sentence) if self.translated else window if is_about else []
                if sources and (key := self.task.key or self._key(sentence)):
                    yield DraftPoint(key, sentence.text, sources, gist=self._is_gist(sentence))

    def _is_aside(self, text: str) -> bool:
        is_echo = any(words(text) == words(point.description) for point in self.task.points)
        return is_echo or (self.language.code == "en" and _OWN_VOICE.match(text) is not None)

    def _is_about(self, sentence: Sentence, shown: frozenset[str]) -> bool:
        """A note with no label must show by its words that it is one."""
        stems = content_stems(sentence.text)
        return len(stems & shown) >= (1 if sentence.key or self.task.key else max(2, len(stems) / 2))

    def _is_gist(self, sentence: Sentence) -> bool:
        """Where topics have a key of their own, the overview only says what the talk is about."""
        return self.task.gist or (sentence.key == OVERVIEW and TOPIC in self.plan.template.keys)

    def _cited(self, sentence: Sentence) -> list[int]:
        cited = [self.lines[number - 1] for number in sentence.cited if 0 < number <= len(self.lines)]
        sources = list(dict.fromkeys(index for line in cited for index in line.sources))
        # No line in particular bears out what the talk is about.
        return sorted(sources or self.sources * self.task.gist, key=lambda index: -self.plan.weights[index])

    def _key(self, sentence: Sentence) -> str | None:
        """The trained filing, which knows only English, finds a missing label and corrects a task that is none."""
        template = replace(self.plan.template, points=self.task.points)
        is_english = self.language.code == "en"
        if sentence.key:
            return refiled(ACTION, sentence.text, template) if is_english and sentence.key == ACTION else sentence.key
        if not self.plan.is_general:
            return None
        odds = key_odds(sentence.text, template) if is_english else {}
        return max(odds, key=odds.__getitem__, default=OVERVIEW)


def _stopped(sentence: str) -> str:
    """Notes often lack a full stop. Not every script has this one."""
    return (
        f"{sentence}."
        if sentence[-1].isalnum() and max(filter(str.isalpha, sentence), default="") < "\u0530"
        else sentence
    )


def _before_cut(text: str) -> str:
    """A model that had begun to repeat itself had nothing more to say. From any other, something is missing."""
    whole = list(sentence_spans(text))[:-1]
    counts = Counter(text[start:end] for start, end in whole)
    if not any(count > 2 and words(sentence) for sentence, count in counts.items()):
        raise Failure(Fault.CUT_OFF)
    return text[: whole[-1][1]]
