//! What each column of a table is for, whichever way round the table is.

use super::cell::{self, Mark};
use super::deeds;
use super::legend::{Legend, Tone, tone};
use super::uncertainty::is_demand;
use crate::document::{Cell, ColumnName, Table};
use crate::extract::Force;
use crate::lexicon::{self, list};

/// Enough rows to tell what a table is.
pub const SAMPLE: usize = 200;

/// What the labels along an edge of a table name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Role,
    Action,
    Resource,
    /// They only group the rows.
    Topic,
    /// "Production", "Private": where or when an answer holds.
    Circumstance,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    /// Each cell names something for its row.
    Labels(Axis),
    /// Each cell answers for its row and its header.
    Answers,
    /// Each cell says what its row is permitted or forbidden, and its header says which.
    Listing(Force),
    /// Each cell limits its row, unless the column's name shows it to be harmless.
    Limits,
}

pub struct Layout {
    pub columns: Vec<Column>,
    /// The rows of the header, top first, each with what it names over the answers.
    pub headers: Vec<(Axis, Vec<Cell>)>,
    /// The first row that is no part of the header.
    pub first_row: usize,
}

fn share<'a>(texts: impl IntoIterator<Item = &'a str>, test: impl Fn(&str) -> bool) -> f32 {
    let filled = texts.into_iter().filter(|text| !text.is_empty());
    let (passing, all) = filled.fold((0u32, 0u32), |(passing, all), text| {
        (passing + u32::from(test(text)), all + 1)
    });
    passing as f32 / all.max(1) as f32
}

/// A row that holds only a title for the rows below it.
pub fn band(row: &[Cell]) -> Option<&Cell> {
    let mut filled = row.iter().filter(|cell| !cell.text.is_empty());
    let first = filled.next()?;
    // "Not permitted" may be a title where the labels stand.
    let is_title = cell::mark(&first.text).is_none() || row[0].text.chars().count() > 5;
    (filled.all(|cell| cell.text == first.text) && is_title).then_some(first)
}

struct Survey<'a> {
    names: Vec<Option<ColumnName>>,
    header: &'a [Cell],
    rows: Vec<&'a [Cell]>,
    legend: &'a Legend<'a>,
    /// A heading names the table's role.
    role_above: bool,
    /// A caption says whom the table permits or forbids.
    names_whom: bool,
}

