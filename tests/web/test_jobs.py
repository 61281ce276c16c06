import re
import signal
from pathlib import Path

import pytest

from pipeline import JobStopped, Press
from tests.cluster.conftest import cluster  # noqa: F401
from tests.support.gates import SqliteGate, half_done, in_hand
from tests.support.puzzles import AMBIGUOUS, dug
from tests.support.servers import children_of, has_ended, wait_for

DB = "sudoku-press.db"
BOOK = {"title": "Desk", "sections": [{"level": "easy", "count": 4}]}


def total(desk):
    return sum(row["total"] for row in desk.get("stock")["items"])


def states(desk):
    return [(job["action"], job["state"]) for job in desk.get("jobs")["items"]]


def test_an_order_is_exact_through_a_cancellation_and_a_killed_desk(start_desk):
    gate, desk = SqliteGate(DB, stored=1), start_desk("--threads=1")
    job = desk.post("orders", levels={"easy": 1500}, seed=1)["id"]
    gate.hold()
    first = half_done(DB).done
    assert desk.post(f"jobs/{job}/cancel")["state"] == "cancelled"
    assert half_done(DB, "cancelled").done == total(desk) == first
    assert in_hand(DB) == []

    gate.move(stored=first + 1)
    assert desk.post(f"jobs/{job}/resume")["state"] == "running"
    gate.hold()
    second = half_done(DB).done
    (process,) = children_of(desk.process.pid)
    desk.stop(signal.SIGKILL)
    wait_for(lambda: has_ended(process), "the job's process to follow the desk")
    assert half_done(DB).done == second > first

    gate.open()
    desk.start()
    ended = desk.ended(job)
    assert (ended["state"], ended["done"], total(desk)) == ("done", 1500, 1500)


def test_a_book_is_paused_resumed_elsewhere_and_refused_a_second_time(start_desk, run):
    gate, desk = SqliteGate(DB, stored=0), start_desk()
    job = desk.post("books", **BOOK)["id"]
    gate.hold()
    wait_for(lambda: desk.get(f"jobs/{job}")["seconds"], "the book to note its order")
    assert states(desk) == [("generate", "running"), ("book", "running")]
    desk.post(f"jobs/{job + 1}/pause")  # This is the job that makes its puzzles.
    assert states(desk) == [("generate", "paused"), ("book", "paused")]
    assert desk.open(f"/jobs/{job + 1}").path == f"/jobs/{job}"
    for listing in map(desk.open, ("/", "/jobs", "/books")):
        assert f"Job {job}: Desk paused" in listing.text and f"Job {job + 1}" not in listing.text
    wait_for(lambda: not children_of(desk.process.pid), "the job's process to end")
    assert desk.get(f"jobs/{job}/volumes")["items"] == []

    gate.open()
    assert "built 1 volume" in run("jobs", "resume", job).stderr
    (volume,) = desk.get(f"jobs/{job}/volumes")["items"]
    assert volume["pages"] == desk.post("books/preview", **BOOK)["pages"]
    assert desk.http.get(volume["files"]["cover.pdf"]).content.startswith(b"%PDF")
    other = desk.post("books", title="Desk", sections=[{"level": "hard", "count": 1}])
    assert re.search("other sections[^-]*$", desk.ended(other["id"])["errors"][0])
    form = desk.open(f"/jobs/{other['id']}").follow("Change it and try again")
    assert (form.values["level"], list(form.mistakes)) == (["hard"], ["title"])


def test_resuming_the_job_that_makes_a_books_puzzles_resumes_the_book(start_desk):
    gate, desk = SqliteGate(DB, stored=0), start_desk()
    job = desk.post("books", **BOOK)["id"]
    gate.hold()
    wait_for(lambda: desk.get(f"jobs/{job}")["seconds"], "the book to note its order")
    assert desk.post(f"jobs/{job + 1}/pause")["parent"] == job
    gate.open()
    desk.post(f"jobs/{job + 1}/resume")
    assert desk.ended(job)["state"] == "done"


