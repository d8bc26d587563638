from gistline import Dialogue
from gistline.evidence.check import examine
from gistline.evidence.rivals import rivals
from gistline.transcript import Transcript


def test_rivals_try_the_later_value_and_the_other_doer():
    talk = "Ana: Can you fetch me on Monday?\nRaj: Yes, I'll fetch you.\nAna: Sorry, I meant Tuesday, at gate 4."
    finding = examine("Ana will fetch Raj on Monday.", Transcript(Dialogue.from_text(talk)))
    assert rivals(finding) == ["Ana will fetch Raj on Tuesday.", "Raj will fetch Ana on Monday."]
