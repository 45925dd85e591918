//! Tables of sentences. What else a row or its header says stands over its sentences, or limits them.

use super::ColumnName;
use super::parts::{Part, Passage, is_mark, joined};
use crate::document::Caveat;
use crate::document::outline::has_modal;
use crate::document::text::Text;
use crate::lexicon::{self, list};

pub fn is_statement(cell: &Text) -> bool {
    let words = lexicon::words(cell.as_str());
    let lacks_subject = words
        .first()
        .is_some_and(|first| list("modals").has(first) || list("table-actions").has(first));
    let is_long = words.len() >= 12 && cell.as_str().ends_with('.');
    !lacks_subject && (words.len() >= 4 && has_modal(cell.as_str()) || is_long)
}

fn limits(name: Option<ColumnName>) -> bool {
    use ColumnName as Name;
    matches!(
        name,
        Some(Name::Condition | Name::Exception | Name::Remark | Name::Purpose | Name::Maximum)
    )
}

/// `None` for a table of permissions or of data.
pub fn arrange(rows: &[Vec<Text>]) -> Option<Vec<Part>> {
    use ColumnName as Name;
    let header = Some(&rows[0]).filter(|header| !header.iter().any(is_statement));
    let body = &rows[usize::from(header.is_some())..];
    let names: Vec<Option<Name>> = (0..rows[0].len())
        .map(|at| Name::of(header?[at].as_str()))
        .collect();
    let mostly = |at: usize, test: fn(&Text) -> bool| {
        body.iter().filter(|row| test(&row[at])).count() * 2 >= (rows.len() - 1).max(1)
    };
    let mut is_prose: Vec<bool> = (0..names.len())
        .map(|at| mostly(at, is_statement))
        .collect();
    if (0..names.len()).any(|at| is_prose[at] && !limits(names[at])) {
        (0..names.len()).for_each(|at| is_prose[at] &= !limits(names[at]));
    }
    let marked = (0..names.len()).filter(|&at| mostly(at, is_mark)).count();
    let only_limits = (0..names.len())
        .all(|at| !is_prose[at] || limits(names[at]) || names[at] == Some(Name::Description));
    let lists = |at: usize| {
        !is_prose[at]
            && matches!(
                names[at],
                Some(Name::Action | Name::Permitted | Name::Prohibited | Name::Resource)
            )
    };
    let has_rules = marked > 1 || names.contains(&Some(Name::Role)) && (0..names.len()).any(lists);
    let is_matrix = only_limits
        && !is_prose[0]
        && (has_rules
            || (0..names.len()).any(|at| is_prose[at] && limits(names[at])) && names.len() > 2);
    if !is_prose.contains(&true) || is_matrix {
        return None;
    }
    let passages = body
        .iter()
        .flat_map(|row| read_row(row, header, &names, &is_prose));
    Some(
        header
            .cloned()
            .map(Part::Header)
            .into_iter()
            .chain(passages)
            .collect(),
    )
}

/// What a cell beside a sentence does to it.
enum Beside {
    Number,
    Label,
    Note,
    Caveat(Caveat),
    Nothing,
}

