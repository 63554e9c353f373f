"""A class as it is handed in, and what is written for it."""

import io
import os
import re
import tarfile
import tempfile
from pathlib import Path

import pytest
from helpers.classes import MAPS, lay_out, picked, table, zipped
from helpers.command_line import DETOUR, run

import planner
from planner.grading import archives

ADA = {
    "forest-1.txt": "DRRRU",
    "forest-2.txt": "No path found",
    "report.pdf": b"%PDF\0",
    "bfs.py": "pass",
    "ideas.txt": "Hm",
}
BO = {"forest-1.txt": "RRR", "forest-1.png": b"\x89PNG\0", "My report (final).txt": "I ran out of time"}
CY = {"report.docx": b"PK\0"}


def named(ada, bo, cy):
    work = {ada: ADA, bo: BO, cy: CY}
    return {form.format(name): content for form, files in work.items() for name, content in files.items()}


def moodle(ending):
    return named(*(f"{who}_assignsubmission_file{ending}{{}}" for who in ("Ada L_1", "Bo M_2", "Cy N_13")))


LAYOUTS = {
    "folders": named("ada/{}", "bo/{}", "cy/{}"),
    "moodle": moodle("/"),
    "older moodle": moodle("_/"),
    "flat moodle": moodle("_"),
    "canvas": named("adal_101_9002_{}", "bom_LATE_102_9001_{}", "cyn_103_9003_{}"),
    "anonymous canvas": named("anon_a2Xy1_9002_{}", "LATE_anon_b1Qr2_9001_{}", "anon_c7Hk2_9003_{}"),
    "archives": {"ada.zip": zipped(ADA), "bo.zip": zipped(BO), "cy.zip": zipped(CY)},
    "archives in canvas": {
        "adal_101_9002_task 2.zip": zipped({f"task 2/{name}": text for name, text in ADA.items()}),
        "bom_102_9001_work.zip": zipped(BO | {"__MACOSX/._forest-1.txt": b"\0"}),
        "cyn_103_9003_report.docx": b"PK\0",
    },
}


