"""Small files in the formats of the corpora that the paper preset reads, made from the sample's texts."""

import csv
import hashlib
import io
import json
import random
import tarfile
from itertools import cycle, islice

import pyarrow
from pyarrow import parquet

from pellucid.corpora.catalogue import read_catalogue
from pellucid.corpora.ists import read_alignment_table, write_wa
from pellucid.text.sentences import split_sentences
from pellucid.text.words import split_words, treebank_form

NAMES = ["Ada", "Ben", "Cora", "Dev", "Edda", "Finn", "Gus", "Hal", "Ida", "Jo"]
THINGS = ["cup", "hat", "box", "pen", "jar", "key", "map", "net", "oar", "rug"]


def write_stand_ins(project, mirror):
    """Fill `mirror`, and give the project's catalogue the new files' hashes. Its paths stay as they are."""
    sample, catalogue = project / "data/sample", project / "data/catalogue.tsv"
    lines = ["path\tbytes\tsha256\turl\tlicence\tmade_by"]
    for entry in read_catalogue(catalogue):
        path = mirror / entry.path
        path.parent.mkdir(parents=True, exist_ok=True)
        write = WRITERS.get(entry.corpus.rstrip("0123456789"), lambda *_: "")
        content = write(sample, path) if not path.name.endswith(("LICENSE", "LICENSE.txt")) else ""
        if content is not None:
            path.write_text(content)
        digest = "unknown" if entry.sha256 == "unknown" else hashlib.sha256(path.read_bytes()).hexdigest()
        lines.append(f"{entry.path}\t{path.stat().st_size}\t{digest}\thttp://127.0.0.1/{entry.path}\tnone\tthese tests")
    catalogue.write_text("\n".join(lines) + "\n")


def rows(sample, name, count=40):
    return [line.split("\t") for line in (sample / name).read_text().splitlines()[1 : count + 1]]


def as_lines(lines):
    return "".join(f"{line}\n" for line in lines)


def sst(sample, path):
    trees = []
    for number, (text, label) in enumerate(rows(sample, f"reviews/{path.stem}.tsv")):
        sentiment = 2 if number % 9 == 0 else 3 + number % 2 if label == "positive" else number % 2
        first, *rest = (treebank_form(word, text) for word in split_words(text)[::-1])
        tree = f"(2 {first})"
        for place, word in enumerate(rest):
            tree = f"({sentiment} ({place % 5} {word}) {tree})"
        trees.append(tree)
    return as_lines(trees)


def glue(sample, path):
    reviews = rows(sample, f"reviews/{path.name}")
    return as_lines(["sentence\tlabel", *(f"{text.lower()} \t{int(label == 'positive')}" for text, label in reviews)])


def trec(_, path):
    forms = cycle(["LOC:city Where is", "NUM:count How big is", "LOC:other What is near", "HUM:ind Who has"])
    numbers = range(540) if "train" in path.name else range(600, 620)
    return as_lines(f"{form} {number} ?" for form, number in zip(forms, numbers, strict=False))


def subj(_, path):
    return as_lines(f"{'lovely' if 'quote' in path.name else 'she finds'} {number} ." for number in range(1020))


def semeval(sample, path):
    pairs = rows(sample, "similarity/test.tsv", 10)
    return as_lines(score if ".gs." in path.name else f"{a}\t{b}" for a, b, score in pairs)


def stsb(sample, path):
    pairs = rows(sample, f"similarity/{path.stem.removeprefix('sts-')}.tsv")
    return as_lines(
        f"main-captions\tMSRvid\t2012test\t{n:04}\t{score}\t{a}\t{b}" for n, (a, b, score) in enumerate(pairs)
    )


def sick(sample, _):
    pairs = (f"{n}\t{a}\t{b}\t{score}\tNEUTRAL" for n, (a, b, score) in enumerate(rows(sample, "similarity/dev.tsv")))
    return as_lines(["pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment", *pairs])


