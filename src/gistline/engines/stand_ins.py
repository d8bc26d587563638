"""Getting names and codes through a tokenizer that lacks most of the world's letters."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count

from anyascii import anyascii

from gistline.engines.prompts import TOPIC_MARK
from gistline.text.names import whole_words
from gistline.text.words import UNSPACED
from gistline.transcript import Transcript

_SAFE = r" !-;=-\[\]_a-z|£€°éèàâçêîôùûäöüßáóÉÜ"  # all in the T5 vocabulary, and unchanged by it
_UNSAFE = re.compile(f"[^{_SAFE}]")
_WORD = re.compile(rf"[{UNSPACED}]+|(?:[^\W{UNSPACED}]|[\u0300-\u036f\u0900-\u0dff¥₹₩₽₺₪₦₱₫฿¢])+")
_CODE_NAME = re.compile(r"[\d#]|^[A-Za-z]$")
_LINK = re.compile(r"https?://\S{12,}[^\s.,;!?)]")
_ATTACHMENT = re.compile(r"<(?:file_)?(\w+)>")
_LESS_THAN = re.compile(r"(?<!\w)<(?= ?\d)(?!3\b)")
_SIGNS = str.maketrans(
    {
        "👍": " ok ",
        "👌": " ok ",
        "✅": " ok ",
        "👎": " no ",
        "~": " about ",
        "≤": " at most ",
        "≥": " at least ",
    }
    | {sign: anyascii(sign) for sign in "‘’“”–—−…×→"}
)
_SPARE_NAMES = ("Alex", "Sam", "Robin", "Jamie", "Morgan", "Taylor", "Jordan", "Casey", "Kim", "Lee")


class StandIns:
    """Swaps what the writer cannot spell for what it can, and back again, within one dialogue."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._originals: dict[str, str] = {}
        self._swaps: dict[str, str] = {}
        names = transcript.cast.names.values()
        self._taken = {word for name in names for word in name.casefold().split()}
        self._taken.update(chain.from_iterable(utterance.words for utterance in transcript.utterances))
        # The writer treats "Alex" as a person far more surely than "SPEAKER_00" or "B".
        self._codes = {
            name: self._swap(name, chain(_SPARE_NAMES, _numbered("Guest"))) for name in names if _CODE_NAME.search(name)
        }
        self._code = re.compile(whole_words([name for name in self._codes if len(name) > 2]))

    def passage(self, *topics: Sequence[int]) -> str:
        """The utterances as the writer reads them, with a mark between topics."""
        return f"\n{TOPIC_MARK} ".join(
            "\n".join(self._line(*line) for line in self._transcript.lines(topic)) for topic in topics
        )

    def hide(self, text: str) -> str:
        if self._codes:
            text = self._code.sub(lambda match: self._codes[match[0]], text)
        text = _LINK.sub(lambda match: self._swap(match[0], _numbered("link")), text)
        if _UNSAFE.search(text):
            text = _ATTACHMENT.sub(r"(\1)", text)
            text = _WORD.sub(self._spellable, _LESS_THAN.sub("under ", text).translate(_SIGNS))
            text = " ".join(_UNSAFE.sub(" ", text).split())
        return text

    def restore(self, text: str) -> str:
        if not self._originals:
            return text
        return re.sub(whole_words(list(self._originals)), lambda match: self._originals[match[0]], text)

    def _line(self, speaker: str | None, text: str) -> str:
        if speaker is None:
            return self.hide(text)
        name = self._transcript.cast.names[speaker]
        return f"{self._codes.get(name) or self.hide(name)}: {self.hide(text)}"

    def _spellable(self, match: re.Match[str]) -> str:
        word = match[0]
        if not _UNSAFE.search(word):
            return word
        latin = re.sub(r"\W", "", anyascii(word)) or "x"
        return self._swap(word, chain([latin], _numbered(latin)))

    def _swap(self, original: str, candidates: Iterable[str]) -> str:
        if original not in self._swaps:
            stand_in = next(name for name in candidates if name.casefold() not in self._taken)
            self._taken.add(stand_in.casefold())
            self._swaps[original], self._originals[stand_in] = stand_in, original
        return self._swaps[original]


def _numbered(word: str) -> Iterable[str]:
    return (f"{word}{number}" for number in count(1))
