import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storytree.columns import find_column
from storytree.errors import StorytreeError
from storytree.formats import read_records
from storytree.redaction import redact
from storytree.terminal import inert_cell, printable

cells = st.text(st.sampled_from('ab é,;\t"\n\r雨'), max_size=12)


def read(data, kind="csv", encoding="utf-8"):
    data = data.encode(encoding) if isinstance(data, str) else data
    chunks = [data[at : at + 7] for at in range(0, len(data), 7)]
    return list(read_records(chunks, kind, encoding, ("text", "article")))


def outcomes(*arguments):
    return [
        record.problem or record.fields or json.loads(record.json) for record in read(*arguments)
    ]


@given(
    st.lists(cells, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-16"]),
    st.sampled_from(["", "\ufeff", "Article\r\n\r\n", "Export of 3 May,,\r\n", "sep=;\r\n"]),
)
def test_what_a_spreadsheet_saves_is_read_back(texts, delimiter, encoding, above):
    rows = [{"id": f"00{n}", "Text": text} for n, text in enumerate(texts)]
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=delimiter)
    writer.writerows([["id", "Text"], ["", ""], *(row.values() for row in rows), []])
    assert outcomes(above + saved.getvalue(), "csv", encoding) == rows


@pytest.mark.parametrize("last", ['3,"three, quoted"\n', "3,three\n"])
def test_an_unclosed_quote_costs_one_row(last):
    records = read(f'id,text\n1,"never closed\n2,two\n{last}')
    assert [(r.line, r.problem or r.fields["id"]) for r in records] == [
        (2, "broken_row"),
        (3, "2"),
        (4, "3"),
    ]


def test_rows_of_the_wrong_width_are_rejects():
    assert outcomes("id,text\n1,a,b\n2\n3,c,,\n") == [
        "broken_row",
        "broken_row",
        {"id": "3", "text": "c"},
    ]


def test_a_space_after_each_comma_is_no_part_of_a_cell():
    assert outcomes('text, id\nOne., 7\n"Two, too.", "8"\n') == [
        {"text": "One.", "id": "7"},
        {"text": "Two, too.", "id": "8"},
    ]


def test_unquoted_tsv_may_open_with_a_quotation():
    assert outcomes('id\ttext\n1\t"No," he said.\n') == [{"id": "1", "text": '"No," he said.'}]


def test_bytes_outside_the_encoding_are_reported():
    saved = "id,text\n1,café\n2,tea\n".encode("cp1252")
    assert outcomes(saved) == ["bad_encoding", {"id": "2", "text": "tea"}]
    assert outcomes(saved, "csv", "cp1252")[0]["text"] == "café"
    for kind in ("csv", "json", "text"):
        for encoding in ("utf-16", "utf-16-le"):
            assert outcomes('[{"text": "a"}]'.encode(encoding), kind) == ["bad_encoding"]


def test_json_in_its_usual_shapes():
    rows = [{"id": 1, "text": "a ] }"}, {"id": 2, "text": "b"}]
    for saved in (json.dumps(rows), json.dumps(rows, indent=2), "\r\n".join(map(json.dumps, rows))):
        assert outcomes("\ufeff" + saved, "json") == rows
    assert outcomes(json.dumps(rows[0], indent=2), "json") == rows[:1]
    assert outcomes(json.dumps(rows)[:-5], "json") == [rows[0], "broken_row"]


def test_columns_are_found_or_listed():
    assert find_column(["URL", "ID", "Body"], "id", None, "--id-column") == "ID"
    assert find_column(["URL", "ID", "Body"], "text", None, "--text-column") == "Body"
    assert find_column(["title"], "title", "", "--title-column") is None
    for names in (["text", "body"], ["Text", "text"], ["story"]):
        with pytest.raises(StorytreeError, match=f"columns are: {', '.join(names)}.*--text-column"):
            find_column(names, "text", None, "--text-column")


@pytest.mark.parametrize(
    "uri",
    [
        "s3a://key:SECRET/+x@bucket/a",
        "https://SECRET@host/a",
        "wasbs://box@host/a?sv=1&sig=SECRET",
        "sc://host:1/;token=SECRET",
    ],
)
def test_secrets_in_uris_are_hidden(uri):
    shown = redact(f"Cannot read {uri} today")
    assert "SECRET" not in shown
    assert shown.endswith(" today")


def test_text_cannot_act_on_a_terminal_or_a_spreadsheet():
    assert printable("a\x1b[2Jb\x9b\tc\r\n") == "a\\x1b[2Jb\\x9b\tc\n"
    assert [inert_cell(cell) for cell in ("=1+1", " @a", "\tb", "a=b")] == [
        "'=1+1",
        "' @a",
        "'\tb",
        "a=b",
    ]
