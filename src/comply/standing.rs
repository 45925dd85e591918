//! Whether a passage binds anyone now. One that does not meets no requirement.

use std::fmt;

use crate::document::Caveat;
use crate::extract::{Bearing, Target};
use crate::lexicon::{self, list};
use crate::resolve::Analysed;

#[derive(Clone, Debug, PartialEq)]
pub enum NotBinding {
    /// It states a plan, a wish or advice.
    Intention,
    /// These words withdraw it, or make it a draft.
    Voided(String),
    Layout(Caveat),
}

impl fmt::Display for NotBinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Intention => f.write_str("it is a plan or advice, and no rule"),
            Self::Voided(words) => write!(f, "it is not in force: “{words}”"),
            Self::Layout(caveat) => caveat.fmt(f),
        }
    }
}

/// For each unit, what its place in the document says against it.
pub fn by_place(analysed: &Analysed) -> Vec<Option<NotBinding>> {
    use Caveat::{Hidden, MaybeStruck, PendingChange, Struck, Unchosen, Unticked};
    let document = &analysed.document;
    let by_layout = |unit: usize| {
        let caveat = document.caveat(unit)?;
        matches!(
            caveat,
            Hidden | Unticked | Unchosen | PendingChange | Struck | MaybeStruck
        )
        .then_some(NotBinding::Layout(caveat))
    };
    let mut all: Vec<_> = (0..document.units.len()).map(by_layout).collect();
    for (unit, found) in analysed.extracted.iter().enumerate() {
        let surroundings = found.surroundings.iter();
        for voiding in surroundings.filter(|each| each.sure && each.bearing == Bearing::Voids) {
            let heading = document.headings(unit).next();
            let reached = match voiding.target {
                Target::Document => 0..all.len(),
                Target::Below => document.below(unit),
                Target::Section => heading.map_or(0..0, |heading| document.below(heading)),
                Target::Previous => unit.saturating_sub(1)..unit,
                Target::Cited(_)
                | Target::Named(_)
                | Target::Kindred
                | Target::Role(_)
                | Target::Units(_) => 0..0,
            };
            all[reached].fill(Some(NotBinding::Voided(document.units[unit].text.clone())));
        }
    }
    all
}

/// "If the vendor intends to subcontract, it shall ask" is a rule all the same.
pub fn is_intention(passage: &str) -> bool {
    let words = lexicon::words(passage);
    list("intentions").occurs_in(&words) && !list("binding-words").occurs_in(&words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::comply::passages::tests::analysed;

    #[test]
    fn plans_and_advice_are_told_from_rules_that_mention_them() {
        for (text, expected) in [
            ("We plan to encrypt the archive next year.", true),
            ("Encryption is being considered.", true),
            ("Staff are encouraged to lock their screens.", true),
            (
                "A vendor that intends to subcontract must ask first.",
                false,
            ),
            ("We keep a plan to restore the archive.", false),
        ] {
            assert_eq!(is_intention(text), expected, "{text}");
        }
    }

    #[test]
    fn a_withdrawn_section_does_not_bind_and_the_next_does() {
        let text = "# Withdrawn\n\nVans are locked.\n\n# Current\n\nParcels are sealed.";
        let all = by_place(&analysed(text, &[(0, "voids | of: below")]));
        assert_eq!(all[1], Some(NotBinding::Voided("Withdrawn".into())));
        assert_eq!(all[3], None);
    }

    #[test]
    fn a_law_that_is_shut_out_does_not_void_the_agreement() {
        for (status, binds) in [
            (
                "The Sales Convention does not apply to this agreement.",
                true,
            ),
            ("This agreement does not apply.", false),
        ] {
            let text = format!("{status}\n\nVans are locked.");
            let all = by_place(&analysed(&text, &[(0, "voids | of: document")]));
            assert_eq!(all[1].is_none(), binds, "{status}");
        }
    }
}
