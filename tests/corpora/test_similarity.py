import pytest

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.ists import ChunkLink, read_alignment_table, read_ists, read_links, write_wa
from pellucid.corpora.sts import read_semeval, read_sick
from pellucid.errors import InputError

WA = """<sentence id="1" status="">
// A caf? opens
// Bakery opens today
<source>
1 A :\x20
2 caf? :\x20
3 opens :\x20
</source>
<translation>
1 Bakery :\x20
2 opens :\x20
3 today :\x20
</translation>
<alignment>
1 2 <==> 1 // EQUI // 3 // A caf? <==> Bakery\x20
3 <==> 2 // EQUI // 5 // opens <==> opens\x20
0 <==> 3 // NOALI // NIL // -not aligned- <==> today\x20
</alignment>
</sentence>

"""


@pytest.fixture
def wa(tmp_path):
    (tmp_path / "set.sent1.chunk.txt").write_text("[ A café ] [opens] \n", encoding="utf-8")
    (tmp_path / "set.sent2.chunk.txt").write_text("[ Bakery ] [ opens ] [ today ] \n")
    (tmp_path / "set.wa").write_text(WA)
    return tmp_path / "set.wa"


def test_a_blank_gold_line_drops_its_own_pair(tmp_path):
    (tmp_path / "STS.input.x.txt").write_text('a\t"b\tsource\nc\td\ne\tf\n')
    (gold := tmp_path / "STS.gs.x.txt").write_text("\n2.5\n\n")
    assert read_semeval([gold]) == [ScoredPair("c", "d", 2.5)]
    gold.write_text("1\n2\n")
    with pytest.raises(InputError, match="has 3 pairs"):
        read_semeval([gold])


def test_sick(tmp_path):
    (tmp_path / "sick").write_bytes(b"pair_ID\tA\tB\trelatedness_score\tjudgment\r\n7\ta\tb\t3.5\tNEUTRAL\r\n")
    assert read_sick(tmp_path / "sick") == [ScoredPair("a", "b", 3.5)]


def test_alignments_are_read_from_zero_and_written_back_in_semevals_format(wa):
    (pair,) = read_ists(wa)
    assert (pair.a.text, pair.a.chunks) == ("A café opens", [[0, 1], [2]])
    assert pair.links == [ChunkLink([0, 1], [0], 3), ChunkLink([2], [1], 5)]
    write_wa(wa, [pair])
    assert wa.read_text(encoding="utf-8") == WA.replace("caf?", "café")


def test_a_damaged_alignment_file_is_named(wa):
    wa.write_text(WA * 2)
    with pytest.raises(InputError, match="aligns 2 pairs"):
        read_ists(wa)
    wa.write_text(WA.replace("3 <==> 2", "3 2"))
    with pytest.raises(InputError, match=r"pair 1: .* is no alignment"):
        read_links(wa)


def test_the_samples_form_links_chunks(tmp_path):
    (table := tmp_path / "table").write_text("a\tb\tlinks\n[ It ] [ rains hard ]\t[ Rain ]\t2-1:4\n")
    assert read_alignment_table(table)[0].links == [ChunkLink([1, 2], [0], 4)]
    table.write_text(table.read_text().replace("2-1", "1-2"))
    with pytest.raises(InputError, match="pair 1: '1-2:4'"):
        read_alignment_table(table)
