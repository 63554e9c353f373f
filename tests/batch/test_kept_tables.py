"""Tables that the rows of a batch share."""

from planner.batch.tables import KeptTables
from planner.search.sharing import shared

SOLVED, OUT_OF_MEMORY = {"status": "solved"}, {"status": "gave-up", "limit": "memory"}


def row_with_table(built, outcome=SOLVED):
    def row():
        shared("key", lambda: built.append("table"))
        return outcome

    return row


def test_a_table_is_built_once_and_outlasts_rows_that_do_not_want_it():
    tables, built = KeptTables(), []
    for row in (row_with_table(built), lambda: SOLVED, row_with_table(built)):
        assert tables.serve(row) == SOLVED
    assert built == ["table"]


def test_a_row_that_another_rows_table_crowds_out_starts_again_without_it():
    tables = KeptTables()
    tables.serve(row_with_table([]))
    assert tables.serve(lambda: OUT_OF_MEMORY if tables else SOLVED) == SOLVED


def test_a_row_that_runs_out_of_memory_with_its_own_table_is_not_repeated():
    tables, built = KeptTables(), []
    assert tables.serve(row_with_table(built, OUT_OF_MEMORY)) == OUT_OF_MEMORY
    assert built == ["table"]
    assert not tables
