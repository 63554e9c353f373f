import pytest
from helpers.classes import picked, table
from helpers.command_line import DETOUR, LEVELS, WALLED_IN, run, written


def marks(folder, files, *options, maps="maps", plans="plans"):
    for name, text in files.items():
        written(folder, name, text)
    outcome = run("grade", maps, plans, "--csv", "marks.csv", *options)
    return outcome, table("marks.csv")


def test_each_status(tmp_path):
    plans = {1: "Path: D R R R U\nCost: 5", 2: "RRR", 3: "RU", 4: "No idea", 5: "", 6: "RXR", 10: "RR"}
    files = {f"maps/m{n}.txt": DETOUR for n in (*plans, 11)} | {
        f"plans/m{n}.plan": t for n, t in plans.items()
    }
    outcome, rows = marks(tmp_path, files | {"plans/zoe.txt": "RRR", "maps/README.md": "Our maps"})
    assert picked(rows, "plan", "map", "status", "cost", "optimal_cost") == [
        ("plans/m1.plan", "maps/m1.txt", "valid", "5", "5"),
        ("plans/m2.plan", "maps/m2.txt", "valid", "7", "5"),
        ("plans/m3.plan", "maps/m3.txt", "invalid", "", "5"),
        ("plans/m4.plan", "maps/m4.txt", "unreadable", "", "5"),
        ("plans/m5.plan", "maps/m5.txt", "unreadable", "", "5"),
        ("plans/m6.plan", "maps/m6.txt", "unreadable", "", "5"),
        ("plans/m10.plan", "maps/m10.txt", "invalid", "", "5"),
        ("", "maps/m11.txt", "missing", "", "5"),
        ("plans/zoe.txt", "", "unreadable", "", ""),
    ]
    assert "`here == treasure` is false" in rows[6]["reason"]
    assert (outcome.code, outcome.err) == (
        1,
        "9 rows: 2 valid (1 optimal), 2 invalid, 4 unreadable, 1 missing\n",
    )


@pytest.mark.parametrize(
    "name", ["ada.txt", "Ada.json", "ada_plan.txt", "plan-ADA", "ada/answer.txt", "ada.txt.plan", "x/ada.txt"]
)
def test_a_plan_is_paired_by_the_longest_name_that_it_holds(tmp_path, name):
    files = {"maps/ada.txt": DETOUR, "maps/ada-lee.txt": WALLED_IN, "maps/adam.txt": WALLED_IN}
    _, rows = marks(tmp_path, files | {f"plans/{name}": "RRR", "plans/ada_lee.txt": "R"})
    assert {(row["map"], row["status"]) for row in rows} == {
        ("maps/ada.txt", "valid"),
        ("maps/ada-lee.txt", "invalid"),
        ("maps/adam.txt", "missing"),
    }


def test_a_name_that_fits_two_maps_is_not_guessed(tmp_path):
    _, rows = marks(tmp_path, {"maps/a.txt": DETOUR, "maps/b.txt": DETOUR, "plans/a-b.txt": "RRR"})
    assert picked(rows, "status", "reason")[-1] == ("unreadable", "its name fits several maps")


def test_a_folder_for_each_student(tmp_path):
    files = {"maps/forest-0001.txt": DETOUR, "maps/forest-0002.txt": DETOUR}
    plans = dict.fromkeys(
        ["plans/=bo/forest-1.txt", "plans/ada/forest-1.txt", "plans/ada/forest_2.txt"], "RRR"
    )
    _, rows = marks(tmp_path, files | plans)
    assert picked(rows, "student", "status") == [
        ("'=bo", "valid"),
        ("ada", "valid"),
        ("ada", "valid"),
        ("'=bo", "missing"),
    ]


def test_one_map_for_all_and_a_table_among_the_plans(tmp_path):
    files = {"map.txt": DETOUR, "ada.txt": "RRR", "bo.txt": "DRRRU"}
    for _ in range(2):
        outcome, rows = marks(tmp_path, files, "--json", maps="map.txt", plans=".")
        assert (outcome.code, picked(rows, "plan", "excess")) == (0, [("./ada.txt", "2"), ("./bo.txt", "0")])
    assert outcome.rows[0].keys() == rows[0].keys()


def test_maps_and_plans_in_one_folder(tmp_path):
    files = {"all/a.txt": DETOUR, "all/b.txt": DETOUR, "all/a.plan": "RRR", "all/b.plan": "Path: U"}
    outcome, rows = marks(tmp_path, files, maps="all", plans="all")
    assert picked(rows, "plan", "status") == [("all/a.plan", "valid"), ("all/b.plan", "invalid")]
    assert outcome.err.count("\n") == 1


def test_the_levels_of_a_collection(tmp_path):
    files = {"set.txt": LEVELS, "plans/first.txt": "r", "plans/set-2.txt": "rr", "plans/3.txt": "No solution"}
    _, rows = marks(tmp_path, files, maps="set.txt")
    assert picked(rows, "level", "status", "cost") == [
        ("1", "valid", "1"),
        ("2", "valid", "2"),
        ("3", "valid", ""),
    ]


