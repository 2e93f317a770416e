//! Structs that `build.rs` generates from a BigQuery schema and from a sample of JSON.

pub mod orders {
    include!(concat!(env!("OUT_DIR"), "/orders.rs"));
}

pub mod events {
    include!(concat!(env!("OUT_DIR"), "/events.rs"));
}

#[cfg(test)]
mod tests {
    use super::events::Events;
    use super::orders::Orders;

    fn rows<T: serde::de::DeserializeOwned>(lines: &str) -> Vec<T> {
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[test]
    fn plain_rows_and_bigquerys_export_read_the_same() {
        let orders: Vec<Orders> = rows(include_str!("../../orders.jsonl"));
        assert_eq!(orders[0].lines[0].qty, 2);
        assert_eq!(orders, rows(include_str!("../../orders-export.jsonl")));
    }

    #[test]
    fn rows_are_written_as_bigquery_loads_them() {
        let orders: Vec<Orders> = rows(include_str!("../../orders-export.jsonl"));
        assert_eq!(
            serde_json::to_string(&orders[1]).unwrap(),
            r#"{"id":1002,"placed_at":"2026-03-01T09:12:45.250Z","total":null,"lines":[]}"#
        );
    }

    #[test]
    fn a_long_integer_keeps_every_digit() {
        let events: Vec<Events> = rows(include_str!("../../events.jsonl"));
        let written = serde_json::to_string(&events[0]).unwrap();
        assert!(written.ends_with(r#""wei":1250000000000000000000000000001}"#), "{written}");
    }
}
