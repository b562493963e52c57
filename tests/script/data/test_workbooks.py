"""`load` reads a sheet of a workbook with the same care as a CSV file."""

import datetime
import re
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest

from chalkdeck import load
from chalkdeck.problems import CourseError, Mistake
from tests.support.course import cell
from tests.support.labs import lab_of, printed_in_an_empty_folder

SCORES = [["name", "score"], ["Ann", 1], ["Bob", 2], ["Cy", 3]]


def workbook(*sheets, change=lambda sheet: None, results=None, calculated=True):
    """`results` are what a spreadsheet would have stored for the formulas, in their order."""
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Term {number}")  # The first sheet stays empty.
        for row in rows:
            sheet.append(row)
    change(sheet)
    book.calculation.fullCalcOnLoad = not calculated
    book.save(saved := BytesIO())
    stored = iter(results or ())

    def with_result(match):
        result = next(stored)
        kind = ' t="str"' if isinstance(result, str) else ""
        return f"{match[1]}{kind}>{match[2]}<v>{result}</v>"

    with ZipFile(saved) as source, ZipFile(out := BytesIO(), "w") as target:
        for name in source.namelist():
            text = source.read(name).decode()
            if results:
                text = re.sub(r'(<c r="\w+")>(<f>[^<]*</f>)<v ?(?:/>|></v>)', with_result, text)
            target.writestr(name, text)
    return out.getvalue()


@pytest.fixture
def loaded(course, monkeypatch):
    monkeypatch.chdir(course.root)

    def write_and_load(data, **options):
        course.write("content/data/d.xlsx", data)
        return {header: column.tolist() for header, column in load("d.xlsx", **options).items()}

    return write_and_load


def test_cells_mean_what_the_spreadsheet_shows(loaded):
    day, hour = datetime.datetime(2027, 2, 1), datetime.timedelta(hours=1)
    rows = [
        [None, "Results of the spring term"],
        [],
        [None, "group", "day", "when", "took", "share", "zip", "dose", "typed", "ok", "twice"],
        [None, "a", day.date(), day, 26.5 * hour, 0.125, 2134, 12.501, "1,5", True, "=H4*2"],
        [None, None, day.date(), day + hour, hour, 1, 90210, 980, 2.25, False, '=IF(1,"")'],
        [None, "Source: the registry"],
    ]

    def formats(sheet):
        sheet.merge_cells("B4:B5")
        for row in (4, 5):
            sheet[f"F{row}"].number_format, sheet[f"G{row}"].number_format = "0%", "00000"

    columns = loaded(workbook(rows, change=formats, results=[25.002, ""]))
    np.testing.assert_equal(columns.pop("twice"), [25.002, np.nan])
    assert columns == {
        "group": ["a", "a"],
        "day": ["2027-02-01"] * 2,
        "when": ["2027-02-01 00:00:00", "2027-02-01 01:00:00"],
        "took": ["26:30:00", "1:00:00"],
        "share": [0.125, 1],
        "zip": ["02134", "90210"],
        "dose": [12.501, 980],
        "typed": [1.5, 2.25],
        "ok": [True, False],
    }


def test_one_of_several_sheets_must_be_named(loaded):
    both = workbook(SCORES, SCORES[:2])
    with pytest.raises(Mistake, match='has the sheets "Term 1", "Term 2"; give load'):
        loaded(both)
    with pytest.raises(Mistake, match='has no sheet "Term 3"'):
        loaded(both, sheet="Term 3")
    assert loaded(both, sheet="term 2")["score"] == [1]
    assert loaded(workbook([["Read me"], ["From the registry."]], SCORES))["score"] == [1, 2, 3]
    hidden = workbook(SCORES, SCORES[:2], change=lambda s: setattr(s, "sheet_state", "hidden"))
    assert loaded(hidden)["score"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("last", "results"),
    [(["Total", 6], None), (["Class", "=SUM($B$2:$B$4)"], [6]), (["Class", "=MAX(B2:B4)"], None)],
)
def test_a_summary_row_is_no_data(loaded, last, results):
    data = workbook([*SCORES, last], results=results)
    with pytest.raises(CourseError) as error:
        loaded(data)
    assert error.value.problems[0].place.line == 5 and "sums up" in error.value.problems[0].message
    assert loaded(data, totals=False)["score"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("data", "line", "message"),
    [
        (workbook([*SCORES, ["Dee", "=B2*9"]]), 5, "the formula in B5 has no stored result"),
        (workbook([*SCORES, ["Dee", "=B2*9"]], results=[0], calculated=False), 5, "no stored"),
        (workbook([*SCORES, ["Dee", "#DIV/0!"]]), 5, '"#DIV/0!" in the column "score"'),
        (workbook([*SCORES, ["Dee", "1,234"]]), 5, "a decimal mark or a thousands separator"),
        (workbook([]), 1, "this file is empty"),
        (b"name,score\nAnn,1\n", 1, "this is no Excel workbook"),
        (workbook(SCORES)[:900], 1, "this is no Excel workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_has_no_sure_value_is_an_error_at_its_row(loaded, data, line, message):
    with pytest.raises(CourseError) as error:
        loaded(data)
    (problem,) = error.value.problems
    assert problem.place.line == line and message in problem.message


def test_a_lab_carries_the_sheet_that_it_loaded_and_a_gap_is_traced(course, tmp_path):
    course.write("content/data/d.xlsx", workbook([*SCORES, ["Dee"]], [["answer"], ["SECRET"]]))
    code = "from chalkdeck import load\nprint(load('d.xlsx', sheet='Term 1')['score'][:3].sum())"
    course.lesson(lab_of(code)).build()
    assert printed_in_an_empty_folder(course, tmp_path / "empty") == ["6.0"]
    assert not course.mentions("SECRET")
    output = course.lesson(cell(f"{code}\nint(float('nan'))")).fail()
    assert 'content/data/d.xlsx:5 has no number in the column "score"' in output
