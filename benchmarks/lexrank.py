"""sumy's LexRank as a whole process: `python benchmarks/lexrank.py FILE WORDS`"""

import re
import sys
from itertools import accumulate
from pathlib import Path

from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

FILLERS = ("yeah", "yep", "um", "uh", "mm", "hmm", "oh", "ah", "okay", "kay", "alright")  # or it picks only these


class Tokenizer:
    """In place of sumy's, which has to download NLTK's data and is slower."""

    language = "english"
    to_sentences = re.compile(r"(?<=[.?!])\s+").split
    to_words = re.compile(r"[\w']+").findall


def within_length(ranked: list) -> list:
    sizes = accumulate((len(info.sentence.words) for info in ranked), initial=0)
    return [info for info, before in zip(ranked, sizes, strict=False) if before < int(sys.argv[2])]


summarize = LexRankSummarizer(Stemmer("english"))
summarize.stop_words = {*get_stop_words("english"), *FILLERS}
turns = re.sub(r"(?m)^[^:]*: ", "\n", Path(sys.argv[1]).read_text("utf-8"))  # a paragraph each, without the speakers
print(*summarize(PlaintextParser.from_string(turns, Tokenizer()).document, within_length))
