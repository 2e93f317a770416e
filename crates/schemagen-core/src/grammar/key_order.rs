//! The order in which an object's keys were written. serde_json keeps that only with
//! `preserve_order`, which would change our users' whole build, so the text is read a second time.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::document::{Document, json_reader};

/// The objects whose order matters are under these keys.
const ORDERED: [&str; 5] = ["properties", "schemas", "messages", "definitions", "$defs"];

/// The keys of objects, by the address of each.
pub type KeyOrders = HashMap<usize, Vec<String>>;

pub fn address(node: &Value) -> usize {
    std::ptr::from_ref(node).addr()
}

impl Document<'_> {
    /// The members of one of this document's objects.
    pub fn members_in_order<'v>(&self, object: &'v Value) -> Vec<(&'v str, &'v Value)> {
        let Some(members) = object.as_object() else { return Vec::new() };
        let written = self.key_orders.get_or_init(|| self.read_orders()).get(&address(object));
        let mut seen = HashSet::new();
        let keys =
            written.into_iter().flatten().chain(members.keys()).filter(|key| seen.insert(*key));
        keys.filter_map(|key| members.get_key_value(key))
            .map(|(key, value)| (key.as_str(), value))
            .collect()
    }

    /// If the text cannot be read again, the keys that were not reached stay sorted.
    fn read_orders(&self) -> KeyOrders {
        let mut orders = KeyOrders::new();
        let recorder = Recorder { node: &self.root, is_ordered: false, orders: &mut orders };
        let _is_whole = match self.syntax {
            #[cfg(feature = "yaml")]
            super::document::Syntax::Yaml => super::yaml::reread(&self.text, recorder).is_ok(),
            _ => recorder.deserialize(&mut json_reader(&self.text)).is_ok(),
        };
        orders
    }
}

/// Reads the text of `node`.
struct Recorder<'a> {
    node: &'a Value,
    is_ordered: bool,
    orders: &'a mut KeyOrders,
}

impl<'de> DeserializeSeed<'de> for Recorder<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        if self.node.is_object() || self.node.is_array() {
            reader.deserialize_any(self)
        } else {
            reader.deserialize_ignored_any(IgnoredAny).map(drop)
        }
    }
}

impl<'de> Visitor<'de> for Recorder<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("what was read before")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for index in 0_usize.. {
            let item = Recorder { node: &self.node[index], is_ordered: false, orders: self.orders };
            if items.next_element_seed(item)?.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let mut keys = Vec::new();
        while let Some(key) = members.next_key::<String>()? {
            let (node, is_ordered) = (&self.node[&key], ORDERED.contains(&key.as_str()));
            members.next_value_seed(Recorder { node, is_ordered, orders: self.orders })?;
            if self.is_ordered {
                keys.push(key);
            }
        }
        if self.is_ordered {
            self.orders.insert(address(self.node), keys);
        }
        Ok(())
    }
}
