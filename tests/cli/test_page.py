"""The page, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from pellucid import FocusGenerator
from pellucid.focus.results import Attribution, Claim
from pellucid.text.spans import ScoredSpan

expect.set_options(timeout=120_000)  # A busy machine is slow


@pytest.fixture
def site(address, page):
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.url.startswith(address) or problems.append(request.url))
    page.set_viewport_size({"width": 1366, "height": 650})
    page.set_default_timeout(120_000)
    page.goto(address)
    yield page
    assert problems == []


def select(box, text):
    box.focus()
    box.evaluate("(box, t) => box.setSelectionRange(box.value.indexOf(t), box.value.indexOf(t) + t.length)", text)


def test_every_verb_works_by_keyboard_with_the_models_that_were_found(site, models):
    site.keyboard.press("Tab")
    for verb in ["classify", "compare", "attribute", "steer", "answer", "parse"]:
        expect(site.get_by_role("tab", selected=True)).to_be_focused()
        site.keyboard.press("Tab")
        found = "chart" if verb == "parse" else str(models / {"attribute": "steer"}.get(verb, verb))
        expect(site.locator(":focus")).to_have_value(found)
        site.keyboard.press("Control+Enter")
        expect(site.locator(f"#{verb} .pellucid")).to_be_visible()
        expect(site.locator(f"#{verb} .pellucid p").first).to_be_in_viewport(ratio=0.3)
        expect(site.locator(f"#{verb} .model")).to_contain_text("Model: " + ("" if verb == "parse" else found))
        site.keyboard.press("Shift+Tab")
        site.keyboard.press("ArrowRight")
    site.set_viewport_size({"width": 360, "height": 700})
    for tab in site.get_by_role("tab").all():
        tab.click()
        assert site.evaluate("document.documentElement.scrollWidth") <= 360


def test_on_a_phone_the_result_comes_into_view_and_follows_dark_mode(site):
    site.set_viewport_size({"width": 390, "height": 500})
    site.emulate_media(color_scheme="dark")
    site.get_by_role("tab", name="Answer").click()
    site.locator("#answer .run").click()
    expect(site.get_by_text("The model answers")).to_be_in_viewport()
    expect(site.locator("#answer .pellucid")).to_have_css("background-color", "rgb(27, 33, 41)")


def test_a_reload_and_back_keep_the_text_the_model_the_tab_and_the_result(site):
    site.get_by_role("tab", name="Compare").click()
    site.get_by_label("First text").fill("a good film")
    site.locator("#compare .run").click()
    expect(site.locator("#compare .pellucid")).to_be_visible()
    expect(site.locator("#compare .stale")).to_be_hidden()
    (other,) = site.locator("#compare-model").select_option(index=1)
    site.get_by_role("tab", name="Parse").click()
    site.reload()
    expect(site.locator("#parse")).to_be_visible()
    site.go_back()
    expect(site.get_by_label("First text")).to_be_visible()
    expect(site.get_by_label("First text")).to_have_value("a good film")
    expect(site.locator("#compare-model")).to_have_value(other)
    expect(site.locator("#compare .model")).not_to_contain_text(other)
    expect(site.locator("#compare .stale")).to_be_visible()
    site.locator("#compare-model").select_option(index=0)
    expect(site.locator("#compare .stale")).to_be_hidden()


@pytest.mark.parametrize("leave", ["cancel", "reload"])
def test_long_work_shows_progress_blocks_no_other_tab_and_stops_when_left(site, endless_comparison, leave):
    _, ended = endless_comparison
    site.get_by_role("tab", name="Compare").click()
    site.locator("#compare .run").click()
    expect(site.locator("#compare .working")).to_contain_text("comparing, 10 of 40")
    site.get_by_role("tab", name="Parse").click()
    site.locator("#parse .run").click()
    expect(site.locator("#parse .pellucid")).to_be_visible()
    site.go_back()
    assert not ended.is_set()
    if leave == "cancel":
        site.get_by_role("button", name="Cancel").click()
        expect(site.locator("#compare .status")).to_have_text("Cancelled.")
    else:
        site.reload()
    assert ended.wait(60)


def test_highlights_are_added_merged_and_removed_by_mouse_and_by_keyboard(site):
    site.get_by_role("tab", name="Steer").click()
    box, marks = site.locator("#steer-source"), site.locator("#steer .pellucid mark")
    box.fill("🙂👩‍👩‍👧 cafe\u0301 東京 <b>\ngood\n[[end]] of it \\[[ now")
    box.dblclick(position={"x": 20, "y": 44})
    site.keyboard.press("Control+Enter")
    expect(marks).to_have_text(["end"])  # A selection alone steers nothing
    site.get_by_role("button", name="Highlight the selection").click()
    expect(marks).to_have_text(["good", "end"])
    expect(site.locator(".backdrop mark")).to_have_text(["[[good]]", "[[end]]"])
    expect(site.locator("#steer .pellucid")).to_contain_text("<b>")
    expect(site.locator("#steer .beside p")).to_contain_text(["Steered by focus vectors", "Unsteered"])

    select(box, "nd]] of ")
    site.keyboard.press("Alt+h")
    expect(marks).to_have_text(["good", "end of"])
    site.get_by_role("button", name="Remove the highlight good").click()
    expect(marks).to_have_text(["end of"])
    site.get_by_role("button", name="Remove the highlight end of").press("Enter")
    expect(marks).to_have_count(0)
    expect(box).to_have_value(re.compile(r"<b>\ngood\nend of it \\\[\[ now$"))


def test_stepping_the_slider_sends_one_request(site):
    site.get_by_role("tab", name="Steer").click()
    strengths = []
    site.on("request", lambda request: strengths.append(request.post_data_json["strength"]))
    site.clock.install(time=0)
    site.clock.pause_at(1000)
    for _ in range(4):
        site.locator("#steer-strength").press("ArrowRight")
        site.clock.run_for(300)
    site.clock.run_for(1000)
    expect(site.locator("#steer .pellucid")).to_contain_text("at strength 2")
    assert strengths == ["2"]


def test_a_new_source_clears_only_the_samples_output(site):
    site.get_by_role("tab", name="Attribute").click()
    site.locator("#attribute-source").fill("The film is good.")
    expect(site.locator("#attribute-target")).to_have_value("")
    site.locator("#attribute-target").fill("Mine.")
    site.locator("#attribute-source").fill("The book is good.")
    expect(site.locator("#attribute-target")).to_have_value("Mine.")


def test_pointing_at_a_claim_lights_its_sentences(site, monkeypatch):
    sentences = [ScoredSpan("Bees.", 0, 5, 9.0), ScoredSpan("Cats.", 6, 11, 0.1)]
    flipped = [sentences[1].scored(9.0), sentences[0].scored(0.1)]
    claims = [Claim("Honey.", 0, 6, sentences), Claim("Milk.", 7, 12, flipped)]
    known = {"prompt": "", "method": "loo", "model": "m", "unknown": [], "unread": []}
    result = Attribution(source="Bees. Cats.", target="Honey. Milk.", sentences=sentences, claims=claims, **known)
    monkeypatch.setattr(FocusGenerator, "attribute", lambda *_, **__: result)
    site.get_by_role("tab", name="Attribute").click()
    site.locator("#attribute .run").click()
    site.locator("b.claim").first.hover()
    expect(site.locator("mark.linked")).to_contain_text(["Bees."])
    site.locator("b.claim").last.focus()
    expect(site.locator("mark.linked")).to_have_count(1)
    expect(site.locator("mark.linked")).to_contain_text("Cats.")


def test_pointing_at_a_word_or_tabbing_to_it_shows_its_links(site):
    site.get_by_role("tab", name="Compare").click()
    site.get_by_label("First text").fill("🙂 the good film")
    site.get_by_label("Second text").fill("🙂 the good film")
    site.locator("#compare .run").click()
    site.locator("[data-word=a6]").hover()
    expect(site.locator(".links")).to_contain_text("good ↔ good")
    expect(site.locator("[data-word=b6]")).to_have_class("linked")
    site.locator("[data-word=a6]").focus()
    site.keyboard.press("Tab")
    expect(site.locator(".links")).to_contain_text("film ↔ film")

    site.get_by_label("Second text").fill(" ")
    site.locator("#compare .run").click()
    expect(site.locator("#compare .status")).to_have_text("Error: The second text is empty.")
