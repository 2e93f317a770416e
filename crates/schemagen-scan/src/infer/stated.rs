//! What is stated before a scan: a base to grow, or the types of `--set`.

use schemagen_core::{DataType, Engine, Path, Result, Schema};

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
    pub expectations: Vec<Expectation>,
    pub base: Option<Base>,
    checks: Vec<OverrideCheck>,
}

struct OverrideCheck {
    /// Which of the overrides.
    position: usize,
    engine: Engine,
    /// Which of the expectations.
    expectation: usize,
    fitted: DataType,
    column: NodeId,
}

impl Stated {
    pub fn new(infer: &Infer) -> Result<Self> {
        let (mut stated, reading) = (Self::default(), &infer.scan.options.reading);
        if let Some(base) = &infer.base {
            // A type that the user has chosen for a column is where its growth starts.
            let mut base = base.clone();
            for wanted in &infer.adjustments.overrides {
                let _may_be_a_new_field = base.set_for(wanted, &[infer.engine()], |_, _| None);
            }
            let base = Base::new(&base, infer.engine())?;
            stated.expectations.push(base.expectation(reading));
            stated.base = Some(base);
        }
        // Until a writer is chosen, the schema may be for any engine.
        let engines = if infer.engine.is_some() { infer.engine.as_slice() } else { Engine::ALL };
        for (position, wanted) in infer.adjustments.overrides.iter().enumerate() {
            for &engine in engines {
                if let Some((expectation, fitted, column)) =
                    Expectation::of_override(wanted, engine, reading)
                {
                    let number = stated.expectations.len();
                    stated.expectations.push(expectation);
                    stated.checks.push(OverrideCheck {
                        position,
                        engine,
                        expectation: number,
                        fitted,
                        column,
                    });
                }
            }
        }
        Ok(stated)
    }

    /// Applies `--match` and `--set`. A type that takes all the data is no loss here; what it
    /// costs the rows of a base is among the base's losses.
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
        let grown = self.base.as_ref().map(|base| (base, schema.clone()));
        let is_as_stated = |path: &Path| {
            grown.as_ref().is_some_and(|(base, grown)| base.is_unchanged_in(grown, path))
        };
        if let Some(way) = infer.adjustments.matching {
            schema.match_with(way);
        }
        let mut root = shape.root.clone();
        if shape.has_maps {
            find_maps(&mut root);
        }
        for (position, wanted) in infer.adjustments.overrides.iter().enumerate() {
            schema.set_for(wanted, infer.engine.as_slice(), |engine, path| {
                let mut checks = self.checks.iter();
                let OverrideCheck { expectation, fitted, column, .. } =
                    checks.find(|check| (check.position, check.engine) == (position, engine))?;
                let (expectation, refused) =
                    (&self.expectations[*expectation], shape.refused_by(*expectation));
                let takes_rows = match root.at(path) {
                    Some(seen) => {
                        Some(Grower::new(infer, expectation, refused).takes(fitted, *column, seen))
                    }
                    None if is_as_stated(path) => Some(true),
                    None => None,
                };
                let partition =
                    path.only_name().and_then(|name| partitions.for_column(name, engine));
                match partition {
                    Some(partition) => Some(
                        partitions.misfits(partition, fitted).is_empty()
                            && takes_rows != Some(false),
                    ),
                    None => takes_rows,
                }
            })?;
        }
        schema.check_limits()
    }
}