@pytest.mark.parametrize("form", ["folder", "zip", "zipped folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_gradebook(layout, form):
    files = LAYOUTS[layout]
    inside = {f"class/{name}": content for name, content in files.items()}
    lay_out(
        MAPS | (inside if form == "folder" else {"class.zip": zipped(files if form == "zip" else inside)})
    )
    rows = planner.grade("maps", "class" if form == "folder" else "class.zip", gradebook="book.csv")
    assert [row["status"] for row in rows] == ["valid", "valid", "missing", "valid", "missing", "missing"]
    assert all(row["plan"].startswith("class") for row in rows if row["plan"])
    assert picked(table("book.csv"), "maps", "valid", "optimal", "missing", "excess", "failed") == [
        ("2", "2", "2", "0", "0", ""),
        ("2", "1", "0", "1", "2", "forest-2.txt"),
        ("2", "0", "0", "2", "", "forest-1.txt; forest-2.txt"),
    ]


def test_the_gradebook_has_the_sites_numbers_and_keeps_namesakes_apart():
    names = ["lees_101_900_forest-1.txt", "lees_LATE_102_901_forest-1-1.txt", "=kim_103_902_forest-1.txt"]
    lay_out(MAPS | {f"class/{name}": "RRR" for name in names})
    planner.grade("maps", "class", gradebook="book.csv")
    assert picked(table("book.csv"), "student", "id", "late", "valid") == [
        ("'=kim", "103", "false", "1"),
        ("lees (101)", "101", "false", "1"),
        ("lees (102)", "102", "true", "1"),
    ]


def test_numbers_in_a_maps_name_are_not_canvass():
    lay_out({f"maps/maze_{n}_{n}.txt": DETOUR for n in (100, 200)})
    lay_out({f"class/maze_{n}_{n}_{who}.txt": "RRR" for n in (100, 200) for who in ("ada", "bo")})
    assert (
        picked(planner.grade("maps", "class"), "student", "status") == [("ada", "valid"), ("bo", "valid")] * 2
    )


@pytest.mark.parametrize(
    "name", ["Ada L_7_assignsubmission_onlinetext/onlinetext.html", "adal_101_text.html"]
)
def test_an_answer_that_was_typed_into_the_site(name):
    page = "<html><head><title>Task 1: Ada</title></head><body><h1>Task 1: Ada</h1><p>D&nbsp;R R<br>R U</p>"
    lay_out({"map.txt": DETOUR, f"class/{name}": page})
    assert picked(planner.grade("map.txt", "class"), "status", "excess") == [("valid", 0)]


@pytest.mark.parametrize(
    "form", ["{who}-forest-{n}.txt", "forest-{n}/{who}.txt", "Forest_{n}_{who}_plan.txt"]
)
def test_a_student_is_known_by_the_rest_of_a_files_name(form):
    lay_out(
        MAPS | {f"class/{form.format(who=who, n=n)}": "RRR" for who, n in [("ada", 1), ("ada", 2), ("bo", 1)]}
    )
    planner.grade("maps", "class", gradebook="book.csv")
    book = picked(table("book.csv"), "student", "valid", "invalid", "missing")
    assert book == [("ada", "1", "1", "0"), ("bo", "1", "0", "1")]


@pytest.mark.parametrize("wrapper", ["hw1/", "2027/hw1/"])
@pytest.mark.parametrize(
    "form", ["{}/forest-1.txt", "{}/out/forest-1.txt", "{}-forest-1.txt", "forest-1/{}.txt"]
)
def test_a_folder_around_the_class_is_no_student(wrapper, form):
    work = {wrapper + form.format(who): plan for who, plan in [("ada", "RRR"), ("bo", "U")]}
    lay_out(MAPS | {f"class/{name}": text for name, text in (work | {"task.pdf": ""}).items()})
    with pytest.warns(UserWarning, match=f"`{wrapper}` is taken to hold the class"):
        planner.grade("maps", "class", gradebook="book.csv")
    assert picked(table("book.csv"), "student", "valid") == [("ada", "1"), ("bo", "0")]


@pytest.mark.parametrize("form", ["forest-{}.txt", "out/forest-{}.txt", "forest-{}/plan.txt"])
def test_a_class_of_one_keeps_its_student(form):
    lay_out(MAPS | {f"class/ada/{form.format(number)}": "RRR" for number in (1, 2)})
    said = []
    assert picked(planner.grade("maps", "class", warn=said.append), "student") == [("ada",)] * 2
    assert said == []


def test_folders_that_may_be_groups_are_named():
    lay_out(MAPS | {f"class/{who}/forest-1.txt": "RRR" for who in ("mon/ada", "mon/bo", "tue/cy")})
    with pytest.warns(UserWarning, match="`mon` is taken for one student, although `mon/ada` and `mon/bo`"):
        planner.grade("maps", "class")
    planner.grade("maps", ["class/mon", "class/tue"], gradebook="book.csv")
    assert [row["student"] for row in table("book.csv")] == ["ada", "bo", "cy"]


@pytest.mark.parametrize(
    ("maps", "form"),
    [
        ("maps/forest-1.txt", "{}"),
        ("maps/forest-1.txt", "{}.txt"),
        ("maps/forest-1.txt", "{}.route"),
        ("maps", "forest-1/{}"),
        ("maps", "forest-1-{}"),
        ("maps", "{}-forest-1"),
        ("maps", "forest-1.{}"),
        ("maps", "{}/forest-1"),
    ],
)
def test_a_dot_in_a_students_name_begins_no_extension(maps, form):
    plans = {"j.brown": "RRR", "j.jones": "U"}
    lay_out(MAPS | {f"class/{form.format(who)}": plan for who, plan in plans.items()})
    planner.grade(maps, "class", gradebook="book.csv")
    assert picked(table("book.csv"), "student", "valid") == [("j.brown", "1"), ("j.jones", "0")]


def test_a_student_who_handed_in_nothing_has_a_row():
    lay_out(
        MAPS | {"loose/forest-1.txt": "RRR"} | {f"class/{who}/forest-1.txt": "RRR" for who in ("ada", "bo")}
    )
    os.mkdir("class/cy")
    planner.grade("maps", "class", gradebook="book.csv")
    assert picked(table("book.csv"), "student", "missing") == [("ada", "1"), ("bo", "1"), ("cy", "2")]
    planner.grade("maps", "loose", gradebook="book.csv")
    assert picked(table("book.csv"), "student", "missing") == [("forest-1", "0"), ("forest-2", "1")]


@pytest.mark.parametrize("leftover", [".DS_Store", ".git/HEAD", "README.md", "src/.keep"])
def test_so_has_one_whose_folder_holds_only_clutter(leftover):
    lay_out(MAPS | {"c/ada/forest-1.txt": "RRR", "c/bo/forest-1.txt": "RRR", f"c/cy/{leftover}": ""})
    planner.grade("maps", "c", gradebook="book.csv")
    assert picked(table("book.csv"), "student", "missing") == [("ada", "1"), ("bo", "1"), ("cy", "2")]


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        ("c/ada c/bo/ c/cy c/list.pdf", "ada bo cy"),
        ("c/ada/out/forest-1.txt c/ada/out/forest-2.txt c/bo/out c/cy", "ada-out bo-out cy"),
        ("ada.zip bo.zip c/cy", "ada bo cy"),
    ],
)
def test_students_may_be_given_one_by_one(paths, students):
    work = {"ada": ADA, "bo": BO}
    lay_out(MAPS | {f"c/{who}/out/{name}": text for who in work for name, text in work[who].items()})
    lay_out({f"{who}.zip": zipped(files) for who, files in work.items()})
    lay_out({"c/list.pdf": ""})
    os.mkdir("c/cy")
    planner.grade("maps", paths.split(), gradebook="book.csv")
    assert [row["student"] for row in table("book.csv")] == students.split()
    assert picked(table("book.csv"), "optimal", "missing") == [("2", "0"), ("0", "1"), ("0", "2")]


