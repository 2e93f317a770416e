//! Trees and printed structs as people paste them, and Python that gives no schema. The engine
//! tests hold the Python that does give one against PySpark.

use schemagen::{ErrorKind, Schema, Tables};

use crate::spelt;

const TREE: &str = "root\n |-- s: struct (nullable = false)\n |    |-- a: long (nullable = true)\n |-- b: date (nullable = true)\n";

#[test]
fn a_tree_is_read_whatever_is_around_it() {
    let prefixed = |prefix: &str| TREE.lines().map(|line| format!("{prefix}{line}\r\n")).collect();
    let texts: [String; 9] = [
        prefixed("// "),
        prefixed("-- "),
        prefixed("[2027-01-02 10:00:00] INFO - "),
        prefixed("   |"),
        TREE.replace("    ", " ").replace("\n ", "\n"),
        TREE.replace(' ', "\u{a0}"),
        TREE.replace(")\n", ")  # was: int (nullable = true)\n\n"),
        TREE.replace(" |    |", "\t\t|"),
        format!("a\nb\nc\nd\n{TREE}\n+--+\n|b |\n+--+\n|--|\n"),
    ];
    for text in texts {
        assert_eq!(
            spelt(&Schema::parse(&text, None).expect(&text)),
            "s: STRUCT<a: BIGINT> NOT NULL, b: DATE",
            "{text}"
        );
    }
}

#[test]
fn a_tree_with_a_gap_is_refused() {
    for text in [
        TREE.replace(" |-- b", "...\n |-- b"),
        TREE.replace("|-- b", "|- b"),
        TREE.replace("struct", "long"),
    ] {
        assert!(Schema::parse(&text, None).unwrap_err().line().is_some(), "{text}");
    }
}

#[test]
fn every_printed_form_of_a_struct_is_read() {
    for text in [
        "StructType(List(StructField(a b,c,DecimalType(5,2),false),StructField(class,MapType(StringType,ArrayType(LongType,false),true),true)))",
        "res0: StructType = StructType(StructField(a b,c,DecimalType(5,2),false), StructField(class,MapType(StringType,ArrayType(LongType,false),true),true))",
        ">>> df.schema\nStructType([StructField('a b,c', DecimalType(5,2), False), StructField('class', MapType(StringType(), ArrayType(LongType(), False), True), True)])",
        "Out[7]: StructType([StructField('a b,c', DecimalType(5,2), False), StructField('class', MapType(StringType(), ArrayType(LongType(), False)))])",
    ] {
        let expected = "`a b,c`: DECIMAL(5,2) NOT NULL, class: MAP<STRING, ARRAY<BIGINT NOT NULL>>";
        assert_eq!(spelt(&Schema::parse(text, None).expect(text)), expected);
    }
}

#[test]
fn a_computed_struct_is_an_error_at_its_line_and_stops_no_other() {
    let start = "good = StructType([StructField('a', DateType())])\nbad = StructType([StructField('a', DateType())])\n";
    for (code, cause) in [
        ("bad = StructType([StructField(c, DateType()) for c in 'ab'])", "is computed"),
        (
            "bad = StructType([StructField(names.ID, DateType())])",
            "`names.ID` is not defined in this file",
        ),
        ("bad = flatten(bad)", "is computed"),
        ("bad.fields[0].nullable = False", "is computed"),
        ("bad.fields.pop()", "is computed"),
        ("del bad.fields[0]", "is computed"),
        ("setattr(bad.fields[0], 'nullable', False)", "is computed"),
        ("for field in bad: field.nullable = False", "is computed"),
        ("for c in 'ab': bad.add(c, 'date')", "depends on a condition or a loop"),
        ("[bad.add('b', 'date') for _ in x]", "depends on a condition or a loop"),
        ("try: load(); bad.add('b', 'date')\nexcept: pass", "depends on a condition or a loop"),
        ("if x: bad = StructType([])", "depends on a condition or a loop"),
        (
            "bad = StructType([StructField('a', DateType()) StructField('b', DateType())])",
            "not valid Python",
        ),
        ("bad = StructType([StructField('a', DateType()),", "not valid Python"),
    ] {
        let tables = Tables::parse(&format!("{start}{code}"), None).unwrap();
        assert_eq!(spelt(&tables.get("good").unwrap()), "a: DATE");
        let error = tables.get("bad").unwrap_err();
        assert!(error.message().contains(cause) && error.line() == Some(3), "{code}: {error}");
    }
}

