"""The README, the manual and the paper against the recorded results."""

import re
import shutil
from pathlib import Path

import pytest
from generator.facts import facts
from generator.figures import write_paper_figures
from generator.markup import latex_text, refreshed_page
from generator.record import Record
from generator.tables import tables

ROOT = Path(__file__).resolve().parents[2]
RECORD = Record(ROOT / "experiments" / "results")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_agrees_with_the_record(page):
    text = page.read_text("utf-8")
    assert refreshed_page(text, facts(RECORD), tables(RECORD)) == text, "run paper/build.sh"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_line_starts_with_a_fact(page):
    """Markdown would end the paragraph there, and show the line's markup as text."""
    assert not re.search(r"^\s*<!--fact", page.read_text("utf-8"), re.MULTILINE)


def test_an_edited_headline_is_caught():
    text = PAGES[0].read_text("utf-8")
    edited = re.sub(r"(<!--fact:best-speed-large-->)[^<]*", r"\g<1>9.99", text)
    assert edited != text
    assert refreshed_page(edited, facts(RECORD), tables(RECORD)) == text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_links_only_to_files_that_exist(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_shipped_machine_is_the_recorded_one():
    shipped = ROOT / "kernels" / "model" / "machines" / "hopper.json"
    assert shipped.read_text() == (RECORD.folder / "sfu" / "machine.json").read_text()


def test_the_record_has_all_that_the_paper_quotes():
    text = "".join(file.read_text("utf-8") for file in (ROOT / "paper").glob("**/*.tex"))
    quoted = set(re.findall(r"\\fact\{([\w-]+)\}", text))
    assert quoted
    assert quoted <= facts(RECORD).keys()
    assert (
        set(re.findall(r"\\(?:results|fitted)(?:\[\w+\])?\{([\w-]+)\}", text))
        <= tables(RECORD).keys()
    )


def test_measurements_without_parboils_files_or_the_model_still_make_figures(tmp_path):
    results = tmp_path / "results"
    not_run = shutil.ignore_patterns("sfu", "study-designs", "study-unit", "study-cache")
    shutil.copytree(RECORD.folder, results, ignore=not_run)
    for file in results.glob("*/results.jsonl"):
        lines = file.read_text().splitlines(keepends=True)
        file.write_text("".join(line for line in lines if "dataset.bin" not in line))
    record = Record(results)
    assert "best-speed" in facts(record)
    assert "best-speed-large" not in facts(record)
    assert "large" not in tables(record)
    write_paper_figures(record, tmp_path)
    assert (tmp_path / "front.pdf").stat().st_size > 0


def test_cells_become_latex():
    assert latex_text("`__sinf` -3% a_b") == r"\code{__sinf} -3\% a\_b"
    assert latex_text("1e-4, 5e-5") == r"\ensuremath{10^{-4}}, \ensuremath{5{\times}10^{-5}}"
    assert latex_text("2.1e-4") == r"\ensuremath{2.1{\times}10^{-4}}"
