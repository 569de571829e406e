//! What a value must be beyond its shape.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use asset_core::__private::TypeOption;

use crate::{Asset, Descriptor, Value, ValueError};

/// What a value must be beyond its shape.
#[derive(Asset, Clone, Debug, PartialEq, Eq)]
#[asset(__internal, rename_all = "snake_case")]
#[non_exhaustive]
pub enum Constraint {
    /// A number other than zero.
    NonZero,
    /// A list or a text of limited length.
    #[non_exhaustive]
    Capacity {
        /// The most items, or the most bytes of text.
        most: usize,
    },
    /// A network address, as text.
    #[non_exhaustive]
    Address {
        /// Its type in `std::net`, such as `SocketAddr`.
        kind: String,
    },
    /// Names with `|` between them, as text. Bits without a name are written as in `0x10`.
    #[non_exhaustive]
    Flags {
        /// The named flags, in the order of their declaration.
        flags: Vec<Flag>,
    },
    /// A map whose order is part of its value.
    Ordered,
}

/// One constant of a type of flags.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq)]
#[asset(__internal)]
#[non_exhaustive]
pub struct Flag {
    /// Its name.
    pub name: String,
    /// Its bits, of which there may be several.
    pub bits: u128,
}

type Accepts = fn(&str) -> bool;

/// Each kind of address, with an example.
const ADDRESSES: [(&str, &str, Accepts); 6] = [
    ("IpAddr", "127.0.0.1", |text| text.parse::<IpAddr>().is_ok()),
    ("Ipv4Addr", "127.0.0.1", |text| text.parse::<Ipv4Addr>().is_ok()),
    ("Ipv6Addr", "::1", |text| text.parse::<Ipv6Addr>().is_ok()),
    ("SocketAddr", "127.0.0.1:80", |text| text.parse::<SocketAddr>().is_ok()),
    ("SocketAddrV4", "127.0.0.1:80", |text| text.parse::<SocketAddrV4>().is_ok()),
    ("SocketAddrV6", "[::1]:80", |text| text.parse::<SocketAddrV6>().is_ok()),
];

impl Constraint {
    pub(super) fn of(descriptor: &Descriptor) -> Option<Constraint> {
        let by_option = descriptor.options.iter().find_map(|option| match *option {
            TypeOption::NonZero(_) => Some(Constraint::NonZero),
            TypeOption::Capacity(most) if most < usize::MAX => Some(Constraint::Capacity { most }),
            TypeOption::Ordered => Some(Constraint::Ordered),
            TypeOption::Flags(list) => {
                let flags =
                    list().into_iter().map(|(name, bits)| Flag { name: name.to_owned(), bits });
                Some(Constraint::Flags { flags: flags.collect() })
            }
            _ => None,
        });
        let is_address = descriptor.source.is_none()
            && ADDRESSES.iter().any(|(kind, ..)| *kind == descriptor.base_name);
        by_option.or_else(|| {
            is_address.then(|| Constraint::Address { kind: descriptor.base_name.to_owned() })
        })
    }

    /// `value` is known to have the shape that goes with the constraint.
    pub(crate) fn check(&self, value: &Value) -> Result<(), ValueError> {
        let text = value.as_str().unwrap_or_default();
        let expected = match self {
            Constraint::NonZero if value.as_integer() == Some(0_u8) => {
                "a number other than 0".to_owned()
            }
            Constraint::Capacity { most } if text.len() > *most => {
                format!("text of at most {most} bytes")
            }
            Constraint::Capacity { most }
                if value.as_list().is_some_and(|items| items.len() > *most) =>
            {
                format!("at most {most} items")
            }
            Constraint::Address { kind } => {
                match ADDRESSES.iter().find(|(own, _, accepts)| own == kind && !accepts(text)) {
                    Some((_, example, _)) => format!("an address such as \"{example}\""),
                    None => return Ok(()),
                }
            }
            Constraint::Flags { flags } => return Flag::read(flags, text).map(drop),
            _ => return Ok(()),
        };
        Err(ValueError::expected(&expected, value))
    }
}

impl Flag {
    /// The bits that a text such as `"A | B"` stands for.
    #[doc(hidden)]
    pub fn read(flags: &[Flag], text: &str) -> Result<u128, ValueError> {
        let one = |name: &str| {
            let named = flags.iter().find(|flag| flag.name == name).map(|flag| flag.bits);
            let bits = named.or_else(|| u128::from_str_radix(name.strip_prefix("0x")?, 16).ok());
            bits.ok_or_else(|| {
                ValueError::no_such("the type", "flag", name, flags.iter().map(|flag| &*flag.name))
            })
        };
        let mut names = text.split('|').map(str::trim).filter(|_| !text.trim().is_empty());
        names.try_fold(0, |bits, name| Ok(bits | one(name)?))
    }

    /// The text that the type itself writes for these bits.
    #[doc(hidden)]
    pub fn write(flags: &[Flag], bits: u128) -> String {
        let (mut names, mut unnamed) = (Vec::new(), bits);
        for flag in flags {
            if flag.bits & bits == flag.bits && flag.bits & unnamed != 0 {
                names.push(flag.name.clone());
                unnamed &= !flag.bits;
            }
        }
        names.extend((unnamed != 0).then(|| format!("{unnamed:#x}")));
        names.join(" | ")
    }
}
