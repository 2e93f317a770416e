//! `infer`, `--base`, `diff`, `merge` and the fixes all agree with `check`, for every engine.
//! The engine tests hold `check` and `diff` against Spark itself.

use std::collections::BTreeSet;

use schemagen::scan::{Check, Effect, Finding, Infer, Input, Problem, Scan};
use schemagen::{
    Adjustments, DataType, Engine, ErrorKind, Field, Format, LossKind, Merge, Path, Remedy, Schema,
    Step, diff,
};
use schemagen_tests::random_table::{LITERALS, Tables, scalars};

use crate::spelt;

/// Those that load JSON. Avro calls a change safe that drops a field, and judges values as `Typed` does.
/// Spark loads JSON for Delta and Iceberg.
const ENGINES: &[Engine] = &[Engine::Spark, Engine::BigQuery, Engine::Typed];

#[test]
fn no_engine_is_forgotten_here() {
    assert_eq!([ENGINES, &[Engine::Avro, Engine::Delta, Engine::Iceberg]].concat(), Engine::ALL);
}

fn one_thread() -> Scan {
    Scan { threads: Some(1), ..Scan::default() }
}

/// BigQuery's doubt of every `RANGE` says nothing of the rows, and makes no type grow.
fn is_about_ranges(finding: &Finding) -> bool {
    (finding.problem, finding.effect) == (Problem::Schema, Effect::MayFail)
}

/// `None` if the engine refuses the schema.
fn findings(schema: &Schema, engine: Engine, rows: &[String]) -> Option<Vec<Finding>> {
    let check = Check { scan: one_thread(), engine: Some(engine), ..Check::default() };
    match check.run(schema, [Input::text(&rows.join("\n"))]) {
        Ok(mut report) => {
            report.findings.retain(|finding| !is_about_ranges(finding));
            Some(report.findings)
        }
        Err(error) if error.kind() == ErrorKind::Unsupported => None,
        Err(error) => panic!("{error}"),
    }
}

/// The schema as a user has it: read from a file for `engine`. Also says whether its writer
/// reported data that will not load.
fn stored(schema: &Schema, engine: Engine) -> Option<(Schema, bool)> {
    let format = Format::ALL.iter().find(|format| format.engine() == Some(engine));
    let Some(format) = format else { return Some((schema.clone(), false)) };
    let written = format.write_text(schema).ok()?;
    let is_unreadable = written.losses.iter().any(|loss| {
        loss.kind == LossKind::Unreadable
            && !loss.remedy.as_ref().is_some_and(Remedy::is_configuration)
    });
    Some((Schema::parse(&written.output, None).unwrap(), is_unreadable))
}

/// A table as it is declared, or as a file of either engine has it.
fn in_any_format(table: Schema, choice: u64) -> Option<Schema> {
    let engine = ENGINES[choice as usize % ENGINES.len()];
    Some(stored(&table, engine)?.0)
}

fn rows(tables: &mut Tables, table: &Schema, count: usize, strays: u8) -> Vec<String> {
    (0..count).map(|_| tables.row(table, strays)).collect()
}

fn rows_that_pass(tables: &mut Tables, table: &Schema, engine: Engine) -> Vec<String> {
    let mut rows = rows(tables, table, 8, 3);
    rows.retain(|row| {
        findings(table, engine, std::slice::from_ref(row)).is_some_and(|found| found.is_empty())
    });
    rows
}

/// Whether there is a number that may not fit BigQuery's JSON, judged with no code of ours.
fn has_long_number(rows: &[String]) -> bool {
    let numbers = rows
        .iter()
        .flat_map(|row| row.split(|c: char| !c.is_ascii_digit() && c != '.' && c != 'e'));
    numbers.into_iter().any(|number| number.len() > 16 || number.ends_with("e400"))
}

