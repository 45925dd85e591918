//! What every HTML page is made of. Templates escape whatever is put in them.

use indexmap::{IndexMap, IndexSet};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::policy::{Rule, Scope, Sentence, Status};
use crate::store::word;

/// As many columns of a grid as fit across a page.
const WIDEST_BAND: usize = 6;

/// One self-contained file, which runs no script and loads nothing.
pub(super) fn page(title: &str, style: &'static str, body: &Markup) -> String {
    let whole = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            title { (title) }
            style { (PreEscaped(style)) }
            body { h1 { (title) } (body) }
        }
    };
    whole.into_string()
}

/// A sentence with its rules' subjects, actions and resources marked.
pub(super) fn marked(sentence: &Sentence, rules: &[&Rule]) -> Markup {
    html! {
        @for (words, part) in super::runs(sentence, rules) {
            @if let Some(part) = part { mark class=(part) { (words) } } @else { (words) }
        }
    }
}

/// Rules that differ in one slot alone, as one whose words there are joined by strokes.
fn joined(rules: Vec<Rule>, slot: fn(&mut Rule) -> &mut Scope) -> Vec<Rule> {
    let mut alike = IndexMap::<_, (Rule, IndexSet<String>)>::new();
    for (position, mut rule) in rules.into_iter().enumerate() {
        let words = slot(&mut rule).words.as_mut().map(std::mem::take);
        let alone = words.is_none().then_some(position);
        let key = (
            rule.to_string(),
            rule.status() == Status::Held,
            rule.is_implied(),
            alone,
        );
        let (_, all) = alike.entry(key).or_insert_with(|| (rule, IndexSet::new()));
        all.extend(words);
    }
    let whole = alike.into_values().map(|(mut rule, words)| {
        slot(&mut rule).words = (!words.is_empty()).then(|| Vec::from_iter(words).join(" / "));
        rule
    });
    whole.collect()
}

/// One sentence's rules in as few lines as say them all, and then why any are held.
pub(super) fn rule_lines(rules: &[&Rule]) -> Markup {
    let slots: [fn(&mut Rule) -> &mut Scope; 3] = [
        |rule| &mut rule.resource,
        |rule| &mut rule.action,
        |rule| &mut rule.subject,
    ];
    let each = rules.iter().map(|&rule| rule.clone()).collect();
    let reasons: IndexSet<&String> = rules.iter().flat_map(|rule| &rule.held_because).collect();
    html! {
        @for rule in slots.into_iter().fold(each, joined) {
            @let is_held = rule.status() == Status::Held;
            div class={ "rule-line " @if is_held { "held" } @else { (word(&rule.effect)) } } {
                @if is_held { "Held: " }
                (rule.to_string())
                @if rule.is_implied() { " " small { "(implied)" } }
            }
        }
        @for reason in reasons { cite { "Held because " (reason) "." } }
    }
}

/// Its first row and its first `keys` columns are headings. A wide one comes in bands, each of which fits a page.
pub(super) fn grid(rows: &[Vec<String>], keys: usize) -> Markup {
    let columns = Vec::from_iter(keys..rows[0].len());
    let bands = columns.len().div_ceil(WIDEST_BAND).max(1);
    let cell = |row: &Vec<String>, column: &usize| row.get(*column).cloned().unwrap_or_default();
    html! {
        @for band in columns.chunks(columns.len().div_ceil(bands).max(1)) {
            table.grid {
                thead { tr { @for name in &rows[0][..keys] { th { (name) } } @for column in band { th { (rows[0][*column]) } } } }
                @for row in rows[1..].iter().filter(|row| band.iter().any(|column| !cell(row, column).is_empty())) {
                    tr { @for name in &row[..keys] { th { (name) } } @for column in band { td { (cell(row, column)) } } }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_grid_keeps_every_column() {
        let row = |name: &str| Vec::from_iter((0..20).map(|column| format!("<{name}{column}>")));
        let page = grid(&[row("role"), row("cell")], 1).into_string();
        assert_eq!(page.matches("<table").count(), 4);
        assert!((0..20).all(|column| page.contains(&format!("&lt;cell{column}&gt;"))));
    }

    #[test]
    fn joined_rules_say_no_more_than_their_parts() {
        let rule = |words: [&str; 3]| {
            let scope = |words: &str| Scope {
                words: Some(words.into()),
                ..Scope::default()
            };
            Rule::new(crate::policy::Effect::Permit, "", words.map(scope))
        };
        let rules = [
            ["cook", "view", "menu"],
            ["cook", "view", "bill"],
            ["cook", "edit", "menu"],
        ]
        .map(rule);
        let lines = rule_lines(&rules.each_ref()).into_string();
        assert!(
            lines.contains(">cook may view menu / bill<") && lines.contains(">cook may edit menu<"),
            "{lines}"
        );
    }
}
