//! The columns that an engine fills from `key=value` folders.

use schemagen_core::engines::{Misfit, Partition};
use schemagen_core::lattice::Values;
use schemagen_core::text::fold_case;
use schemagen_core::{DataType, Engine, Field};

/// In the order of the folders, from the outermost in.
#[derive(Debug, Clone, Default)]
pub(crate) struct Partitions {
    engine: Engine,
    pub all: Vec<Partition>,
}

impl Partitions {
    pub fn new(engine: Engine, all: Vec<Partition>) -> Self {
        Self { engine, all }
    }

    /// The folders from which `engine` fills the column of this name.
    pub fn for_column(&self, name: &str, engine: Engine) -> Option<&Partition> {
        let found = self.all.iter().find(|partition| fold_case(&partition.key) == fold_case(name));
        found.filter(|_| engine == self.engine)
    }

    /// With the engine's own types, or with those that keep every value.
    pub fn columns(&self, like_engine: bool) -> Vec<Field> {
        let column = |partition: &Partition| {
            let (own, exact) = self.engine.rules().partition_types(partition);
            Field::new(&partition.key, if like_engine { own } else { exact })
        };
        self.all.iter().map(column).collect()
    }

    /// The values that are not read whole under a type.
    pub fn misfits<'a>(
        &self,
        partition: &'a Partition,
        data_type: &DataType,
    ) -> Vec<(&'a str, Misfit)> {
        let rules = self.engine.rules();
        let fitted = rules.fit_type(data_type);
        let misfit = |value: &'a String| {
            Some((value.as_str(), rules.judge_partition_value(&fitted, value)?))
        };
        partition.values.iter().filter_map(misfit).collect()
    }

    /// The narrowest type that holds `column` and under which every value is read.
    pub fn wider_type(&self, partition: &Partition, column: &DataType) -> DataType {
        let rules = self.engine.rules();
        let types = Values::of_all([column, &rules.partition_types(partition).1]).types();
        let is_right = |wider: &DataType| {
            rules.reads(wider, column) && self.misfits(partition, wider).is_empty()
        };
        types.into_iter().find(is_right).unwrap_or(DataType::STRING)
    }
}
