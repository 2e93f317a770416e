"""Times the commands that need no data, on made-up schemas or on the schema files given."""

import json
import sys
from pathlib import Path

from timing import SCRATCH, head, row, run, seconds

FORMATS = [
    "bigquery",
    "bigquery-ddl",
    "spark",
    "spark-ddl",
    "spark-sql",
    "tree",
    "arrow",
    "arrow-json",
    "avro",
    "json-schema",
    "iceberg",
    "pyspark",
]
LANGUAGES = ["rust", "csharp"]
TYPES = ["STRING", "INTEGER", "TIMESTAMP", "NUMERIC", "FLOAT", "BOOLEAN", "DATE", "JSON", "BYTES"]


def table(fields: int) -> Path:
    """A BigQuery table of records that have nine described fields each."""
    records = [
        {
            "name": f"record_{number}",
            "type": "RECORD",
            "mode": "REPEATED" if number % 3 else "NULLABLE",
            "fields": [
                {"name": f"{name.lower()}Value{number}", "type": name, "description": "A value."}
                for name in TYPES
            ],
        }
        for number in range(fields // 10)
    ]
    file = SCRATCH / f"{fields} fields.json"
    file.write_text(json.dumps(records, indent=2))
    return file


def milliseconds(*arguments: object) -> str:
    try:
        return f"{seconds(*arguments) * 1000:.1f}"
    except RuntimeError:
        return "refused"


def main() -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    files = [*map(Path, sys.argv[1:])] or [table(fields) for fields in (50, 1000, 10_000)]
    head("ms", *(file.stem for file in files))
    for to in FORMATS + LANGUAGES:
        row(f"write `{to}`", *(milliseconds("convert", file, "--to", to) for file in files))
    for source in FORMATS:
        copies = [SCRATCH / f"copy_{number}" for number in range(len(files))]
        for file, copy in zip(files, copies):
            run("convert", file, "--to", source, "-o", copy)
        row(f"read `{source}`", *(milliseconds("convert", at, "--to", "spark") for at in copies))
    for command in ["diff", "merge"]:
        row(f"`{command}`", *(milliseconds(command, file, file) for file in files))


if __name__ == "__main__":
    main()
