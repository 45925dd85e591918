//! Tables as the later stages see them.

mod arrange;
mod changes;
mod parts;
mod prose;

use std::sync::Arc;

pub(super) use arrange::{arrange, continue_table};
pub use changes::{Change, Changes};
pub(super) use parts::{Part, Passage, distinct, is_mark, joined};

use super::Caveat;
use crate::lexicon::{self, list};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    /// The wording of each note that it cites.
    pub notes: Vec<String>,
    pub caveat: Option<Caveat>,
    pub emphasised: bool,
}

/// Every row is as wide as the header. A merged cell stands in each place that it covers.
#[derive(Debug, Default, PartialEq)]
pub struct Table {
    pub header: Vec<Cell>,
    pub rows: Vec<Vec<Cell>>,
}

/// A row's table. Its units follow one another in the order of its rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub table: Arc<Table>,
}

/// What the name of a column says that it holds: the kinds of `[columns]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnName {
    Role,
    /// "User" or "Team": the role, unless another column has it.
    Person,
    Resource,
    Action,
    Topic,
    Permitted,
    Prohibited,
    Effect,
    /// "Enabled": the row counts if it says yes.
    Switch,
    /// "Revoked": the row counts unless it says yes.
    Veto,
    Start,
    End,
    Maximum,
    Purpose,
    Condition,
    Exception,
    Remark,
    Description,
    Harmless,
    Term,
}

impl ColumnName {
    fn listed(words: &[String]) -> Option<Self> {
        let (last, others) = words.split_last()?;
        let singular = [others, &[lexicon::singular(last)]].concat();
        let columns = list("columns");
        Some(
            match columns
                .value(&words.join(" "))
                .or(columns.value(&singular.join(" ")))?
            {
                "role" => Self::Role,
                "person" => Self::Person,
                "resource" => Self::Resource,
                "action" => Self::Action,
                "topic" => Self::Topic,
                "permitted" => Self::Permitted,
                "prohibited" => Self::Prohibited,
                "effect" => Self::Effect,
                "switch" => Self::Switch,
                "veto" => Self::Veto,
                "start" => Self::Start,
                "end" => Self::End,
                "maximum" => Self::Maximum,
                "purpose" => Self::Purpose,
                "condition" => Self::Condition,
                "exception" => Self::Exception,
                "remark" => Self::Remark,
                "description" => Self::Description,
                "harmless" => Self::Harmless,
                "term" => Self::Term,
                _ => return None,
            },
        )
    }

    fn words(name: &str) -> Vec<String> {
        let mut words = lexicon::words(name.split('(').next().unwrap_or_default());
        // "Is active", "You must not"
        if words.len() > 1 && ["is", "you"].contains(&words[0].as_str()) {
            words.remove(0);
        }
        words
    }

    pub fn exactly(name: &str) -> Option<Self> {
        Self::listed(&Self::words(name)).or((name == "#").then_some(Self::Harmless))
    }

    /// By the whole name, or else by its telling word: "Repository action", "Max refund".
    pub fn of(name: &str) -> Option<Self> {
        // "Role / Permission" in a corner names both edges, in either order.
        if Self::exactly(name).is_some() || name.contains(['/', '\\']) {
            return Self::exactly(name);
        }
        let words = Self::words(name);
        let by_last = Self::listed(std::slice::from_ref(words.last()?));
        let by_first = (1..words.len().min(3))
            .rev()
            .find_map(|length| Self::listed(&words[..length]));
        match (by_first, by_last) {
            (Some(Self::Prohibited | Self::Maximum), _) => by_first,
            (Some(Self::Role), Some(Self::Person)) => by_first,
            (Some(Self::Resource | Self::Action | Self::Permitted), Some(Self::Person)) => by_first,
            (_, Some(Self::Condition | Self::Start | Self::End | Self::Term | Self::Effect)) => {
                None
            }
            _ => by_last,
        }
    }
}
