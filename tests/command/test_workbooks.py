"""A sheet of a workbook means what the same cells in CSV do."""

import datetime
import gzip
import io
import re
import shlex
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

HEADER = ["task", "old & new", "größer"]
BODY = [[f"t{i}", (i * 7 % 10) / 10, (i * 3 % 11) / 11] for i in range(8)]
TABLE = [HEADER, *BODY]


def workbook(edit=None, options=None, **sheets):
    sink = io.BytesIO()
    with xlsxwriter.Workbook(sink, {"in_memory": not options, **(options or {})}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
        if edit:
            edit(book, *book.worksheets())
    return sink.getvalue()


def with_part(content, part, change):
    sink = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(sink, "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith(part) else old.read(name))
    return sink.getvalue()


def as_csv(rows):
    return pd.DataFrame(rows).to_csv(index=False, header=False)


@pytest.fixture
def pairs(assay):
    def compare(content, *words, name="d.xlsx"):
        return assay.json("compare", assay.write(name, content), *words)["pairs"]

    return compare


@pytest.fixture
def expected(pairs):
    rounded = [HEADER, *([name, *(float(f"{x:.16g}") for x in row)] for name, *row in BODY)]
    return pairs(as_csv(rounded), name="d.csv")


def test_each_writer(pairs, expected):
    assert pairs(workbook(results=TABLE)) == expected
    assert pairs(workbook(options={"constant_memory": True}, inline_strings=TABLE)) == expected
    sink = io.BytesIO()
    pd.DataFrame(BODY, columns=HEADER).to_excel(sink, index=False, engine="openpyxl")
    assert pairs(sink.getvalue()) == expected


def test_pipes_compression_and_folders(assay, pairs, expected):
    content = workbook(results=TABLE)
    assert pairs(gzip.compress(content), name="d.xlsx.gz") == expected
    assert assay.json("compare", "-", stdin=content)["pairs"] == expected
    assay.write("runs/d.xlsx", content)
    assay.write("runs/~$d.xlsx", b"a lock")
    assert assay.json("compare", "runs")["pairs"] == expected


@pytest.mark.parametrize("title_column", [0, 2])
def test_titles_and_margins(pairs, expected, title_column):
    rows = [
        [],
        [None] * title_column + ["Results, May"],
        [],
        *([None, None, *row] for row in TABLE),
    ]

    def decorate(book, sheet):
        sheet.write_blank(40, 9, None, book.add_format({"bold": True}))

    assert pairs(workbook(decorate, results=rows)) == expected


def test_a_merged_title_and_rich_text(pairs, expected):
    def decorate(book, sheet):
        sheet.merge_range("A1:C2", "Results")
        sheet.write_rich_string("B3", "old &\n", book.add_format({"bold": True}), "new")

    assert pairs(workbook(decorate, results=[[], [], *TABLE])) == expected


def test_cells_merged_down_a_column_share_their_value(pairs):
    long = pd.DataFrame(BODY, columns=HEADER).melt("task", var_name="model", value_name="score")
    sink = io.BytesIO()
    long.round(3).set_index(["model", "task"]).to_excel(sink)
    assert pairs(sink.getvalue()) == pairs(long.round(3).to_csv(index=False), name="d.csv")


def test_the_only_table_is_found(assay, pairs, expected):
    content = workbook(
        lambda _, notes, results, old, empty: old.hide(),
        notes=[["Read me"], ["Scores are accuracies"]],
        results=TABLE,
        old=TABLE[:4],
        empty=[],
    )
    assert pairs(content) == expected
    assert "xlsx (sheet 'results')" in assay.text("compare", "d.xlsx")
    assert pairs(content, "--sheet", "OLD") == pairs(workbook(old=TABLE[:4]))


def test_several_tables_are_asked_about(assay, pairs, expected):
    content = workbook(first=TABLE[:4], second=TABLE, empty=[])
    assert pairs(content, "--sheet", "second") == expected
    refusal = assay.refusal("compare", "d.xlsx")
    assert "'first' and 'second'" in refusal and "`assay compare d.xlsx --sheet first`" in refusal
    assert "did you mean 'second'" in assay.refusal("compare", "d.xlsx", "--sheet", "secnd")
    assert "is empty" in assay.refusal("compare", "d.xlsx", "--sheet", "empty")
    assert "does not apply" in assay.refusal("compare", "d.csv", "--sheet", "first", status=2)


def test_the_command_offered_for_each_sheet_works(assay, expected):
    names = ["Ann's $HOME run", "-2 (new)"]
    path = assay.write("my book.xlsx", workbook(**dict.fromkeys(names, TABLE)))
    commands = re.findall(r"`assay ([^`]*)`", assay.refusal("compare", path))
    assert len(commands) == len(names)
    for name, command in zip(names, commands, strict=True):
        assert f"sheet '{name}'" in " ".join(assay.text(*shlex.split(command)).split())
        assert assay.json(*shlex.split(command))["pairs"] == expected


@pytest.mark.parametrize("is_1904", [False, True])
@pytest.mark.parametrize(
    ("style", "value", "text"),
    [
        (14, datetime.date(2024, 3, 9), "2024-03-09"),
        ("[$-409]mmm\\ yy;@", datetime.date(2024, 3, 9), "2024-03-09"),
        ("dd/mm/yyyy hh:mm", datetime.datetime(1999, 12, 31, 23, 59), "1999-12-31 23:59:00"),
        ("[h]:mm", datetime.timedelta(hours=30), "108000"),
        ('[Red]0.0 "days"', 45360.5, "45360.5"),
        ("0.0%", 0.859, "0.859"),
        ("General", 100000, "100000"),
        ("General", True, "TRUE"),
    ],
)
def test_a_cell_is_read_by_its_style(assay, style, value, text, is_1904):
    def fill(book, sheet):
        sheet.write_column(1, 0, [value] * 2, book.add_format({"num_format": style}))

    rows = [["g", "actual", "predicted"], *([text, label, "a"] for label in "ab")]
    name = assay.write("d.xlsx", workbook(fill, {"date_1904": is_1904}, results=rows))
    expected = assay.json("score", assay.write("d.csv", as_csv(rows)), "--by", "g")["results"]
    assert assay.json("score", name, "--by", "g")["results"] == expected


def test_formulas_and_errors(assay, pairs):
    def calculated(value):
        return workbook(lambda _, sheet: sheet.write_formula("B2", "=1/4", None, value), s=TABLE)

    for value in (0.25, "#N/A"):
        rows = [HEADER, ["t0", value, 0], *BODY[1:]]
        assert pairs(calculated(value), "--drop-missing") == pairs(
            workbook(s=rows), "--drop-missing"
        )
    book = openpyxl.load_workbook(io.BytesIO(calculated(0.25)))
    book.save(assay.folder / "no_value.xlsx")
    for name in (assay.write("zero.xlsx", calculated(0)), "no_value.xlsx"):
        assert "cell B2: its formula has never been worked out" in assay.refusal("compare", name)


def test_numbers_typed_with_a_decimal_comma(pairs, expected):
    rows = [HEADER, *([name, str(a).replace(".", ","), b] for name, a, b in BODY)]
    assert pairs(workbook(results=rows), "--decimal", "comma") == expected


def test_a_message_gives_the_row(assay):
    rows = [["Results"], [], *TABLE, ["t9", "oops", 1]]
    assert "line 12" in assay.refusal("compare", assay.write("d.xlsx", workbook(results=rows)))


def test_what_cannot_be_read_is_named(assay):
    whole, compound = workbook(results=TABLE), b"\xd0\xcf\x11\xe0" + bytes(60)
    doctype = b'<!DOCTYPE w [<!ENTITY e "text">]><worksheet'
    for content, words in (
        (whole[: len(whole) // 2], "damaged or truncated"),
        (with_part(whole, "sheet1.xml", lambda xml: xml[:-30]), "not valid XML"),
        (with_part(whole, "sheet1.xml", lambda xml: xml + b"\xff"), "not text"),
        (
            with_part(whole, "sheet1.xml", lambda xml: xml.replace(b"<worksheet", doctype)),
            "DOCTYPE",
        ),
        (with_part(whole, "sheet1.xml", lambda xml: xml.replace(b'"B2"', b'"ZZZZ2"')), "outside"),
        (with_part(whole, "sharedStrings.xml", lambda _: b"<sst/>"), "text is missing"),
        (
            with_part(whole, "_rels/.rels", lambda xml: xml.replace(b"book.xml", b"book.bin")),
            "xlsb",
        ),
        (compound, "old format"),
        (compound + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    ):
        assert words in assay.refusal("compare", assay.write("d.xlsx", content))


def test_the_limit_on_unpacking(assay):
    padded = with_part(workbook(s=TABLE), "sheet1.xml", lambda xml: xml + b" " * 2**28)
    repeated = workbook(s=[["x" * 32000] * 100] * 100)
    for content in (padded, repeated):
        assert "past the limit" in assay.refusal("compare", assay.write("d.xlsx", content))
