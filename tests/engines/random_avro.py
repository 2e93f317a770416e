"""Seeded Avro schemas, changes to them, and records that fit them."""

import copy
import datetime
import decimal
import itertools
import struct

PRIMITIVES = ["boolean", "int", "long", "float", "double", "bytes", "string"]
LOGICAL = [
    {"type": "int", "logicalType": "date"},
    {"type": "int", "logicalType": "time-millis"},
    {"type": "long", "logicalType": "time-micros"},
    {"type": "long", "logicalType": "timestamp-millis"},
    {"type": "long", "logicalType": "timestamp-micros"},
    {"type": "long", "logicalType": "timestamp-nanos"},
    {"type": "long", "logicalType": "local-timestamp-micros"},
    {"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": 2},
    {"type": "bytes", "logicalType": "decimal", "precision": 50, "scale": 2},
    {"type": "string", "logicalType": "uuid"},
]
DEFAULTS = {
    "null": None, "boolean": True, "int": 1, "long": 2, "float": 0.5, "double": 0.1,
    "bytes": "\u00ff", "string": "x", "array": [], "map": {},
}  # fmt: skip


def kind(of):
    return "union" if isinstance(of, list) else of["type"] if isinstance(of, dict) else of


class Maker:
    def __init__(self, random, *, logical=False, recursive=True):
        self.random, self.logical, self.recursive = random, logical, recursive
        self.numbers, self.complete = itertools.count(), []

    def named(self, sort, **body):
        return {"type": sort, "name": f"n{self.random.randrange(2)}.T{next(self.numbers)}", **body}

    def record(self, room=2):
        record = self.named("record", fields=[])
        record["fields"] = [self.field(room) for _ in range(self.random.randint(1, 4))]
        if self.recursive and self.random.random() < 0.15:
            record["fields"].append({"name": "next", "type": ["null", record["name"]]})
        self.complete.append(record["name"])
        return record

    def field(self, room):
        field = {"name": f"f{next(self.numbers)}", "type": self.any_type(room)}
        first = field["type"][0] if kind(field["type"]) == "union" else field["type"]
        is_plain = kind(first) in DEFAULTS and "logicalType" not in first
        if is_plain and self.random.random() < 0.5:
            field["default"] = DEFAULTS[kind(first)]
        if self.random.random() < 0.2:
            field.update(doc='a "doc"', aliases=[field["name"] + "_old"])
        return field

    def any_type(self, room):
        if self.random.random() > 0.35:
            return self.member(room)
        members = {}
        for _ in range(self.random.randint(1, 3)):
            member = self.member(room, may_refer=False)
            members.setdefault(member["name"] if "name" in member else kind(member), member)
        union = [*members.values()]
        if self.random.random() < 0.7:
            union.insert(self.random.choice([0, 0, len(union)]), "null")
        return union

    def member(self, room, may_refer=True):
        choice = self.random.randrange(14)
        if choice == 0:
            default = {"default": "A"} if self.random.random() < 0.4 else {}
            return self.named("enum", symbols=["A", "B", "C"], **default)
        if choice == 1:
            return self.named("fixed", size=self.random.choice([2, 4]))
        if choice == 2 and self.complete and may_refer:
            return self.random.choice(self.complete)
        if choice in (3, 4) and room:
            return self.record(room - 1)
        if choice in (5, 6) and room:
            key = "items" if choice == 5 else "values"
            return {"type": "array" if choice == 5 else "map", key: self.any_type(room - 1)}
        return self.random.choice(LOGICAL if self.logical and choice > 10 else PRIMITIVES)

    def changed(self, schema):
        """A schema with one change, which may not be valid."""
        schema, pick = copy.deepcopy(schema), self.random.choice
        self.complete = []
        node = pick([node for node in nodes(schema) if "name" in node])
        if "symbols" in node:
            node["symbols"] = pick([["A", "B"], ["A", "C", "B", "D"], ["A"]])
        elif "size" in node and self.random.random() < 0.5:
            node["size"] += 1
        elif "fields" in node and self.random.random() < 0.8:
            fields = node["fields"]
            pick([fields.reverse, fields.pop, *[lambda: fields.append(self.field(1))] * 2])()
        elif "fields" in node or "size" in node or self.random.random() < 0.2:
            old = node["name"]
            node["name"] = (
                pick([old + "x", "other." + old.split(".")[-1]]) if "." in old else old + "x"
            )
            node["aliases"] = pick([[old], [old], [old.split(".")[-1]], []])
        else:
            node.pop("default", None)
            node["type"] = self.retyped(node["type"])
        return schema

    def retyped(self, of):
        pick = self.random.choice
        if kind(of) == "union":
            return pick([of[1:], of[::-1], of[-1], [*of, pick(PRIMITIVES)], [*of[:-1], "double"]])
        for key in ("items", "values"):
            if key in of and self.random.random() < 0.7:
                return {**of, key: self.retyped(of[key])}
        return pick([pick(PRIMITIVES), pick(PRIMITIVES), ["null", of], [pick(PRIMITIVES), "long"]])


