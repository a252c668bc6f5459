"""Downloads. A corpus is identified by the catalogue's hashes, never by its files' times."""


def raw(*datasets):
    """These data sets' files. `plan.step(reads=...)` reruns a job when their content changes."""
    return ancient(plan.files(*datasets))


USED = [dataset for setup in plan.setups.values() for dataset in setup.params.used_datasets()]

for corpus, entries in plan.corpora(USED).items():

    rule:
        name:
            f"download_{corpus}"
        output:
            files=[f"{plan.downloads}/{entry.path}" for entry in entries],
        log:
            f"{plan.logs}/corpora/{corpus}.log",
        params:
            step=plan.step("download", sources=[(entry.path, entry.sha256, entry.url) for entry in entries]),
        localrule: True
        shell:
            STEP


rule credits:
    """List the corpora's licences and makers beside them."""
    output:
        credits=f"{plan.downloads}/credits.csv",
    log:
        f"{plan.logs}/corpora/credits.log",
    params:
        step=plan.step("credits", rows=plan.credits()),
    localrule: True
    shell:
        STEP


def corpora_of(paper):
    return [*raw(*plan.setups[paper].params.used_datasets()), *rules.credits.output]


rule corpora:
    """Fetch all that this preset reads."""
    input:
        raw(*plan.datasets()),
        rules.credits.output,
