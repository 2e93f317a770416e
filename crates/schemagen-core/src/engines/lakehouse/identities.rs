//! What a table knows each column by, whatever its name: an id in Iceberg, and a physical name in Delta.
//!
//! This is the text of a [`Declaration`], which users pickle. It is JSON with `table`, `schema-id`,
//! `last-id` and `columns`, which has for each path its id, and its type if that is not spelt as usual.

use serde_json::{Map, Value, json};

use crate::engines::ColumnIds;
use crate::{Declaration, Engine, Loss, Path, Schema, Step, Trail};

#[derive(Default)]
pub(crate) struct Identities {
    /// Ids mean something only within one table.
    table: Option<String>,
    /// Which of an Iceberg table's schemas this is.
    pub schema_id: Option<u64>,
    /// No id is used twice, even once its column is dropped.
    pub last_id: u64,
    columns: Map<String, Value>,
    overridden: Vec<Path>,
}

impl Identities {
    pub fn of_table(table: Option<String>) -> Self {
        Self { table, ..Self::default() }
    }

    pub fn add(&mut self, trail: &Trail, id: Value, spelling: Option<&str>) {
        self.last_id = self.last_id.max(id.as_u64().unwrap_or(0));
        self.columns.insert(Path::from(trail).to_string(), json!([id, spelling]));
    }

    pub fn declaration(self, engine: Engine, losses: Vec<Loss>) -> Declaration {
        let text = json!({"table": self.table, "schema-id": self.schema_id, "last-id": self.last_id, "columns": self.columns});
        Declaration::new(engine, &text.to_string(), losses)
    }

    /// Those of a schema that was read from that engine's table. A merged one has its first's.
    pub fn of(schema: &Schema, engine: Engine) -> Option<Self> {
        let declaration = schema.declared.first().filter(|one| one.engine == engine)?;
        let mut text: Value = declaration.text.parse().ok()?;
        let mut columns = std::mem::take(text.get_mut("columns")?.as_object_mut()?);
        if !declaration.former_names.is_empty() {
            let former = std::mem::take(&mut columns);
            schema.visit(|trail, _, _| {
                let path = Path::from(trail);
                let column = former.get(&former_path(declaration, &path).to_string());
                columns.extend(column.map(|column| (path.to_string(), column.clone())));
            });
        }
        Some(Self {
            table: text["table"].as_str().map(str::to_owned),
            schema_id: text["schema-id"].as_u64(),
            last_id: text["last-id"].as_u64()?,
            columns,
            overridden: declaration.overridden.clone(),
        })
    }

    pub fn id(&self, trail: &Trail) -> Option<&Value> {
        self.columns.get(&Path::from(trail).to_string())?.get(0)
    }

    /// How the type here was spelt, if that says more than it and it is still the same.
    #[cfg(feature = "iceberg")]
    pub fn spelling(&self, trail: &Trail, data_type: &crate::DataType) -> Option<&str> {
        let path = Path::from(trail);
        let spelling = self.columns.get(&path.to_string())?[1].as_str()?;
        let is_same =
            super::iceberg_types::parse(spelling, trail, &mut Vec::new()).as_ref() == Ok(data_type);
        (is_same && !self.overridden.contains(&path)).then_some(spelling)
    }

    /// Whether the columns are only numbered in order, as in the first schema of a table that is yet
    /// to be made. That is what we write for a schema that has no ids.
    fn are_made_up(&self) -> bool {
        self.table.is_none()
            && self.schema_id == Some(0)
            && self.last_id == self.columns.len() as u64
    }

    /// The ids of both, unless they are of two tables or one has none of its own.
    pub fn of_both(old: &Schema, new: &Schema, engine: Engine) -> Option<[ColumnIds; 2]> {
        let (old, new) = (Self::of(old, engine)?, Self::of(new, engine)?);
        if new.are_made_up()
            || old.table.as_ref().zip(new.table.as_ref()).is_some_and(|(one, other)| one != other)
        {
            return None;
        }
        Some([old, new].map(|side| {
            side.columns.into_iter().map(|(path, column)| (path, column[0].to_string())).collect()
        }))
    }
}

/// Where a place of the schema is in the declaration's text.
fn former_path(declaration: &Declaration, path: &Path) -> Path {
    let (mut now, mut former) = (Path::ROOT, Path::ROOT);
    for step in &path.0 {
        now.0.push(step.clone());
        let name = declaration.former_names.get(&now).cloned();
        former.0.push(name.map_or_else(|| step.clone(), Step::Field));
    }
    former
}