impl Survey<'_> {
    fn down(&self, column: usize, test: impl Fn(&str) -> bool) -> f32 {
        let says_something = |text: &&str| {
            cell::mark(text) != Some(Mark::Nothing)
                && !list("ditto-cells").has(&text.to_lowercase())
        };
        let texts = self.rows.iter().map(|row| row[column].text.as_str());
        share(texts.filter(says_something), test)
    }

    fn holds_marks(&self, column: usize) -> bool {
        self.down(column, |text| !cell::is_answer(text, self.legend)) <= 0.5
    }

    fn holds_actions(&self, column: usize) -> bool {
        let is_sure =
            |text: &str| cell::is_answer(text, self.legend) || deeds::is_plain_action(text);
        self.down(column, is_sure) > 0.0
            && self.down(column, |text| is_sure(text) || cell::is_qualified(text)) >= 0.5
    }

    fn holds_roles(&self, column: usize) -> bool {
        self.down(column, deeds::names_role) >= 0.5
    }

    /// What a column is by its own name and cells. `None` leaves it to the rest of the table.
    fn by_itself(&self, column: usize) -> Option<Column> {
        use ColumnName as Name;
        let header = &self.header[column].text;
        let is_corner =
            column == 0 && matches!(ColumnName::exactly(header), Some(Name::Role | Name::Action));
        let has_marks = !is_corner && self.holds_marks(column);
        let is_header_a_label = deeds::names_role(header) || deeds::is_plain_action(header);
        let is_demand = is_demand(header) && !is_header_a_label;
        let may_answer = column > 0
            || self.names[0].is_none()
                && self.names.contains(&Some(Name::Role))
                && self.down(0, names_thing_acted_on) == 0.0;
        let answers =
            has_marks || may_answer && self.holds_actions(column) && !self.holds_roles(column);
        let is_exact = ColumnName::exactly(header).is_some();
        let names_parties = self.down(column, deeds::names_role) == 1.0
            && self.down(column, |text| cell::mark(text).is_none()) > 0.0;
        Some(match self.names[column] {
            Some(Name::Role) if is_exact && names_parties => Column::Labels(Axis::Role),
            _ if has_marks && list("effect-columns").has(&header.to_lowercase()) && column > 1 => {
                Column::Listing(Force::Permit)
            }
            _ if is_demand && has_marks => Column::Limits,
            Some(Name::Prohibited) if is_exact || !is_header_a_label => {
                Column::Listing(Force::Deny)
            }
            _ if !is_exact && is_header_a_label && answers && column > 0 => Column::Answers,
            Some(Name::Effect) => Column::Listing(Force::Permit),
            Some(Name::Permitted) if is_exact || !has_marks || cell::mark(header).is_some() => {
                Column::Listing(Force::Permit)
            }
            Some(Name::Action) if !has_marks => Column::Labels(Axis::Action),
            Some(
                Name::Role
                | Name::Person
                | Name::Resource
                | Name::Topic
                | Name::Action
                | Name::Permitted,
            )
            | None
                if answers =>
            {
                Column::Answers
            }
            Some(Name::Harmless) if answers && column > 0 && (is_header_a_label || !is_exact) => {
                Column::Answers
            }
            Some(Name::Remark)
                if has_marks
                    && self.down(column, |text| {
                        cell::mark(text) == Some(Mark::Permit) && !text.eq_ignore_ascii_case("ok")
                    }) > 0.0 =>
            {
                Column::Answers
            }
            Some(Name::Role) => Column::Labels(Axis::Role),
            Some(Name::Resource) => Column::Labels(Axis::Resource),
            Some(Name::Person | Name::Topic) | None => return None,
            Some(_) => Column::Limits,
        })
    }

    fn columns(&self) -> Vec<Column> {
        let mut columns: Vec<Option<Column>> = (0..self.header.len())
            .map(|at| self.by_itself(at))
            .collect();
        self.settle_listings(&mut columns);
        for at in 0..columns.len() {
            if columns[at].is_none() {
                columns[at] = Some(self.by_the_rest(at, &columns));
            }
        }
        let mut columns: Vec<Column> = columns.into_iter().flatten().collect();
        // Of "System | Data" the last is the resource, and of two roles the first. The other narrows it.
        for axis in [Axis::Resource, Axis::Role, Axis::Action] {
            let mut same: Vec<usize> = (0..columns.len())
                .filter(|&at| columns[at] == Column::Labels(axis))
                .collect();
            if axis == Axis::Resource {
                same.reverse();
            }
            same.iter()
                .skip(1)
                .for_each(|&at| columns[at] = Column::Limits);
        }
        self.settle_answers(&mut columns);
        columns
    }

    /// "Permission" heads a list of what is granted, unless other columns say to whom or whether.
    fn settle_listings(&self, columns: &mut [Option<Column>]) {
        let is_answered = (0..columns.len()).any(|at| {
            columns[at] == Some(Column::Answers) && !self.is_stray(at, columns)
                || columns[at] == Some(Column::Listing(Force::Permit))
                    && self.holds_marks(at)
                    && self.down(at, |_| true) > 0.0
        });
        for (at, column) in columns.iter_mut().enumerate() {
            if is_answered
                && *column == Some(Column::Listing(Force::Permit))
                && !self.holds_marks(at)
            {
                *column = Some(Column::Labels(if self.holds_roles(at) {
                    Axis::Role
                } else {
                    Axis::Action
                }));
            }
        }
    }

    /// A column of marks whose header names no role, in a table that has a column of roles and one of grants.
    fn is_stray(&self, at: usize, columns: &[Option<Column>]) -> bool {
        columns.contains(&Some(Column::Labels(Axis::Role)))
            && self.holds_marks(at)
            && (self.names.contains(&Some(ColumnName::Resource))
                || columns
                    .iter()
                    .filter(|column| **column == Some(Column::Answers))
                    .count()
                    == 1)
            && !deeds::is_plain_action(&self.header[at].text)
    }

    fn by_the_rest(&self, at: usize, columns: &[Option<Column>]) -> Column {
        let has = |axis| columns.contains(&Some(Column::Labels(axis)));
        let answering: Vec<usize> = (0..columns.len())
            .filter(|&other| columns[other] == Some(Column::Answers))
            .collect();
        let headers = || {
            answering
                .iter()
                .map(|&other| self.header[other].text.as_str())
        };
        let cells_act = answering
            .iter()
            .any(|&other| self.down(other, deeds::is_plain_action) > 0.0);
        let cells_name_things = answering.iter().any(|&other| {
            self.down(other, |text| {
                deeds::read(text)
                    .is_some_and(|deeds| deeds.iter().all(|deed| !deed.objects.is_empty()))
            }) > 0.5
        });
        let header = &self.header[at].text;
        let has_labels = columns[..at]
            .iter()
            .any(|column| matches!(column, Some(Column::Labels(_))));
        let roles_across = share(headers(), deeds::names_role);
        let actions_have_objects = has(Axis::Action) && !self.has_bare_actions(columns)
            || has(Axis::Role) && headers().any(names_thing_acted_on);
        let things_across = !answering.is_empty()
            && roles_across < 0.3
            && share(headers(), deeds::is_plain_action) < 0.5;
        let follows_answers = answering.iter().any(|&other| other < at);
        let is_resource_elsewhere = actions_have_objects || things_across || follows_answers;
        let is_topic = self.names[at] == Some(ColumnName::Topic);
        let is_last_label = columns.get(at + 1).is_none_or(|next| {
            matches!(
                next,
                Some(Column::Answers | Column::Listing(_) | Column::Limits)
            )
        });
        // "Read | Admin | Owner" are levels of access, though some are roles elsewhere.
        let holds_levels = has(Axis::Role)
            && !has(Axis::Action)
            && !has(Axis::Resource)
            && self.holds_roles(at)
            && self.down(at, |text| {
                cell::is_answer(text, self.legend) || deeds::is_plain_action(text)
            }) > 0.0;
        if has_labels
            && self.names[at].is_none()
            && (deeds::is_plain_action(header)
                || deeds::names_role(header) && !has(Axis::Role)
                || holds_levels)
        {
            Column::Answers
        } else if !has(Axis::Role)
            && (self.down(at, deeds::names_role) > roles_across.max(0.3)
                || self.names[at] == Some(ColumnName::Person) && roles_across == 0.0)
        {
            Column::Labels(Axis::Role)
        } else if self.names[at] == Some(ColumnName::Person) && has(Axis::Role) {
            Column::Limits
        } else if !has(Axis::Action)
            && !cells_act
            && self.down(at, deeds::is_plain_action) >= 0.4
            && (!has_labels || at < 2)
        {
            Column::Labels(Axis::Action)
        } else if is_topic
            && (cells_name_things
                || has(Axis::Resource)
                || !is_last_label && !self.has_bare_actions(columns))
        {
            Column::Labels(Axis::Topic)
        } else if has(Axis::Resource) || has_labels && !is_topic && is_resource_elsewhere {
            Column::Limits
        } else {
            Column::Labels(Axis::Resource)
        }
    }

    fn has_bare_actions(&self, columns: &[Option<Column>]) -> bool {
        let actions = columns
            .iter()
            .position(|column| *column == Some(Column::Labels(Axis::Action)));
        actions.is_some_and(|at| self.down(at, names_thing_acted_on) < 0.5)
    }

    /// Beside whole rules, a lone column of marks limits them. With no answers at all, the actions are what is granted.
    fn settle_answers(&self, columns: &mut [Column]) {
        let has = |columns: &[Column], axis| columns.contains(&Column::Labels(axis));
        let answering: Vec<usize> = (0..columns.len())
            .filter(|&at| columns[at] == Column::Answers)
            .collect();
        let lists = columns
            .iter()
            .any(|column| matches!(column, Column::Listing(_)));
        let acts_across = share(
            answering.iter().map(|&at| self.header[at].text.as_str()),
            deeds::is_plain_action,
        ) >= 0.5;
        let is_whole = has(columns, Axis::Role)
            && has(columns, Axis::Action)
            && (has(columns, Axis::Resource) || answering.len() == 1);
        let headers = Vec::from_iter(answering.iter().map(|&at| self.header[at].text.as_str()));
        let are_states = (self.role_above || has(columns, Axis::Role)) && name_states(&headers);
        for &at in &answering {
            let header = &self.header[at].text;
            let is_property = names_property(header) && !are_states;
            let is_odd = acts_across
                && has(columns, Axis::Role)
                && deeds::read(header).is_none()
                && !deeds::phrases(header).iter().all(|phrase| phrase.plural);
            let is_blank = self.down(at, |_| true) == 0.0 && header.is_empty();
            let is_limit = is_whole || lists || is_odd || is_property;
            if is_blank
                || is_limit
                    && !deeds::is_plain_action(header)
                    && (has(columns, Axis::Role) || !deeds::names_role(header))
            {
                columns[at] = Column::Limits;
            }
        }
        let has_no_role = !has(columns, Axis::Role) && !self.names_whom;
        if lists || columns.contains(&Column::Answers) {
            return;
        }
        let describes = |at: &usize| {
            let grants = |text: &str| {
                deeds::read(text)
                    .is_some_and(|deeds| deeds.iter().any(|deed| deed.has_modal || deed.only))
            };
            self.names[*at] == Some(ColumnName::Description) && self.down(*at, grants) >= 0.5
        };
        let actions = columns
            .iter()
            .position(|column| *column == Column::Labels(Axis::Action));
        if let Some(at) = actions
            .or_else(|| (0..columns.len()).find(describes))
            .filter(|_| !has_no_role)
        {
            columns[at] = Column::Listing(Force::Permit);
        }
    }
}

