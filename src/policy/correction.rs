//! What people write in `.rules` files, and what became of it in a build.

use super::quote::Quote;
use super::review::{ReviewKind, Signature};
use super::{Binding, Class, Kind, OwnVerdict, Restriction, Rule, Span};

/// A rule as a person writes it. Its terms are still wordings.
#[derive(Clone, Debug, PartialEq)]
pub struct Written {
    pub rule: Rule,
    /// It is a separation of duty from this action, and no rule.
    pub separated_from: Option<String>,
    /// Its resource is whatever its document names.
    pub widened: bool,
    pub overrides: Vec<Quote>,
    pub yields_to: Vec<Quote>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    pub quote: Quote,
    pub kind: ReviewKind,
    pub class: Option<Class>,
    pub rules: Vec<Written>,
}

/// A document, or a section of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub section: Option<String>,
    pub document: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Directive {
    Correct(Correction),
    Rule(Box<Written>),
    Term(Kind, String),
    /// The first is another name for the second.
    Same(String, String),
    /// The first is, or is not, a kind of the second.
    Beneath(String, String, bool),
    Prevails(Part, Part),
    Bind(Binding),
    /// A finding's kind with its sentences, or its id.
    Waive(String, Vec<Quote>),
    Overrule(Box<OwnVerdict>),
    /// A document's name, and what limits it.
    Restrict(String, Restriction),
}

impl Directive {
    /// The names of the documents that it is about.
    pub fn documents_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Correct(correction) => correction.quote.document.iter_mut().collect(),
            Self::Overrule(own) => vec![&mut own.document],
            Self::Restrict(document, _) => vec![document],
            Self::Prevails(winner, loser) => vec![&mut winner.document, &mut loser.document],
            Self::Waive(_, quotes) => quotes
                .iter_mut()
                .flat_map(|quote| &mut quote.document)
                .collect(),
            Self::Rule(_) | Self::Term(..) | Self::Same(..) | Self::Beneath(..) | Self::Bind(_) => {
                Vec::new()
            }
        }
    }
}

/// One statement of a `.rules` file.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub directive: Directive,
    pub signature: Signature,
    pub line: usize,
    /// From the start of its first line to the end of its last.
    pub span: Span,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typography_does_not_count_and_figures_do() {
        assert_eq!(
            Quote::essence("Staff CAN’T  re-use it; "),
            Quote::essence("staff can't reuse it.")
        );
        for (one, other) in [
            ("$5.00", "$500"),
            ("$5", "€5"),
            ("a | ✓", "a | ✗"),
            ("a | | yes", "a | yes |"),
        ] {
            assert_ne!(Quote::essence(one), Quote::essence(other));
        }
    }
}