#[test]
fn a_module_that_would_blow_up_is_refused() {
    let start = "s = StructType([StructField('a', DateType())])\n";
    for code in [
        "s = StructType(s.fields + s.fields)\n".repeat(100),
        "s = StructType([StructField('a', s), StructField('b', s)])\n".repeat(100),
        "s.add('again', s)".to_owned(),
        format!("s = {}1", "-".repeat(1_000_000)),
    ] {
        let outcome =
            Tables::parse(&format!("{start}{code}"), None).and_then(|tables| tables.get("s"));
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Limit);
    }
    let chain = format!("s = StructType(){}", ".add('a', 'date')".repeat(3000));
    assert_eq!(Schema::parse(&chain, None).unwrap().fields.len(), 3000);
}

/// `s` of a module in which `S` defines it with one column, and `ADD` adds another to something.
fn s_after(code: &str) -> schemagen::Result<Schema> {
    let code = code.replace("ADD", "add('b', 'date')");
    let start = if code.contains("S\n") { "" } else { "S\n" };
    let module =
        format!("{start}{code}").replace("S\n", "s = StructType([StructField('a', DateType())])\n");
    Tables::parse(&format!("import copy\n{module}"), None).unwrap().get("s")
}

#[test]
fn a_struct_is_never_changed_unseen() {
    for code in [
        "def grow(): s.ADD\ngrow()",
        "def grow(): s.ADD\nS\ngrow()",
        "def f(x): g(x)\ndef g(y): y.ADD\nf(s)",
        "def grow(x): x.ADD\ngrow(s)",
        "def grow(n, x): x.ADD\ngrow(x=s, n=1)",
        "def grow(x): x.ADD\ngrow(*[s])",
        "def grow(**x): x['k'].ADD\ngrow(k=s)",
        "def grow(x=s): x.ADD\ngrow()",
        "def grow(x, n):\n  if n: grow(x, n - 1)\n  x.ADD\ngrow(s, 1)",
        "def loosen(x): x.fields[0].nullable = False\nloosen(s)",
        "def same(x): return x\nsame(s).ADD",
        "def make(x):\n  def grow(): x.ADD\n  return grow\nmake(s)()",
        "def grow(x): x.ADD\nfor step in [grow]: step(s)",
        "def keep():\n  global u\n  u = s\nkeep()\nu.ADD",
        "flag = True\ndef off():\n  global flag\n  flag = False\noff()\ns.add('b', 'date', flag)",
        "kept = []\ndef keep(x): kept.append(x)\nkeep(s)\nfor x in kept: x.ADD",
        "grow = lambda x: x.ADD\ngrow(s)",
        "list(map(lambda x: x.ADD, [s]))",
        "grow = s.add\ngrow('b', 'date')",
        "class A:\n  def grow(self): s.ADD\nA().grow()",
        "class A:\n  def grow(self): s.ADD\nS\nA().grow()",
        "class A:\n  def grow(self, x): x.ADD\nA().grow(s)",
        "class A:\n  def __init__(self): self.x = s\n  def grow(self): self.x.ADD",
        "class A:\n  def __init__(self, x): self.x = x\n  def grow(self): self.x.ADD\nA(s).grow()",
        "class A:\n  def __init__(self, x): x.ADD\nclass B(A): pass\nB(s)",
        "class A:\n  x = s\n  @classmethod\n  def grow(cls): cls.x.ADD\nA.grow()",
        "class A:\n  def __init__(self): self.x = s\na = A()\na.x.ADD",
        "@dataclass\nclass A:\n  x: object\nA(s).x.ADD",
        "(s if x else y).ADD",
        "(given or s).ADD",
        "class A:\n  @property\n  def x(self): return s\nA().x.ADD",
        "def walk(x):\n  for f in x.fields: yield f\nfor f in walk(s): f.nullable = False",
        "@contextmanager\ndef lend(): yield s\nwith lend() as x: x.ADD",
        "def column(f): s.add(f())\n@column\ndef b(): return StructField('b', DateType())",
        "{}.get('k', s).ADD",
        "d = {}\nd.setdefault('k', []).append(s)\nfor x in d['k']: x.ADD",
        "d = {}\nd |= {'k': s}\nd['k'].ADD",
        "SimpleNamespace(k=s).k.ADD",
        "class A:\n  def __init__(self, x): x.ADD\n{'k': A}[key](s)",
        "class A:\n  def __call__(self, x): x.ADD\nA()(s)",
        "class A:\n  def __init__(self, x): x.ADD\nclass B(A):\n  def __init__(self): super().__init__(s)",
        "if x and s.ADD: pass",
        "u = None\nif x: u = s\nu.ADD",
        "if x: u = s.fields\nelse: u = []\nu.append(StructField('b', DateType()))",
        "all = []\nif x: all.append(s)\nall[0].ADD",
        "for x in [y for y in [s]]: x.ADD",
        "dict(k=s)['k'].ADD",
        "with suppress(Exception):\n  risk()\n  s.ADD",
    ] {
        let error = s_after(code).map(|schema| spelt(&schema)).expect_err(code);
        assert!(error.message().contains("the code is never run"), "{code}: {error}");
    }
}

