//! What the extracted rules and figures say about a passage and a requirement, which inference is poor at.

use super::Probabilities;
use super::parties::Parties;
use super::passages::Passage;
use crate::extract::{Period, PeriodKind, from_words, periods};
use crate::policy::wording::fold;
use crate::policy::{Effect, Kind, Rule};

/// The odds that agreeing or opposed rules lend to a label.
const ODDS: f32 = 2.0;

fn is_about_the_same(own: &Rule, required: &Rule) -> bool {
    let action = |rule: &Rule| rule.action().map(|verb| fold(Kind::Action, verb));
    let noun = |rule: &Rule| {
        rule.resource()
            .map(|words| fold(Kind::Resource, from_words(words).head()))
    };
    !own.follows_from_another()
        && !required.follows_from_another()
        && action(own) == action(required)
        && noun(own).is_some()
        && noun(own) == noun(required)
}

/// Whether a passage's period breaks a requirement's, with the two wordings. `None` if they do not compare.
fn compare_periods(passage: &str, requirement: &str) -> Option<(bool, String)> {
    let is_ceiling =
        |period: &Period| matches!(period.kind, PeriodKind::Within | PeriodKind::AtMost);
    let (required, wording) = periods(requirement)
        .into_iter()
        .find(|(period, _)| is_ceiling(period) || period.kind == PeriodKind::AtLeast)?;
    let comparable = periods(passage).into_iter().filter(|(own, _)| {
        own.kind == PeriodKind::Exactly
            || is_ceiling(own) == is_ceiling(&required) && own.kind != PeriodKind::After
    });
    let breaks = |own: &Period| {
        if is_ceiling(&required) {
            own.minutes > required.minutes
        } else {
            own.minutes < required.minutes
        }
    };
    let (own, words) = comparable.min_by_key(|(own, _)| breaks(own))?;
    Some((
        breaks(&own),
        format!("it says “{words}”, and the requirement “{wording}”"),
    ))
}

/// The probabilities once rules and figures have had their say, and what they said.
pub fn adjust(
    inferred: Probabilities,
    passage: &Passage,
    requirement: &str,
    required: &[&Rule],
    parties: &Parties,
) -> (Probabilities, Option<String>) {
    let [entails, neutral, contradicts] = inferred;
    if let Some((breaks, reason)) = (neutral < 0.5)
        .then(|| compare_periods(&passage.premise, requirement))
        .flatten()
    {
        // A period that is kept takes the blame off the figure, but the model may have seen another fault.
        let has_ban = passage.rules.iter().any(|rule| rule.effect == Effect::Deny);
        let adjusted = if breaks {
            [0.0, neutral, 1.0 - neutral]
        } else if has_ban {
            inferred
        } else {
            [1.0 - neutral, neutral, 0.0]
        };
        return (adjusted, Some(reason));
    }
    let side = |rule: &Rule| parties.side(rule.subject()?);
    let alike = passage.rules.iter().flat_map(|own| {
        required
            .iter()
            .filter(|required| is_about_the_same(own, required))
            .map(move |required| (*own, *required))
    });
    let (same_actor, other_actor): (Vec<_>, Vec<_>) = alike
        .partition(|(own, required)| side(own).zip(side(required)).is_none_or(|(a, b)| a == b));
    let is_flat = |rule: &Rule| {
        rule.condition.is_always()
            && rule
                .scopes()
                .iter()
                .all(|(_, scope)| scope.except.is_empty())
    };
    let opposed = |(own, required): &&(&Rule, &Rule)| {
        (own.effect == Effect::Deny) != (required.effect == Effect::Deny)
            && is_flat(own)
            && is_flat(required)
    };
    let (weights, reason) = if let Some((own, _)) = same_actor
        .iter()
        .find(|(own, required)| own.effect == required.effect)
    {
        (
            [entails * ODDS, neutral, contradicts],
            format!("its rule agrees: {own}"),
        )
    } else if let Some((own, _)) = same_actor.iter().find(opposed) {
        (
            [entails, neutral, contradicts * ODDS],
            format!("its rule is the opposite: {own}"),
        )
    } else if let Some((own, _)) = other_actor.first().filter(|_| same_actor.is_empty()) {
        (
            [entails, neutral * ODDS * ODDS, contradicts],
            format!("its rule is about the other party: {own}"),
        )
    } else {
        return (inferred, None);
    };
    (
        weights.map(|weight| weight / weights.iter().sum::<f32>()),
        Some(reason),
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn periods_compare_in_the_requirements_direction() {
        let breaks = |own: &str, required: &str| {
            super::compare_periods(own, required).map(|(breaks, _)| breaks)
        };
        assert_eq!(
            breaks(
                "We report within thirty (30) days.",
                "Report not later than 72 hours after."
            ),
            Some(true)
        );
        assert_eq!(
            breaks("We report within two days.", "Report within 72 hours."),
            Some(false)
        );
        assert_eq!(
            breaks(
                "We keep logs for 90 days.",
                "Keep logs for at least one year."
            ),
            Some(true)
        );
        assert_eq!(
            breaks("We report promptly.", "Report within 72 hours."),
            None
        );
    }
}
