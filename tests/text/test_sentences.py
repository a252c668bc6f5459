import json
import textwrap

import pytest

from pellucid.text.sentences import split_sentences


def split(text):
    return [span.text for span in split_sentences(text)]


@pytest.mark.parametrize(
    ("joint", "sentences"),
    [
        (" ", ["Mr. Fox met J. Smith.", '"Stop!" he cried.', "So did I.", "Call me.", "Tea cost 3.5 coins."]),
        (" ", ["no capitals here.", "really!", "is that so?", "it is"]),
        (" ", ["I went home.", "it was late."]),
        (" ", ["See Fig. 3, approx. ten of them, e.g. these.", "Smith et al. (2020) left the U.S. Army in Jan. 2020."]),
        (" ", ["It fell in 1990.[1]", "It rose.[2][3]", "It fell again.[citation needed]", "Now it stands."]),
        (" ", ["It is **very bold.**", "It is _slanted._", "See [the page](http://a.example/b.html).", "Done."]),
        (" ", ['"I am here.', 'You are there," she said.', "(It was late.)", "🙂 We left."]),
        ("", ["大桥已经关闭。", "他说：“好。”", "真的吗？"]),
        (" ", ["पुल बंद है।", "स्कूल खुला है।"]),
        (" ", ["هل الجسر مغلق؟", "یہ پل بند ہے۔", "القطار متأخر."]),
        (" ", ["สะพานข้ามแม่น้ำปิดซ่อมตั้งแต่วันจันทร์ เพราะพายุพัดราวสะพานจนเสียหายอย่างหนัก", "โรงเรียนทุกแห่งในเมืองยังคงเปิดสอนตามปกติ"]),
        ("\n", ["Notes:", "- The boiler was replaced", "- The lift is out of order\n  until June", "- Fees rise"]),
        ("\n", ["• one", "• two"]),
        ("\r\n", ["1. The boiler was replaced.", "2. The lift is out.", "3) Fees rise"]),
        ("\n", ["Ana: the boiler is fixed", "Ben: the lift is out until June", "Ana: parking costs more now"]),
        ("\n", ["[10:32] Ana: is the lift fixed?", "[10:33] Ben: no"]),
        ("\n", ["the boiler is fixed", "the lift is out until June", "parking costs more now"]),
        ("\n", ["Storm closes port", "Markets fall sharply", "King visits Leeds"]),
        ("\n", ["Storm closes port", "The ferries to the islands were cancelled on Friday."]),
        ("\n", ["# Refunds", "They take a week.", "| a | b |", "|---|---|", "> A quotation that\n> goes on."]),
        ("\n", ["Central bank raises interest rates for the third time", "The bank raised rates on Tuesday."]),
        (
            "\n",
            ["U.S. markets fall sharply as the trade talks stall", "Storm closes the port and two northern airports"],
        ),
        ("\n", ["hi", "my order is late", "I need help", "please call me."]),
        ("\n", ["Shopping list.", "milk", "eggs", "bread"]),
        ("\n", ["- The first item is a long one that wraps, and names\n  London as its seat", "- Second item"]),
        ("", ["Note: the ship left at dawn, and the captain had only one\nworry: the weather would turn."]),
        (
            "",
            ["It is in the report that was published by the\nCommission at https://a.example/" + "b" * 60 + "\ntoday."],
        ),
        (" ", ["Sad :( It broke.", "I returned it.", "Got a refund :) Good."]),
        (" ", ["Do this: 1. Open it.", "2. Close it."]),
        (
            " ",
            ["Он родился в 1990 г. в Москве, т. е. в России.", "„Das ist gut.“", "« C'est bon. »", "Third.¹", "End."],
        ),
        ("", ["我很好！", "iPhone很贵。"] * 500),
        ("\r\n\r\n", ["A Title", "One long\nline."]),
    ],
)
def test_text_is_split_as_people_write_it(joint, sentences):
    assert split(joint.join(sentences)) == sentences


@pytest.mark.parametrize("width", range(24, 100, 3))
def test_wrapping_prose_changes_no_sentence(width):
    sentences = [
        "Dr. Okafor drove from St. Louis to New Orleans in 1990 - a long way - with Ann Lee and Bo Chen.",
        "She had one rule: never stop before Memphis, Tennessee, whatever Ann said.",
        "They arrived on 3 May.",
    ]
    assert [" ".join(found.split()) for found in split(textwrap.fill(" ".join(sentences), width))] == sentences


@pytest.mark.parametrize("language", ["zh", "hi", "ar"])
def test_translations_have_about_as_many_sentences_as_the_english(mirror, language):
    def count(code):
        articles = json.loads((mirror / f"xquad/xquad.{code}.json").read_text())["data"]
        return sum(len(split(paragraph["context"])) for article in articles for paragraph in article["paragraphs"])

    assert count(language) == pytest.approx(count("en"), rel=0.1)