@pytest.mark.parametrize("form", ["{}/forest-1.txt", "{}_forest-1.txt", "forest-1/{}.txt"])
def test_and_so_may_parts_of_a_class(form):
    lay_out(MAPS | {f"{part}/{form.format(who)}": "RRR" for part, who in [("mon", "ada"), ("tue", "bo")]})
    planner.grade("maps", ["mon", "tue"], gradebook="book.csv")
    assert [row["student"] for row in table("book.csv")] == ["ada", "bo"]


def test_with_maps_of_their_own_each_student_has_one():
    lay_out({f"maps/m{n}.txt": DETOUR for n in (1, 2, 3, 4)})
    plans = {
        "ada/m1.txt": "RRR",
        "bo/m2.txt": "RRR",
        "bo/m1.txt": "DRRRU",
        "cy/m3.txt": "U",
        "di/report.pdf": "",
    }
    lay_out(plans, "class")
    planner.grade("maps", "class", gradebook="book.csv", feedback="pages")
    assert picked(table("book.csv"), "student", "maps", "valid", "optimal", "unreadable", "missing") == [
        ("ada", "1", "1", "0", "0", "0"),
        ("bo", "1", "1", "0", "1", "0"),
        ("cy", "1", "0", "0", "0", "0"),
        ("di", "0", "0", "0", "0", "1"),
    ]
    assert not re.search(r"\bada\b", Path("pages/bo.html").read_text())


def test_beside_one_plan_other_texts_are_passed_over_and_of_two_plans_the_worse_counts():
    work = {"ada/plan.txt": "RRR", "ada/thoughts.txt": "It was fun", "bo/a.txt": "DRRRU", "bo/b.txt": "U"}
    lay_out({"map.txt": DETOUR} | {f"class/{name}": text for name, text in work.items()})
    rows = planner.grade("map.txt", "class", gradebook="book.csv")
    assert picked(rows, "student", "remark") == [
        ("ada", "passed over `thoughts.txt`"),
        ("bo", None),
        ("bo", None),
    ]
    assert picked(table("book.csv"), "valid", "invalid") == [("1", "0"), ("0", "1")]


