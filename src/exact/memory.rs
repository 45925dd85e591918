//! The formulas that many requests share, so that each is built once.

use std::collections::HashMap;

use super::domain::Domain;
use crate::circuit::Bit;
use crate::policy::{Kind, Term};

/// Kleene's three values: where neither holds, it is unknown.
#[derive(Clone, Copy)]
pub struct Known {
    pub yes: Bit,
    pub no: Bit,
}

impl Known {
    pub const NO: Self = Self {
        yes: Bit::FALSE,
        no: Bit::TRUE,
    };
}

impl std::ops::Not for Known {
    type Output = Self;

    fn not(self) -> Self {
        Self {
            yes: self.no,
            no: self.yes,
        }
    }
}

/// A name of a purpose can mean several terms, each of which must be permitted. A pass takes one of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pass {
    pub version: usize,
    pub purpose: usize,
}

/// The formulas that many points share.
pub(super) struct Memory<'a> {
    /// For each version, the most terms that one purpose means.
    pub passes: Vec<usize>,
    pub conditions: HashMap<(Pass, usize), Known>,
    /// By version and role, and whether modified forms count. No role stands for any known one.
    pub roles: HashMap<(usize, Option<&'a Term>, bool), Bit>,
}

impl Memory<'_> {
    pub fn new(domain: &Domain) -> Self {
        let passes = |version: usize| {
            let counts = domain
                .names(Kind::Purpose)
                .iter()
                .map(|name| name.uses[version].len());
            counts.fold(1, usize::max)
        };
        Self {
            passes: (0..domain.versions.len()).map(passes).collect(),
            conditions: HashMap::new(),
            roles: HashMap::new(),
        }
    }
}
