"""Seeded JSON Lines in five shapes that stress different parts of a scanner."""

import json
import string
from collections.abc import Callable
from pathlib import Path
from random import Random

Record = dict[str, object]

# Only the last record has this key, so a tool that reports it has read the whole file.
LAST_KEY = "zz_last"
# Far more than a core's cache or its branch predictor holds.
POOL_BYTES = 8_000_000

TERMS = ["disk", "queue", "session", "payment", "upstream", "locked", "resumed", "quota", "node"]
PROSE = [*TERMS, "café", "Größe", "数据", "🚀", 'a"quote"', "C:\\dir", "new\nline"]


def phrase(chance: Random, words: list[str], most: int) -> str:
    return " ".join(chance.choices(words, k=chance.randint(most // 4 + 1, most)))


def instant(chance: Random) -> str:
    day, second = chance.randint(1, 28), chance.randrange(86_400)
    return f"2026-02-{day:02}T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}Z"


def logs(chance: Random) -> Record:
    """Short flat rows with the same keys."""
    return {
        "time": instant(chance),
        "severity": chance.choice(["debug", "info", "warning"]),
        "code": chance.choice([200, 301, 503]),
        "seconds": round(chance.expovariate(4), 4),
        "retry": chance.random() < 0.2,
        "account": chance.randrange(10**12) if chance.random() < 0.6 else None,
        "message": phrase(chance, TERMS, 8),
    }


def events(chance: Random) -> Record:
    """Nested rows whose body depends on their kind."""

    def party() -> Record:
        token = "".join(chance.choices(string.hexdigits, k=20))
        return {"id": chance.randrange(10**8), "link": f"https://example.org/{token}", "bot": False}

    kind = chance.choice(["order", "review", "ping"])
    body: Record = {"ok": True}
    if kind == "order":
        lines = range(chance.randrange(5))
        body = {"lines": [{"seller": party(), "note": phrase(chance, PROSE, 20)} for _ in lines]}
    elif kind == "review":
        stars = chance.choice([3, 4.5, None])
        body = {"review": {"by": party(), "stars": stars, "text": phrase(chance, PROSE, 80)}}
    return {"kind": kind, "at": instant(chance), "source": party(), "body": body}


def sparse(chance: Random) -> Record:
    """Twelve of 600 keys a row, in no order."""
    values = [chance.randrange(10**6), round(chance.random(), 3), chance.choice(TERMS), True]
    return {f"prop_{key}": values[key % 4] for key in chance.sample(range(600), 12)}


def numeric(chance: Random) -> Record:
    """Lists of pairs of full-length doubles."""
    points = range(chance.randint(4, 64))
    return {"track": [[chance.uniform(-90, 90), chance.uniform(-180, 180)] for _ in points]}


def documents(chance: Random) -> Record:
    """Long text with escapes and characters beyond ASCII."""
    return {"id": chance.randrange(10**9), "text": phrase(chance, PROSE, 900)}


MAKERS: dict[str, Callable[[Random], Record]] = {
    make.__name__: make for make in [logs, events, sparse, numeric, documents]
}


def write(name: str, file: Path, megabytes: int) -> None:
    chance, size = Random(name), megabytes * 1_000_000
    pool: list[bytes] = []
    room = min(size, POOL_BYTES)
    while room > 0:
        line = json.dumps(MAKERS[name](chance), ensure_ascii=False, separators=(",", ":"))
        pool.append(f"{line}\n".encode())
        room -= len(pool[-1])
    with file.open("wb") as out:
        while out.tell() < size:
            out.writelines(chance.sample(pool, len(pool)))
        out.write(f'{{"{LAST_KEY}":1}}\n'.encode())