def test_feedback_draws_each_failure_and_keeps_text_as_text():
    lay_out(MAPS | {"class/<b>ada/forest-1.txt": "RU", "class/<b>ada/forest-2.txt": "<script>"})
    lay_out({"class/bo/forest-1.txt": "DRRRU", "class/bo/forest-2.txt": "No path found"})
    for _ in range(2):  # Our own pages are no student's work.
        planner.grade("maps", "class", feedback="class/pages", gradebook="class/book.csv")
        assert sorted(os.listdir("class/pages")) == ["b-ada.html", "bo.html"]
    ada, bo = (Path("class/pages", name).read_text() for name in ("b-ada.html", "bo.html"))
    assert (ada.count("<svg"), bo.count("<svg")) == (2, 0)
    assert "step 2" in ada and "&lt;b&gt;ada" in ada and "<script" not in ada and "<b>" not in ada
    assert "2 of 2 maps valid, 2 optimal" in bo


def with_a_link():
    buffer, link = io.BytesIO(), tarfile.TarInfo("forest-1.txt")
    link.type, link.linkname = tarfile.SYMTYPE, os.path.abspath("class/ada/forest-1.txt")
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(link)
        archive.addfile(tarfile.TarInfo("report.pdf"))
    return buffer.getvalue()


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"forest-1.txt": "RRR"})


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("bo.zip", lambda: zipped({"../../../out.txt": "RRR"}), "outside itself"),
        ("bo.zip", lambda: zipped({"..\\..\\..\\out.txt": "RRR"}), "outside itself"),
        ("bo.zip", lambda: zipped({os.path.abspath("out.txt"): "RRR"}), "outside itself"),
        ("bo.zip", lambda: zipped({"forest-1.txt": bytes(2 << 20)}), "limit of 1 MB"),
        ("bo.zip", lambda: zipped({f"{n}.bin": bytes(600_000) for n in range(2)}), "limit of 1 MB"),
        (
            "bo.zip",
            lambda: zipped({f"{n}.zip": zipped({"a.py": bytes(600_000)}) for n in range(2)}),
            "of 1 MB",
        ),
        ("bo.zip", lambda: zipped({f"{n}.txt": "" for n in range(21)}), "limit of 20 files"),
        ("bo.zip", lambda: nested(5), "too many others"),
        ("bo.zip", lambda: zipped({"forest-1.txt": "RRR"})[:-30], "damaged"),
        ("bo.rar", lambda: b"Rar!", "neither a zip nor a tar"),
        ("bo.tar.gz", with_a_link, "no plan"),
    ],
)
def test_a_bad_archive_costs_its_student_alone(name, content, reason, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "STUDENT_MEGABYTES", 1)
    monkeypatch.setattr(archives, "STUDENT_FILES", 20)
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    lay_out(
        MAPS | {f"class/{who}/forest-1.txt": "RRR" for who in ("ada", "cy")} | {f"class/{name}": content()}
    )
    before = set(tmp_path.rglob("*"))
    rows = planner.grade("maps", "class")
    assert [row["student"] for row in rows if row["status"] == "valid"] == ["ada", "cy"]
    assert any(reason in row["reason"] for row in rows if row["student"] == "bo")
    assert set(tmp_path.rglob("*")) == before


def test_a_download_that_is_too_large_is_bad_input(monkeypatch):
    monkeypatch.setattr(archives, "CLASS_MEGABYTES", 1)
    lay_out(MAPS | {"class.zip": zipped({"ada/forest-1.txt": bytes(2 << 20)})})
    outcome = run("grade", "maps", "class.zip")
    assert outcome.code == 2 and "class.zip" in outcome.err and "limit of 1 MB" in outcome.err
