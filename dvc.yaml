# Snakemake owns the graph and decides what is stale; DVC versions what it makes. So each stage always calls
# Snakemake, and its outputs persist. Stages are named after the preset (rcmd@cpu), so that dvc.lock keeps each
# preset's results. docs/pipeline.md gives the reasons.
stages:
  corpora:
    foreach: ["${preset}"]
    do:
      # A corpus that cannot be had stops only its own paper's stage, which tries again. Ctrl-C stops them all.
      cmd: sh -c "trap 'exit 130' INT; snakemake --cores 8 corpora || true"
      always_changed: true
      deps: [data/catalogue.tsv]
      outs:
        - data/downloads/${item}: {persist: true}

  selfexplain:
    foreach: ["${preset}"]
    do:
      cmd: snakemake --cores 8 selfexplain
      always_changed: true
      deps: ["data/downloads/${item}", data/sample]
      params: [{params.yaml: null}]
      outs:
        - results/${item}/selfexplain: {persist: true}
        - reports/${item}/selfexplain.csv: {persist: true, cache: false}
        - reports/${item}/selfexplain.audit.svg: {persist: true, cache: false}
        - reports/${item}/selfexplain.run.json: {persist: true, cache: false}
        - reports/${item}/selfexplain.examples.jsonl: {persist: true, cache: false}
      metrics:
        - reports/${item}/selfexplain.metrics.json: {persist: true, cache: false}
      plots:
        - reports/${item}/selfexplain.curves.csv:
            {persist: true, cache: false, x: step, y: value, template: workflow/plots/curves.json}

  rcmd:
    foreach: ["${preset}"]
    do:
      cmd: snakemake --cores 8 rcmd
      always_changed: true
      deps: ["data/downloads/${item}", data/sample]
      params: [{params.yaml: null}]
      outs:
        - results/${item}/rcmd: {persist: true}
        - reports/${item}/rcmd.csv: {persist: true, cache: false}
        - reports/${item}/rcmd.heat_maps.svg: {persist: true, cache: false}
        - reports/${item}/rcmd.costs.svg: {persist: true, cache: false}
        - reports/${item}/rcmd.run.json: {persist: true, cache: false}
        - reports/${item}/rcmd.examples.jsonl: {persist: true, cache: false}
      metrics:
        - reports/${item}/rcmd.metrics.json: {persist: true, cache: false}
      plots:
        - reports/${item}/rcmd.curves.csv:
            {persist: true, cache: false, x: step, y: value, template: workflow/plots/curves.json}

  focus:
    foreach: ["${preset}"]
    do:
      cmd: snakemake --cores 8 focus
      always_changed: true
      deps: ["data/downloads/${item}", data/sample]
      params: [{params.yaml: null}]
      outs:
        - results/${item}/focus: {persist: true}
        - reports/${item}/focus.csv: {persist: true, cache: false}
        - reports/${item}/focus.dial.svg: {persist: true, cache: false}
        - reports/${item}/focus.run.json: {persist: true, cache: false}
        - reports/${item}/focus.examples.jsonl: {persist: true, cache: false}
      metrics:
        - reports/${item}/focus.metrics.json: {persist: true, cache: false}
      plots:
        - reports/${item}/focus.curves.csv:
            {persist: true, cache: false, x: step, y: value, template: workflow/plots/curves.json}

  aoa:
    foreach: ["${preset}"]
    do:
      cmd: snakemake --cores 8 aoa
      always_changed: true
      deps: ["data/downloads/${item}", data/sample]
      params: [{params.yaml: null}]
      outs:
        - results/${item}/aoa: {persist: true}
        - reports/${item}/aoa.csv: {persist: true, cache: false}
        - reports/${item}/aoa.run.json: {persist: true, cache: false}
        - reports/${item}/aoa.examples.jsonl: {persist: true, cache: false}
      metrics:
        - reports/${item}/aoa.metrics.json: {persist: true, cache: false}
      plots:
        - reports/${item}/aoa.curves.csv:
            {persist: true, cache: false, x: step, y: value, template: workflow/plots/curves.json}

  report:
    foreach: ["${preset}"]
    do:
      cmd: snakemake --cores 8 report
      always_changed: true
      deps:
        - results/${item}/selfexplain
        - results/${item}/rcmd
        - results/${item}/focus
        - results/${item}/aoa
      outs:
        - results/${item}/report: {persist: true}
        - reports/${item}/index.html: {persist: true, cache: false}
