//! How well a reader's frames agree with labelled ones.

use std::collections::BTreeMap;
use std::fmt;

use crate::frames::{Argument, Force, Frame, Key};

/// The probabilities above which a reader's frames are counted.
const THRESHOLDS: [f32; 6] = [0.1, 0.2, 0.3, 0.5, 0.7, 0.9];

#[derive(Clone, Copy, Default)]
struct Count {
    labelled: usize,
    found: usize,
    right: usize,
}

impl Count {
    fn f1(&self) -> f64 {
        200.0 * self.right as f64 / (self.labelled + self.found).max(1) as f64
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |whole: usize| 100 * self.right / whole.max(1);
        write!(f, "{:3}/{:<3}", percent(self.labelled), percent(self.found))
    }
}

/// Counts at each of the [`THRESHOLDS`].
#[derive(Default)]
pub struct Agreement {
    /// Units that have a frame of the force.
    units: BTreeMap<Force, [Count; THRESHOLDS.len()]>,
    /// Permits and prohibitions, one for each subject, action and resource.
    rules: [Count; THRESHOLDS.len()],
    /// Among the matched permits, those that have a limit.
    limits: [Count; THRESHOLDS.len()],
}

struct Triple<'a> {
    frame: &'a Frame,
    slots: [Option<&'a Argument>; 3],
}

fn triples<'a>(frames: &[&'a Frame]) -> Vec<Triple<'a>> {
    let mut all = Vec::new();
    for &frame in frames
        .iter()
        .filter(|frame| matches!(frame.force, Force::Permit | Force::Deny))
    {
        let choices = |key: Key| {
            if frame.has(key) {
                frame.all(key).map(Some).collect()
            } else {
                vec![None]
            }
        };
        for subject in choices(Key::Subject) {
            for action in choices(Key::Action) {
                all.extend(choices(Key::Resource).into_iter().map(|resource| Triple {
                    frame,
                    slots: [subject, action, resource],
                }));
            }
        }
    }
    all
}

impl Triple<'_> {
    fn matches(&self, other: &Self) -> bool {
        let same = |pair: (&Option<&Argument>, &Option<&Argument>)| match pair {
            (Some(one), Some(other)) => one.overlaps(other.unit, other.span),
            (one, other) => one.is_none() && other.is_none(),
        };
        self.frame.force == other.frame.force && self.slots.iter().zip(&other.slots).all(same)
    }

    fn is_limited(&self, threshold: f32) -> bool {
        self.frame
            .arguments
            .iter()
            .any(|argument| argument.key.narrows() && argument.probability >= threshold)
    }
}

impl Agreement {
    /// One unit's frames.
    pub fn add(&mut self, labelled: &[Frame], found: &[Frame]) {
        let labelled: Vec<&Frame> = labelled.iter().collect();
        for (column, &threshold) in THRESHOLDS.iter().enumerate() {
            let sure: Vec<&Frame> = found
                .iter()
                .filter(|frame| frame.probability >= threshold)
                .collect();
            for &force in Force::ALL {
                let [wanted, given] = [&labelled, &sure]
                    .map(|frames| frames.iter().any(|frame| frame.force == force));
                tally(
                    &mut self.units.entry(force).or_default()[column],
                    wanted,
                    given,
                );
            }
            let (wanted, mut given) = (triples(&labelled), triples(&sure));
            self.rules[column].labelled += wanted.len();
            self.rules[column].found += given.len();
            for triple in wanted {
                let Some(at) = given.iter().position(|other| triple.matches(other)) else {
                    continue;
                };
                let matched = given.swap_remove(at);
                self.rules[column].right += 1;
                if triple.frame.force == Force::Permit {
                    tally(
                        &mut self.limits[column],
                        triple.is_limited(0.0),
                        matched.is_limited(threshold),
                    );
                }
            }
        }
    }

    /// The F1 of permits and prohibitions that are likelier than not.
    pub fn rule_f1(&self) -> f64 {
        self.rules[3].f1()
    }
}

fn tally(count: &mut Count, wanted: bool, given: bool) {
    count.labelled += usize::from(wanted);
    count.found += usize::from(given);
    count.right += usize::from(wanted && given);
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "rule F1 {:.1}; percent found/right above each probability:",
            self.rule_f1()
        )?;
        write!(f, "{:18}{:>8}", "", "labelled")?;
        THRESHOLDS
            .iter()
            .try_for_each(|threshold| write!(f, "{threshold:^9}"))?;
        let units = self
            .units
            .iter()
            .map(|(force, counts)| (format!("units: {}", force.name()), counts));
        let rows = [
            ("rules".to_owned(), &self.rules),
            ("limited permits".to_owned(), &self.limits),
        ]
        .into_iter()
        .chain(units);
        for (name, counts) in rows.filter(|(_, counts)| counts[0].labelled > 0) {
            write!(f, "\n{name:18}{:8}", counts[0].labelled)?;
            counts.iter().try_for_each(|count| write!(f, " {count} "))?;
        }
        Ok(())
    }
}
