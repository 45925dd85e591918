//! The combining algorithms, with extended Indeterminate.

use super::model::{Algorithm, Effect};
use super::outcome::{Fulfilment, Status};

#[derive(Clone, Debug)]
pub enum Verdict {
    Effect(Effect, Vec<Fulfilment>),
    NotApplicable,
    /// With the one effect that it could have had, or `None` if it could have had either.
    Indeterminate(Option<Effect>, Status),
}

/// `verdicts` is lazy, and is read no further than the algorithm needs.
pub fn combine(algorithm: Algorithm, mut verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    let winning = match algorithm {
        Algorithm::FirstApplicable | Algorithm::OnlyOneApplicable => {
            return verdicts
                .find(|verdict| !matches!(verdict, Verdict::NotApplicable))
                .unwrap_or(Verdict::NotApplicable);
        }
        Algorithm::Overrides(effect)
        | Algorithm::LegacyOverrides(effect)
        | Algorithm::Unless(effect) => effect,
    };
    let (mut losing, mut errors) = (None::<Vec<Fulfilment>>, Vec::new());
    for verdict in verdicts {
        match verdict {
            Verdict::Effect(effect, _) if effect == winning => return verdict,
            Verdict::Effect(_, fulfilments) => losing.get_or_insert_default().extend(fulfilments),
            Verdict::Indeterminate(..) if algorithm == Algorithm::LegacyOverrides(Effect::Deny) => {
                return Verdict::Effect(Effect::Deny, Vec::new());
            }
            Verdict::Indeterminate(could, status) => errors.push((could, status)),
            Verdict::NotApplicable => {}
        }
    }
    let could_win = errors
        .iter()
        .position(|(could, _)| *could != Some(winning.opposite()))
        .filter(|_| matches!(algorithm, Algorithm::Overrides(_)));
    match (could_win, losing) {
        (Some(at), losing) => {
            let only_win =
                losing.is_none() && errors.iter().all(|(could, _)| *could == Some(winning));
            Verdict::Indeterminate(only_win.then_some(winning), errors.swap_remove(at).1)
        }
        (None, Some(fulfilments)) => Verdict::Effect(winning.opposite(), fulfilments),
        (None, None) if matches!(algorithm, Algorithm::Unless(_)) => {
            Verdict::Effect(winning.opposite(), Vec::new())
        }
        (None, None) => {
            errors
                .into_iter()
                .next()
                .map_or(Verdict::NotApplicable, |(could, status)| {
                    Verdict::Indeterminate(
                        could.filter(|_| matches!(algorithm, Algorithm::Overrides(_))),
                        status,
                    )
                })
        }
    }
}
