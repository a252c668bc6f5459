import pytest

from pellucid.errors import InputError
from pellucid.text.trees import flatten, read_trees


def test_flattening_drops_traces_function_tags_and_the_inside_of_unary_chains():
    (tree,) = read_trees("( (S (NP-SBJ-1 (NNS Owls)) (VP (VBP like) (S (NP (-NONE- *)) (VP (VBG flying)))) (. .)))")
    sentence = flatten(tree)
    assert sentence.words == ["Owls", "like", "flying", "."]
    assert sentence.tags == ["NNS", "VBP", "VBG", "."]
    assert sentence.constituents == [("S", 0, 4), ("NP", 0, 1), ("VP", 1, 3), ("S", 2, 3)]


def test_a_no_break_space_stays_inside_its_token():
    assert next(read_trees("(2 (2 4\xa01/2) (2 pies))")).words() == ["4\xa01/2", "pies"]


@pytest.mark.parametrize(("text", "message"), [("(A (B b)", "not closed"), ("(A a)\n)", "line 2")])
def test_unbalanced_brackets_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        list(read_trees(text))
