//! The cells that limit their row: conditions, dates, amounts, switches, and whatever is not understood.

use chrono::{Datelike, NaiveDate};

use super::cell::{self, Mark};
use super::uncertainty::{Uncertainty, is_demand, is_lapsed};
use crate::document::{Cell, ColumnName};
use crate::extract::{Qualifier, forbids, qualifiers};
use crate::lexicon::{self, list};
use crate::policy::Condition;

/// What narrows or holds a permit.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub qualifiers: Vec<Qualifier>,
    pub uncertainties: Vec<Uncertainty>,
    /// Those that are exact enough to narrow a prohibition too.
    pub circumstances: Vec<Qualifier>,
}

fn is_typed(condition: &Condition) -> bool {
    !matches!(condition, Condition::Fact(_))
}

impl Limits {
    pub fn when(&mut self, condition: Condition) {
        self.qualifiers.push(Qualifier::When(condition));
    }

    /// A cell's notes and its caveat, whatever its words say.
    pub fn add_marks_of(&mut self, cell: &Cell) {
        cell.notes
            .iter()
            .for_each(|note| self.when(qualifiers::from_text(note)));
        self.uncertainties
            .extend(cell.caveat.map(Uncertainty::Caveat));
    }

    /// Each pair is a column's name and its cell in this row.
    pub fn add_cells(&mut self, cells: &[(&str, &Cell)]) {
        let filled = |wanted: ColumnName| {
            let found = cells
                .iter()
                .filter(move |(name, _)| ColumnName::of(name) == Some(wanted));
            found
                .filter(|(name, cell)| !sets_no_limit(name, &cell.text))
                .map(|(_, cell)| {
                    only_date(&cell.text).map_or(cell.text.clone(), |date| date.to_string())
                })
        };
        let mut ends = filled(ColumnName::End);
        for start in filled(ColumnName::Start) {
            let end = ends.next().map(|end| format!(" to {end}"));
            let period = format!("from {start}{}", end.unwrap_or_default());
            self.when(qualifiers::from_text(&period));
        }
        ends.for_each(|end| self.when(qualifiers::from_text(&format!("until {end}"))));
        for (name, cell) in cells {
            cell.notes
                .iter()
                .for_each(|note| self.when(qualifiers::from_text(note)));
            let is_signed = list("signing-columns").has(&name.to_lowercase());
            if is_signed || ColumnName::of(name) == Some(ColumnName::Harmless) {
                let is_unsigned =
                    is_signed && cell::mark(&cell.text).is_some_and(|mark| mark != Mark::Permit);
                if is_unsigned || cell.text.split(' ').count() <= 3 && is_lapsed(&cell.text) {
                    self.hold(name, &cell.text);
                } else if cell.text.ends_with(" only") || cell.text.ends_with(" required") {
                    self.when(Condition::named(&wording(name, &cell.text)));
                }
            } else {
                self.uncertainties
                    .extend(cell.caveat.map(Uncertainty::Caveat));
                self.add_cell(name, &cell.text);
            }
        }
    }

    pub fn hold(&mut self, name: &str, text: &str) {
        self.uncertainties
            .push(Uncertainty::Column(wording(name, text)));
    }

    fn add_cell(&mut self, name: &str, text: &str) {
        use ColumnName as Name;
        let (kind, mark) = (Name::of(name), cell::mark(text));
        let wording = wording(name, text);
        let state = text.trim_start_matches("✓ ").to_lowercase();
        let is_on = mark == Some(Mark::Permit) || list("switched-on").has(&state);
        let is_off = matches!(mark, Some(Mark::Deny | Mark::Nothing));
        let is_demand = is_demand(name);
        match kind {
            _ if is_demand && is_off => {}
            _ if is_demand && is_on => self.when(Condition::named(name.trim_end_matches('?'))),
            Some(Name::Switch) if is_on => {}
            Some(Name::Veto) if is_off => {}
            Some(Name::Switch | Name::Veto) => self.hold(name, text),
            Some(Name::Maximum) if text.eq_ignore_ascii_case("none") => self.hold(name, text),
            None if mark == Some(Mark::Deny) || text == "☐" => self.hold(name, text),
            _ if sets_no_limit(name, text) => {}
            Some(Name::Start | Name::End) => {}
            Some(Name::Description) if !may_limit(text) => {}
            Some(Name::Purpose) => self.when(qualifiers::from_text(&format!("for {text}"))),
            Some(Name::Exception) => self
                .qualifiers
                .push(Qualifier::Unless(qualifiers::from_text(text))),
            Some(Name::Maximum) => {
                let mut signs = name.matches(['$', '£', '€', '¥']);
                let sign = signs.find(|sign| !text.contains(sign)).unwrap_or_default();
                let amount = qualifiers::from_text(&format!("up to {sign}{text}"));
                self.when(if is_typed(&amount) {
                    amount
                } else {
                    Condition::named(&wording)
                });
            }
            Some(Name::Condition) => {
                let condition = qualifiers::from_text(text);
                self.circumstances
                    .extend(is_typed(&condition).then(|| Qualifier::When(condition.clone())));
                self.when(condition);
            }
            // "Restrictions: weekends" may as well mean never then.
            Some(Name::Remark) if may_limit(text) => self.when(qualifiers::from_text(text)),
            _ => self.when(Condition::named(&wording)),
        }
    }
}

/// The day that a date in figures must be. 31/03/2026 has one, and 01/02/2026 two.
fn only_date(text: &str) -> Option<NaiveDate> {
    let figures = text.replace(['.', '-'], "/");
    let formats = ["%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y"].into_iter();
    let dates = formats.filter_map(|format| NaiveDate::parse_from_str(&figures, format).ok());
    let mut dates = dates.filter(|date| date.year() >= 1000);
    dates
        .next()
        .filter(|first| dates.all(|other| other == *first))
}

fn wording(name: &str, text: &str) -> String {
    let (name, text) = (
        name.trim_end_matches(['?', ':']),
        text.trim_end_matches('.'),
    );
    format!("{name}: {text}")
}

/// "Environment: all", "Expires: never"
pub fn sets_no_limit(name: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    text.is_empty()
        || list("unrestricted-cells").has(&text)
        || ColumnName::of(name) == Some(ColumnName::End) && list("endless-cells").has(&text)
}

fn may_limit(text: &str) -> bool {
    let words = lexicon::words(text);
    let is_plain = |word: &&String| *word != "with";
    let words: Vec<&String> = words.iter().filter(is_plain).collect();
    forbids(text)
        || ["limiting-topics", "demanding-words", "limiting-words"]
            .into_iter()
            .any(|name| list(name).occurs_in(&words))
}