/// "Delete records" and "Cannot view" are actions, whatever their first and last words.
fn name_of(header: &str) -> Option<ColumnName> {
    ColumnName::exactly(header)
        .or(ColumnName::of(header).filter(|_| !deeds::is_plain_action(header)))
}

fn names_of(header: &[Cell]) -> Vec<Option<ColumnName>> {
    let place = |name: &str| {
        header
            .iter()
            .position(|cell| cell.text.eq_ignore_ascii_case(name))
    };
    let mut names: Vec<_> = header.iter().map(|cell| name_of(&cell.text)).collect();
    if let Some((yes, no)) = place("yes").zip(place("no")) {
        names[yes] = Some(ColumnName::Permitted);
        names[no] = Some(ColumnName::Prohibited);
    }
    names
}

/// "Billable", "Audited"
fn names_property(header: &str) -> bool {
    lexicon::words(header).last().is_some_and(|last| {
        !lexicon::is_noun(&lexicon::singular(last))
            && ["able", "ible", "ed"]
                .iter()
                .any(|ending| last.ends_with(ending))
    })
}

/// "Private | Shared": adjectives side by side are alternatives, though one could name a role and another a property.
fn name_states(headers: &[&str]) -> bool {
    let is_state = |header: &&str| {
        !deeds::is_plain_action(header)
            && (names_property(header) || lexicon::is_adjective(&header.to_lowercase()))
    };
    headers.len() > 1
        && headers.iter().all(is_state)
        && !headers.iter().copied().all(names_property)
}

