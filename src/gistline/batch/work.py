"""Summarizing conversations a chunk at a time, in this process or in a cluster's worker."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace

from gistline.batch.carried import echoes, encodable
from gistline.batch.entries import Entry
from gistline.batch.state import Result
from gistline.dialogue import Dialogue, Turn
from gistline.errors import GistlineError, InputError, MissingExtraError, ModelError
from gistline.readers.source import naming
from gistline.selection import Selection
from gistline.summarizer import Summarizer

# Enough to fill the model's batches, and little enough to lose to a kill.
_CONVERSATIONS, _CHARACTERS = 64, 100_000
_HARMLESS = Dialogue((Turn("Ana", "I will send the report on Friday."), Turn("Raj", "Thanks, that suits me.")))

Results = list[tuple[str, Result]]  # by the entry's digest


@dataclass
class Chunk:
    """Private turns are blank and cards masked before they are put here, so a cluster never gets them."""

    digests: list[str] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)  # as far as they are known
    dialogues: list[Dialogue | None] = field(default_factory=list)  # None for one that could not be read


Runner = Callable[[Iterator[Chunk]], Generator[Results, None, None]]  # in any order


def chunks(entries: Iterable[Entry], selection: Selection) -> Iterator[Chunk]:
    """Where a chunk ends depends only on what is in it, so a resumed job forms the same batches."""
    chunk, characters = Chunk(), 0
    for entry in entries:
        dialogue, result = _prepared(entry, selection)
        chunk.digests.append(entry.digest)
        chunk.results.append(result)
        chunk.dialogues.append(dialogue)
        characters += sum(len(turn.text) for turn in dialogue.turns) if dialogue else 0
        if len(chunk.digests) == _CONVERSATIONS or characters >= _CHARACTERS or entry.is_recording:
            yield chunk
            chunk, characters = Chunk(), 0
    if chunk.digests:
        yield chunk


def _prepared(entry: Entry, selection: Selection) -> tuple[Dialogue | None, Result]:
    try:
        with naming(""):
            found = entry.read() if entry.read else []
        if len(found) > 1:
            raise InputError(f"it holds {len(found)} conversations. Give each a row of its own.")
        if not found or not found[0].turns:
            raise InputError("nobody says anything in it. Fill in its text, or remove it.")
        dialogue = selection.apply(replace(found[0], id=encodable(entry.id)))
        return dialogue, {"withheld": echoes(entry.columns, found[0], selection)}
    except (InputError, MissingExtraError) as error:
        return None, {"error": str(error)}
    except GistlineError:
        raise
    except Exception as error:
        return None, _fault(error)


def run_here(summarizer: Summarizer, chunks: Iterator[Chunk]) -> Generator[Results, None, None]:
    return (summarized(chunk, summarizer) for chunk in chunks)


def summarized(chunk: Chunk, summarizer: Summarizer) -> Results:
    written = iter(_summaries([dialogue for dialogue in chunk.dialogues if dialogue], summarizer))
    return [
        (digest, result | next(written) if dialogue else result)
        for digest, result, dialogue in zip(chunk.digests, chunk.results, chunk.dialogues, strict=True)
    ]


def _summaries(dialogues: list[Dialogue], summarizer: Summarizer) -> list[Result]:
    """One conversation's failure is its own. A failure of the model or the server stops the job."""
    try:
        return [{"summary": summary.to_dict()} for summary in summarizer.summarize_many(dialogues)]
    except Exception as error:
        if isinstance(error, GistlineError) and not isinstance(error, InputError):
            raise
        if len(dialogues) > 1:
            return [result for dialogue in dialogues for result in _summaries([dialogue], summarizer)]
        _check_engine(summarizer)
        return [{"error": str(error)} if isinstance(error, InputError) else _fault(error)]


def _check_engine(summarizer: Summarizer) -> None:
    try:
        summarizer.summarize(_HARMLESS)
    except Exception as error:
        raise ModelError(f"The engine fails even on a test chat ({error!r}). Try it with `gistline FILE`.") from None


def _fault(error: Exception) -> Result:
    """The message of an unforeseen error may quote the conversation, so only its type is given."""
    return {"error": f"gistline failed on it ({type(error).__name__}). Summarize it alone to see the fault."}
