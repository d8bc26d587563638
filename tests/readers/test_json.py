import json

import pytest

from gistline.errors import InputError
from gistline.readers import read


@pytest.fixture
def sample(samples):
    return lambda name: json.loads((samples / f"{name}.json").read_bytes())


def joined(turns):
    """What the words alone give: one turn for each run of a speaker."""
    runs = []
    for speaker, text, start in turns:
        if runs and runs[-1][0] == speaker:
            runs[-1] = (speaker, f"{runs[-1][1]} {text}", runs[-1][2])
        else:
            runs.append((speaker, text, start))
    return runs


def test_results_with_only_words(sample, turns):
    amazon, deepgram, assemblyai = map(sample, ("amazon_transcribe", "deepgram", "assemblyai"))
    expected = [joined(turns(document)) for document in (amazon, deepgram, assemblyai)]
    del amazon["results"]["audio_segments"], deepgram["results"]["utterances"]
    for item in amazon["results"]["items"]:
        item.pop("speaker_label", None)
    assemblyai["utterances"] = None
    assert [turns(document) for document in (amazon, deepgram, assemblyai)] == expected


def test_results_by_channel_are_put_in_time_order(turns):
    sides = [[("Hello", 0.5), ("Bye", 3)], [("Hi", 1.5)]]
    amazon = [
        {
            "channel_label": f"ch_{number}",
            "items": [{"start_time": str(at), "alternatives": [{"content": word}]} for word, at in side],
        }
        for number, side in enumerate(sides)
    ]
    deepgram = [
        {"alternatives": [{"words": [{"word": w, "start": at, "speaker": 0} for w, at in side]}]} for side in sides
    ]
    assert turns({"results": {"transcripts": [], "channel_labels": {"channels": amazon}}}) == [
        ("ch_0", "Hello", 0.5),
        ("ch_1", "Hi", 1.5),
        ("ch_0", "Bye", 3),
    ]
    assert turns({"results": {"channels": deepgram}}) == [
        ("0", "Hello", 0.5),
        ("1", "Hi", 1.5),
        ("0", "Bye", 3),
    ]


@pytest.mark.parametrize(
    "document",
    [
        {"transcription": [{"offsets": {"from": 1500, "to": 2000}, "text": " Hi"}]},
        {"text": "Hi", "chunks": [{"timestamp": [1.5, 2], "text": " Hi"}]},
        {"text": "Hi", "words": [{"word": "Hi", "start": 1.5, "end": 2}]},
        [{"start": 1.5, "end": 2, "text": "Hi"}],
        "start\tend\ttext\n1500\t2000\tHi\n",
    ],
)
def test_other_whispers(document, turns):
    assert turns(document) == [(None, "Hi", 1.5)]


def test_a_connect_chat_leaves_events_out(turns):
    def item(second, name, kind, content):
        when = f"2025-03-04T10:00:{second}.000Z"
        return {
            "AbsoluteTime": when,
            "DisplayName": name,
            "ParticipantId": "a1",
            "ContentType": kind,
            "Content": content,
        }

    event = item(10, "Bea", "application/vnd.amazonaws.connect.event.participant.joined", "joined")
    items = [event, item(20, "Bea", "text/plain", "Hi"), item(25, "Olive", "text/markdown", "Hello")]
    assert turns({"Transcript": items}) == [("Bea", "Hi", 0), ("Olive", "Hello", 5)]


def test_a_whole_telegram_account(sample, saved):
    chat = sample("telegram")
    account = {
        "chats": {"list": [chat, {"id": 7, "messages": []}]},
        "left_chats": {"list": [chat | {"name": "Old"}]},
    }
    choir, old = read(saved(account))
    assert (choir.id, old.id) == ("Choir", "Old")
    assert choir.turns[0].sent.isoformat() == "2025-01-20T18:01:10+01:00"


def test_one_day_of_slack(turns):
    day = [
        {"type": "message", "ts": "1743508860.1", "user": "U2", "text": "<@U1> see <https://example.com>"},
        {
            "type": "message",
            "ts": "1743508800.1",
            "user": "U1",
            "text": "Hi",
            "user_profile": {"real_name": "Zoë"},
        },
    ]
    assert turns(day) == [("Zoë", "Hi", 0), ("U2", "@Zoë see https://example.com", 60)]


