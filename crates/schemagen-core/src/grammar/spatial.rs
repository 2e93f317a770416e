//! The spatial types that Parquet and Iceberg share.

use crate::text::shortened;
use crate::{DataType, Loss, LossKind, Spatial, Trail};

pub const DEFAULT_SYSTEM: &str = "OGC:CRS84";

/// A geography has `edges`, which say how two points are joined. A geometry has none.
pub fn spatial_type(
    system: Option<&str>,
    edges: Option<&str>,
    trail: &Trail,
    losses: &mut Vec<Loss>,
) -> DataType {
    let mut lose = |what: &str, name: &str, why: &str| {
        let what = format!("{what} {} is dropped", shortened(name, 40));
        losses.push(Loss::new(LossKind::Attribute, trail, what, why));
    };
    let system = system.unwrap_or(DEFAULT_SYSTEM);
    let srid = match format!("GEOMETRY({system})").parse() {
        Ok(DataType::Spatial(known)) => known.srid,
        _ => None,
    };
    if srid.is_none() {
        lose("the reference system", system, "only one that has a number is converted");
    }
    if let Some(edges) = edges.filter(|edges| !edges.eq_ignore_ascii_case("spherical")) {
        lose("the algorithm", edges, "a geography is converted with edges on a sphere");
    }
    DataType::Spatial(Spatial { spherical: edges.is_some(), srid })
}