#[test]
fn code_that_leaves_a_struct_alone_does_not_hide_it() {
    for code in [
        "def grow(): s.ADD",
        "t = copy.deepcopy(s).ADD",
        "missing = {field.name for field in s.fields}\nmissing -= {'a'}",
        "class A:\n  def __init__(self, x): self.x, self.log = x, []\nclass B(A): pass\nB(s).log.append(1)",
        "def load(x, **options):\n  options.pop('k')\n  x.fieldNames().append('b')\n  x.fields.copy().pop()\nload(s, k=1)",
        "def log(x, lines): lines.append(x.json())\nlog(s, [])",
        "kept = {}\ndef keep(name, x): kept[name] = x\nkeep('s', s)\nkeep('t', t)",
        "names = [field.name for field in s.fields]\nnames.append('b')",
        "frame = spark.createDataFrame([], s).sort('a').toPandas()\nframe['b'] = 1",
        "kind = LongType()\ndef make(): return StructType([StructField('a', kind)])\nkind = DateType()\ns = make()",
        "def make(): return StructType(fields + [])\nfields = []\nfields.append(s.fields[0])\ns = make()",
    ] {
        assert_eq!(spelt(&s_after(code).expect(code)), "a: DATE", "{code}");
    }
}

#[test]
fn calls_that_double_with_each_function_end_and_hide_no_change() {
    let calls: String =
        (1..60).map(|n| format!("def f{n}(x): f{0}(x), f{0}(x)\n", n - 1)).collect();
    let after = |body: &str, call: &str| s_after(&format!("def f0(x): {body}\n{calls}S\n{call}"));
    assert!(after("x.ADD", "f59(s)").is_err());
    assert!(after("s.ADD", "f59(1)").is_err());
    assert_eq!(spelt(&after("pass", "f59(1)").unwrap()), "a: DATE");
}

#[test]
fn a_notebooks_own_lines_are_passed_over() {
    let table = |name| format!("{name} = StructType([StructField('a', DateType())])");
    for line in [
        "%md schema for users",
        "%pip install python-lambda",
        "%pip install -U x==1",
        "!ls -l /tmp/*.json",
        "%%time",
        "df.show?",
        "x = [a?\n, ?]",
    ] {
        let tables =
            Tables::parse(&format!("{}\n{line}\n{}", table("s"), table("t")), None).unwrap();
        assert_eq!(["s", "t"].map(|name| spelt(&tables.get(name).unwrap())), ["a: DATE"; 2]);
    }
}

#[test]
fn a_keyword_in_a_notebooks_line_hides_no_change() {
    let module = "s = StructType([])\n%run ./lambda\ns.add('a', 'date')";
    assert_eq!(spelt(&Schema::parse(module, None).unwrap()), "a: DATE");
}
