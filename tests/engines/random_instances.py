"""Seeded JSON Schemas, and values that one is likely to allow. A validator has the last word."""

from urllib.parse import unquote

from jsonschema import Draft202012Validator
from rstr.xeger import Xeger

TYPES = ["string", "integer", "number", "boolean"]
FORMATS = {"date": "2024-02-29", "date-time": "2024-02-29T23:59:59.123456+01:00", "byte": "/w=="}
ANY = [1, "x", 2.5, True, [1, "x"], {"k": [None]}]


def schema(random):
    """An object whose definitions refer to one another."""

    def record(room):
        names = random.sample("abcde", random.randint(1, 3))
        properties = {name: any_schema(room - 1) for name in names}
        return {
            "type": "object",
            "properties": properties,
            "required": names[: random.randrange(3)],
        }

    def any_schema(room):
        choice = random.randrange(16 if room > 0 else 7)
        if choice < 3:
            return {"type": random.sample([*TYPES, "null"], random.choice([1, 1, 2]))}
        if choice < 7:
            return [
                {"type": "string", "format": random.choice([*FORMATS])},
                {"enum": random.sample([1, 2, "a", "b", None, 0.5], 2)},
                {"$ref": f"#/$defs/{random.choice('xy')}"},
                {},
            ][choice - 3]
        if choice == 7:
            return {"type": "array", "items": any_schema(room - 1)}
        if choice == 8:
            return {"type": "array", "prefixItems": [any_schema(0), any_schema(0)], "items": False}
        if choice == 9:
            return {"type": "object", "additionalProperties": any_schema(room - 1)}
        if choice == 10:
            return {
                "anyOf": [any_schema(room - 1), random.choice([{"type": "null"}, any_schema(0)])]
            }
        if choice == 11:
            return {random.choice(["allOf", "anyOf", "oneOf"]): [record(room), record(room)]}
        if choice == 12:
            return {**record(room), "anyOf": [record(room), {"required": ["a"]}]}
        return record(room)

    return {**record(3), "$defs": {"x": record(2), "y": record(1)}}


def instance(random, root, node, room=7):
    """It has no key that the schema does not declare."""
    if not isinstance(node, dict) or room < -8:
        return random.choice(ANY)
    node = flattened(random, root, node)
    if "const" in node or "enum" in node:
        listed = node.get("enum") or [node.get("const")]
        is_typed = Draft202012Validator({"type": node["type"]} if "type" in node else {}).is_valid
        return random.choice([*filter(is_typed, listed)] or listed)
    hinted = "object" if "properties" in node else "array" if "items" in node else None
    sort = node.get("type", hinted)
    sort = random.choice(sort) if isinstance(sort, list) else sort
    if sort == "object":
        declared, required = node.get("properties", {}), node.get("required", [])
        names = [name for name in declared if name in required or random.random() < room / 9]
        value = {name: instance(random, root, declared[name], room - 1) for name in names}
        value |= {name: random.choice(ANY) for name in required if name not in declared}
        if not declared and node.get("additionalProperties") and room > 0:
            value["key"] = instance(random, root, node["additionalProperties"], room - 1)
        return value
    if sort == "array":
        items = node.get("prefixItems", node.get("items", {}))
        length = max(node.get("minItems", 0), random.randrange(3) * (room > 0))
        items = items if isinstance(items, list) else [items] * length
        return [instance(random, root, item, room - 1) for item in items]
    if sort == "string":
        encoded = "byte" if "contentEncoding" in node else node.get("format")
        return FORMATS.get(encoded) or matching(random, node)
    if sort in ("integer", "number", "float"):
        low = int(node.get("minimum", -1000))
        number = random.randint(low, int(min(node.get("maximum", 10**6), 10**6)) - 1)
        return number if sort == "integer" else number + random.choice([0, 0.25, 0.5])
    return {"boolean": random.random() < 0.5, "null": None}.get(sort, random.choice(ANY))


def matching(random, node):
    if "pattern" in node:
        return Xeger(random).xeger(node["pattern"])
    return "é" * max(node.get("minLength", 0), min(node.get("maxLength", 3), random.randrange(4)))


def flattened(random, root, node):
    """One schema with all that is to hold, and one pick of each set of alternatives."""
    parts = [*node.get("allOf", [])]
    parts += [random.choice(node[key]) for key in ("anyOf", "oneOf") if key in node]
    if "$ref" in node:
        target = root
        for key in node["$ref"].split("/")[1:]:
            target = target[unquote(key)]
        parts.append(target)
    merged = {key: node[key] for key in node if key not in ("allOf", "anyOf", "oneOf", "$ref")}
    for part in (flattened(random, root, part) for part in parts if isinstance(part, dict)):
        properties = dict(merged.get("properties", {}))
        for name, one in part.get("properties", {}).items():
            properties[name] = {"allOf": [properties[name], one]} if name in properties else one
        required = [*merged.get("required", []), *part.get("required", [])]
        merged = {**part, **merged, "required": required}
        merged |= {"properties": properties} if properties else {}
    return merged
