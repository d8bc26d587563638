import json
from pathlib import Path

import pytest
import sacrebleu

from gistline.evaluation.corpora import load_corpus
from gistline.evaluation.overlap import overlap_scores
from gistline.evaluation.structure import boundary_errors, passes_trap, sequence_scores


def test_rouge_by_hand():
    scores = overlap_scores(["the cats sat", ""], [["the cat sat down"], ["anything"]])
    assert scores["ROUGE-1"].value == pytest.approx(100 * (6 / 7) / 2)
    assert scores["ROUGE-2"].value == pytest.approx(100 * (4 / 5) / 2)
    assert scores["ROUGE-1"].low < scores["ROUGE-1"].value < scores["ROUGE-1"].high


def test_bleu_is_the_corpus_score():
    outputs, references = ["a b c d e f", "g h i j x"], ["a b c d e g h", "g h i j k"]
    expected = sacrebleu.corpus_bleu(outputs, [references]).score
    assert overlap_scores(outputs, [[text] for text in references])["BLEU-4"].value == pytest.approx(expected)


def test_boundary_errors_by_hand():
    assert boundary_errors([0, 4], [0, 4], 8) == (0, 0)
    assert boundary_errors([0, 4], [], 8) == pytest.approx((2 / 6, 2 / 6))


def test_key_point_sequences_by_hand():
    reference = ["solution", "user_disapproval", "solution", "user_approval"]
    assert sequence_scores(reference, ["solution", "solution", "user_approval"]) == pytest.approx((0.5, 2 / 3))


def test_each_trap_accepts_its_reference_and_not_silence():
    for example in load_corpus("traps", Path(__file__).parents[2] / "data", "test"):
        assert passes_trap(example, example.trap, example.references[0])
        assert not example.trap.must or not passes_trap(example, example.trap, "")


def test_the_command_scores_outputs_engines_and_controls(command, tmp_path):
    rows = [{"id": "1", "dialogue": "Ana: I baked a cake.\r\nRaj: Yum", "summary": "Ana baked a cake."}]
    for name in ("train.json", "val.json"):
        (tmp_path / name).write_text(json.dumps(rows))
    (tmp_path / "outputs.txt").write_text("Ana baked a cake.\n")
    arguments = ("evaluate", "samsum", tmp_path, "--format", "json")
    report = json.loads(command(*arguments, "--outputs", tmp_path / "outputs.txt", "--controls")[1])
    assert [round(row["ROUGE-1"]["value"]) for row in report["systems"].values()] == [100, 75, 100]
    assert report["signature"].startswith("samsum:validation,n=1|reference:all")
    assert (
        json.loads(command(*arguments, "--engine", "quote")[1])["systems"]["quote, brief"]["quoted %"]["value"] == 100
    )
