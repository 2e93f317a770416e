//! The types of the standard library.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::sync::atomic;
use std::{cell, net, num, ops, rc, sync};

use super::SparkSchema;
use super::outline::{Keys, Outline, one_deeper};
use super::support::{Entry, either, fields, list, map, null, optional, record, tuple};
use crate::{DataType, Element, Field};

plain!(DataType::Boolean => bool, atomic::AtomicBool);
plain!(DataType::Int8 => i8, num::NonZeroI8, atomic::AtomicI8);
plain!(DataType::Int16 => i16, num::NonZeroI16, atomic::AtomicI16);
plain!(DataType::Int32 => i32, num::NonZeroI32, atomic::AtomicI32);
plain!(DataType::Int64 => i64, isize, num::NonZeroI64, num::NonZeroIsize, atomic::AtomicI64, atomic::AtomicIsize);
plain!(DataType::UInt8 => u8, num::NonZeroU8, atomic::AtomicU8);
plain!(DataType::UInt16 => u16, num::NonZeroU16, atomic::AtomicU16);
plain!(DataType::UInt32 => u32, num::NonZeroU32, atomic::AtomicU32);
plain!(DataType::UInt64 => u64, usize, num::NonZeroU64, num::NonZeroUsize, atomic::AtomicU64, atomic::AtomicUsize);
plain!(DataType::Float32 => f32);
plain!(DataType::Float64 => f64);
// These have 39 digits, one more than Spark's decimal, so Spark gets a string.
plain!(DataType::decimal(39, 0) => i128, u128, num::NonZeroI128, num::NonZeroU128);
plain!(DataType::STRING => char, str, String, std::path::Path, std::path::PathBuf, std::fmt::Arguments<'_>);
plain!(DataType::STRING => net::IpAddr, net::Ipv4Addr, net::Ipv6Addr, net::SocketAddr, net::SocketAddrV4, net::SocketAddrV6);
plain!(DataType::list(DataType::UInt8, false) => std::ffi::CStr, std::ffi::CString);

around!(list => [T] [T], [T, const N: usize] [T; N], [T] Vec<T>, [T] VecDeque<T>, [T] LinkedList<T>);
around!(list => [T] BTreeSet<T>, [T, S] HashSet<T, S>, [T] BinaryHeap<T>);
around!(map => [K, T] BTreeMap<K, T>, [K, T, S] HashMap<K, T, S>);

/// For types that serde writes as their content, which is null if `$may_be_empty` and it is.
macro_rules! transparent {
    ($may_be_empty:literal => $([$($generics:tt)*] $rust:ty),+) => {$(
        impl<$($generics)*> SparkSchema for $rust where T: SparkSchema {
            const OUTLINE: Outline = Outline { is_record: T::OUTLINE.is_record && !$may_be_empty, keys: T::OUTLINE.keys };
            const RECURSIVE_TYPES_HAVE_NO_SCHEMA: usize = T::RECURSIVE_TYPES_HAVE_NO_SCHEMA;

            fn element() -> Element {
                let content = T::element();
                Element { nullable: content.nullable || $may_be_empty, ..content }
            }

            fn is_nullable() -> bool {
                $may_be_empty || T::is_nullable()
            }

            fn flattened() -> Vec<Field> {
                if $may_be_empty { optional(T::flattened()) } else { T::flattened() }
            }
        }
    )+};
}

transparent!(true => [T] Option<T>, [T: ?Sized] rc::Weak<T>, [T: ?Sized] sync::Weak<T>);
transparent!(false => [T: ?Sized] &T, [T: ?Sized] &mut T, [T: ?Sized] Box<T>, [T: ?Sized] rc::Rc<T>, [T: ?Sized] sync::Arc<T>);
transparent!(false => [T: ?Sized + ToOwned] Cow<'_, T>, [T] cell::Cell<T>, [T: ?Sized] cell::RefCell<T>);
transparent!(false => [T: ?Sized] sync::Mutex<T>, [T: ?Sized] sync::RwLock<T>);
transparent!(false => [T] num::Wrapping<T>, [T] num::Saturating<T>, [T] std::cmp::Reverse<T>);

macro_rules! unit {
    ($([$($generics:tt)*] $rust:ty),+) => {$(
        impl<$($generics)*> SparkSchema for $rust {
            const OUTLINE: Outline = Outline::UNIT;

            fn element() -> Element {
                null()
            }
        }
    )+};
}

unit!([] (), [T: ?Sized] std::marker::PhantomData<T>);

/// For types that serde writes as a struct of the given fields.
macro_rules! structure {
    ($([$($parameter:ident)?] $rust:ty { $($name:literal: $field:ty),+ })+) => {$(
        impl<$($parameter: SparkSchema)?> SparkSchema for $rust {
            const OUTLINE: Outline = Outline::record(Keys::All(&[$(Keys::One($name)),+]));
            const RECURSIVE_TYPES_HAVE_NO_SCHEMA: usize = one_deeper(&[$(<$field>::RECURSIVE_TYPES_HAVE_NO_SCHEMA),+]);

            fn element() -> Element {
                record(fields(&[$(Entry::Field($name, <$field>::element(), None, "")),+]))
            }
        }
    )+};
}

structure! {
    [] std::time::Duration { "secs": u64, "nanos": u32 }
    [] std::time::SystemTime { "secs_since_epoch": u64, "nanos_since_epoch": u32 }
    [T] ops::Range<T> { "start": T, "end": T }
    [T] ops::RangeInclusive<T> { "start": T, "end": T }
    [T] ops::RangeFrom<T> { "start": T }
    [T] ops::RangeTo<T> { "end": T }
}

impl<T: SparkSchema, E: SparkSchema> SparkSchema for Result<T, E> {
    const OUTLINE: Outline = Outline::record(Keys::Either(&[Keys::One("Ok"), Keys::One("Err")]));
    const RECURSIVE_TYPES_HAVE_NO_SCHEMA: usize =
        one_deeper(&[T::RECURSIVE_TYPES_HAVE_NO_SCHEMA, E::RECURSIVE_TYPES_HAVE_NO_SCHEMA]);

    fn element() -> Element {
        either(
            &[("Ok", T::element()), ("Err", E::element())]
                .map(|(name, content)| record(fields(&[Entry::Field(name, content, None, "")]))),
        )
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: SparkSchema, $($rest: SparkSchema),*> SparkSchema for ($first, $($rest),*) {
            const RECURSIVE_TYPES_HAVE_NO_SCHEMA: usize =
                one_deeper(&[$first::RECURSIVE_TYPES_HAVE_NO_SCHEMA, $($rest::RECURSIVE_TYPES_HAVE_NO_SCHEMA),*]);

            fn element() -> Element {
                tuple(&[$first::element(), $($rest::element()),*])
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P);
