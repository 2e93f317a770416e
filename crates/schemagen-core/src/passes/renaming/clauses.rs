//! SQL that names a field follows it. What cannot is dropped, and reported.

use std::collections::{HashMap, HashSet};

use super::facts::follow;
use super::plan::{Fate, Plan};
use crate::grammar::expressions::{mentions, rename_in_expressions, renamed_in};
use crate::syntax::Dialect;
use crate::text::fold_case;
use crate::{Loss, OptionForm, Partitioning, Path, Rule, Schema, Table, TableName};

const WHY: &str = "it names a field that is left out, or a nested one that is renamed";
/// BigQuery takes these only on a partitioned table.
const PARTITION_OPTIONS: [&str; 2] = ["require_partition_filter", "partition_expiration_days"];
/// The keys of a field's metadata, and the properties of a table, whose values name columns.
const SQL_KEYS: [&str; 3] =
    ["delta.generationExpression", "GENERATION_EXPRESSION", "delta.dataSkippingStatsColumns"];

/// A plan, by names in small letters. Only a whole column can be told for sure in an expression.
struct Names<'a> {
    new: HashMap<String, &'a str>,
    /// What is dropped, or is nested and renamed, with whether it is nested.
    gone: HashSet<(String, bool)>,
}

impl<'a> Names<'a> {
    fn of(plan: &'a Plan) -> Self {
        let (mut new, mut gone) = (HashMap::new(), HashSet::new());
        for (path, fate) in plan.fates() {
            let (name, is_nested) = (fold_case(path.last_word()), path.0.len() > 1);
            if let (Fate::Renamed(new_name), false) = (fate, is_nested) {
                new.insert(name, new_name.as_str());
            } else {
                gone.insert((name, is_nested));
            }
        }
        Self { new, gone }
    }

    fn new_name(&self, old: &str) -> Option<&'a str> {
        self.new.get(&fold_case(old)).copied()
    }

    fn is_stale(&self, text: &str, dialect: Dialect) -> bool {
        let mut mentions = mentions(text, dialect).into_iter();
        mentions.any(|one| self.gone.contains(&(fold_case(&one.name), one.is_nested)))
    }

    /// Changes Spark's SQL that has no brackets around it, and says whether it can stay.
    fn follow_in_bare(&self, text: &mut String) -> bool {
        let bracketed = format!("({text})");
        let renamed = renamed_in(&bracketed, &|old| self.new_name(old), Dialect::Spark);
        if let Some(bare) = renamed.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            *text = bare.to_owned();
        }
        !self.is_stale(&bracketed, Dialect::Spark)
    }
}

/// For a schema whose fields are changed already.
pub(super) fn follow_in_sql(plan: &Plan, schema: &mut Schema) {
    let (names, mut losses) = (Names::of(plan), Vec::new());
    schema.rewrite(|trail, field| {
        for key in SQL_KEYS {
            if let Some(serde_json::Value::String(text)) = field.metadata.get_mut(key)
                && !names.follow_in_bare(text)
            {
                field.metadata.remove(key);
                losses.push(Loss::of_metadata(trail, key, WHY));
            }
        }
    });
    if let Some(table) = &mut schema.table {
        drop_stale_constraints(plan, &names, table, &mut losses);
        drop_stale_layout(plan, &names, table, &mut losses);
        for column in table.columns_mut() {
            follow(plan, column);
        }
        rename_in_expressions(table, &|old| names.new_name(old));
    }
    schema.losses.extend(losses);
}

fn drop_stale_constraints(plan: &Plan, names: &Names, table: &mut Table, losses: &mut Vec<Loss>) {
    table.constraints.retain(|constraint| {
        let lacks_column = constraint.columns.iter().any(|column| plan.moved(column).is_none());
        let must_go = match &constraint.rule {
            Rule::OfColumn(_) if lacks_column => return false,
            Rule::Condition(text) | Rule::OfColumn(text) => {
                lacks_column || names.is_stale(text, table.dialect)
            }
            _ => lacks_column,
        };
        losses.extend(must_go.then(|| Loss::of_constraint(constraint, WHY)));
        !must_go
    });
}

fn drop_stale_layout(plan: &Plan, names: &Names, table: &mut Table, losses: &mut Vec<Loss>) {
    let is_dropped = |column: &Path| plan.moved(column).is_none();
    let was_partitioned = !table.partitioning.is_empty();
    let partitions = table.partitioning.extract_if(.., |level| match level {
        Partitioning::Other(text) => names.is_stale(text, table.dialect),
        _ => level.column().is_some_and(is_dropped),
    });
    losses.extend(partitions.map(|level| Loss::of_clause(format!("partitioning by {level}"), WHY)));
    let clusters = table.clustering.extract_if(.., |column| is_dropped(column));
    losses.extend(clusters.map(|column| Loss::of_clause(format!("clustering by {column}"), WHY)));

    let has_lost_partitioning = was_partitioned && table.partitioning.is_empty();
    table.options.retain_mut(|option| {
        let name = option.name.as_str();
        let (can_stay, why) = if PARTITION_OPTIONS.contains(&name) {
            (!has_lost_partitioning, "the table is no longer partitioned")
        } else if option.form == OptionForm::Property && SQL_KEYS.contains(&name) {
            (names.follow_in_bare(&mut option.value), WHY)
        } else {
            (!(option.names_columns() && names.is_stale(&option.value, table.dialect)), WHY)
        };
        losses.extend((!can_stay).then(|| Loss::of_clause(&option.name, why)));
        can_stay
    });
}

/// Foreign keys follow the columns of the tables that they refer to.
pub(super) fn follow_in_references(plans: &[Plan], schema: &mut Schema) {
    let Some(table) = &mut schema.table else { return };
    let plan_for = |name: &TableName| {
        plans.iter().find(|plan| plan.table.as_ref().is_some_and(|own| own.agrees_with(name)))
    };
    table.constraints.retain_mut(|constraint| {
        if let Rule::ForeignKey(name, columns) = &mut constraint.rule
            && let Some(plan) = plan_for(name)
        {
            let Some(moved) = columns.iter().map(|column| plan.moved_column(column)).collect()
            else {
                schema.losses.push(Loss::of_constraint(constraint, WHY));
                return false;
            };
            *columns = moved;
        }
        true
    });
}
