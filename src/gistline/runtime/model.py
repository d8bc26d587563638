"""The writer model: text in, text out, in batches."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gistline.errors import ModelError
from gistline.heads import Floats, softmax
from gistline.runtime.cache import cache_root, cached_folder
from gistline.runtime.checkpoint import Checkpoint
from gistline.runtime.greedy import END, START, Text, write
from gistline.runtime.hardware import PROVIDERS, Device, require_device
from gistline.runtime.marks import Spelling
from gistline.runtime.progress import Progress, silent

if TYPE_CHECKING:
    from gistline.runtime.network import Decoding, Network

_BATCH_TOKENS = 4400  # most meetings fit in one batch; each token takes 74 KB (large: 197) while its text is written


@dataclass(frozen=True)
class Reply:
    text: str
    doubts: Sequence[tuple[int, float]]  # for each token, where it ends in the text and its negative log probability

    def doubts_in(self, part: str) -> list[float]:
        start = self.text.lower().find(part.lower().removesuffix("."))  # it may have been cut from a sentence
        return [doubt for end, doubt in self.doubts if start < end <= start + len(part)]


@dataclass(frozen=True)
class MarkedReply(Reply):
    source: Spelling
    marks: Floats  # (tokens of the source, marks)


class Model:
    """Downloads, converts and loads on first use."""

    def __init__(self, checkpoint: Checkpoint, progress: Progress = silent, device: Device = "cpu") -> None:
        require_device(device)
        self.checkpoint = checkpoint
        self.size = checkpoint.pretrained.size
        self._progress, self._device = progress, device
        self._is_quantized = device == "cpu"  # our int8 product has no CUDA kernel
        self._loading: Future[Network] | None = None

    def load(self) -> None:
        """Pay for the first use now."""
        self.chances(["Ready?"], "yes")

    def start_loading(self) -> None:
        """Load it on another thread, unless that would mean a download which the input may not need."""
        if not self._loading and (cache_root() / self._cache_name).is_dir():
            self._loading = ThreadPoolExecutor(1).submit(self._load_network)

    def generate(self, prompts: Sequence[str]) -> list[MarkedReply]:
        """Greedy replies."""
        texts = [Text(source) for source in self._encoded(prompts)]
        marks: dict[int, Floats] = {}
        for places, decoding in self._batches([text.source for text in texts], "Writing"):
            marks.update(zip(places, decoding.marks, strict=True))
            write([texts[place] for place in places], decoding, len(self._pieces))
        return [self._reply(text, marks[place]) for place, text in enumerate(texts)]

    def chances(self, prompts: Sequence[str], word: str) -> list[float]:
        """For each prompt, the probability that the reply starts with `word`."""
        chances = np.zeros(len(prompts))
        for places, decoding in self._batches(self._encoded(prompts), "Checking"):
            logits = decoding.step([[START]] * len(places))[:, 0]
            chances[places] = softmax(logits)[:, self._pieces.encode(word)[0]]
        return list(map(float, chances))

    def _encoded(self, prompts: Sequence[str]) -> list[list[int]]:
        return [self._pieces.encode(prompt, add_eos=True) for prompt in prompts]

    def _reply(self, written: Text, marks: Floats) -> MarkedReply:
        spelling = Spelling(self._pieces, written.tokens[1:-1])
        text = spelling.text
        if written.tokens[-1] != END:  # half a sentence can say the opposite of the whole
            text = text[: text.rfind(". ") + 1]
        doubts = list(zip(spelling.ends, written.doubts, strict=False))
        return MarkedReply(text, doubts, Spelling(self._pieces, written.source), marks)

    def _batches(self, tokens: Sequence[Sequence[int]], stage: str) -> "Iterator[tuple[list[int], Decoding]]":
        """Prompts of like length, so that little is spent on padding."""
        waiting = sorted(range(len(tokens)), key=lambda place: -len(tokens[place]))
        while waiting:
            self._progress(stage, len(tokens) - len(waiting), len(tokens))
            count = max(1, _BATCH_TOKENS // len(tokens[waiting[0]]))
            places, waiting = waiting[:count], waiting[count:]
            yield places, (decoding := self._network.start([tokens[place] for place in places]))
            decoding.release()
            self._progress(stage, len(tokens) - len(waiting), len(tokens))

    @cached_property
    def _cache_name(self) -> str:
        return self.checkpoint.cache_name + ("" if self._is_quantized else "-float32")

    @cached_property
    def _folder(self) -> Path:
        def build(folder: Path) -> None:
            from gistline.runtime.convert import convert

            convert(self.checkpoint.base_folder(), self.checkpoint.adapter, folder, quantize=self._is_quantized)

        return cached_folder(self._cache_name, build)

    @cached_property
    def _pieces(self) -> Any:
        from sentencepiece import SentencePieceProcessor

        try:
            return SentencePieceProcessor(model_file=str(self._folder / "spiece.model"))
        except (OSError, RuntimeError) as error:
            raise self._damaged() from error

    @cached_property
    def _network(self) -> "Network":
        return self._loading.result() if self._loading else self._load_network()

    def _load_network(self) -> "Network":
        from gistline.runtime.network import Network

        folder = self._folder
        try:
            network = Network(folder, self._device)
        except Exception as error:  # ONNX Runtime's errors have no common base
            raise self._damaged() from error
        if PROVIDERS[self._device] not in network.decoder.get_providers():
            raise ModelError("ONNX Runtime found no GPU, or no CUDA libraries for it. Leave out --device.")
        return network

    def _damaged(self) -> ModelError:
        return ModelError(f"The model in {self._folder} is damaged. Delete that folder and it is made again.")
