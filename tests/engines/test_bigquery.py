"""Real BigQuery schemas come back whole from every format that can hold them."""

import json

import pytest
import schemagen
import yaml
from support import about, corpus, records_in, run

ALIASES = {"INT64": "INTEGER", "FLOAT64": "FLOAT", "DOUBLE": "FLOAT", "BOOL": "BOOLEAN"}
ALIASES |= {"STRUCT": "RECORD", "DECIMAL": "NUMERIC", "BIGDECIMAL": "BIGNUMERIC"}
IN_DDL = "description maxLength precision scale collation roundingMode rangeElementType".split()
IN_DDL += ["defaultValueExpression", "timestampPrecision"]


def plain(document, keys):
    """A field list without its wrapper and its spelling, read by none of our code."""
    while isinstance(document, dict):
        document = document.get("fields") or document.get("schema") or document["BigQuery Schema"]
    return [
        {
            "name": str(field["name"]),
            "type": ALIASES.get(field["type"].upper(), field["type"].upper()),
            "mode": (field.get("mode") or "NULLABLE").upper(),
            "fields": plain(field.get("fields") or [], keys),
            # BigQuery's limit on a description.
            **{key: str(field[key])[:1024] for key in keys if field.get(key) not in (None, "")},
        }
        for field in document
    ]


@pytest.mark.parametrize("file", corpus("bigquery"), ids=lambda file: file.name)
def test_a_real_schema_comes_back(file):
    original = (yaml.safe_load if file.suffix == ".yaml" else json.loads)(file.read_bytes())
    table = schemagen.read(run("bq2spark", file).stdout)
    try:
        table.write("bigquery")
    except schemagen.UnsupportedError as refusal:
        assert "in a name" in refusal.message and "anon" in file.name
        return
    for format in ["spark", "arrow", "bigquery-ddl"]:
        with about(format):
            keys = IN_DDL if format == "bigquery-ddl" else [*IN_DDL, "policyTags"]
            back = schemagen.read(schemagen.read(file).write(format)).write("bigquery")
            assert plain(json.loads(back), keys) == plain(original, keys)


@pytest.mark.parametrize("file", corpus("json"), ids=lambda file: file.name)
def test_real_data_meets_the_load_rules_or_is_told_why_not(file, tmp_path):
    result = run("infer", file, "--to", "bigquery", check=False)
    if result.returncode:
        assert "BigQuery allows no" in result.stderr
        return
    decoder, text, lines = json.JSONDecoder(), file.read_text().strip(), []
    # The records keep their own digits, so they are cut out of the text.
    text = text[1:-1].strip() if text.startswith("[") else text
    while text:
        end = decoder.raw_decode(text)[1]
        lines.append(" ".join(text[:end].split("\n")))
        text = text[end:].lstrip(", \r\n\t")
    report = schemagen.check(result.stdout, records=lines, engine="bigquery")
    assert report.ok, str(report)
    assert report.records == len(records_in(file.read_text()))
