//! Whether a text has one of the three forms of a GEOGRAPHY. Whether its shape is valid on the
//! sphere, as a polygon that crosses itself is not, only BigQuery can say.

use serde_json::Value;

const SHAPES: [&str; 7] = [
    "POINT",
    "LINESTRING",
    "POLYGON",
    "MULTIPOINT",
    "MULTILINESTRING",
    "MULTIPOLYGON",
    "GEOMETRYCOLLECTION",
];

pub(super) fn is_geography(text: &str) -> bool {
    is_wkt(text.trim()) || is_hex_wkb(text) || is_geojson(text)
}

fn is_shape(word: &str) -> bool {
    SHAPES.iter().any(|shape| shape.eq_ignore_ascii_case(word))
}

/// Between the brackets and commas stand only the names of shapes, and points.
fn is_wkt(text: &str) -> bool {
    let is_part = |part: &str| match part.split_whitespace().collect::<Vec<_>>()[..] {
        [] => true,
        [word] => is_shape(word) || word.eq_ignore_ascii_case("EMPTY"),
        [shape, empty] if is_shape(shape) => empty.eq_ignore_ascii_case("EMPTY"),
        [longitude, latitude] => {
            longitude.parse::<f64>().is_ok_and(f64::is_finite)
                && latitude.parse::<f64>().is_ok_and(|degrees| degrees.abs() <= 90.0)
        }
        _ => false,
    };
    text.split(['(', ' ']).next().is_some_and(is_shape)
        && text.matches('(').count() == text.matches(')').count()
        && text.split(['(', ')', ',']).all(is_part)
        && (text.contains(|c: char| c.is_ascii_digit()) && text.ends_with(')')
            || text.to_ascii_uppercase().contains("EMPTY"))
}

/// A byte for the order, four for the shape, and at least four more.
fn is_hex_wkb(text: &str) -> bool {
    let shape = match (
        text.get(..2),
        text.get(2..10).and_then(|shape| u32::from_str_radix(shape, 16).ok()),
    ) {
        (Some("00"), Some(shape)) => shape,
        (Some("01"), Some(shape)) => shape.swap_bytes(),
        _ => return false,
    };
    (1..=7).contains(&shape)
        && text.len() >= 18
        && text.len().is_multiple_of(2)
        && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_geojson(text: &str) -> bool {
    serde_json::from_str::<Value>(text).is_ok_and(|shape| {
        shape["type"].as_str().is_some_and(is_shape)
            && (shape["coordinates"].is_array() || shape["geometries"].is_array())
    })
}
