"""Seeded JSON Lines with awkward keys and values, built as text so that nothing is tidied."""

import random

KEYS = ["a", "b", "c", "id", "ID", "é", "É", "", "a b", "a.b", "x`y", "_corrupt_record", r"\u0061"]
ID_KEYS = ["10001", "10002", "10003", "2024-01-02"]

# Each family is one sort of value, so that a column mostly keeps its type.
FAMILIES = [
    "0 -0 1 -7 2147483648 9007199254740993 9223372036854775807".split(),
    ["5", "9223372036854775808", "18446744073709551616", "-" + "9" * 38, "1" * 42],
    "1 0.1 1.50 -0.0 1e3 2.5E-7 0.30000000000000004 1.7976931348623157e308 5e-324".split(),
    "0.5 99999999999999.999 9007199254740993.0 0.12345678901234567890 1.10000000000000001".split(),
    ["1.5", "1e400", "1e-400", "NaN", "-Infinity", "0." + "123456789" * 5, "1e23"],
    ["true", "false"],
    ['""', '"x"', '"né"', r'"a\n\"b\""', r'"\ud83d\ude00"', r'"\u0000"', '"12,50"', '"007"'],
    ['"x"', r'"hi \ud83d"', r'"\ude00"', r'"\\ud83d"', r'"\ud83d\ud83d\ude00"'],
    ['"2024-01-02"', '"0001-01-01"', '"9999-12-31"'],
    ['"2024-01-02T03:04:05Z"', '"2024-01-02 03:04:05.5 UTC"', '"2024-01-02T03:04:05+02:00"'],
    ['"2024-01-02T03:04:05"', '"2024-01-02 03:04:05.123456"'],
    ["{}"],
    ["[]", "[null]", "[[]]"],
]
WEIGHTS = [5, 2, 5, 3, 1, 3, 5, 1, 2, 2, 2, 1, 1]


def lines(seed):
    chance = random.Random(seed)
    make = _object_maker(chance, 2)
    return "".join(make() + "\n" for _ in range(chance.randint(1, 4)))


def _maker(chance, room):
    """A function that makes values of one random shape, and now and then a stray."""
    pick = chance.random()
    if room and pick < 0.2:
        usual = _object_maker(chance, room - 1, chance.random() < 0.25)
    elif room and pick < 0.35:
        element = _maker(chance, room - 1)

        def usual():
            return "[" + ",".join(element() for _ in range(chance.randint(0, 3))) + "]"
    else:
        (family,) = chance.choices(FAMILIES, WEIGHTS)

        def usual():
            return chance.choice(family)

    def make():
        roll = chance.random()
        if roll < 0.04:
            return chance.choice(chance.choice(FAMILIES))
        return "null" if roll < 0.14 else usual()

    return make


def _object_maker(chance, room, has_ids=False):
    if has_ids:
        members = dict.fromkeys(ID_KEYS, _maker(chance, room))
    else:
        names = KEYS if chance.random() < 0.4 else KEYS[:4]
        members = {key: _maker(chance, room) for key in chance.sample(names, chance.randint(1, 3))}

    def make():
        keys = [key for key in members if chance.random() < 0.9] or [*members][:1]
        keys += keys[:1] * (chance.random() < 0.02)
        colon = ":\r" if chance.random() < 0.005 else ":"
        return "{" + ",".join(f'"{key}"{colon}{members[key]()}' for key in keys) + "}"

    return make