def test_an_uploaded_file_is_imported_solved_or_rated_with_a_report(start_desk):
    desk, (first, second) = start_desk(), dug(2)
    rows = ["number;puzzle", f"7;{first}", f"8;{AMBIGUOUS}", "9;123", f"10;{second}"]
    file = ("Old books.csv", "\r\n".join(rows).encode("utf-16"))
    form = desk.open("/upload").submit(files={"upload_file": file})
    assert list(form.mistakes) == ["published"]
    pages = [form.submit(published="Archive", action=a) for a in ("catalogue", "solve", "rate")]
    reports = []
    for page in pages:
        assert desk.ended(page.job)["state"] == "done"
        reports.append(desk.http.get(f"/api{page.path}/report"))
        assert "Several solutions" in desk.open(page.path).text
    assert [len(report.text.splitlines()) for report in reports] == [5, 5, 5]
    assert "old-books-solutions.csv" in reports[1].headers["content-disposition"]
    assert "Old-books.csv,3," in reports[0].text and str(desk.folder) not in reports[0].text
    assert "Old-books.csv:4: " in desk.open(pages[1].path).text
    assert desk.get("puzzles", book="archive", number=10)["items"][0]["puzzle"] == second
    assert "printed elsewhere" in desk.open(pages[0].path).follow("Go to the book").text


def test_the_desk_stops_and_resumes_an_import_that_a_program_began(start_desk):
    desk = start_desk()
    Path("in.txt").write_text("\n".join(dug(5)))
    with Press(DB) as press, pytest.raises(JobStopped, match="cancelled"):
        press.import_puzzles(
            ["in.txt"], report="report.csv", watch=lambda _: desk.post("jobs/1/cancel")
        )
    assert total(desk) == 0
    desk.post("jobs/1/resume")
    assert desk.ended(1)["outcomes"] == {"new": 5}
    assert len(Path("report.csv").read_text().splitlines()) == 6


def test_the_desk_leaves_a_pipe_and_a_users_own_folder_alone(start_desk, run):
    run("import", "-", stdin=dug(1)[0])
    with Press(DB) as press:
        press.book(out="mine", sections=[{"level": "easy", "count": 1}])
    desk = start_desk()
    assert "sudoku-press jobs resume 1" in desk.http.post("/api/jobs/1/resume").json()["error"]
    assert (desk.get("jobs/2")["action"], desk.get("jobs/2/volumes")["items"]) == ("book", [])
    assert desk.http.get("/api/jobs/2/volumes/1/interior.pdf").status_code == 404


def test_workers_on_shared_storage_correct_a_book_and_solve_an_upload(folder, cluster, start_desk):  # noqa: F811
    cluster.start_worker(wait=False)
    desk = start_desk()
    keys = BOOK | {"rising": False, "front_matter": desk.upload("thanks.md", b"# Thanks")}
    first = desk.ended(desk.post("books", **keys)["id"])
    (series,) = desk.get("series")["items"]
    change = {
        "title": "Mended",
        "series": "Desk",
        "corrects": series["volumes"][0]["editions"][0]["name"],
    }
    second = desk.ended(desk.post("books", **desk.get("series/spec", name="Desk") | change)["id"])
    (edition,) = desk.get("series")["items"][0]["volumes"][0]["editions"]
    assert (edition["title"], edition["job"], second["workers"]) == ("Mended", second["id"], 1)
    assert desk.get(f"jobs/{first['id']}/volumes")["items"][0]["standing"] == "replaced"
    solving = desk.post("files", action="solve", file=desk.upload("in.txt", dug(1)[0].encode()))
    assert desk.ended(solving["id"])["outcomes"] == {"unique": 1}
    assert ",unique," in desk.http.get(f"/api/jobs/{solving['id']}/report").text