fn is_whole_action(label: &str) -> bool {
    deeds::is_plain_action(label) && names_thing_acted_on(label)
}

fn names_thing_acted_on(label: &str) -> bool {
    deeds::read(label).is_some_and(|deeds| deeds.iter().any(|deed| !deed.objects.is_empty()))
}

/// "Invoices | Invoices | Payroll | Payroll" over "View | Edit | View | Edit"
fn has_second_header(table: &Table, legend: &Legend) -> bool {
    let Some(row) = table.rows.first().filter(|_| table.header.len() > 2) else {
        return false;
    };
    let is_grouped = table.header[1..].windows(2).any(|pair| {
        !pair[0].text.is_empty() && (pair[1].text.is_empty() || pair[0].text == pair[1].text)
    });
    let corner = &row[0].text;
    // "Grant | Grant | Grant | Terms" over "Role | Action | Resource | End date"
    let names_columns = table.header[0].text == table.header[1].text
        && row[..2]
            .iter()
            .all(|cell| ColumnName::exactly(&cell.text).is_some());
    let is_corner = corner.is_empty()
        || *corner == table.header[0].text
        || table.header[0].text.is_empty() && ColumnName::of(corner).is_some()
        || names_columns;
    let has_names = row[1..].iter().all(|cell| {
        cell.text.is_empty()
            || names_columns && ColumnName::of(&cell.text).is_some()
            || cell::mark(&cell.text).is_none_or(|mark| mark == Mark::Full)
                && (cell.text.len() > 1 || legend.meaning(&cell.text).is_none())
    });
    (is_grouped || names_columns) && is_corner && has_names && band(row).is_none()
}

