//! Ranges of IP addresses.

use std::collections::BTreeSet;
use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use serde::{Deserialize, Serialize};

/// A range of addresses, as `10.0.0.0/8` or `fd00::/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Network {
    pub first: IpAddr,
    pub bits: u8,
}

fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

fn width(address: IpAddr) -> u8 {
    if address.is_ipv4() { 32 } else { 128 }
}

impl Network {
    /// IPv4 addresses in IPv6's notation.
    pub const MAPPED: Self = Self {
        first: IpAddr::V6(Ipv4Addr::UNSPECIFIED.to_ipv6_mapped()),
        bits: 96,
    };

    /// `None` unless the address is the range's first.
    pub fn new(first: IpAddr, bits: u8) -> Option<Self> {
        let network = Self { first, bits };
        (bits <= width(first) && number(first) & network.host_mask() == 0).then_some(network)
    }

    pub fn of_one(first: IpAddr) -> Self {
        let bits = width(first);
        Self { first, bits }
    }

    /// Every address of its version.
    pub fn family(self) -> Self {
        let first = self.address(0);
        Self { first, bits: 0 }
    }

    /// The address of its version with this number, which wraps round.
    fn address(self, number: u128) -> IpAddr {
        match self.first {
            IpAddr::V4(_) => Ipv4Addr::from_bits(number as u32).into(),
            IpAddr::V6(_) => Ipv6Addr::from_bits(number).into(),
        }
    }

    fn host_mask(self) -> u128 {
        let host_bits = u32::from(width(self.first) - self.bits);
        u128::MAX.checked_shr(128 - host_bits).unwrap_or(0)
    }

    pub fn last(self) -> IpAddr {
        self.address(number(self.first) | self.host_mask())
    }

    pub fn contains(self, address: IpAddr) -> bool {
        (self.first..=self.last()).contains(&address)
    }

    /// Its ends, and the addresses just outside them.
    pub fn edges(self) -> [IpAddr; 4] {
        let (first, last) = (number(self.first), number(self.last()));
        [first, last.wrapping_add(1), first.wrapping_sub(1), last].map(|edge| self.address(edge))
    }

    /// Whether an address is in one of the ranges. One machine can have an address of each version, so that is not
    /// known for a version that none of them has, nor for an IPv4 address in IPv6's notation.
    pub fn any_holds(networks: &BTreeSet<Self>, text: &str) -> Option<bool> {
        let address: IpAddr = text.parse().ok()?;
        let is_embedded = address.is_ipv6() && text.contains('.') || Self::MAPPED.contains(address);
        let is_known = networks.iter().any(|own| own.family().contains(address));
        (is_known && !is_embedded).then(|| networks.iter().any(|own| own.contains(address)))
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.first, self.bits)
    }
}
