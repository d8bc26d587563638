"""Other ways to summarize on a CPU, each set up for speed. None of them finds evidence or checks anything."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from harness import as_text

from gistline import Dialogue
from gistline.engines import prompts
from gistline.runtime.checkpoint import FAST
from gistline.runtime.hardware import threads

Summarize = Callable[[Sequence[Dialogue]], list[str]]
CONTEXT, MEETING_TOKENS = 8192, 400  # SmolLM2's limit, and what it may write
_BATCH, _CHAT_TOKENS = 16, 100


def transformers_fp32() -> Summarize:
    import torch
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    model, tokenizer = T5ForConditionalGeneration.from_pretrained(FAST.name), AutoTokenizer.from_pretrained(FAST.name)

    @torch.inference_mode()
    def summarize(dialogues: Sequence[Dialogue]) -> list[str]:
        asked = [prompts.brief(as_text(dialogue)) for dialogue in dialogues]
        ordered, written = sorted(asked, key=lambda prompt: len(tokenizer.tokenize(prompt))), {}
        for start in range(0, len(ordered), _BATCH):
            batch = ordered[start : start + _BATCH]
            tokens = model.generate(**tokenizer(batch, return_tensors="pt", padding=True), max_new_tokens=_CHAT_TOKENS)
            written.update(zip(batch, tokenizer.batch_decode(tokens, skip_special_tokens=True), strict=True))
        return [written[prompt] for prompt in asked]

    return summarize


def ctranslate2_int8() -> Summarize:
    import ctranslate2
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(FAST.name)
    with tempfile.TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(FAST.name).convert(folder, quantization="int8", force=True)
        translator = ctranslate2.Translator(folder, compute_type="int8", intra_threads=threads())

    def summarize(dialogues: Sequence[Dialogue]) -> list[str]:
        sources = [[*tokenizer.tokenize(prompts.brief(as_text(dialogue))), "</s>"] for dialogue in dialogues]
        results = translator.translate_batch(
            sources, max_batch_size=_BATCH, beam_size=1, max_decoding_length=_CHAT_TOKENS
        )
        return [tokenizer.convert_tokens_to_string(result.hypotheses[0]) for result in results]

    return summarize


class LlamaCpp:
    def __init__(self, gguf: Path) -> None:
        from llama_cpp import Llama

        self._llama = Llama(str(gguf), n_ctx=CONTEXT, n_threads=threads(), n_threads_batch=threads(), verbose=False)

    def fits(self, meeting: Dialogue) -> bool:
        return len(self._llama.tokenize(as_text(meeting).encode())) + MEETING_TOKENS + 100 <= CONTEXT

    def chat(self, dialogue: Dialogue) -> str:
        return self._reply(prompts.brief(as_text(dialogue)), _CHAT_TOKENS)

    def meeting(self, dialogue: Dialogue) -> str:
        wish = "Summarize this meeting: its topics, decisions, actions and open problems."
        return self._reply(f"{as_text(dialogue)}\n\n{wish}", MEETING_TOKENS)

    def _reply(self, request: str, limit: int) -> str:
        messages = [{"role": "user", "content": request}]
        reply = self._llama.create_chat_completion(messages, max_tokens=limit, temperature=0)
        return reply["choices"][0]["message"]["content"]