def test_a_broken_map_does_not_send_its_plan_to_another(tmp_path):
    files = {"maps/a.txt": DETOUR, "maps/b.txt": "S?T\n...\n", "plans/a.txt": "RRR", "plans/b.txt": "RR"}
    outcome, rows = marks(tmp_path, files)
    assert picked(rows, "plan", "status") == [("plans/a.txt", "valid"), ("plans/b.txt", "unreadable")]
    assert "maps/b.txt: not read as a map" in outcome.err


def test_an_optimum_that_is_not_proved_is_left_out(tmp_path):
    _, rows = marks(tmp_path, {"maps/a.txt": DETOUR, "plans/a.txt": "RRR"}, "--max-expanded", 0)
    assert picked(rows, "status", "cost", "optimal_cost", "limit") == [("valid", "7", "", "expanded")]


@pytest.mark.parametrize("arguments", ["nowhere plans", "maps nowhere", "maps plans --csv plans/a.txt"])
def test_bad_usage_marks_nothing(tmp_path, arguments):
    written(tmp_path, "maps/a.txt", DETOUR)
    plan = written(tmp_path, "plans/a.txt", "RRR")
    outcome = run("grade", *arguments.split())
    assert (outcome.code, outcome.out, plan.read_text()) == (2, "", "RRR")


def test_claims_are_marked(tmp_path):
    files = {"maps/open.txt": DETOUR, "maps/shut.txt": WALLED_IN}
    plans = {"a-open": "No path found", "b-open": "RRR\nCost: 3", "a-shut": "No path found", "b-shut": "Hmm"}
    outcome, rows = marks(tmp_path, files | {f"plans/{name}.txt": text for name, text in plans.items()})
    assert picked(rows, "status", "cost", "remark") == [
        ("invalid", "", ""),
        ("valid", "7", "it claims a cost of 3, but costs 7"),
        ("valid", "", "no plan exists, as it says"),
        ("unreadable", "", ""),
    ]
    assert "valid: no plan exists, as it says" in outcome.out and "; it claims a cost of 3" in outcome.out
    assert rows[3]["reason"].endswith("no plan exists for this map")


NAMES = ["ada", "bo", "cy", "di", "ed"]
NUMBERED = {name: f"forest-{number}" for number, name in enumerate(NAMES, 1)}


@pytest.mark.parametrize(
    ("maps", "plan", "absent", "refused"),
    [
        (NUMBERED, "{student}/{map}.txt", None, {"bo/forest-1.txt"}),
        (NUMBERED, "{student}/{map}.txt", "ada", {"bo/forest-1.txt", "bo/forest-2.txt"}),
        (NUMBERED, "{student}/{map}.txt", "bo", {"bo/forest-1.txt", "ada/forest-1.txt"}),
        (dict(zip(NAMES, NAMES, strict=True)), "{student}/plan.txt", None, {"bo/ada.txt"}),
        (dict(zip(NAMES, NAMES, strict=True)), "{student}/plan.txt", "ada", {"bo/ada.txt"}),
        ({name: f"{name}-wood" for name in NAMES}, "{student}/{map}.txt", "bo", {"bo/ada-wood.txt"}),
    ],
)
def test_a_stray_plan_for_another_students_map_is_not_marked(tmp_path, maps, plan, absent, refused):
    files = {f"maps/{map}.txt": DETOUR for map in maps.values()} | {f"plans/bo/{maps['ada']}.txt": "DRRRU"}
    files |= {f"plans/{plan.format(student=s, map=map)}": "RRR" for s, map in maps.items() if s != absent}
    _, rows = marks(tmp_path, files)
    assert {row["plan"][6:] for row in rows if row["status"] == "unreadable"} == refused
    assert len(rows) == 5 + len(refused)
    assert "0" not in {row["excess"] for row in rows}


def test_one_map_for_the_class_besides_their_own(tmp_path):
    files = {f"maps/{map}.txt": DETOUR for map in (*NUMBERED.values(), "warm-up")}
    files |= {f"plans/{s}/{map}.txt": "RRR" for s, own in NUMBERED.items() for map in (own, "warm-up")}
    _, rows = marks(tmp_path, files)
    assert [row["status"] for row in rows] == ["valid"] * 10


def test_students_who_left_out_different_maps_still_share_them(tmp_path):
    files = {f"maps/m{number}.txt": DETOUR for number in (1, 2, 3, 4)}
    files |= {f"plans/{name}.txt": "RRR" for name in ("a/m1", "a/m2", "a/m3", "b/m1", "b/m2", "b/m4")}
    _, rows = marks(tmp_path, files)
    assert sorted(row["status"] for row in rows) == ["missing"] * 2 + ["valid"] * 6
