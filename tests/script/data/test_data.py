"""`load` reads files as people save them."""

import re

import pytest

from tests.support.course import Course, words

CLEAN = "hours,score,name\n1,0.5,Größe\n2,-1.25,b c\n3,,d\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SAME = [
    CLEAN,
    SEMICOLONS,
    "sep=;\n" + SEMICOLONS,
    CLEAN.replace(",", "\t"),
    CLEAN.replace(",", " , "),
    CLEAN.replace("\n", "\r\n"),
    CLEAN.replace("\n", ",,\n"),
    CLEAN.replace("\n", "\n\n,,\n"),
    "Exam results, spring\n\n" + CLEAN,
    "Results;;\n" + SEMICOLONS,
    CLEAN.replace("hours,score", "Hours,SCORE "),
    CLEAN.replace(",,", ",NA,").replace("-", "−"),
    CLEAN.replace("0.5", '"0,5"').replace("-1.25", '"-1,25"'),
    CLEAN.replace("0.5", "50%").replace("-1.25", "-125%"),
    CLEAN.replace("-", "–").replace("0.5", "\u200b0.5"),
    CLEAN.replace("\n", "\r"),
    *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le")),
]
UNCLEAR = [
    ("a;b\n1;1.234\n", 2, "decimal mark or a thousands separator"),
    ("a;b\n1;1,5\n2;2.5\n", 3, "does not use the decimal mark"),
    ("a,b\n1,2\n3,4\n5,six\n", 4, '"six" in the column "b" is not a number'),
    ("a,b\n1,2\n3,4,5\n6,7\n", 3, "this row has 3"),
    ("a,b\n1,2\n3\n6,7\n", 3, "this row has 1"),
    ('a,b\n1,"x\n2,y\n', 2, "never closed"),
    ("a,a\n1,2\n", 1, "two columns"),
    ("1,2\n3,4\n", 1, "needs a header"),
    ("a,b\n-,-\n1,2\n", 2, "units"),
    ("Marks, spring\na,b\n1,2\n3,4\n", 2, "keep one header row"),
    ("a,b\n1,2\n3,#DIV/0!\n", 3, "is not a number"),
    ("a,b\nx,1\ny,2\nTotal,3\n", 4, "totals=False"),
    ("a\tb\nx\t1.234\ny\t12.500\nz\t980\n", 2, "decimal mark or a thousands separator"),
    ("a,b\nx,$5\ny,6 €\n", 3, "both $ and €"),
    ("n\nBach\nDvořák\n".encode("cp1250"), 3, 'reads "Dvo��k"; save it as UTF-8'),
    ("n\rGröße\r".encode() + b"5\xb0\r", 3, 'reads "5�"'),
    ("a,b\n", 1, "no rows"),
    ("", 1, "empty"),
]


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("data"))
    for number, content in enumerate(SAME):
        course.write(f"content/data/{number}.csv", content)
    course.script(
        """
        from chalkdeck import load
        def describe(n):
            data = load(f"{n}.csv")
            return repr([len(data), *(data[name].tolist() for name in ("hours", "score", "name"))])
    """
        + f"    all = [describe(n) for n in range({len(SAME)})]"
    )
    return course.body("{% for one in s.all %}\n- {{ one }}\n{% endfor %}").select("li")


@pytest.mark.parametrize("number", range(len(SAME)))
def test_the_same_arrays_as_a_clean_file(loaded, number):
    assert words(loaded[number]) == "[3, [1, 2, 3], [0.5, -1.25, nan], ['Größe', 'b c', 'd']]"


@pytest.mark.parametrize(("content", "line", "message"), UNCLEAR)
def test_an_unclear_file_names_the_cause(course, content, line, message):
    course.write("content/data/d.csv", content).script(
        "from chalkdeck import load\nd = load('d.csv')"
    )
    output = course.lesson("{{ s.d }}").fail()
    assert f"content/data/d.csv:{line}: " in output and message in output


def test_options_and_single_columns(course):
    course.write("content/data/d.csv", "id;n\n007;1.234\n").write(
        "content/data/one.csv", "x\n1,5\n2,5\n"
    )
    course.script("""
        from chalkdeck import load
        d, one = load("d.csv", decimal=",", text=["ID"]), load("one.csv")
    """)
    assert words(course.body("{{ s.d.id }} {{ s.d.N }} {{ s.one.x }}")) == "007 1234 1.5, 2.5"


def test_empty_cells_totals_and_long_cells(course):
    course.write("content/data/gaps.csv", f"a,b,c\n1,true,\n,,{'x' * 200_000}\n3,FALSE,\n")
    course.write("content/data/t.csv", "a,b\nx,1\ny,2\nAverage,1.5\n")
    course.write("content/data/no.csv", "a,b\nmin,1\nmax,9\nmean,2\n").script("""
        from chalkdeck import load
        gaps = load("gaps.csv")
        columns = [gaps["a"], gaps["b"], load("no.csv")["b"]]
        columns += [load("t.csv", totals=keep)["b"] for keep in (False, True)]
        x = repr([column.tolist() for column in columns] + [len(gaps["c"][1])])
    """)
    expected = "[[1.0, nan, 3.0], [1.0, nan, 0.0], [1, 9, 2], [1, 2], [1.0, 2.0, 1.5], 200000]"
    assert words(course.body("{{ s.x }}")) == expected


def test_slips_in_json(course):
    slips = {
        '{"a": 1,\n}': "remove the comma|trailing comma",
        '// a\n{"a": 1}': "remove any comments",
        '{"a": 1, "a": 2}': '"a" is set twice',
    }
    for number, text in enumerate(slips):
        course.write(f"content/data/{number}.json", text)
        course.script(f"from chalkdeck import load\nd = load('{number}.json')", f"s{number}")
        course.lesson(f"{{{{ s{number}.d }}}}", f"n{number}")
    output = course.fail()
    for number, message in enumerate(slips.values()):
        assert re.search(f"data/{number}.json:.*({message})", output), output


def test_yaml_data(course):
    course.write("content/data/d.yml", "rate: 1e-3\nlang: no\non: TRUE\ncode: 010\nat: 1:30\n")
    course.script("from chalkdeck import load\nd = repr(load('d.yml'))")
    expected = "{'rate': 0.001, 'lang': 'no', 'on': True, 'code': 10, 'at': '1:30'}"
    assert words(course.body("{{ s.d }}")) == expected
    assert "content/data/d.yml:2: " in course.write("content/data/d.yml", "a: 1\na: 2").fail()
