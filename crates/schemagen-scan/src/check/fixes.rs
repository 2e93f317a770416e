//! Makes the fixes of a report work on the user's schema, all together and in any order.

use schemagen_core::passes::TypeOverride;
use schemagen_core::{DataType, Schema};

use super::Finding;

pub(super) fn make_applicable(findings: &mut [Finding], schema: &Schema) {
    // A part that only the engine's form of the schema has cannot be set.
    for fix in findings.iter_mut().filter_map(|finding| finding.fix.as_mut()) {
        while schema.type_at(&fix.path).is_none() && fix.path.0.len() > 1 {
            fix.path.0.pop();
            fix.data_type = DataType::Json;
        }
    }
    // Nor can a part of what another fix replaces.
    let mut fixes: Vec<TypeOverride> = findings.iter().filter_map(|one| one.fix.clone()).collect();
    fixes.sort_by_key(|fix| fix.path.0.len());
    for finding in findings {
        let is_around = |fix: &&TypeOverride| {
            finding.path.0.starts_with(&fix.path.0)
                && (finding.path != fix.path || finding.fix.is_some())
        };
        if let Some(outer) = fixes.iter().find(is_around) {
            finding.fix = Some(outer.clone());
        }
    }
}