/// Whether a record has keys that no BigQuery table can take, judged with no code of ours.
fn has_hopeless_keys(rows: &[String]) -> bool {
    rows.iter().any(|row| {
        let keys: std::collections::BTreeMap<String, serde::de::IgnoredAny> =
            serde_json::from_str(row).unwrap();
        let folded: BTreeSet<_> = keys.keys().map(|key| key.to_lowercase()).collect();
        let is_forbidden = |key: &String| {
            key.is_empty()
                || key.starts_with("_PARTITION")
                || key.contains(['.', '@', '$', '\n', '\0'])
        };
        folded.len() < keys.len() || keys.keys().any(is_forbidden)
    })
}

#[test]
fn data_passes_under_the_schema_inferred_from_it() {
    let mut passed = 0;
    for (seed, &engine) in (0..2400).zip(ENGINES.iter().cycle()) {
        let mut tables = Tables::new(seed);
        let table = tables.table();
        let rows = rows(&mut tables, &table, 5, 15);
        let infer = Infer {
            scan: one_thread(),
            required: seed % 2 == 0,
            dates: seed % 5 < 2,
            ..Infer::default()
        };
        let schema = infer.run([Input::text(&rows.join("\n"))]).unwrap().schema;
        match stored(&schema, engine) {
            Some((schema, false)) => {
                assert_eq!(findings(&schema, engine, &rows), Some(vec![]), "seed {seed}: {rows:?}");
                passed += 1;
            }
            _ if schema.fields.is_empty() => {}
            _ => assert!(
                engine == Engine::BigQuery && (has_hopeless_keys(&rows) || has_long_number(&rows)),
                "seed {seed}: {rows:?}"
            ),
        }
    }
    assert!(passed > 2000, "{passed}");
}

#[test]
fn old_and_new_data_pass_under_a_grown_base() {
    let mut passed = 0;
    for (seed, &engine) in (0..3000).zip(ENGINES.iter().cycle()) {
        let mut tables = Tables::new(seed);
        let Some(base) = in_any_format(tables.table(), seed / 3) else { continue };
        let new_rows = rows(&mut tables, &base, 4, 15);
        if findings(&base, engine, &new_rows).is_none() {
            continue;
        }
        let infer = Infer {
            scan: one_thread(),
            base: Some(base.clone()),
            engine: Some(engine),
            ..Infer::default()
        };
        let case = format!("seed {seed}, {engine}: {} with {new_rows:?}", spelt(&base));
        let grown = infer.run([Input::text(&new_rows.join("\n"))]).map(|found| found.schema);
        let Some((schema, false)) = grown.as_ref().ok().and_then(|grown| stored(grown, engine))
        else {
            assert!(
                engine == Engine::BigQuery
                    && (has_hopeless_keys(&new_rows) || has_long_number(&new_rows)),
                "{case}: {grown:?}"
            );
            continue;
        };
        assert_eq!(findings(&schema, engine, &new_rows), Some(vec![]), "{case}");
        let changes = grown.unwrap().losses;
        let is_listed =
            changes.iter().any(|loss| matches!(loss.kind, LossKind::Grown | LossKind::Retyped));
        let was_needed = findings(&base, engine, &new_rows) != Some(vec![]);
        assert!(is_listed || !was_needed, "{case}");
        assert!(
            was_needed || changes.iter().all(|loss| loss.kind != LossKind::Grown),
            "{case}: {changes:?}"
        );
        // After a change of sort, old rows may need converting; that fails `--strict`.
        let old_rows = rows_that_pass(&mut tables, &base, engine);
        if !old_rows.is_empty() && changes.iter().all(|loss| loss.kind != LossKind::Retyped) {
            assert_eq!(findings(&schema, engine, &old_rows), Some(vec![]), "{case}");
        }
        passed += 1;
    }
    assert!(passed > 2000, "{passed}");
}

