//! From a table's cells, with the labels of their rows and columns, to statements.

use super::cell::{self, Entry, Mark, Marks};
use super::layout::{Axis, Column, Layout, SAMPLE, band};
use super::legend::{Legend, Tone, tone};
use super::place::Place;
use super::uncertainty::{Uncertainty, is_demand, is_lapsed, is_limiting_topic};
use super::{caption, deeds, limits};
use crate::document::{Caveat, Cell, ColumnName, Table};
use crate::extract::{Doubt, Extracted, Force, Qualifier, Reference, Statement, forbids};
use crate::lexicon::{self, list};
use crate::policy::Condition;

struct Reader<'a> {
    layout: Layout,
    legend: &'a Legend<'a>,
    marks: Marks<'a>,
    /// With ditto marks and labels that are left out filled in.
    rows: &'a [Vec<Cell>],
    /// What the caption says of every cell.
    whole: Place,
    /// The rows, such as "Max amount", that limit the column above and below them.
    limiting_rows: Vec<usize>,
    /// What the columns are kinds of: "group" for "Private | Shared".
    setting: Option<&'a str>,
}

/// What each row says.
pub fn read(table: &Table, legend: &Legend) -> Vec<Extracted> {
    let role = legend
        .captions
        .iter()
        .find_map(|caption| caption::role(caption));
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
        resources: legend.things.clone(),
        is_tables: true,
        topic: legend.topic.clone(),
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
            && cell::mark(&name).is_none()
            && !list("effect-columns").has(&name)
            && (ColumnName::of(&name).is_none()
                || ["task", "activity", "function"].contains(&name.as_str()))
    };
    if legend.tone != Tone::Grants && layout.columns.iter().enumerate().any(lists_work) {
        whole.limits.uncertainties.push(Uncertainty::Describes);
    }
    let mut reader = Reader {
        marks: Marks::of(legend, &answers, tone),
        setting: legend.key.setting(&layout.states()),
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
        // "Action | Allowed | Not allowed" forbids even if it does not say whom.
        let names_roles = self.layout.has(Axis::Role)
            || !self.whole.subjects.is_empty()
            || self.lists_roles()
            || self.layout.lists_bans() && self.layout.has(Axis::Action);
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
                for statement in &mut found.statements {
                    self.limit_by_remarks(statement);
                    self.hold_by_title(statement);
                }
            } else {
                self.report_marks(row, found);
            }
            let forbidding = found
                .statements
                .iter()
                .any(|statement| statement.force == Force::Deny);
            found.loses_prohibition |= row
                .iter()
                .any(|cell| cell.caveat == Some(Caveat::Unreadable))
                && found.has_cue;
            found.loses_prohibition |= (0..row.len()).any(|at| self.loses(row, at, forbidding));
        }
        found
    }

    /// A row of marks that are for nobody is unread. Beside an action, or under a caption about access, it may forbid.
    fn report_marks(&self, row: &[Cell], found: &mut Extracted) {
        let is_about_access = self.layout.has(Axis::Action) || self.legend.tone != Tone::Silent;
        for (cell, column) in row.iter().zip(&self.layout.columns) {
            let text = cell.text.as_str();
            let is_marked = match column {
                Column::Labels(_) => false,
                Column::Limits => cell::mark(text).is_some() && !text.contains(char::is_numeric),
                Column::Answers | Column::Listing(_) => cell::is_answer(text, self.legend),
            };
            if is_marked && cell::mark(text) != Some(Mark::Nothing) {
                let denies = |entry: &Entry| entry.force == Force::Deny;
                let is_inverted = self.whole.inverted || *column == Column::Listing(Force::Deny);
                found.has_cue = true;
                found.loses_prohibition |=
                    is_inverted || is_about_access && self.marks.read(text).iter().any(denies);
            }
        }
    }

    /// Whether a cell forbids what no statement does. `forbidding` says that its row gave some prohibition.
    fn loses(&self, row: &[Cell], at: usize, forbidding: bool) -> bool {
        let (name, text) = (&self.layout.header(at).text, &row[at].text);
        if self.layout.columns[at] != Column::Limits {
            return !forbidding && forbids(text);
        }
        // "Restrictions: Delete charts"
        let is_restricted = tone(name) == Tone::Doubtful && deeds::is_plain_action(text);
        let is_read = forbidding && (cell::mark(text).is_some() || deeds::bans(text).is_some());
        (forbids(text) || is_restricted) && !is_read && !limits::sets_no_limit(name, text)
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
        let says_more = is_limiting_topic(&title.text)
            || tone(&title.text) == Tone::Forbids
            || cell::mark(&title.text) == Some(Mark::Permit);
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
        let is_own_kind = tone(name) == Tone::Forbids
            || cell::mark(name).is_some() && axis != Axis::Role
            || is_limiting_topic(name) && axis != Axis::Circumstance;
        place.label(if is_own_kind { Axis::Topic } else { axis }, title);
        place.owns_objects = axis == Axis::Resource && !is_own_kind;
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
        let demands = is_demand(label)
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
                    self.heed_header(at, &mut place);
                }
                Column::Limits if self.is_whole_ban(row, at) => {}
                Column::Limits if self.lacks_amount(row, at) => {
                    place.limits.hold(&header.text, &row[at].text)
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
                Column::Listing(force) => self.listing(force, row, at, &mut place),
                Column::Limits => match deeds::bans(&cell.text) {
                    Some(bans) => bans.into_iter().map(Entry::doing).collect(),
                    None => continue,
                },
                Column::Labels(_) => continue,
            };
            let is_worded = cell::mark(&cell.text).is_none();
            found.has_cue |= is_worded;
            found.loses_prohibition |= is_worded
                && entries.is_empty()
                && self.layout.columns[at] == Column::Listing(Force::Deny);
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

    /// "Requested access" and "Excluded roles" hold what their columns list.
    fn heed_header(&self, at: usize, place: &mut Place) {
        let header = self.layout.header(at);
        place.limits.add_marks_of(header);
        let is_doubtful = is_lapsed(&header.text) || tone(&header.text) == Tone::Doubtful;
        let doubt = is_doubtful.then(|| Uncertainty::Group(header.text.clone()));
        place.limits.uncertainties.extend(doubt);
    }

    /// "No export" beside "View charts" is a prohibition, and takes nothing from the permit.
    fn is_whole_ban(&self, row: &[Cell], at: usize) -> bool {
        let others = || {
            let cells = row.iter().enumerate().filter(|(other, _)| *other != at);
            cells
                .map(|(_, cell)| cell)
                .chain(self.layout.headers.iter().flat_map(|(_, level)| level))
        };
        let is_other_act = |verb: &String| {
            list("table-actions").has(verb)
                && !list("opening-actions").has(verb)
                && others().all(|cell| !cell.text.to_lowercase().contains(verb))
        };
        deeds::bans(&row[at].text)
            .is_some_and(|bans| bans.iter().flat_map(|ban| &ban.verbs).all(is_other_act))
    }

    /// A dash where other roles have a limit for the same action may as well mean no authority as no limit.
    fn lacks_amount(&self, row: &[Cell], at: usize) -> bool {
        let does_same = |other: &&Vec<Cell>| {
            let mut cells = self.layout.columns.iter().zip(row.iter().zip(*other));
            cells.all(|(column, (own, other))| {
                let names_act = matches!(
                    column,
                    Column::Labels(Axis::Action | Axis::Resource) | Column::Listing(_)
                );
                !names_act || own.text == other.text
            })
        };
        let has_figure = |other: &Vec<Cell>| other[at].text.contains(char::is_numeric);
        ColumnName::of(&self.layout.header(at).text) == Some(ColumnName::Maximum)
            && !row[at].text.is_empty()
            && cell::mark(&row[at].text) == Some(Mark::Nothing)
            && self
                .rows
                .iter()
                .take(SAMPLE)
                .filter(does_same)
                .any(has_figure)
    }

    fn answer(&self, at: usize, cell: &Cell, place: &mut Place) -> Vec<Entry> {
        for (depth, (axis, level)) in self.layout.headers.iter().enumerate() {
            let header = &level[at];
            match self.setting.filter(|_| depth == self.layout.first_row) {
                Some(noun) => {
                    place.limits.add_marks_of(header);
                    let setting = format!("{} {noun}", header.text.to_lowercase());
                    place.setting = Some((setting, Condition::named(&header.text)));
                }
                None => place.label(*axis, header),
            }
        }
        let limiting = self
            .limiting_rows
            .iter()
            .map(|&row| (self.rows[row][0].text.as_str(), &self.rows[row][at]));
        place.limits.add_cells(&limiting.collect::<Vec<_>>());
        let mut entries = self.entries(at, cell, place);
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
            let is_task = place.deeds.iter().any(|deed| !deed.verbs.is_empty());
            let is_share = is_task && self.marks.may_name_share(&cell.text);
            (place.limits.uncertainties).extend(is_share.then_some(Uncertainty::AmbiguousMark));
        }
        entries
    }

    fn listing(&self, force: Force, row: &[Cell], at: usize, place: &mut Place) -> Vec<Entry> {
        let (cell, name) = (&row[at], &self.layout.header(at).text);
        self.heed_header(at, place);
        let words = lexicon::words(name);
        if words.len() == 2 && list("limiting-topics").has(&words[0]) {
            place.limits.when(Condition::named(name));
        }
        let lists_bans = self.layout.lists_bans();
        // A cross under Prohibited is a tick, unless the row is ticked under Permitted.
        let is_ticked = row
            .iter()
            .any(|cell| cell::mark(&cell.text) == Some(Mark::Permit));
        if force == Force::Deny && cell.text == "✗" && !is_ticked {
            return vec![Entry::of(Force::Deny)];
        }
        // "None" under Prohibited forbids nothing, and under Permitted beside it permits nothing.
        if cell::mark(&cell.text) == Some(Mark::Deny)
            && (force == Force::Deny || lists_bans && cell.text.eq_ignore_ascii_case("none"))
        {
            return Vec::new();
        }
        place.inverted = force == Force::Deny || place.inverted && !lists_bans;
        let mut entries = self.entries(at, cell, place);
        // A list that is not understood must not become a ban on everything.
        entries.retain(|entry| {
            force == Force::Permit
                || entry.uncertainty != Some(Uncertainty::UnknownCell)
                || !entry.deed.verbs.is_empty()
                || !place.resources.is_empty()
        });
        entries
    }

    fn entries(&self, at: usize, cell: &Cell, place: &mut Place) -> Vec<Entry> {
        let awaits_note = list("cells-that-await-a-note").has(&cell.text.to_lowercase());
        if awaits_note && !cell.notes.is_empty() {
            return vec![Entry::of(Force::Permit)];
        }
        self.named(at, cell, place)
            .unwrap_or_else(|| self.marks.read(&cell.text))
    }

    /// A cell that names the roles, or the things, that its labels lack.
    fn named(&self, at: usize, cell: &Cell, place: &mut Place) -> Option<Vec<Entry>> {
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
        let header = lexicon::words(&self.layout.header(at).text);
        let is_resource = |noun: &str| list("columns").value(noun) == Some("resource");
        // "No access to", "Denied resources"
        let lists_things = matches!(self.layout.columns[at], Column::Listing(_))
            && header
                .last()
                .is_some_and(|last| last == "to" || is_resource(&lexicon::singular(last)));
        let are_things = lists_things
            || deeds::phrases(text)
                .iter()
                .all(|thing| thing.plural || is_resource(thing.head()));
        // Under "Who can edit", "HR" is a role.
        let asks_who = self
            .layout
            .header(at)
            .text
            .to_lowercase()
            .starts_with("who ")
            && !text.contains(char::is_lowercase);
        if !self.layout.has(Axis::Role) && (asks_who || deeds::names_role(text)) {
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

    /// Under "Requests" a permit is in doubt, unless requests are what the table is about.
    fn hold_by_title(&self, statement: &mut Statement) {
        let names_thing = statement.resources[0].reference != Reference::Unstated;
        if let Some((word, title)) = &self.legend.unsettled
            && names_thing
            && !self.mentions(word)
        {
            let doubt = Uncertainty::Title(title.clone());
            statement.doubts.insert(Doubt::Layout(doubt.to_string()));
        }
    }

    fn mentions(&self, verb: &str) -> bool {
        let levels = self.layout.headers.iter().map(|(_, level)| level);
        let mut cells = levels.chain(self.rows.iter().take(100)).flatten();
        cells.any(|cell| cell.text.to_lowercase().contains(verb))
    }
}
