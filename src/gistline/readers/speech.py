"""The JSON of speech recognizers: Whisper and WhisperX, Amazon, Deepgram and AssemblyAI."""

from collections.abc import Iterable, Iterator

from gistline.dialogue import Dialogue
from gistline.readers.fields import Fields, Record, as_text, dig, has, in_time_order, keyword, objects, runs_of_words
from gistline.readers.messages import Message, build_dialogue
from gistline.readers.source import Source

_WHISPER = Fields("text|word", "speaker", "start|timestamp.0")
_WHISPER_CPP = Fields("text", "speaker", "offsets.from", per_second=1000)
_AMAZON = Fields("transcript|alternatives.0.content", "speaker_label|channel_label", "start_time")
_CONTACT_LENS = Fields(
    "Content",
    "DisplayName|ParticipantRole|ParticipantId",
    "BeginOffsetMillis|AbsoluteTime|Time.AbsoluteTime",
    per_second=1000,
    role="ParticipantRole",
    keep=lambda item: keyword(item.get("ContentType") or "text").startswith("text"),
)
_DEEPGRAM = Fields("transcript|punctuated_word|word", "speaker", "start")
_ASSEMBLYAI = Fields("text", "speaker|channel", "start", per_second=1000)


def _dialogue(source: Source, messages: Iterable[Message], whole_text: str, id: str = "") -> Iterator[Dialogue]:
    """A result that was requested without times has only its whole text."""
    found = list(messages) or [Message(None, as_text(dig(source.json, whole_text)))]
    yield build_dialogue(found, as_text(dig(source.json, id)) or source.id)


def is_whisper(source: Source) -> bool:
    document = source.json
    return (
        has(document, "segments.0", "text", "start", "end")
        or has(document, "chunks.0", "text", "timestamp")
        or has(document, "transcription.0", "text", "offsets")
        or (has(document, "words.0|word_segments.0", "word") and not has(document, "", "start"))
    )


def read_whisper(source: Source) -> Iterator[Dialogue]:
    messages = (
        _WHISPER.messages(objects(source.json, "segments|chunks"))
        or _WHISPER_CPP.messages(objects(source.json, "transcription"))
        or runs_of_words(_WHISPER.messages(objects(source.json, "words|word_segments")))
    )
    return _dialogue(source, messages, "text")


def is_amazon_transcribe(source: Source) -> bool:
    return has(source.json, "results", "transcripts")


def read_amazon_transcribe(source: Source) -> Iterator[Dialogue]:
    segments = _AMAZON.messages(objects(source.json, "results.audio_segments"))
    words = [] if segments else list(_amazon_words(dig(source.json, "results")))
    messages = in_time_order(segments) or runs_of_words(words)
    return _dialogue(source, messages, "results.transcripts.0.transcript", "jobName")


def _amazon_words(results: Record) -> Iterator[Message]:
    """Older files label words only in `speaker_labels`, or list them under their channel."""
    speakers = {
        as_text(item.get("start_time")): as_text(segment.get("speaker_label"))
        for segment in objects(results, "speaker_labels.segments")
        for item in objects(segment, "items")
    }
    for channel in objects(results, "channel_labels.channels") or [results]:
        items = objects(channel, "items")
        words: list[Message] = []
        for item, word in zip(items, _AMAZON.messages(items), strict=True):
            if keyword(item.get("type")) == "punctuation" and words:
                words[-1] = words[-1]._replace(text=words[-1].text + word.text)
            else:
                speaker = speakers.get(as_text(item.get("start_time"))) or word.speaker
                words.append(word._replace(speaker=speaker or as_text(dig(channel, "channel_label"))))
        yield from words


def is_contact_lens(source: Source) -> bool:
    first = dig(source.json, "Transcript.0")
    return has(first, "", "ParticipantId") or has(first, "", "ParticipantRole") or has(source.json, "", "Segments")


def read_contact_lens(source: Source) -> Iterator[Dialogue]:
    """Also Transcribe Call Analytics, Connect's chat transcripts and its real-time segments."""
    segments = [dig(segment, "Transcript") for segment in objects(source.json, "Segments")]
    items = objects(source.json, "Transcript") or objects(list(filter(None, segments)))
    roles = {
        as_text(participant.get("ParticipantId")): participant.get("ParticipantRole")
        for participant in objects(source.json, "Participants")
    }
    items = [{"ParticipantRole": roles.get(as_text(item.get("ParticipantId"))), **item} for item in items]
    messages = _CONTACT_LENS.messages(items, source.options.date_order)
    return _dialogue(source, messages, "", "CustomerMetadata.ContactId|ContactId|JobName")


def is_deepgram(source: Source) -> bool:
    return has(source.json, "results", "channels") or has(source.json, "results.utterances.0", "transcript")


def read_deepgram(source: Source) -> Iterator[Dialogue]:
    channels = objects(source.json, "results.channels")
    utterances = objects(source.json, "results.utterances")
    items = utterances or [
        {**word, "channel": number}
        for number, channel in enumerate(channels)
        for word in objects(channel, "alternatives.0.words")
    ]
    # Each channel numbers its speakers from 0, so with several channels the number alone names nobody.
    voices = {(as_text(item.get("channel")), as_text(item.get("speaker"))) for item in items}
    channel_count = len({channel for channel, _ in voices})
    if channel_count > 1:
        paths = ("channel",) if len(voices) == channel_count else ("channel", "speaker")
        items = [{**item, "speaker": "-".join(as_text(item.get(path)) for path in paths)} for item in items]
    found = _DEEPGRAM.messages(items)
    messages = in_time_order(found) if utterances else runs_of_words(found)
    return _dialogue(source, messages, "results.channels.0.alternatives.0.transcript")


def is_assemblyai(source: Source) -> bool:
    timed = has(source.json, "utterances.0|sentences.0|paragraphs.0|words.0", "text", "start", "end")
    in_milliseconds = has(source.json, "utterances.0", "confidence", "words") and isinstance(
        dig(source.json, "utterances.0.end"), int
    )
    return timed and (in_milliseconds or bool(dig(source.json, "audio_url|audio_duration|language_code")))


def read_assemblyai(source: Source) -> Iterator[Dialogue]:
    utterances = _ASSEMBLYAI.messages(objects(source.json, "utterances|sentences|paragraphs"))
    messages = utterances or runs_of_words(_ASSEMBLYAI.messages(objects(source.json, "words")))
    return _dialogue(source, messages, "text", "id")
