import threading

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from pellucid.cli.serve.models import Models
from pellucid.cli.serve.server import create_app

PATIENCE = {"timeout": 120_000}


@pytest.fixture(scope="module")
def app(models):
    return create_app(Models([models], []))


@pytest.fixture
def site(app, page):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever).start()
    address, problems = f"http://127.0.0.1:{server.port}/", []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.url.startswith(address) or problems.append(request.url))
    page.goto(address)
    yield page
    server.shutdown()
    assert problems == []


def test_every_verb_works_by_keyboard_with_the_models_that_were_found(site, models):
    site.keyboard.press("Tab")
    for verb in ["classify", "compare", "attribute", "steer", "answer", "parse"]:
        expect(site.get_by_role("tab", selected=True)).to_be_focused()
        site.keyboard.press("Tab")
        found = "chart" if verb == "parse" else str(models / {"attribute": "steer"}.get(verb, verb))
        expect(site.locator(":focus")).to_have_value(found)
        site.keyboard.press("Control+Enter")
        expect(site.locator(f"#{verb} .pellucid")).to_be_visible(**PATIENCE)
        site.keyboard.press("Shift+Tab")
        site.keyboard.press("ArrowRight")
    site.set_viewport_size({"width": 360, "height": 700})
    assert site.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_mouse_selects_the_exact_highlight_after_an_emoji(site):
    site.get_by_role("tab", name="Steer").click()
    box = site.locator("#steer-source")
    box.fill("🙂👩‍👩‍👧 cafe\u0301 東京 <b>\ngood\nend")
    box.dblclick(position={"x": 20, "y": 44})
    expect(site.locator("#steer mark")).to_have_text("good", **PATIENCE)
    expect(site.locator("#steer .pellucid")).to_contain_text("<b>")
    expect(site.locator("#steer .pellucid")).to_contain_text("Steered by focus vectors")


def test_pointing_at_a_word_or_tabbing_to_it_shows_its_links(site):
    site.get_by_role("tab", name="Compare").click()
    site.get_by_label("First text").fill("🙂 the good film")
    site.get_by_label("Second text").fill("🙂 the good film")
    site.locator("#compare form button").click()
    site.locator("[data-word=a6]").hover(**PATIENCE)
    expect(site.locator(".links")).to_contain_text("good ↔ good")
    expect(site.locator("[data-word=b6]")).to_have_class("linked")
    site.locator("[data-word=a6]").focus()
    site.keyboard.press("Tab")
    expect(site.locator(".links")).to_contain_text("film ↔ film")

    site.get_by_label("Second text").fill(" ")
    site.locator("#compare form button").click()
    expect(site.locator("#compare .status")).to_have_text("Error: The second text is empty.")


def test_only_this_machines_own_page_can_use_only_the_offered_models(app, models, tiny_encoder):
    client, form = app.test_client(), {"model": str(models / "compare"), "a": "good", "b": "good"}
    assert client.post("/api/compare", json=form).json["result"]["score"] == pytest.approx(1)
    assert client.post("/api/compare", json=form, headers={"Host": "elsewhere.invalid"}).status_code == 400
    assert client.post("/api/compare", data=form).status_code == 415
    assert client.post("/api/compare", json=form | {"a": "a" * 3_000_000}).status_code == 413
    assert "not among the models" in client.post("/api/compare", json=form | {"model": str(tiny_encoder)}).json["error"]
