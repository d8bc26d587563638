import pytest

from gistline import Dialogue, Summarizer

SPANISH = """Pilar: Buenos días a todos.
Pilar: Propongo hacer la mudanza de la oficina el lunes.
Iker: Vale, por mí bien.
Nuria: Qué frío hace hoy, ¿no?
Iker: Espera, el lunes no funciona el ascensor.
Pilar: Entonces la mudanza queda para el jueves a las nueve.
Nuria: Yo me encargo de pedir las cajas mañana.
Iker: Genial, gracias."""
CHINESE = """老周: 大家早。
老周: 我建议周一搬办公室。
小何: 行啊。
小孟: 今天真冷。
小何: 等等，周一电梯要检修。
老周: 那就改到周四上午九点搬办公室。
小孟: 我明天去订纸箱。
小何: 好的，谢谢。"""


@pytest.mark.parametrize(
    ("talk", "final", "dropped", "owner"), [(SPANISH, "jueves", "Propongo", "Nuria"), (CHINESE, "周四", "建议", "小孟")]
)
def test_other_languages_get_the_final_state_and_the_task(talk, final, dropped, owner):
    summary = Summarizer("meeting", engine="quote").summarize(Dialogue.from_text(talk))
    assert final in summary.text
    assert dropped not in summary.text
    assert [point.owner for point in summary.points if point.key == "action"] == [owner]


def test_quotations_stay_well_short_of_the_conversation(examples):
    for name in ("support.txt", "medical.txt"):
        summary = Summarizer(engine="quote").summarize(examples / name)
        assert 0 < len(summary.text) <= 0.6 * len((examples / name).read_text("utf-8"))
