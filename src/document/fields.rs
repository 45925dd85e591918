//! What a document says of itself, in front matter or a control table, as `key: value` lines.

use super::tables::{distinct, joined};
use super::text::Text;
use crate::lexicon::{self, list};

/// The fields of the YAML or TOML between two rules at the top of a file, and its length. Prose between two rules is none.
pub fn front_matter(source: &str) -> Option<(Vec<Text>, usize)> {
    let mut lines = source.split_inclusive('\n');
    let opening = lines
        .next()
        .filter(|line| ["---", "+++"].contains(&line.trim()))?;
    let (mut fields, mut length) = (Vec::<Text>::new(), opening.len());
    for line in lines {
        let (offset, words) = (length, line.trim());
        length += line.len();
        if words == opening.trim() || words == "..." {
            fields.retain(|field| !field.as_str().ends_with(':'));
            return Some((fields, length));
        }
        let piece = |part: &str| {
            let part = part.trim().trim_matches(['[', ']', '|', '>', ',']);
            let start = offset + (part.as_ptr() as usize - line.as_ptr() as usize);
            let mut text = Text::default();
            let quotes = |letter: char| letter == '"' || letter == '\'' && part.starts_with('\'');
            for words in part.split(quotes) {
                let within = words.as_ptr() as usize - part.as_ptr() as usize;
                text.push_verbatim(words, start + within, false);
            }
            text
        };
        let item = words.strip_prefix("- ");
        let keyed = item
            .unwrap_or(words)
            .split_once([':', '='])
            .filter(|(key, _)| key.split_whitespace().count() <= 3);
        if words.is_empty() || words.starts_with(['#', '[', ']']) {
            continue;
        } else if let Some((key, value)) = keyed {
            fields.push(field(&piece(key), &piece(value)));
        } else if line.starts_with([' ', '\t', '-']) {
            let last = fields.last_mut()?;
            let lists = item.is_some() && !last.as_str().ends_with(':');
            last.push(if lists { ", " } else { " " }, offset, false);
            last.append(&piece(item.unwrap_or(words)));
        } else {
            break;
        }
    }
    None
}

fn field(key: &Text, value: &Text) -> Text {
    let key = key.slice(0..key.as_str().trim_end_matches(':').len());
    joined([&key, value], ": ")
}

fn name(cell: &Text) -> String {
    lexicon::words(cell.as_str()).join(" ")
}

/// The fields of a table whose keys stand beside their values, or above a single row of them.
pub fn control_table(rows: &[Vec<Text>]) -> Option<Vec<Text>> {
    // "Approval state" and "Lifecycle stage" are known by their last word.
    let is_key = |cell: &Text| {
        let name = name(cell);
        let last = name.rsplit(' ').next().unwrap_or_default();
        let first = name.split(' ').next().unwrap_or_default();
        let is_act = list("table-actions").has(first) || ["set", "change"].contains(&first);
        list("control-fields").has(&name)
            || name.split(' ').count() <= 3 && list("control-nouns").has(last) && !is_act
    };
    // An owner and an approver may as well be roles in a table of permissions.
    let is_person = |cell: &Text| list("control-people").has(&name(cell));
    let are_keys = |keys: &[&Text]| {
        let known = keys.iter().filter(|key| is_key(key) || is_person(key));
        keys.iter().any(|key| is_key(key)) && known.count() * 2 >= keys.len()
    };
    if let [keys, values] = rows
        && keys
            .iter()
            .filter(|key| !is_key(key) && !is_person(key))
            .count()
            * 4
            <= keys.len()
        && are_keys(&keys.iter().collect::<Vec<_>>())
        && !is_key(&values[0])
    {
        let pairs = keys.iter().zip(values);
        return Some(pairs.map(|(key, value)| field(key, value)).collect());
    }
    let is_header = |row: &[Text]| {
        row.iter()
            .all(|cell| list("control-headers").has(&name(cell)))
    };
    let rows = &rows[usize::from(is_header(rows.first()?))..];
    if rows.iter().any(|row| ![2, 4].contains(&row.len())) {
        return None;
    }
    let pairs: Vec<&[Text]> = rows.iter().flat_map(|row| row.chunks(2)).collect();
    let filled = |pair: &&[Text]| distinct(pair).len() == 2;
    let keys: Vec<&Text> = pairs
        .iter()
        .copied()
        .filter(filled)
        .map(|pair| &pair[0])
        .collect();
    let line = |pair: &[Text]| match distinct(pair)[..] {
        [key, value] => field(key, value),
        _ => joined(distinct(pair), " "),
    };
    are_keys(&keys).then(|| pairs.into_iter().map(line).collect())
}

#[cfg(test)]
mod tests {
    use crate::document::Document;

    #[test]
    fn front_matter_and_control_tables_give_one_line_a_field() {
        for text in [
            "---\nStatus: \"Draft\"\nScope:\n  - Leeds\n  - York\n---\n",
            "+++\nStatus = 'Draft'\nScope = [\"Leeds\", \"York\"]\n+++\n",
            "| Status | Draft |\n|---|---|\n| Scope: | Leeds, York |\n",
            "| Field | Value |\n|---|---|\n| Status | Draft |\n| Scope | Leeds, York |\n",
            "| Status | Scope |\n|---|---|\n| Draft | Leeds, York |\n",
        ] {
            let lines = Document::of("a.md", text).sketch();
            assert_eq!(lines, ["Status: Draft", "Scope: Leeds, York"], "{text}");
        }
    }

    #[test]
    fn a_control_field_is_known_by_its_last_word_unless_it_is_an_action() {
        let lines = |text: &str| Document::of("a.md", text).sketch();
        assert_eq!(
            lines("|Author|Sign-off state|\n|-|-|\n|Ann|Open|"),
            ["Author: Ann", "Sign-off state: Open"]
        );
        let permissions = lines("|Action|Cook|\n|-|-|\n|Set state|Yes|\n|Edit due date|No|");
        assert_eq!(permissions[0], "Action | Cook");
    }
}
