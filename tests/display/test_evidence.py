from pellucid.display.evidence import notable, pieces
from pellucid.focus.results import Attribution
from pellucid.text.spans import ScoredSpan, Span


def test_pieces_rebuild_the_text_even_when_spans_overlap():
    spans = [ScoredSpan("c d", 4, 7, -1.0), ScoredSpan("a", 0, 1, 2.0), ScoredSpan("d", 6, 7, 0.1)]
    cut = list(pieces("a b c d e", spans))
    assert "".join(text for text, _, _ in cut) == "a b c d e"
    assert [(text, strength) for text, span, strength in cut if span] == [("a", 1.0), ("c d", 0.5)]


def test_evidence_against_is_shown_and_noise_is_not():
    def shown(*scores):
        return [span.score for span in notable([ScoredSpan("", 0, 0, score) for score in scores])]

    assert shown(5, 4, 3, 2, -1, -2, -3) == [5, 4, 3, -2, -3]
    assert shown(5, 0.1, -0.1) == [5]
    assert shown() == []


def test_a_result_renders_its_scores_and_escapes_its_text():
    result = Attribution(
        source="<b>x</b> 🙂",
        target="<script>",
        sentences=[ScoredSpan("<b>x</b>", 0, 8, -1.5)],
        prompt="",
        claims=[],
        method="loo",
        model="m",
        unknown=[Span("🙂", 9, 10)],
        unread=[],
    )
    html = result._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;<sub>-1.5</sub>" in html
    assert "Unknown to the model: 🙂" in html
    assert "<script>" not in html
