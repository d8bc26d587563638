import pytest

from gistline.errors import InputError
from gistline.pairs import read_rows


def read(path):
    errors = []
    return [(pair.summary, pair.place[-6:]) for pair in read_rows(path, errors.append)], list(map(str, errors))


def test_a_stray_quotation_mark_in_tsv_swallows_no_rows(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text('dialogue\tsummary\nAna: It is late.\t"Late, says Ana.\nRaj: It broke.\tIt broke.\n')
    assert read(path) == ([('"Late, says Ana.', "line 2"), ("It broke.", "line 3")], [])


def test_a_row_is_named_by_the_line_on_which_it_starts(tmp_path):
    path = tmp_path / "pairs.csv"
    text = 'Calls\nDialogue,Summary\n"Ana: Hi\nRaj: Hi",Greetings.\n,\nAna: Bye,One,Two\nRaj: Bye,A farewell.\n'
    path.write_text(text)
    pairs, (error,) = read(path)
    assert pairs == [("Greetings.", "line 3"), ("A farewell.", "line 7")]
    assert "line 6: it has more cells" in error
    path.write_text(f'{text}"Mei: Hi,A greeting.\n')
    with pytest.raises(InputError, match="line 8: a quotation mark"):
        read(path)
