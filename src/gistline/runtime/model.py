"""The writer model: text in, text out, in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gistline.errors import ModelError
from gistline.heads import softmax
from gistline.runtime.cache import cached_folder
from gistline.runtime.checkpoint import Checkpoint
from gistline.runtime.progress import Progress, silent

if TYPE_CHECKING:
    from gistline.runtime.network import Decoding, Network

_BATCH_TOKENS = 3000  # each takes 74 KB while its text is written
_MAX_OUTPUT = 400  # tokens; only a loop gets this far
_LOOP = 24  # tokens; the writer never has a reason to say so many twice
_PERSISTENCE = 2.0  # against the end of the text: greedy search stops early, and leaves points out
_START, _END, _UNKNOWN = 0, 1, 2


@dataclass(frozen=True)
class Reply:
    text: str
    doubts: Sequence[tuple[int, float]]  # for each token, where it ends in the text and its negative log probability

    def doubts_in(self, part: str) -> list[float]:
        start = self.text.lower().find(part.lower().removesuffix("."))  # it may have been cut from a sentence
        return [doubt for end, doubt in self.doubts if start < end <= start + len(part)]


class Model:
    """Downloads, converts and loads on first use."""

    def __init__(self, checkpoint: Checkpoint, progress: Progress = silent) -> None:
        self.checkpoint = checkpoint
        self.size = checkpoint.pretrained.size
        self._progress = progress

    def load(self) -> None:
        """Pay for the first use now."""
        self.chances(["Ready?"], "yes")

    def generate(self, prompts: Sequence[str]) -> list[Reply]:
        """Greedy replies."""
        replies: list[list[int]] = [[_START] for _ in prompts]
        doubts: list[list[float]] = [[] for _ in prompts]
        for writing, decoding in self._batches(prompts, "Writing"):
            while writing:
                logits = decoding.step([replies[place][-1] for place in writing])[:, : len(self._pieces)]
                logits[:, [_START, _UNKNOWN]] = -np.inf
                logits[:, _END] -= _PERSISTENCE
                surprises = -np.log(softmax(logits).max(axis=1))
                for row, token in reversed(list(enumerate(logits.argmax(axis=1).tolist()))):
                    (reply := replies[writing[row]]).append(token)
                    doubts[writing[row]].append(float(surprises[row]))
                    if token == _END or len(reply) > _MAX_OUTPUT or _is_looping(reply):
                        decoding.drop(row)
                        writing[row] = writing[-1]
                        writing.pop()
        return list(map(self._reply, replies, doubts))

    def chances(self, prompts: Sequence[str], word: str) -> list[float]:
        """For each prompt, the probability that the reply starts with `word`."""
        chances = np.zeros(len(prompts))
        for places, decoding in self._batches(prompts, "Checking"):
            chances[places] = softmax(decoding.step([_START] * len(places)))[:, self._pieces.encode(word)[0]]
        return list(map(float, chances))

    def _reply(self, tokens: list[int], doubts: list[float]) -> Reply:
        pieces = self._pieces.id_to_piece(tokens[1:-1])
        text = "".join(pieces).replace("▁", " ")
        if tokens[-1] != _END:  # half a sentence can say the opposite of the whole
            text = text[: text.rfind(". ") + 1]
        return Reply(text, list(zip(accumulate(map(len, pieces)), doubts, strict=False)))

    def _batches(self, prompts: Sequence[str], stage: str) -> "Iterator[tuple[list[int], Decoding]]":
        """Prompts of like length, so that little is spent on padding."""
        tokens = [self._pieces.encode(prompt, add_eos=True) for prompt in prompts]
        waiting = sorted(range(len(tokens)), key=lambda place: -len(tokens[place]))
        while waiting:
            self._progress(stage, len(tokens) - len(waiting), len(tokens))
            count = max(1, _BATCH_TOKENS // len(tokens[waiting[0]]))
            places, waiting = waiting[:count], waiting[count:]
            yield places, (decoding := self._network.start([tokens[place] for place in places]))
            decoding.release()
            self._progress(stage, len(tokens) - len(waiting), len(tokens))

    @cached_property
    def _folder(self) -> Path:
        def build(folder: Path) -> None:
            from gistline.runtime.convert import convert

            convert(self.checkpoint.base_folder(), self.checkpoint.adapter, folder)

        return cached_folder(self.checkpoint.cache_name, build)

    @cached_property
    def _pieces(self) -> Any:
        from sentencepiece import SentencePieceProcessor

        try:
            return SentencePieceProcessor(model_file=str(self._folder / "spiece.model"))
        except (OSError, RuntimeError) as error:
            raise self._damaged() from error

    @cached_property
    def _network(self) -> "Network":
        from gistline.runtime.network import Network

        folder = self._folder
        try:
            return Network(folder)
        except Exception as error:  # ONNX Runtime's errors have no common base
            raise self._damaged() from error

    def _damaged(self) -> ModelError:
        return ModelError(f"The model in {self._folder} is damaged. Delete that folder and it is made again.")


def _is_looping(reply: list[int]) -> bool:
    last = reply[-_LOOP:]
    return any(reply[at] == last[0] and reply[at : at + _LOOP] == last for at in range(len(reply) - _LOOP))