impl Layout {
    /// `role_above` says whether a heading names the table's role.
    pub fn of(table: &Table, legend: &Legend, role_above: bool) -> Self {
        let mut levels = vec![table.header.clone()];
        if has_second_header(table, legend) {
            let (mut top, mut second) = (table.header.clone(), table.rows[0].clone());
            for at in 0..top.len() {
                if second[at].text.is_empty() || second[at].text == top[at].text {
                    second[at] = std::mem::take(&mut top[at]);
                } else if top[at].text.is_empty() && at > 1 {
                    top[at] = top[at - 1].clone();
                }
            }
            levels = vec![top, second];
        }
        let (first_row, header) = (levels.len() - 1, &levels[levels.len() - 1]);
        let rows = table.rows[first_row..].iter().map(Vec::as_slice);
        let survey = Survey {
            names: names_of(header),
            header,
            rows: rows
                .filter(|row| band(row).is_none())
                .take(SAMPLE)
                .collect(),
            legend,
            role_above,
            names_whom: role_above && legend.tone != Tone::Silent,
        };
        let columns = survey.columns();
        let answering: Vec<usize> = (0..columns.len())
            .filter(|&at| columns[at] == Column::Answers)
            .collect();
        let mut taken: Vec<Axis> = columns
            .iter()
            .filter_map(|column| {
                if let Column::Labels(axis) = column {
                    Some(*axis)
                } else {
                    None
                }
            })
            .collect();
        let cells_act = answering
            .iter()
            .any(|&at| survey.down(at, deeds::is_plain_action) > 0.0);
        let cells_name_roles =
            !answering.is_empty() && answering.iter().all(|&at| survey.holds_roles(at));
        let speaks_of_roles = legend
            .captions
            .iter()
            .chain([&header[0].text])
            .any(|caption| {
                tone(caption) != Tone::Silent
                    || lexicon::words(caption)
                        .iter()
                        .any(|word| lexicon::singular(word) == "role")
            });
        let seeks_role = !role_above
            && !cells_name_roles
            && (speaks_of_roles || cells_act || taken.contains(&Axis::Action));
        let mut axes = Vec::new();
        for (depth, level) in levels.iter().enumerate().rev() {
            let labels: Vec<&str> = answering
                .iter()
                .map(|&at| level[at].text.as_str())
                .collect();
            let roles_higher = levels[..depth].iter().any(|top| {
                share(
                    answering.iter().map(|&at| top[at].text.as_str()),
                    deeds::names_role,
                ) >= 0.5
            });
            let axis = if (role_above || taken.contains(&Axis::Role)) && name_states(&labels) {
                Axis::Circumstance
            } else {
                axis_across(&labels, &taken, cells_act, seeks_role && !roles_higher)
            };
            taken.push(axis);
            axes.insert(0, axis);
        }
        Self {
            columns,
            headers: axes.into_iter().zip(levels).collect(),
            first_row,
        }
    }