def test_a_slack_export_that_was_zipped_again_in_a_folder(saved, zipped):
    day = [{"type": "message", "ts": "1743508800.1", "user": "U1", "text": "Hi"}]
    members = {
        "x/users.json": [{"id": "U1", "name": "zoe"}],
        "x/dms.json": [{"id": "D1"}],
        "x/D1/2025-04-01.json": day,
    }
    (dialogue,) = read(saved(zipped(members | {"__MACOSX/x/._users.json": b"\0\5"})))
    assert (dialogue.id, dialogue.speakers) == ("D1", ["zoe"])


@pytest.mark.parametrize("name", ["zendesk_comments", "intercom", "openai_messages", "discord", "whisper"])
def test_several_documents_as_lines_or_as_a_list(name, sample, saved):
    document = sample(name)
    (alone,) = read(saved(document))
    for several in ([document] * 2, f"{json.dumps(document)}\n" * 2, {"conversations": [document] * 2}):
        assert [dialogue.turns for dialogue in read(saved(several))] == [alone.turns] * 2


def test_a_zendesk_export_and_its_audits_keep_notes_private(saved):
    note = {"author_id": 1, "html_body": "<p>Odd &amp; late</p>", "public": False}
    export = {"id": 7, "assignee": {"id": 1, "name": "Marcus", "role": "agent"}, "comments": [note]}
    audits = {"audits": [{"ticket_id": 7, "events": [{"type": "Change"}, {"type": "Comment", **note}]}]}
    (first,), (second,) = read(saved(export)), read(saved(audits))
    assert (first.id, first.roles, second.id) == ("7", {"Marcus": "agent"}, "7")
    assert [(t.text, t.private) for t in first.turns + second.turns] == [("Odd & late", True)] * 2


def test_chatgpt_exports_follow_the_branch_that_was_shown(turns):
    def node(parent, role, text):
        return {
            "parent": parent,
            "message": {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}},
        }

    mapping = {
        "a": node(None, "user", "Hi"),
        "b": node("a", "assistant", "Old"),
        "c": node("a", "assistant", "New"),
    }
    assert turns([{"mapping": mapping, "current_node": "c"}]) == [
        ("user", "Hi", None),
        ("assistant", "New", None),
    ]


TURNS = [{"speaker": "Ana", "text": "Hi"}, {"speaker": "Raj", "text": "Hello"}]


@pytest.mark.parametrize(
    "document",
    [
        TURNS,
        "\n".join(map(json.dumps, TURNS)),
        {"turns": TURNS},
        {"id": "a", "dialogue": "Ana: Hi\nRaj: Hello", "summary": "They greet."},
        {"id": "a", "dialogue": TURNS},
        {"dialogue": ["Ana: Hi", "Raj: Hello"]},
        {"meeting": {"turns": TURNS}},
        {"text": "Ana: Hi\nRaj: Hello"},
        {"dialogue": "Ana: Hi\nRaj: Hello", "text": "A greeting", "topics": [{"title": "Greeting"}]},
        [{"speaker": "Ana", "message": "Hi"}, {"name": "Raj", "text": "Hello"}],
        [["Ana", "Hi"], ["Raj", "Hello"]],
        {"conversations": [{"from": "Ana", "value": "Hi"}, {"from": "Raj", "value": "Hello"}]},
        [{"author": {"name": "Ana"}, "body": "Hi"}, {"author": {"name": "Raj"}, "body": "Hello"}],
    ],
)
def test_json_of_no_known_producer(document, turns):
    assert turns(document) == [("Ana", "Hi", None), ("Raj", "Hello", None)]


def test_each_row_is_a_conversation_even_if_blank_or_repeated(saved):
    rows = [{"id": 7, "dialogue": "Ana: Hi"}, {"id": 7, "dialogue": ""}, {"dialogue": "no names"}]
    dialogues = read(saved("\n".join(map(json.dumps, rows)), "rows.jsonl"))
    assert [(dialogue.id, len(dialogue.turns)) for dialogue in dialogues] == [
        ("7", 1),
        ("7", 0),
        ("rows-3", 1),
    ]


def test_a_private_flag_survives_beside_a_producers_keys(saved):
    for document in (
        {"segments": [{"start": 0, "end": 1, "text": "Psst", "private": True}]},
        [{"role": "user", "content": "Psst", "private": True}],
    ):
        assert read(saved(document))[0].turns[0].private


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"turns": [\n{"text": "Hi"},]}', "line 2"),
        ({"name": "x", "size": 3}, "name, size"),
        ("[]", "nobody"),
    ],
)
def test_json_that_holds_no_conversation(content, cause, turns):
    with pytest.raises(InputError, match=cause):
        turns(content)