def ists(sample, path):
    table = sample / ("alignments/test.tsv" if path.parent.name == "test" else "alignments/dev.tsv")
    if path.suffix == ".wa":
        return write_wa(path, read_alignment_table(table))
    return as_lines(row["sent2" in path.name] for row in rows(sample, table))


def inferences(sample, part):
    triplets = rows(sample, "triplets/train.tsv")[part::4]
    return [row for a, b, negative in triplets for row in [(a, b, "entailment"), (a, negative, "contradiction")]]


def snli(sample, path):
    return as_lines(row[["s1", "s2", "labels"].index(path.stem)] for row in inferences(sample, 0))


def counterfactual_snli(sample, _):
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows([("sentence1", "sentence2", "gold_label"), *inferences(sample, 1)])
    return text.getvalue()


def wiki_nli(sample, _):
    return as_lines(json.dumps({"premise": a, "hypothesis": b, "label": c[0]}) for a, b, c in inferences(sample, 2))


def dialogues(sample, split, count):
    return list(map(json.loads, (sample / f"dialogues/{split}.jsonl").read_text().splitlines()[:count]))


def persona_highlights(sample, _):
    names = {"persona": "persona_splits", "history": "utterance_history", "response": "response"}
    names |= {"persona_highlights": "persona_highlight_index", "history_highlights": "utterance_highlight_index"}
    turns = [(split, turn) for split in ("dev", "test") for turn in dialogues(sample, split, 8)]
    return json.dumps([{names[key]: own for key, own in turn.items()} | {"split": split} for split, turn in turns])


def articles(sample, start):
    """Eight of them, by their ids. Each is a list of sentences."""
    sentences = [row[0] for row in rows(sample, "triplets/train.tsv", 200)]
    return {f"id{n}": sentences[4 * n : 4 * n + 4] for n in range(start, start + 8)}


def news(sample, path):
    if path.name.startswith("cnndm"):
        found = articles(sample, 8 if "val" in path.name else 16).items()
        listed = [{"id": id_, "article": " ".join(own), "reference": "\n".join(own[:2])} for id_, own in found]
        return json.dumps(dict(enumerate(listed)))
    whole = "articles" in path.name
    return json.dumps({id_: " ".join(own) if whole else own[1] for id_, own in articles(sample, 0).items()})


def sourcesum(sample, _):
    labelled = []
    for split, (id_, sentences) in zip(cycle(["train", "validation", "test", "test"]), articles(sample, 24).items()):
        document = " ".join(sentences)
        places = [{"pos": [own.start, own.end]} for own in split_sentences(document)]
        article = {"original_id": id_, "split": split, "document": document, "annotations": places}
        labelled += [article | {"gen_summary": sentences[n], "rel_sent_positions": [n + 1]} for n in (0, 2)]
    return json.dumps(labelled)


def simcse(sample, _):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [("sent0", "sent1", "hard_neg"), *rows(sample, "triplets/train.tsv")]
    )
    return text.getvalue()


def official_dialogues(sample, path):
    lines = []
    for chat in dialogues(sample, "train", 4):
        turns = (f"{said}\t{reply}\t\tno .|{reply}" for said, reply in chat["dialogue"])
        lines += (f"{n} {line}" for n, line in enumerate([*(f"your persona: {s}" for s in chat["persona"]), *turns], 1))
    write_archive(
        path, {"personachat/train_self_original.txt": as_lines(lines), "personachat/valid_self_original.txt": ""}
    )


def official_news(sample, path):
    found = articles(sample, 8 * int(path.name[10])).items()
    listed = [
        {"article": " ".join(text), "highlights": "\n".join(line.replace(".", " .") for line in text[:2]), "id": id_}
        for id_, text in found
    ]
    parquet.write_table(pyarrow.Table.from_pylist(listed), path)


def news_highlights(sample, _):
    return json.dumps(
        [
            {
                "article_splits": " ".join(text).split("."),
                "summary": f"{text[n]}\n{text[3]}",
                "highlight_split_index": [n, 3],
                "split": split,
            }
            for split, text in zip(cycle(["dev", "test"]), articles(sample, 23).values())
            for n in (0, 1)
        ]
    )