    pub fn header(&self, column: usize) -> &Cell {
        &self.headers[self.headers.len() - 1].1[column]
    }

    /// The names over groups of columns that are no answers, which label nothing.
    pub fn idle_groups(&self) -> impl Iterator<Item = &str> {
        let upper = self.headers[..self.headers.len() - 1].iter();
        let cells = upper.flat_map(|(_, level)| level.iter().zip(&self.columns));
        cells
            .filter(|(_, column)| **column != Column::Answers)
            .map(|(cell, _)| cell.text.as_str())
    }

    /// The names of the columns of answers, if they are circumstances such as "Private | Shared".
    pub fn states(&self) -> Vec<&str> {
        let (axis, level) = &self.headers[self.headers.len() - 1];
        let cells = level.iter().zip(&self.columns);
        cells
            .filter(|(_, column)| **column == Column::Answers && *axis == Axis::Circumstance)
            .map(|(cell, _)| cell.text.as_str())
            .collect()
    }

    pub fn lists_bans(&self) -> bool {
        self.columns.contains(&Column::Listing(Force::Deny))
    }

    pub fn has(&self, axis: Axis) -> bool {
        let across = self.columns.contains(&Column::Answers)
            && self.headers.iter().any(|(own, _)| *own == axis);
        across || self.columns.contains(&Column::Labels(axis))
    }
}

fn axis_across(labels: &[&str], taken: &[Axis], cells_act: bool, seeks_role: bool) -> Axis {
    let of_labels = |test: fn(&str) -> bool| share(labels.iter().copied(), test);
    let is_free = |axis| !taken.contains(&axis);
    let roles = of_labels(deeds::names_role);
    let plain_actions = of_labels(deeds::is_plain_action);
    // Beside "View logs", "Change logs" is an action too.
    let acts = plain_actions >= 0.4
        || plain_actions > 0.0 && of_labels(|label| deeds::read(label).is_some()) == 1.0
        || of_labels(|label| !label.contains(' ') && lexicon::is_verb(&label.to_lowercase())) > 0.9;
    let are_things = of_labels(|label| {
        let last = lexicon::words(label).pop().unwrap_or_default();
        !lexicon::is_adjective(&last)
            && !deeds::is_plain_action(label)
            && !list("limiting-topics").has(&last)
    });
    if of_labels(|label| ColumnName::exactly(label).is_none()) == 0.0
        && labels.iter().all(|label| *label == labels[0])
    {
        Axis::Topic
    } else if is_free(Axis::Role) && roles >= 0.5 {
        Axis::Role
    } else if is_free(Axis::Action) && acts && (!cells_act || of_labels(is_whole_action) == 1.0) {
        Axis::Action
    } else if is_free(Axis::Role) && seeks_role {
        Axis::Role
    } else if is_free(Axis::Resource) && are_things >= 0.5 {
        Axis::Resource
    } else if !is_free(Axis::Role) && roles >= 0.5 {
        // "Clinical staff" over "Nurse | Doctor"
        Axis::Topic
    } else {
        Axis::Circumstance
    }
}
