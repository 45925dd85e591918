//! From a table's cells, with the labels of their rows and columns, to statements.

use super::cell::{self, Entry, Mark, Marks};
use super::deeds;
use super::layout::{Axis, Column, Layout, band};
use super::legend::{Legend, Tone, tone};
use super::place::Place;
use super::uncertainty::{Uncertainty, is_limiting_topic};
use crate::document::{Caveat, Cell, ColumnName, Table};
use crate::extract::{Extracted, Force, Phrase, Qualifier, Statement, forbids};
use crate::lexicon::{self, list};
use crate::policy::Condition;

struct Reader<'a> {
    layout: Layout,
    legend: &'a Legend,
    marks: Marks<'a>,
    /// With ditto marks and labels that are left out filled in.
    rows: &'a [Vec<Cell>],
    /// What the caption says of every cell.
    whole: Place,
    /// The rows, such as "Max amount", that limit the column above and below them.
    limiting_rows: Vec<usize>,
}

/// What each row says.
pub fn read(table: &Table, legend: &Legend) -> Vec<Extracted> {
    let role = legend.captions.iter().find_map(|caption| role_in(caption));
    let layout = Layout::of(table, legend, role.is_some());
    let rows = filled_in(table, &layout);
    let is_answer = |column: &Column| matches!(column, Column::Answers | Column::Listing(_));
    let answers = rows[layout.first_row..]
        .iter()
        .filter(|row| band(row).is_none())
        .flat_map(|row| row.iter().zip(&layout.columns));
    let mut answers: Vec<&str> = answers
        .filter(|(_, column)| is_answer(column))
        .map(|(cell, _)| cell.text.as_str())
        .collect();
    answers.sort_unstable();
    answers.dedup();
    let names_access = layout
        .columns
        .iter()
        .any(|column| matches!(column, Column::Listing(_)))
        || tone(&layout.header(0).text) == Tone::Grants
        || legend
            .captions
            .iter()
            .any(|caption| caption.to_lowercase().contains("roles"));
    let tone = match (legend.tone, tone(&layout.header(0).text)) {
        (_, Tone::Forbids) if !matches!(layout.columns[0], Column::Listing(_)) => Tone::Forbids,
        (Tone::Silent, _) if names_access => Tone::Grants,
        (tone, _) => tone,
    };
    let mut whole = Place {
        subjects: role.unwrap_or_default(),
        resources: legend.resources(),
        inverted: tone == Tone::Forbids,
        ..Place::default()
    };
    whole
        .limits
        .uncertainties
        .extend((tone == Tone::Doubtful).then_some(Uncertainty::DoubtfulCaption));
    let may_limit = |group: &&str| forbids(group) || is_limiting_topic(group);
    let groups = layout.idle_groups().filter(may_limit);
    (whole.limits.uncertainties).extend(groups.map(|group| Uncertainty::Group(group.into())));
    let lists_work = |(at, column): (usize, &Column)| {
        let name = lexicon::singular(&layout.header(at).text.to_lowercase());
        *column == Column::Listing(Force::Permit)
            && (ColumnName::of(&name).is_none()
                || ["task", "activity", "function"].contains(&name.as_str()))
    };
    if legend.tone != Tone::Grants && layout.columns.iter().enumerate().any(lists_work) {
        whole.limits.uncertainties.push(Uncertainty::Describes);
    }
    let mut reader = Reader {
        marks: Marks::of(legend, &answers, tone),
        layout,
        legend,
        rows: &rows,
        whole,
        limiting_rows: Vec::new(),
    };
    reader.limiting_rows = (0..rows.len())
        .filter(|&row| reader.limits_columns(&rows[row]))
        .collect();
    reader.read()
}

/// The role of a table that has none of its own: "Group owner", "Clerks may:".
fn role_in(caption: &str) -> Option<Vec<Phrase>> {
    // A heading in reStructuredText may keep its underline.
    let caption = caption.trim_end_matches(['^', '~', ' ']);
    let words: Vec<&str> = caption.trim_end_matches([':', '.']).split(' ').collect();
    let ends = |word: &&str| {
        let word = word.to_lowercase();
        list("modals").has(&word)
            || ["permissions", "rights", "access", "role", "have", "has"].contains(&word.as_str())
    };
    let name = words[..words.iter().position(ends).unwrap_or(words.len())].join(" ");
    let is_name =
        name.split(' ').count() <= 4 && !list("prepositions").occurs_in(&lexicon::words(&name));
    let is_general = ["user", "each", "what", "which", "who"]
        .iter()
        .any(|word| name.to_lowercase().starts_with(word));
    (is_name && !is_general && deeds::names_role(&name)).then(|| deeds::phrases(&name))
}