def stories(count, owners):
    """Ten owners and their things, and the one pair that is asked about."""
    generator = random.Random(count)
    for _ in range(count):
        pairs = list(zip(generator.sample(owners, 10), generator.sample(THINGS, 10), strict=True))
        yield [f"{name} has the {thing} ." for name, thing in pairs], *generator.choice(pairs)


def write_archive(path, files):
    with tarfile.open(path, "w:gz") as members:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            members.addfile(member, io.BytesIO(text.encode()))


def cbt(_, path):
    files = {}
    for split, count in {"train": 60, "valid_2000ex": 30, "test_2500ex": 31}.items():
        for kind in ("NE", "CN"):
            lines = []
            for context, name, thing in stories(count, NAMES):
                query = f"XXXXX lost the {thing} .\t{name}" if kind == "NE" else f"{name} lost the XXXXX .\t{thing}"
                asked = [*islice(cycle(context), 20), f"{query}\t\t{'|'.join(NAMES if kind == 'NE' else THINGS)}"]
                lines += [*(f"{number} {line}" for number, line in enumerate(asked, start=1)), ""]
            files[f"CBTest/data/cbtest_{kind}_{split}.txt"] = as_lines(lines)
    write_archive(path, files)


def cnn(_, path):
    entities = {f"@entity{number}": name for number, name in enumerate(NAMES)}
    key = as_lines(f"{entity}:{name}" for entity, name in entities.items())
    files = {
        f"cnn/questions/{split}/{number}.question": "\n\n".join(
            ["http://127.0.0.1/story", " ".join(context), f"@placeholder lost the {thing}", owner, key]
        )
        for split, count in {"training": 60, "validation": 30, "test": 31}.items()
        for number, (context, owner, thing) in enumerate(stories(count, list(entities)))
    }
    write_archive(path, files)


def xquad(sample, _):
    def article(passage, question, answer):
        asked = {
            "id": question,
            "question": question,
            "answers": [{"text": answer, "answer_start": passage.index(answer)}],
        }
        return {
            "title": question,
            "paragraphs": [{"context": passage, "qas": [asked]}, {"context": "It rained.", "qas": []}],
        }

    return json.dumps({"data": [article(*row) for row in rows(sample, "questions/questions.tsv")]})


def hotpotqa(sample, _):
    def asked(passage, question, answer):
        sentences = [f"{' ' * bool(span.start)}{span.text}" for span in split_sentences(passage)]
        context = {"title": ["Rain", "Place"], "sentences": [["It rained."], sentences]}
        support = {"title": ["Place"] * 2, "sent_id": [0, 1]}
        return {"id": question, "question": question, "answer": answer, "context": context, "supporting_facts": support}

    return as_lines(json.dumps(asked(*row)) for row in rows(sample, "questions/questions.tsv"))


WRITERS = {
    "sst": sst,
    "sst2_glue": glue,
    "trec": trec,
    "subj": subj,
    "sts": semeval,
    "stsb": stsb,
    "sick": sick,
    "ists": ists,
    "snli": snli,
    "cad_snli": counterfactual_snli,
    "nli_wiki": wiki_nli,
    "xnli": lambda sample, _: as_lines(map("\t".join, inferences(sample, 3))),
    "personachat": lambda sample, _: json.dumps(dialogues(sample, "train", 4)),
    "personachat_highlight": persona_highlights,
    "cnn_dailymail": news,
    "sourcesum": sourcesum,
    "simcse": simcse,
    "personachat_official": official_dialogues,
    "cnn_dailymail_official": official_news,
    "cnn_dailymail_highlight": news_highlights,
    "xquad": xquad,
    "hotpotqa": hotpotqa,
    "cbt_official": cbt,
    "cnn_cloze": cnn,
}
"""By corpus, less any year. Each returns a file's text, or writes the file itself."""