#[test]
fn what_passed_still_passes_after_a_safe_change() {
    let mut safe_changes = 0;
    for (seed, &engine) in (0..9000).zip(ENGINES.iter().cycle()) {
        let mut tables = Tables::new(seed);
        let table = tables.table();
        let changed = tables.changed(&table);
        let (Some(old), Some(new)) =
            (in_any_format(table, seed / 3), in_any_format(changed, seed / 9))
        else {
            continue;
        };
        if old == new || diff(&old, &new, Some(engine)).is_breaking() {
            continue;
        }
        let rows = rows_that_pass(&mut tables, &old, engine);
        if !rows.is_empty() {
            let case = format!("seed {seed}, {engine}: {} to {}", spelt(&old), spelt(&new));
            assert_eq!(findings(&new, engine, &rows), Some(vec![]), "{case}");
            safe_changes += 1;
        }
    }
    assert!(safe_changes > 1500, "{safe_changes}");
}

fn merged(schemas: &[&Schema], engine: Option<Engine>) -> schemagen::Result<Schema> {
    let named = schemas.iter().map(|schema| (String::from("file"), (*schema).clone()));
    Merge { engine, ..Merge::default() }.run(named.collect())
}

#[test]
fn what_passed_still_passes_under_a_merge_and_diff_has_no_surprise() {
    let mut passed = 0;
    for (seed, &engine) in (0..4500).zip(ENGINES.iter().cycle()) {
        let mut tables = Tables::new(seed);
        let table = tables.table();
        let changed = tables.changed(&table);
        let (Some(first), Some(second)) =
            (in_any_format(table, seed / 3), in_any_format(changed, seed / 9))
        else {
            continue;
        };
        let Ok(both) = merged(&[&first, &second], Some(engine)) else { continue };
        let case = format!("seed {seed}, {engine}: {} and {}", spelt(&first), spelt(&second));
        // What the engine refuses in one input it refuses in the result, and the writer says so.
        let is_refused = |schema: &Schema| {
            findings(schema, engine, &["{}".to_owned()])
                .is_none_or(|found| found.iter().any(|one| one.problem == Problem::Schema))
        };
        if is_refused(&first) || is_refused(&second) {
            continue;
        }
        let (as_stored, _) = stored(&both, engine).expect(&case);
        for input in [&first, &second] {
            let rows = rows_that_pass(&mut tables, input, engine);
            if !rows.is_empty() {
                assert_eq!(findings(&as_stored, engine, &rows), Some(vec![]), "{case}");
                passed += 1;
            }
            let changes = diff(input, &both, Some(engine));
            let has_twins = || {
                Format::Spark
                    .write_text(&both)
                    .unwrap()
                    .losses
                    .iter()
                    .any(|loss| matches!(loss.remedy, Some(Remedy::Setting(_))))
            };
            let is_said = both.losses.iter().any(|loss| loss.kind == LossKind::Breaking);
            assert!(
                !changes.is_breaking() || is_said || engine == Engine::Spark && has_twins(),
                "{case}: {changes:?}"
            );
        }
    }
    assert!(passed > 2500, "{passed}");
}

#[test]
fn the_types_of_a_merge_do_not_depend_on_its_order() {
    let types = |schema: Schema| {
        let mut types = BTreeSet::new();
        schema.visit(|trail, data_type, _| {
            if !data_type.is_nested() {
                types.insert((Path::from(trail).folded(), data_type.to_string()));
            }
        });
        types
    };
    let mut merges = 0;
    for seed in 0..3000 {
        let mut tables = Tables::new(seed);
        let table = tables.table();
        let inputs = [1, 3, 9].map(|divisor| in_any_format(tables.changed(&table), seed / divisor));
        let [Some(a), Some(b), Some(c)] = &inputs else { continue };
        let engine = ENGINES.get(seed as usize / 27 % (ENGINES.len() + 1)).copied();
        let [first, others @ ..] =
            [[a, b, c], [c, b, a], [b, c, a]].map(|order| merged(&order, engine).ok().map(types));
        for other in others {
            assert_eq!(other, first, "seed {seed}, {engine:?}: {:?}", [a, b, c].map(spelt));
        }
        merges += usize::from(first.is_some());
    }
    assert!(merges > 800, "{merges}");
}

