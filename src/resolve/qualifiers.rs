//! A statement's qualifiers, sorted by what they do to its rules.

use crate::extract::{Period, PeriodKind, Qualifier, Statement};
use crate::lexicon::{self, list};
use crate::policy::wording::fold;
use crate::policy::{Condition, Effect, Kind, Limit, LimitKind};

#[derive(Default)]
pub struct Sorted {
    pub when: Vec<Condition>,
    pub unless: Vec<Condition>,
    pub only_when: Vec<Condition>,
    pub limit: Option<Limit>,
}

impl Sorted {
    pub fn new(statement: &Statement, effect: Effect) -> Self {
        let mut sorted = Self::default();
        for qualifier in &statement.qualifiers {
            match qualifier {
                Qualifier::When(condition) => sorted.when.push(condition.clone()),
                Qualifier::OnlyWhen(condition) => sorted.only_when.push(condition.clone()),
                // "Without X" and "before X" gate a prohibition, and are plain conditions on anything else.
                Qualifier::Unless(Condition::Not(inner)) if effect != Effect::Deny => {
                    sorted.when.push((**inner).clone())
                }
                Qualifier::Unless(condition) => sorted.unless.push(condition.clone()),
                Qualifier::Period(period, start, wording) => {
                    let limit =
                        limit_kind(effect, &statement.action.verb, period).map(|kind| Limit {
                            kind,
                            minutes: period.minutes,
                            words: wording.clone(),
                        });
                    sorted.when.extend(
                        (effect != Effect::Oblige || limit.is_none())
                            .then(|| period.condition(start, wording)),
                    );
                    sorted.limit = sorted.limit.take().or(limit);
                }
                Qualifier::Overrides(_) | Qualifier::YieldsTo(..) => {}
            }
        }
        sorted.keep_one_purpose(effect);
        sorted
    }

    /// Each purpose of a request is judged alone, so two phrases of purpose would never hold together. A prohibition
    /// takes either. Any other rule keeps one, and the rest must be asserted.
    fn keep_one_purpose(&mut self, effect: Effect) {
        fn is_purpose(condition: &Condition) -> bool {
            match condition {
                Condition::Any(parts) => parts.iter().all(is_purpose),
                other => matches!(other, Condition::Purpose(_)),
            }
        }
        let mut purposes: Vec<Condition> = self
            .when
            .extract_if(.., |condition| is_purpose(condition))
            .collect();
        purposes.dedup();
        if effect == Effect::Deny && !purposes.is_empty() {
            return self.when.push(Condition::any(purposes));
        }
        // "For auditing" is likelier to be a request's purpose than "to prevent fraud".
        purposes.sort_by_key(|purpose| {
            matches!(purpose, Condition::Purpose(words) if words.split_once(' ').is_some_and(|(first, _)| lexicon::is_verb(first)))
        });
        let kept = usize::from(!self.only_when.iter().any(is_purpose));
        self.when
            .extend(purposes.into_iter().enumerate().map(|(at, purpose)| {
                if at < kept {
                    purpose
                } else {
                    Condition::named(&format!("it is {purpose}"))
                }
            }));
    }
}

fn limit_kind(effect: Effect, verb: &str, period: &Period) -> Option<LimitKind> {
    let action = fold(Kind::Action, verb).concat();
    let (keeps, destroys) = (
        list("keeping-verbs").has(&action),
        list("destroying-verbs").has(&action),
    );
    match (effect, period.kind) {
        (Effect::Oblige, PeriodKind::Exactly | PeriodKind::AtLeast | PeriodKind::After)
            if keeps =>
        {
            Some(LimitKind::KeepAtLeast)
        }
        (Effect::Oblige | Effect::Permit, PeriodKind::AtMost)
        | (Effect::Deny, PeriodKind::After)
            if keeps =>
        {
            Some(LimitKind::KeepAtMost)
        }
        (Effect::Oblige, PeriodKind::Within | PeriodKind::After | PeriodKind::AtMost)
            if destroys =>
        {
            Some(LimitKind::KeepAtMost)
        }
        (
            Effect::Deny,
            PeriodKind::Within | PeriodKind::Exactly | PeriodKind::AtLeast | PeriodKind::AtMost,
        ) if destroys => Some(LimitKind::KeepAtLeast),
        (Effect::Oblige, PeriodKind::Within) => Some(LimitKind::Deadline),
        _ => None,
    }
}
