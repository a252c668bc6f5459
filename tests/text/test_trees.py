import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pellucid.errors import InputError
from pellucid.text.trees import Tree, flatten, read_trees

seeded = settings(derandomize=True, deadline=None, database=None)
tokens = st.text(st.characters(exclude_characters="() \t\r\n"), min_size=1, max_size=4)
trees = st.recursive(
    st.builds(Tree, st.sampled_from(["NN", "VBD", "."]), st.tuples(tokens)),
    lambda inner: st.builds(
        Tree, st.sampled_from(["S", "NP", "VP"]), st.lists(inner, min_size=1, max_size=3).map(tuple)
    ),
    max_leaves=12,
)


def written(tree, gap):
    children = (child if isinstance(child, str) else written(child, gap) for child in tree.children)
    return f"({tree.label}{gap}{gap.join(children)})"


@seeded
@given(st.lists(trees, max_size=3), st.sampled_from([" ", "\t", "\r\n  "]))
def test_any_trees_come_back_under_any_layout(drawn, gap):
    assert list(read_trees(gap.join(written(tree, gap) for tree in drawn))) == drawn


@seeded
@given(trees)
def test_constituents_never_cross_and_parents_come_first(tree):
    words, tags, constituents = vars(flatten(tree)).values()
    assert words == tree.words()
    assert len(tags) == len(words)
    for place, (_, start, end) in enumerate(constituents):
        assert 0 <= start < end <= len(words)
        assert all(later.start >= end or start <= later.start < later.end <= end for later in constituents[place + 1 :])


@seeded
@given(trees, st.data())
def test_a_tree_that_is_cut_off_anywhere_is_refused(tree, data):
    text = written(tree, " ")
    with pytest.raises(InputError, match="not closed"):
        list(read_trees(text[: data.draw(st.integers(1, len(text) - 1))]))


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
