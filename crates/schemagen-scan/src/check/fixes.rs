//! Makes the fixes of a report work on the user's schema, all together and in any order.

use std::collections::HashMap;

use schemagen_core::{DataType, Engine, Path, Remedy, Schema, TypeOverride};

use super::Finding;

pub(super) fn make_applicable(findings: &mut [Finding], declared: &Schema, engine: Engine) {
    if findings.iter().all(|finding| finding.fix().is_none()) {
        return;
    }
    let (rules, known) = (engine.rules(), declared.types_by_path());
    let mut wanted: HashMap<Path, DataType> = HashMap::new();
    for finding in &mut *findings {
        let Some(Remedy::Set(fix)) = &mut finding.remedy else { continue };
        fix.path = rules.declared_path(declared, &fix.path);
        // A part that only the engine's form of the schema has, such as a range's end, cannot be set.
        while !known.contains_key(&fix.path) && fix.path.0.pop().is_some() {
            fix.data_type = rules.any_value_type();
        }
        // Of two fixes for one path, one that takes any value serves for both.
        let kept = wanted.entry(fix.path.clone()).or_insert_with(|| fix.data_type.clone());
        if !rules.reads(kept, &fix.data_type) {
            let is_wider = rules.reads(&fix.data_type, kept);
            *kept = if is_wider { fix.data_type.clone() } else { rules.any_value_type() };
        }
    }
    // If a fix replaces the type at a path, it is the fix for all inside that type too.
    for finding in findings {
        let path = match finding.fix() {
            Some(fix) => fix.path.clone(),
            None => {
                let mut parent = rules.declared_path(declared, &finding.path);
                parent.0.pop();
                parent
            }
        };
        for length in 1..=path.0.len() {
            let path = Path(path.0[..length].to_vec());
            if let Some(data_type) = wanted.get(&path).cloned() {
                finding.remedy = Some(Remedy::Set(TypeOverride { path, data_type }));
                break;
            }
        }
    }
}