fn beside(cell: &Text, at: usize, header: &str, name: Option<ColumnName>) -> Beside {
    use ColumnName as Name;
    let (text, lower) = (cell.as_str(), cell.as_str().to_lowercase());
    let meaning = list("cells").value(&lower);
    let says_yes = matches!(meaning, Some("permit" | "cross" | "spot")) && text != "1";
    let is_unticked = ["☐", "○"].contains(&text);
    let heading = header.to_lowercase();
    let (mark, answer) = (
        list("cells").value(&heading),
        list("answers").value(&heading),
    );
    let asks_no = mark == Some("deny") || answer == Some("no") || name == Some(Name::Veto);
    let is_signed = list("signing-columns").has(&heading);
    let is_demand = list("demanding-words").occurs_in(&lexicon::words(header));
    let is_code = text.contains(|letter: char| letter.is_ascii_digit()) && !text.contains(' ');
    match name {
        _ if at == 0
            && !text.is_empty()
            && text
                .chars()
                .all(|letter| letter.is_ascii_digit() || letter == '.') =>
        {
            Beside::Number
        }
        _ if asks_no && says_yes => Beside::Caveat(Caveat::Unticked),
        _ if is_signed && text.is_empty() => Beside::Caveat(Caveat::Unchosen),
        _ if is_signed
            && (meaning.is_some() && !says_yes
                || list("lapsed-words").occurs_in(&lexicon::words(text))) =>
        {
            Beside::Caveat(Caveat::Unticked)
        }
        _ if is_signed || answer == Some("no") && is_unticked => Beside::Nothing,
        Some(Name::Harmless | Name::Veto) if !says_yes => Beside::Nothing,
        _ if is_demand && meaning.is_some() => {
            if says_yes {
                Beside::Note
            } else {
                Beside::Nothing
            }
        }
        _ if says_yes || list("switched-on").has(&lower) => Beside::Nothing,
        Some(Name::Switch | Name::Effect | Name::Permitted) if text.is_empty() => {
            Beside::Caveat(Caveat::Unchosen)
        }
        Some(Name::Switch | Name::Effect | Name::Permitted) => Beside::Caveat(Caveat::Unticked),
        None if text.is_empty() && (mark == Some("permit") || answer == Some("yes")) => {
            Beside::Caveat(Caveat::Unchosen)
        }
        _ if text.is_empty() || list("unrestricted-cells").has(&lower) || at == 0 && is_code => {
            Beside::Nothing
        }
        _ if meaning == Some("deny") || is_unticked => Beside::Caveat(Caveat::Unticked),
        Some(
            Name::Role | Name::Person | Name::Resource | Name::Action | Name::Topic | Name::Term,
        ) => Beside::Label,
        None if at == 0 => Beside::Label,
        _ => Beside::Note,
    }
}

fn read_row(
    row: &[Text],
    header: Option<&Vec<Text>>,
    names: &[Option<ColumnName>],
    is_prose: &[bool],
) -> Vec<Part> {
    let title = |at: usize| {
        header
            .map(|header| &header[at])
            .filter(|title| !title.is_empty())
    };
    let is_repeat =
        |at: usize| at > 0 && !row[at].is_empty() && row[at].as_str() == row[at - 1].as_str();
    let (prose, others): (Vec<usize>, Vec<usize>) = (0..row.len())
        .filter(|&at| !is_repeat(at))
        .partition(|&at| is_prose[at] || !limits(names[at]) && is_statement(&row[at]));
    let (mut number, mut caveat) = (None, None);
    let (mut labels, mut notes, mut aside) = (Vec::new(), Vec::new(), Vec::new());
    for at in others {
        let cell = &row[at];
        match beside(cell, at, title(at).map_or("", Text::as_str), names[at]) {
            Beside::Number => number = Some(cell.as_str().trim_end_matches('.')),
            Beside::Label => labels.push(cell.clone()),
            Beside::Note => notes.push(note(title(at), cell)),
            Beside::Caveat(own) => {
                caveat = caveat.or(Some(own));
                aside.push(cell);
            }
            Beside::Nothing => aside.push(cell),
        }
    }
    let passage = |&at: &usize| {
        let (origin, _) = row[at].origins()?;
        let mut text = Text::new(
            &number
                .map(|number| format!("{number}. "))
                .unwrap_or_default(),
            origin,
        );
        text.append(&row[at]);
        caveat.inspect(|caveat| text.flag_from(0, *caveat));
        let is_telling = |title: &&Text| {
            let last = lexicon::words(title.as_str()).pop().unwrap_or_default();
            !list("statement-columns").has(&last)
                && !["meaning", "definition"].contains(&last.as_str())
                || list("limiting-topics").occurs_in(&lexicon::words(title.as_str()))
        };
        let labels = labels
            .iter()
            .chain(title(at).filter(is_telling))
            .cloned()
            .collect();
        Some(Part::Passage(Passage {
            labels,
            text,
            notes: notes.clone(),
        }))
    };
    let mut parts: Vec<Part> = prose.iter().filter_map(passage).collect();
    if parts.is_empty() {
        parts.extend(labels.into_iter().chain(notes).map(Part::Paragraph));
    }
    aside.retain(|cell| !cell.is_empty());
    parts.extend((!aside.is_empty()).then(|| Part::Aside(joined(aside, " | "))));
    parts
}

fn note(title: Option<&Text>, cell: &Text) -> Text {
    let origin = cell.origins().map_or(0, |(first, _)| first);
    let title = title.map(|title| format!("{}: ", title.as_str().trim_end_matches([':', '?'])));
    let mut note = Text::new(&title.unwrap_or_default(), origin);
    note.append(cell);
    note
}
