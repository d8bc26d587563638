"""Public corpora in their publishers' formats. A new one is a loader and a row in `CORPORA`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tarfile import TarError
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from gistline.errors import InputError, UsageError
from gistline.evaluation.corpora import ami, authored, chats, medical, meetings
from gistline.evaluation.example import Example
from gistline.summary import Length

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class Corpus:
    load: Callable[[Path, str], Iterator[Example]]
    files: tuple[str, str, str]  # for each split, a pattern for its file within the corpus's folder
    length: Length  # the length that its references have


CORPORA = {
    "ami": Corpus(ami.load, ("ami*.zip",) * 3, "full"),
    "qmsum": Corpus(meetings.load_qmsum, ("*.tar.gz",) * 3, "brief"),
    "qmsum-product": Corpus(meetings.load_qmsum_product, ("*.tar.gz",) * 3, "brief"),
    "icsi": Corpus(meetings.load_icsi, ("train*.gz", "dev*.gz", "test*.gz"), "full"),
    "samsum": Corpus(chats.load_samsum, ("train.json", "val.json", "test.json"), "brief"),
    "dialogsum": Corpus(chats.load_dialogsum, ("*.train.jsonl", "*.dev.jsonl", "*.test.jsonl"), "brief"),
    "tweetsumm": Corpus(chats.load_tweetsumm, ("*train*.json*", "*valid*.json*", "*test*.json*"), "brief"),
    "todsum": Corpus(chats.load_todsum, ("train.json", "valid.json", "test.json"), "brief"),
    "visdial": Corpus(chats.load_visdial, ("*train.json", "*val.json", "*test.json"), "line"),
    "mts-dialog": Corpus(medical.load_mts_dialog, ("*Training*.csv", "*Validation*.csv", "*TestSet-1*.csv"), "full"),
    "aci-bench": Corpus(medical.load_aci_bench, ("train.csv", "valid.csv", "clinicalnlp_*_test1.csv"), "full"),
    "primock57": Corpus(medical.load_primock57, ("*.tar.gz",) * 3, "full"),
    "authored": Corpus(authored.load_dialogues, ("dialogues", "dialogues", "no test split"), "full"),
    "traps": Corpus(authored.load_traps, ("traps.jsonl",) * 3, "full"),
}


def last_split(name: str, path: Path) -> str:
    """The split that is scored unless another is named: test where the files have one."""
    pattern = CORPORA[name].files[-1]
    has_test = name != "qmsum" and (path.match(pattern) if path.is_file() else any(path.rglob(pattern)))
    return "test" if has_test else "validation"


def load_corpus(name: str, path: Path, split: str) -> list[Example]:
    """The examples of one split. `path` is the corpus's folder, or the very file."""
    if name not in CORPORA or split not in SPLITS:
        raise UsageError(f"Choose a corpus from {', '.join(CORPORA)} and a split from {', '.join(SPLITS)}.")
    corpus = CORPORA[name]
    pattern = corpus.files[SPLITS.index(split)]
    # The last in name order: TweetSumm's joined file needs nothing beside it.
    source = path if path.is_file() else max(path.rglob(pattern), default=None)
    if source is None:
        raise InputError(f"Found no {split} split of {name} ({pattern}) in {path}. Check the path and --split.")
    try:
        examples = list(corpus.load(source, split))
    except (OSError, ValueError, KeyError, TypeError, BadZipFile, TarError, ParseError) as error:
        raise InputError(f"{source} is not {name} as its publisher ships it: {error}.") from error
    if not examples:
        raise InputError(f"{source} has no {split} split. Choose another --split.")
    return examples
