//! What is stated before a scan: a base to grow, or the types of `--set`.

use schemagen_core::{DataType, Engine, Result, Schema};

use super::Infer;
use super::base::Base;
use super::expectation::Expectation;
use super::grow::Grower;
use super::maps::find_maps;
use super::shape::Shape;
use crate::input::Partitions;
use crate::scanner::NodeId;

/// The same settings give the same expectations in every process.
#[derive(Default)]
pub(super) struct Stated {
    /// A base has the first and only one.
    pub expectations: Vec<Expectation>,
    pub base: Option<Base>,
    /// One for each expectation, if there is no base.
    checks: Vec<OverrideCheck>,
}

struct OverrideCheck {
    /// Which of the overrides.
    position: usize,
    engine: Engine,
    fitted: DataType,
    column: NodeId,
}

impl Stated {
    pub fn new(infer: &Infer) -> Result<Self> {
        let mut stated = Self::default();
        if let Some(base) = &infer.base {
            let base = Base::new(base, infer.engine())?;
            stated.expectations.push(base.expectation());
            stated.base = Some(base);
            return Ok(stated);
        }
        // Until a writer is chosen, the schema may be for any engine.
        let engines = if infer.engine.is_some() { infer.engine.as_slice() } else { Engine::ALL };
        for (position, wanted) in infer.adjustments.overrides.iter().enumerate() {
            for &engine in engines {
                if let Some((expectation, fitted, column)) =
                    Expectation::of_override(wanted, engine)
                {
                    stated.expectations.push(expectation);
                    stated.checks.push(OverrideCheck { position, engine, fitted, column });
                }
            }
        }
        Ok(stated)
    }

    /// Applies `--match` and `--set`. A type that takes all the data is no loss, unless the rows
    /// of a base may need the old one.
    pub fn adjust(
        &self,
        schema: &mut Schema,
        infer: &Infer,
        shape: &Shape,
        partitions: &Partitions,
    ) -> Result<()> {
        if self.checks.is_empty() {
            return infer.adjustments.apply(std::slice::from_mut(schema), infer.engine.as_slice());
        }
        if let Some(way) = infer.adjustments.matching {
            schema.match_with(way);
        }
        let mut root = shape.root.clone();
        if shape.has_maps {
            find_maps(&mut root);
        }
        for (position, wanted) in infer.adjustments.overrides.iter().enumerate() {
            schema.set_for(wanted, infer.engine.as_slice(), |engine, path| {
                let number = self
                    .checks
                    .iter()
                    .position(|check| (check.position, check.engine) == (position, engine))?;
                let OverrideCheck { fitted, column, .. } = &self.checks[number];
                let takes_rows = root.at(path).map(|seen| {
                    Grower::new(infer, &self.expectations[number], shape.refused_by(number))
                        .takes(fitted, *column, seen)
                });
                let partition =
                    path.only_name().and_then(|name| partitions.for_column(name, engine));
                match partition {
                    Some(partition) => Some(
                        partition.misfits(fitted, engine).is_empty() && takes_rows != Some(false),
                    ),
                    None => takes_rows,
                }
            })?;
        }
        schema.check_limits()
    }
}
