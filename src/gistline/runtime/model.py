"""The writer model: batched int8 inference on the CPU."""

import math
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from gistline.errors import ModelError
from gistline.runtime.cache import cached_folder
from gistline.runtime.checkpoint import Checkpoint
from gistline.runtime.progress import Progress, silent

_BATCH_TOKENS = 4096  # bounds memory
_MAX_OUTPUT = 400  # tokens; only a loop gets this far
_END = "</s>"


class Model:
    """Downloads, converts and loads on first use."""

    def __init__(self, checkpoint: Checkpoint, progress: Progress = silent) -> None:
        self.checkpoint = checkpoint
        self._progress = progress

    def generate(self, prompts: Sequence[str]) -> list[str]:
        outputs = [""] * len(prompts)
        for done, (places, batch) in enumerate(batches := list(self._batches(prompts))):
            self._progress("Writing", done, len(batches))
            results = self._translator.translate_batch(
                batch, beam_size=1, max_input_length=0, max_decoding_length=_MAX_OUTPUT, disable_unk=True
            )
            for place, result in zip(places, results, strict=True):
                tokens = result.hypotheses[0]
                text = self._pieces.decode(tokens)
                # Half a sentence can say the opposite of the whole.
                outputs[place] = text if len(tokens) < _MAX_OUTPUT else text[: text.rfind(". ") + 1]
        return outputs

    def chances(self, prompts: Sequence[str], word: str) -> list[float]:
        """For each prompt, the probability that the reply starts with `word`."""
        chances = [0.0] * len(prompts)
        for done, (places, batch) in enumerate(batches := list(self._batches(prompts))):
            self._progress("Checking", done, len(batches))
            targets = [self._pieces.encode(word, out_type=str)] * len(batch)
            results = self._translator.score_batch(batch, targets, max_input_length=0)
            for place, result in zip(places, results, strict=True):
                chances[place] = math.exp(result.log_probs[0])
        return chances

    def _batches(self, prompts: Sequence[str]) -> Iterator[tuple[list[int], list[list[str]]]]:
        """Prompts of like length, so that little is spent on padding."""
        tokens = [[*self._pieces.encode(prompt, out_type=str), _END] for prompt in prompts]
        waiting = sorted(range(len(tokens)), key=lambda place: -len(tokens[place]))
        while waiting:
            count = max(1, _BATCH_TOKENS // len(tokens[waiting[0]]))
            places, waiting = waiting[:count], waiting[count:]
            yield places, [tokens[place] for place in places]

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
    def _translator(self) -> Any:
        from ctranslate2 import Translator

        try:
            return Translator(str(self._folder), compute_type="int8", intra_threads=_threads())
        except (ValueError, RuntimeError) as error:
            raise self._damaged() from error

    def _damaged(self) -> ModelError:
        return ModelError(f"The model in {self._folder} is damaged. Delete that folder and it is made again.")


def _threads() -> int:
    """0 lets CTranslate2 follow OMP_NUM_THREADS."""
    if "OMP_NUM_THREADS" in os.environ:
        return 0
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 0