fn filled_in(table: &Table, layout: &Layout) -> Vec<Vec<Cell>> {
    let is_label = |at: usize| matches!(layout.columns[at], Column::Labels(_));
    let mut rows = table.rows.clone();
    for row in layout.first_row + 1..rows.len() {
        if band(&rows[row]).is_some() || band(&rows[row - 1]).is_some() {
            continue;
        }
        for at in 0..layout.columns.len() {
            let cells = &rows[row];
            // A label that heads a group of rows is often written only in the first.
            let is_left_out = cells[at].text.is_empty()
                && is_label(at)
                && (0..at).all(|left| table.rows[row][left].text.is_empty() || !is_label(left))
                && (at + 1..cells.len())
                    .any(|right| is_label(right) && !cells[right].text.is_empty());
            if is_left_out || list("ditto-cells").has(&cells[at].text.to_lowercase()) {
                let caveat = cells[at].caveat.or(rows[row - 1][at].caveat);
                let notes = [&cells[at].notes[..], &rows[row - 1][at].notes].concat();
                rows[row][at] = Cell {
                    caveat,
                    notes,
                    ..rows[row - 1][at].clone()
                };
            }
        }
    }
    rows
}

impl Reader<'_> {
    fn read(&self) -> Vec<Extracted> {
        let names_roles =
            self.layout.has(Axis::Role) || !self.whole.subjects.is_empty() || self.lists_roles();
        let band_axis = self.band_axis();
        let (mut found, mut place) = (
            vec![Extracted::default(); self.rows.len()],
            self.whole.clone(),
        );
        for (at, row) in self.rows.iter().enumerate().skip(self.layout.first_row) {
            if let Some(title) = self.band(row) {
                place = self.under_band(title, band_axis);
                continue;
            }
            if self.limiting_rows.contains(&at) {
                continue;
            }
            let found = &mut found[at];
            if names_roles || band_axis == Axis::Role {
                self.read_row(row, &place, found);
                found.has_cue |= !found.statements.is_empty();
                found
                    .statements
                    .iter_mut()
                    .for_each(|statement| self.limit_by_remarks(statement));
            }
            let forbidding = found
                .statements
                .iter()
                .any(|statement| statement.force == Force::Deny);
            found.loses_prohibition |= row
                .iter()
                .any(|cell| cell.caveat == Some(Caveat::Unreadable))
                && found.has_cue;
            let mut cells = row.iter().zip(&self.layout.columns);
            found.loses_prohibition |= cells.any(|(cell, column)| {
                forbids(&cell.text)
                    && (!forbidding || *column == Column::Limits)
                    && cell::mark(&cell.text).is_none_or(|_| !forbidding)
            });
        }
        found
    }

    /// Whether the cells, and not the labels, say who.
    fn lists_roles(&self) -> bool {
        let mut cells = self
            .rows
            .iter()
            .flat_map(|row| row.iter().zip(&self.layout.columns));
        cells.any(|(cell, column)| {
            matches!(column, Column::Answers | Column::Listing(_)) && deeds::names_role(&cell.text)
        })
    }

    /// A row with a label and no marks may just as well grant nothing to anyone.
    fn band<'r>(&self, row: &'r [Cell]) -> Option<&'r Cell> {
        let title = band(row)?;
        let is_merged = row.iter().filter(|cell| !cell.text.is_empty()).count() > 1;
        let at = row.iter().position(|cell| !cell.text.is_empty())?;
        let is_label = match self.layout.columns[at] {
            Column::Labels(Axis::Role) => deeds::names_role(&title.text),
            Column::Labels(Axis::Action) => deeds::is_plain_action(&title.text),
            Column::Labels(Axis::Resource) => true,
            _ => at > 0,
        };
        let says_more = is_limiting_topic(&title.text) || tone(&title.text) == Tone::Forbids;
        (is_merged
            || title.emphasised
            || says_more && !deeds::is_plain_action(&title.text)
            || !is_label)
            .then_some(title)
    }

    /// A band names what its rows lack, tells apart rows that repeat, or is a mere topic.
    fn band_axis(&self) -> Axis {
        let (bands, rows): (Vec<&Vec<Cell>>, Vec<&Vec<Cell>>) = self.rows[self.layout.first_row..]
            .iter()
            .partition(|row| self.band(row).is_some());
        let titles = || {
            bands
                .iter()
                .filter_map(|row| band(row))
                .map(|title| title.text.as_str())
        };
        let labelling: Vec<usize> = (0..self.layout.columns.len())
            .filter(|&at| matches!(self.layout.columns[at], Column::Labels(_)))
            .collect();
        let labels: std::collections::HashSet<Vec<&str>> = rows
            .iter()
            .map(|row| labelling.iter().map(|&at| row[at].text.as_str()).collect())
            .collect();
        let is_bare = |cell: &Cell| {
            deeds::read(&cell.text)
                .is_some_and(|deeds| deeds.iter().all(|deed| deed.objects.is_empty()))
        };
        let lacks_things = || {
            let mut cells = rows
                .iter()
                .copied()
                .chain(self.layout.headers.iter().map(|(_, level)| level))
                .flatten();
            cells.any(|cell| deeds::is_plain_action(&cell.text) && is_bare(cell))
        };
        if bands.is_empty() {
            Axis::Topic
        } else if !self.layout.has(Axis::Role) && titles().all(deeds::names_role) {
            Axis::Role
        } else if !self.layout.has(Axis::Resource) && lacks_things() {
            Axis::Resource
        } else if labels.len() < rows.len()
            || self.layout.columns.contains(&Column::Labels(Axis::Role))
                && !titles().all(deeds::names_role)
        {
            Axis::Circumstance
        } else {
            Axis::Topic
        }
    }

    fn under_band(&self, title: &Cell, axis: Axis) -> Place {
        let mut place = self.whole.clone();
        let name = title.text.as_str();
        let is_own_kind =
            tone(name) == Tone::Forbids || is_limiting_topic(name) && axis != Axis::Circumstance;
        place.label(if is_own_kind { Axis::Topic } else { axis }, title);
        place.owns_objects = axis == Axis::Resource;
        place
    }

    fn limits_columns(&self, row: &[Cell]) -> bool {
        use ColumnName as Name;
        let label = &row[0].text;
        let limits = matches!(
            Name::exactly(label),
            Some(
                Name::Switch
                    | Name::Veto
                    | Name::Start
                    | Name::End
                    | Name::Maximum
                    | Name::Condition
                    | Name::Exception
            )
        );
        let demands = list("demanding-words").occurs_in(&lexicon::words(label))
            && deeds::read(label).is_none()
            && !label.ends_with("only")
            && !label.contains('(');
        self.layout.columns[0] != Column::Labels(Axis::Role)
            && self.layout.columns.contains(&Column::Answers)
            && (limits || demands)
            && band(row).is_none()
    }

    fn read_row(&self, row: &[Cell], band: &Place, found: &mut Extracted) {
        let (mut place, mut limiting) = (band.clone(), Vec::new());
        for (at, column) in self.layout.columns.iter().enumerate() {
            let header = self.layout.header(at);
            match column {
                Column::Labels(axis) => {
                    place.label(*axis, &row[at]);
                    place.limits.add_marks_of(header);
                }
                Column::Limits => limiting.push((header.text.as_str(), &row[at])),
                Column::Answers | Column::Listing(_) => {}
            }
        }
        place.limits.add_cells(&limiting);
        for (at, cell) in row.iter().enumerate() {
            let mut place = place.clone();
            place.limits.add_marks_of(cell);
            let entries = match self.layout.columns[at] {
                Column::Answers => self.answer(at, cell, &mut place),
                Column::Listing(force) => self.listing(force, at, cell, &mut place),
                Column::Labels(_) | Column::Limits => continue,
            };
            found.has_cue |= cell::mark(&cell.text).is_none();
            if place.names_nobody {
                found.has_cue |= !entries.is_empty();
                found.loses_prohibition |= entries.iter().any(|entry| entry.force == Force::Deny);
            } else {
                found
                    .statements
                    .extend(entries.iter().flat_map(|entry| place.statements(entry)));
            }
        }
        let has_answers = self
            .layout
            .columns
            .iter()
            .any(|column| matches!(column, Column::Answers | Column::Listing(_)));
        found.has_cue |= !has_answers
            && self.layout.has(Axis::Role)
            && (self.layout.has(Axis::Resource) || self.legend.tone != Tone::Silent);
    }

    fn answer(&self, at: usize, cell: &Cell, place: &mut Place) -> Vec<Entry> {
        for (axis, level) in &self.layout.headers {
            place.label(*axis, &level[at]);
        }
        let limiting = self
            .limiting_rows
            .iter()
            .map(|&row| (self.rows[row][0].text.as_str(), &self.rows[row][at]));
        place.limits.add_cells(&limiting.collect::<Vec<_>>());
        let mut entries = self
            .named(cell, place)
            .unwrap_or_else(|| self.marks.read(&cell.text));
        // Where the labels are the actions, a word such as "Space" is no verb.
        let is_doubtful = |entry: &&mut Entry| {
            entry
                .deed
                .verbs
                .iter()
                .any(|verb| !deeds::is_plain_action(verb))
        };
        if self.layout.has(Axis::Action) {
            for entry in entries.iter_mut().filter(is_doubtful) {
                entry.uncertainty = Some(Uncertainty::UnknownCell);
            }
        }
        entries
    }

    fn listing(&self, force: Force, at: usize, cell: &Cell, place: &mut Place) -> Vec<Entry> {
        place.limits.add_marks_of(self.layout.header(at));
        let lists_bans = self.layout.columns.contains(&Column::Listing(Force::Deny));
        // "None" under Prohibited forbids nothing, and under Permitted beside it permits nothing.
        if cell::mark(&cell.text) == Some(Mark::Deny)
            && (force == Force::Deny || lists_bans && cell.text.eq_ignore_ascii_case("none"))
        {
            return Vec::new();
        }
        place.inverted = force == Force::Deny || place.inverted && !lists_bans;
        let mut entries = self
            .named(cell, place)
            .unwrap_or_else(|| self.marks.read(&cell.text));
        // A list that is not understood must not become a ban on everything.
        entries.retain(|entry| {
            force == Force::Permit
                || entry.uncertainty != Some(Uncertainty::UnknownCell)
                || !entry.deed.verbs.is_empty()
                || !place.resources.is_empty()
        });
        entries
    }

    /// A cell that names the roles, or the things, that its labels lack.
    fn named(&self, cell: &Cell, place: &mut Place) -> Option<Vec<Entry>> {
        let text = cell.text.as_str();
        if cell::is_answer(text, self.legend)
            || forbids(text)
            || ["no", "not", "nobody", "nothing"].iter().any(|word| {
                lexicon::words(text)
                    .first()
                    .is_some_and(|first| first == word)
            })
        {
            return None;
        }
        let lacks_things =
            place.resources.is_empty() && place.deeds.iter().all(|deed| deed.objects.is_empty());
        let are_things = deeds::phrases(text)
            .iter()
            .all(|thing| thing.plural || list("columns").value(thing.head()) == Some("resource"));
        if !self.layout.has(Axis::Role) && deeds::names_role(text) {
            place.subjects = deeds::phrases(text);
        } else if lacks_things
            && are_things
            && (deeds::read(text).is_none()
                || !place.deeds.is_empty() && !deeds::is_plain_action(text))
            && !is_limiting_topic(text)
        {
            place.resources = deeds::phrases(text);
        } else {
            return None;
        }
        Some(vec![Entry::of(Force::Permit)])
    }

    /// "Deletion applies to drafts only" limits the actions and roles that it names, or else all.
    fn limit_by_remarks(&self, statement: &mut Statement) {
        for remark in self
            .legend
            .limits
            .iter()
            .filter(|_| statement.force == Force::Permit)
        {
            let words = lexicon::words(remark);
            let acts: Vec<String> = words
                .iter()
                .filter_map(|word| lexicon::base_verb(word).or_else(|| lexicon::act_of(word)))
                .collect();
            let is_in_table =
                |verb: &&String| list("table-actions").has(verb) && self.mentions(verb);
            let named: Vec<&String> = acts.iter().filter(is_in_table).collect();
            if named.is_empty() || named.contains(&&statement.action.verb) {
                statement
                    .qualifiers
                    .push(Qualifier::When(Condition::named(remark)));
            }
        }
    }

    fn mentions(&self, verb: &str) -> bool {
        let levels = self.layout.headers.iter().map(|(_, level)| level);
        let mut cells = levels.chain(self.rows.iter().take(100)).flatten();
        cells.any(|cell| cell.text.to_lowercase().contains(verb))
    }
}
