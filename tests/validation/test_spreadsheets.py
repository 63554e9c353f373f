import csv

import pytest

from planner.system.spreadsheets import Spreadsheet, csv_bytes


def read_back(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("text", ["=1+1", "+R", "-R", "@SUM(A1)", " =A1", '=HYPERLINK("x","y")'])
def test_text_is_never_a_formula(tmp_path, text):
    Spreadsheet(tmp_path / "a.csv", ["plan", "moves"]).write_rows([{"plan": text, "moves": [text, "R"]}])
    assert read_back(tmp_path / "a.csv")[1] == [f"'{text}", f"'{text} R"]


def test_numbers_stay_numbers_and_a_row_stays_one_line():
    row = {"a": -2, "b": 1.5, "c": None, "d": True, "e": "x,\n\x1b[0m", "other": 1}
    assert csv_bytes("abcdef", [row]) == b'a,b,c,d,e,f\r\n-2,1.5,,true,"x,  [0m",\r\n'


def test_any_name_survives(tmp_path):
    Spreadsheet(tmp_path / "a.csv", ["plan"]).write_rows([{"plan": "Zoë"}, {"plan": "bad\udcff"}])
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert read_back(tmp_path / "a.csv") == [["plan"], ["Zoë"], ["bad\\udcff"]]
