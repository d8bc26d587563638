"""Each loader, on a tiny invented corpus in its publisher's layout."""

import gzip
import json
import shutil
from zipfile import ZipFile

import pytest

from gistline.errors import InputError
from gistline.evaluation.corpora import ami, load_corpus
from gistline.evaluation.example import LabelledPoint

QMSUM = {
    "meeting_transcripts": [{"speaker": "A", "content": "Hi"}, {"speaker": "B", "content": "Bye"}],
    "topic_list": [{"topic": "Leaving", "relevant_text_span": [["1", "1"]]}],
    "general_query_list": [{"answer": "Short."}],
    "specific_query_list": [{"query": "Who?", "answer": "B.", "relevant_text_span": [["0", "1"]]}],
}
ICSI = {
    "id": "1",
    "summary": ["Short."],
    "meeting": [{"speaker": "A", "role": "PhD", "utt": {"word": [word]}} for word in ("Hi", "Bye")],
}
TWEETS = {
    "conversation_id": "1",
    "tweet_ids_sentence_offset": [{"tweet_id": 7}, {"tweet_id": 8}],
    "annotations": [{"abstractive": ["Short."]}, {"abstractive": None}],
}
GRID = 'xmin = {}\nxmax = 9\ntext = "<UNSURE>{}</UNSURE>"'
FILES = {
    "dialogsum": {"d.dev.jsonl": {"fname": "1", "dialogue": "#Person1#: Hi\n#Person2#: Bye", "summary": "Short."}},
    "todsum": {"valid.json": [{"dialog_id": "1", "text": ["Hi", "Bye"], "summary": ["Short."]}]},
    "tweetsumm": {
        "final_valid_tweetsum.jsonl": TWEETS,
        "twcs.csv": "tweet_id,inbound,text\n8,False,Bye\n7,True,Hi\n",
    },
    "visdial": {"val.json": [{"img": "1", "dialog": ["Short.", "Hi? Bye"]}]},
    "mts-dialog": {"Validation.csv": 'ID,section_header,section_text,dialogue\n1,CC,Short.,"Doctor: Hi\nPatient: Bye"'},
    "aci-bench": {"valid.csv": 'encounter_id,dialogue,note\n1,"[doctor] Hi\n[patient] Bye",Short.'},
    "icsi": {"dev.jsonl.gz": ICSI},
    "qmsum": {"tar/data/Academic/val/1.json": QMSUM},
    "primock57": {
        "tar/1.json": {"note": "Short."},
        "tar/1_doctor.TextGrid": GRID.format(2, "Bye"),
        "tar/1_patient.TextGrid": GRID.format(1, "Hi"),
    },
}


@pytest.mark.parametrize("corpus", FILES)
def test_loaders(tmp_path, corpus):
    for name, content in FILES[corpus].items():
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    if (tmp_path / "tar").exists():
        shutil.make_archive(tmp_path / "corpus", "gztar", tmp_path / "tar")
    (example,) = load_corpus(corpus, tmp_path, "validation")
    assert [turn.text.rstrip("?") for turn in example.dialogue.turns] == ["Hi", "Bye"]
    assert (example.dialogue.id, example.references) == ("1", ("Short.",))


def test_aci_benchs_test_file_is_told_from_scores_beside_it(tmp_path):
    (tmp_path / "clinicalnlp_taskB_test1.csv").write_text(FILES["aci-bench"]["valid.csv"])
    (tmp_path / "scores_clinicalnlp_taskB_test1.csv").write_text("model,rouge\nbart,40")
    assert len(load_corpus("aci-bench", tmp_path, "test")) == 1


def test_ami_layers(tmp_path):
    meetings = (
        f'<meeting observation="{name}"><speaker nxt_agent="A" role="PM"/></meeting>' for name in ami.meetings("test")
    )
    layers = {
        "corpusResources/meetings": "".join(meetings),
        "ontologies/default-topics": '<t nite:id="t1" name="costing"/>',
        "ontologies/da-types": '<t nite:id="d1" name="inf" gloss="Inform"/>',
        "words/ES2004a.A.words": '<w nite:id="w0" starttime="1">Hi</w><w nite:id="w1" starttime="2">Buy</w>'
        '<vocalsound nite:id="w2"/><w nite:id="w3">T_V_s</w><w nite:id="w4" punc="true">.</w>',
        "segments/ES2004a.A.segments": '<s><nite:child href="#id(w0)"/></s><s><nite:child href="#id(w1)..id(w4)"/></s>',
        "dialogueActs/ES2004a.A.dialog-act": '<d nite:id="a1"><nite:pointer href="#id(d1)"/>'
        '<nite:child href="#id(w1)..id(w3)"/></d>',
        "topics/ES2004a.topic": '<topic><nite:pointer href="#id(t1)"/><nite:child href="#id(w0)"/></topic>',
        "abstractive/ES2004a.abssumm": '<decisions><s nite:id="s1">They buy TVs.</s></decisions>'
        '<problems><s nite:id="s2">*NA*</s></problems>',
        "extractive/ES2004a.summlink": '<l><nite:pointer role="extractive" href="#id(a1)"/>'
        '<nite:pointer role="abstractive" href="#id(s1)"/></l>',
        "focus/ES2004a.A.foa": '<foa starttime="0" endtime="3" place="table"/>',
    }
    with ZipFile(tmp_path / "ami.zip", "w") as archive:
        for name, content in layers.items():
            archive.writestr(f"{name}.xml", f'<root xmlns:nite="http://nite.sourceforge.net/">{content}</root>')
    meeting = load_corpus("ami", tmp_path, "test")[0]
    assert [(turn.speaker, turn.text, turn.start) for turn in meeting.dialogue.turns][1:] == [
        ("Project Manager", "Buy TVs.", 2)
    ]
    assert meeting.points == (LabelledPoint("decision", "They buy TVs.", (1,)),)
    assert (meeting.topics, meeting.acts) == ({0: "costing"}, {1: ("Inform",)})
    assert meeting.dialogue.turns[0].focus == (("Project Manager", "table", 1),)
    assert [len(ami.meetings(split)) for split in ("train", "validation", "test")] == [97, 20, 20]


def test_the_wrong_file_is_named(tmp_path):
    (tmp_path / "val.json").write_text('[{"id": "1"}]')
    with pytest.raises(InputError, match="not samsum as its publisher ships it"):
        load_corpus("samsum", tmp_path, "validation")
