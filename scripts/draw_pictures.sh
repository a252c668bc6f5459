#!/usr/bin/env bash
# Redraws the manual's pictures, from the real rules and a real comparison. Needs Graphviz and chromium.
set -euo pipefail
folder="$(mktemp -d)"
trap 'rm -rf "$folder"' EXIT

# tred drops each arrow that a longer path implies.
snakemake --rulegraph --config preset=sample | tred |
    dot -Grankdir=LR -Gnodesep=0.15 -Granksep=0.3 -Nheight=0.3 -Tsvg -o docs/rules.svg

pellucid compare "The plan was approved." "The plan was not approved." --html "$folder/page.html"
python - "$folder/page.html" <<'PYTHON'
import shutil, sys
from playwright.sync_api import sync_playwright

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 480, "height": 600}, device_scale_factor=2)
    page.goto(f"file://{sys.argv[1]}")
    page.locator(".pellucid").screenshot(path="docs/compare.png")
PYTHON