#[test]
fn every_fix_removes_its_finding() {
    let mut fixed = 0;
    for (seed, &engine) in (0..3000).zip(ENGINES.iter().cycle()) {
        let mut tables = Tables::new(seed);
        let Some(table) = in_any_format(tables.table(), seed / 3) else { continue };
        let rows = rows(&mut tables, &table, 4, 20);
        let Some(found) = findings(&table, engine, &rows) else { continue };
        let fixes =
            found.iter().filter_map(Finding::fix).map(|fix| fix.to_string().parse().unwrap());
        let adjustments = Adjustments { overrides: fixes.collect(), matching: None };
        fixed += adjustments.overrides.len();
        let case =
            format!("seed {seed}, {engine}: {} with {rows:?} and {adjustments:?}", spelt(&table));
        let check = Check { scan: one_thread(), engine: Some(engine), adjustments };
        let left = check.run(&table, [Input::text(&rows.join("\n"))]).expect(&case).findings;
        // A column that has become JSON may turn out to have a number that JSON does not keep.
        let is_doubt = |one: &Finding| one.effect == Effect::MayFail && one.fix().is_none();
        for finding in left.into_iter().filter(|finding| !is_doubt(finding)) {
            let is_same = |old: &Finding| {
                (&old.path, old.problem, &old.remedy)
                    == (&finding.path, finding.problem, &finding.remedy)
            };
            assert!(finding.fix().is_none() && found.iter().any(is_same), "{case}: {finding:?}");
        }
    }
    assert!(fixed > 3000, "{fixed}");
}

/// Which of the literals load whole under a type. `None` if the engine refuses the type.
fn literals_that_pass(data_type: &DataType, engine: Engine) -> Option<BTreeSet<String>> {
    let names: Vec<_> = (0..LITERALS.len()).map(|number| format!("c{number}")).collect();
    let schema =
        Schema::new(names.iter().map(|name| Field::new(name, data_type.clone())).collect());
    let members: Vec<_> =
        names.iter().zip(LITERALS).map(|(name, value)| format!("\"{name}\":{value}")).collect();
    let mut passing = BTreeSet::from_iter(names);
    for finding in findings(&schema, engine, &[format!("{{{}}}", members.join(","))])? {
        let Step::Field(name) = &finding.path.0[0] else { panic!("{finding:?}") };
        if finding.problem == Problem::Schema {
            return None;
        }
        passing.remove(name);
    }
    Some(passing)
}

#[test]
fn for_every_pair_of_scalars_safe_and_merged_types_take_every_old_value() {
    let column = |data_type: &DataType| Schema::new(vec![Field::new("a", data_type.clone())]);
    for &engine in ENGINES {
        let passing: Vec<_> =
            scalars().into_iter().map(|one| (literals_that_pass(&one, engine), one)).collect();
        let (mut safe, mut merges) = (0, 0);
        for (old_values, old) in &passing {
            let Some(old_values) = old_values else { continue };
            for (new_values, new) in passing.iter().filter(|(_, new)| new != old) {
                if !diff(&column(old), &column(new), Some(engine)).is_breaking() {
                    let takes_all =
                        new_values.as_ref().is_some_and(|values| values.is_superset(old_values));
                    assert!(takes_all, "{engine}: {old} to {new}");
                    safe += 1;
                }
                if let (Some(_), Ok(both)) =
                    (new_values, merged(&[&column(old), &column(new)], Some(engine)))
                {
                    let values = literals_that_pass(&both.fields[0].data_type, engine);
                    assert!(
                        values.is_some_and(|values| values.is_superset(old_values)),
                        "{engine}: {old} with {new}"
                    );
                    merges += 1;
                }
            }
        }
        assert!(safe > 100 && merges > 300, "{engine}: {safe}, {merges}");
    }
}