def nodes(of):
    """Every object in a schema, fields included."""
    if isinstance(of, dict):
        yield of
        of = [of[key] for key in ("type", "fields", "items", "values") if key in of]
    if isinstance(of, list):
        for part in of:
            yield from nodes(part)


def datum(random, of, room=6):
    """A value under one of Java's schemas: its encoding, and what Spark should make of it."""
    sort, logical = of["type"], of.get("logicalType")
    if sort == "union":
        branches = of["branches"]
        nulls = [at for at, branch in enumerate(branches) if branch["type"] == "null"]
        at = nulls[0] if nulls and room <= 0 else random.randrange(len(branches))
        encoded, value = datum(random, branches[at], room)
        members = [branch for branch in branches if branch["type"] != "null"]
        plain = sorted(member.get("logicalType") or member["type"] for member in members)
        if (
            len(members) > 1
            and value is not None
            and plain not in (["int", "long"], ["double", "float"])
        ):
            value = [value if member is branches[at] else None for member in members]
        return long(at) + encoded, value
    if sort == "record":
        parts = [datum(random, field, room - 1) for field in of["fields"]]
        return b"".join(encoded for encoded, _ in parts), [value for _, value in parts]
    if sort in ("array", "map"):
        parts = [
            datum(random, of["inner"], room - 1) for _ in range(random.randrange(3) * (room > 0))
        ]
        keys = [sized(f"k{at}".encode()) * (sort == "map") for at in range(len(parts))]
        block = b"".join(key + encoded for key, (encoded, _) in zip(keys, parts))
        values = [value for _, value in parts]
        value = values if sort == "array" else {f"k{at}": one for at, one in enumerate(values)}
        return (long(len(parts)) + block if parts else b"") + long(0), value
    if logical == "decimal":
        number = random.randrange(1 - 10 ** of["precision"], 10 ** of["precision"])
        raw = number.to_bytes(of.get("size") or number.bit_length() // 8 + 1, "big", signed=True)
        value = decimal.Decimal(f"{number}e-{of['scale']}")
        return raw if sort == "fixed" else sized(raw), value
    if sort in ("int", "long"):
        return count(random, sort, logical)
    if sort in ("float", "double"):
        layout = "<f" if sort == "float" else "<d"
        raw = struct.pack(layout, random.uniform(-1e9, 1e9))
        return raw, struct.unpack(layout, raw)[0]
    if sort == "enum":
        at = random.randrange(len(of["symbols"]))
        return long(at), of["symbols"][at]
    if sort == "string":
        text = random.choice(["", "é🙂", 'a "b"\n'])
        return sized(text.encode()), text
    if sort in ("bytes", "fixed"):
        raw = random.randbytes(of.get("size", 3))
        return raw if sort == "fixed" else sized(raw), raw
    flag = random.random() < 0.5
    return (bytes([flag]), flag) if sort == "boolean" else (b"", None)


def count(random, sort, logical):
    if logical == "date":
        days = random.randrange(40_000)
        return long(days), datetime.date(1970, 1, 1) + datetime.timedelta(days)
    if logical and "timestamp" in logical and "nanos" not in logical:
        number = random.randrange(10**12)
        unit = "milliseconds" if "millis" in logical else "microseconds"
        return long(number), datetime.datetime(1970, 1, 1) + datetime.timedelta(**{unit: number})
    most = 86_400_000 if logical else 2**31 if sort == "int" else 2**63
    number = random.randrange(0 if logical else -most, most)
    return long(number), number


def long(number):
    bits, encoded = (number << 1) ^ (number >> 63), b""
    while bits > 0x7F:
        bits, encoded = bits >> 7, encoded + bytes([bits & 0x7F | 0x80])
    return encoded + bytes([bits])


def sized(raw):
    return long(len(raw)) + raw


def container(schema_text, rows):
    """A data file of encoded rows."""
    sync = b"0123456789abcdef"
    header = b"Obj\x01" + long(1) + sized(b"avro.schema") + sized(schema_text.encode()) + long(0)
    return header + sync + long(len(rows)) + sized(b"".join(rows)) + sync


def described(java, seen):
    """One of Java's parsed schemas as dicts, which `datum` takes."""
    sort = java.getType().getName()
    if sort == "record" and java.getFullName() in seen:
        return seen[java.getFullName()]
    of = {"type": sort}
    if sort == "record":
        seen[java.getFullName()] = of
        of["fields"] = [described(field.schema(), seen) for field in java.getFields()]
    elif sort == "union":
        of["branches"] = [described(branch, seen) for branch in java.getTypes()]
    elif sort in ("array", "map"):
        inner = java.getElementType() if sort == "array" else java.getValueType()
        of["inner"] = described(inner, seen)
    elif sort == "enum":
        of["symbols"] = list(java.getEnumSymbols())
    elif sort == "fixed":
        of["size"] = java.getFixedSize()
    if logical := java.getLogicalType():
        of["logicalType"] = logical.getName()
        if logical.getName() == "decimal":
            of.update(precision=logical.getPrecision(), scale=logical.getScale())
    return of
