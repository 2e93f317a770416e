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

#[test]
fn a_call_never_changes_a_struct_unseen() {
    let start = "kind = DateType()\ns = StructType([StructField('a', kind)])\n";
    for code in [
        "def grow(): s.add('b', 'date')\ngrow()",
        "class A:\n  def grow(self): s.add('b', 'date')\nA().grow()",
        "class A:\n  def __init__(self): self.x = s\n  def grow(self): self.x.add('b', 'date')",
        "(s if x else y).add('b', 'date')",
        "(given or s).add('b', 'date')",
        "def grow(x): x.add('b', 'date')\ngrow(s)",
        "def loosen(x): x.fields[0].nullable = False\nloosen(s)",
        "def make(): return StructType([StructField('a', kind)])\nkind = LongType()\ns = make()",
    ] {
        let error = Tables::parse(&format!("{start}{code}"), None).unwrap().get("s").unwrap_err();
        assert!(error.message().contains("is computed"), "{code}: {error}");
    }
    for code in ["def grow(): s.add('b', 'date')", "t = copy.deepcopy(s).add('b', 'date')"] {
        let tables = Tables::parse(&format!("import copy\n{start}{code}"), None).unwrap();
        assert_eq!(spelt(&tables.get("s").unwrap()), "a: DATE", "{code}");
    }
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
