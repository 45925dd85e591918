//! Ranges of addresses as patterns. XACML has no function for a range, and not every engine has the data type.

use std::collections::BTreeSet;
use std::net::IpAddr;

use crate::policy::Network;

const ANY_OCTET: &str = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
const ANY_GROUP: &str = "[0-9a-fA-F]{1,4}";

pub fn families(networks: &BTreeSet<Network>) -> BTreeSet<Network> {
    networks.iter().map(|network| network.family()).collect()
}

/// It matches every spelling of the range's addresses, but for IPv6 with a dotted end.
pub fn pattern(network: Network) -> String {
    let spellings = match (network.first, network.last()) {
        (IpAddr::V6(first), IpAddr::V6(last)) => ipv6(first.segments(), last.segments()),
        (IpAddr::V4(first), IpAddr::V4(last)) => {
            let octets = first.octets().into_iter().zip(last.octets());
            Vec::from_iter(octets.map(octet)).join("\\.")
        }
        _ => unreachable!("a range's ends are of one version"),
    };
    format!("^{spellings}$")
}

fn octet((first, last): (u8, u8)) -> String {
    if (first, last) == (0, u8::MAX) {
        return ANY_OCTET.into();
    }
    let values = Vec::from_iter((first..=last).map(|value| value.to_string()));
    format!("({})", values.join("|"))
}

/// Written out, or with `::` for any run of groups that can be zero.
fn ipv6(first: [u16; 8], last: [u16; 8]) -> String {
    let groups = Vec::from_iter(first.into_iter().zip(last).map(group));
    let mut spellings = vec![joined(&groups)];
    for start in 0..8 {
        for end in (start..8).take_while(|&end| first[end] == 0) {
            let (before, after) = (joined(&groups[..start]), joined(&groups[end + 1..]));
            spellings.push(format!("{before}::{after}"));
        }
    }
    format!("({})", spellings.join("|"))
}

fn joined(groups: &[String]) -> String {
    let run = |run: &[String]| match run.len() {
        1 => run[0].clone(),
        count => format!("({0}:){{{1}}}{0}", run[0], count - 1),
    };
    Vec::from_iter(groups.chunk_by(String::eq).map(run)).join(":")
}

/// Four hexadecimal digits in either case, of which leading zeros may be left out.
fn group((first, last): (u16, u16)) -> String {
    if (first, last) == (0, u16::MAX) {
        return ANY_GROUP.into();
    }
    let digit = |place: u32| {
        let [least, most] = [first, last].map(|end| (end >> (4 * place)) & 15);
        let both_cases = (least..=most).map(|digit| format!("{digit:x}{digit:X}"));
        let letters = BTreeSet::from_iter(String::from_iter(both_cases).chars());
        format!("[{}]", String::from_iter(letters))
    };
    let lengths = (1..=4).filter(|length| u32::from(first) >> (4 * length) == 0);
    let spellings = lengths.map(|length| String::from_iter((0..length).rev().map(digit)));
    format!("({})", Vec::from_iter(spellings).join("|"))
}

#[cfg(test)]
mod tests {
    use std::net::Ipv6Addr;

    use super::*;

    /// With some leading zeros, in either case, and with `::` for some run of zeros.
    fn spell(random: &mut fastrand::Rng, address: Ipv6Addr) -> String {
        let segments = address.segments();
        let groups = segments.map(|group| format!("{group:0width$x}", width = random.usize(1..5)));
        let start = random.usize(..8);
        let zeros = segments[start..].iter().take_while(|group| **group == 0);
        let text = match random.usize(..=zeros.count()) {
            0 => groups.join(":"),
            length => [&groups[..start], &groups[start + length..]]
                .map(|side| side.join(":"))
                .join("::"),
        };
        if random.bool() {
            text.to_uppercase()
        } else {
            text
        }
    }

    #[test]
    fn a_pattern_matches_the_spellings_of_its_range_and_no_others() {
        let (random, mut inside) = (&mut fastrand::Rng::with_seed(1), 0);
        for bits in (0..=128).step_by(3) {
            let segments = [(); 8].map(|()| [0, 0, 0xa, random.u16(..)][random.usize(..4)]);
            let mask = u128::MAX.checked_shl(128 - u32::from(bits)).unwrap_or(0);
            let first = Ipv6Addr::from(segments).to_bits() & mask;
            let network = Network::new(Ipv6Addr::from_bits(first).into(), bits).unwrap();
            let pattern = regex::Regex::new(&pattern(network)).unwrap();
            for _ in 0..100 {
                let end = if random.bool() { first } else { first | !mask };
                let address = Ipv6Addr::from_bits(end ^ (1 << random.u32(..128)));
                let (text, is_inside) = (spell(random, address), address.to_bits() & mask == first);
                assert_eq!(text.parse::<Ipv6Addr>(), Ok(address));
                assert_eq!(
                    network.contains(address.into()),
                    is_inside,
                    "{text} in {network}"
                );
                assert_eq!(pattern.is_match(&text), is_inside, "{text} in {network}");
                assert!(!pattern.is_match(&format!("{text}::1::")));
                inside += usize::from(is_inside);
            }
        }
        assert!((1000..3000).contains(&inside), "{inside}");
    }
}
