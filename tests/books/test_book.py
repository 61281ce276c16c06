import json
from pathlib import Path

import pypdfium2


def test_the_manifest_says_where_each_puzzle_and_answer_is(run):
    run("book", "--title", "Café", "--level", "easy:3", "--level", "hard:2", "--out", "book")
    manifest = json.loads(Path("book/manifest.json").read_text())
    pages = [p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument("book/interior.pdf")]
    assert manifest["pages"] == len(pages)
    assert "Café" in pages[0]
    assert [record["level"] for record in manifest["puzzles"]] == ["easy"] * 3 + ["hard"] * 2
    for record in manifest["puzzles"]:
        assert f"Puzzle {record['number']}" in pages[record["page"] - 1]
        assert record["solution"] in "".join(pages[record["answer_page"] - 1].split())
