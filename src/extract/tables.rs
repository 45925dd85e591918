//! Permission tables, in either orientation, and glossaries laid out as tables.

use std::sync::LazyLock;

use regex::Regex;

use super::phrase::from_words;
use super::statement::{Extracted, Force, Phrase, Qualifier, Reference, Statement};
use super::{definitions, qualifiers};
use crate::document::{Document, Row, UnitKind};
use crate::lexicon::{self, list};
use crate::policy::Condition;

/// What a cell says.
#[derive(Clone, Debug, Default)]
struct Cell {
    /// `None` for a blank or a dash, which grant nothing.
    force: Option<Force>,
    /// The actions that it names. With none, the row or column names the action.
    actions: Vec<String>,
    /// "view only"
    only: bool,
    qualifiers: Vec<Qualifier>,
    doubt: Option<&'static str>,
}

fn key(text: &str) -> String {
    lexicon::words(text).join(" ")
}

fn split_list(text: &str) -> Vec<&str> {
    static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\s*(?:[,;/+&]|\band\b|\bor\b)\s*").expect("the pattern is valid")
    });
    SEPARATOR
        .split(text)
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .collect()
}

fn verb(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    lexicon::is_verb(&word)
        .then(|| word.clone())
        .or_else(|| lexicon::act_of(&word))
}

/// The sentence that introduces a table or explains its marks.
pub fn is_legend(document: &Document, index: usize) -> bool {
    let unit = &document.units[index];
    let paragraph = |from: usize| {
        document.units[from..]
            .iter()
            .position(|other| other.paragraph != unit.paragraph)
            .map(|at| from + at)
    };
    let before_table =
        paragraph(index).is_some_and(|next| document.units[next].kind == UnitKind::TableHeader);
    let after_table = document.units[..index]
        .iter()
        .rfind(|other| other.paragraph != unit.paragraph)
        .is_some_and(|last| matches!(last.kind, UnitKind::Row(_)));
    let quotes_mark = unit
        .text
        .split('"')
        .skip(1)
        .step_by(2)
        .any(|quoted| list("cells").has(quoted.to_lowercase().trim_end_matches([',', '.'])));
    let words = lexicon::words(&unit.text);
    (before_table || after_table)
        && (quotes_mark
            || unit.text.contains(" = ")
            || list("table-words").occurs_in(&words)
            || before_table && unit.is_lead_in())
}

struct Table<'a> {
    header: &'a [String],
    rows: Vec<&'a Row>,
    /// The legends before and after it.
    legend: String,
}

impl<'a> Table<'a> {
    fn around(document: &'a Document, index: usize, row: &'a Row) -> Self {
        /// Enough rows to tell what a table is.
        const SAMPLE: usize = 60;
        let header = document.units[index].parent.unwrap_or(index);
        let own_row = |unit: &'a crate::document::Unit| {
            if let UnitKind::Row(row) = &unit.kind {
                Some(row)
            } else {
                None
            }
        };
        let rows: Vec<&Row> = document.units[header + 1..]
            .iter()
            .take(SAMPLE)
            .map_while(own_row)
            .collect();
        let after = header + 1 + rows.len();
        let near =
            (header.saturating_sub(4)..header).chain(after..(after + 3).min(document.units.len()));
        let legends = near.filter(|&near| {
            matches!(
                document.units[near].kind,
                UnitKind::Sentence | UnitKind::Item
            ) && is_legend(document, near)
        });
        Self {
            header: &row.header,
            rows,
            legend: legends
                .map(|near| document.units[near].text.as_str())
                .collect::<Vec<_>>()
                .join(" "),
        }
    }

    fn column(&self, kind: &str) -> Option<usize> {
        self.header
            .iter()
            .position(|name| list("columns").value(&key(name)) == Some(kind))
    }

    /// "V = view" in a legend.
    fn letter(&self, letter: char) -> Option<String> {
        let stated = [" = ", " means ", " for ", ": "].iter().find_map(|sign| {
            let legend = format!(" {}", self.legend.replace(['"', '('], ""));
            verb(lexicon::words(legend.split_once(&format!(" {letter}{sign}"))?.1).first()?)
        });
        stated.or_else(|| {
            list("permission-letters")
                .value(&letter.to_lowercase().to_string())
                .map(str::to_owned)
        })
    }

    fn cell(&self, text: &str) -> Cell {
        let lower = text.to_lowercase();
        let lower = lower.trim_end_matches('.');
        let force = |name: &str| {
            [("permit", Force::Permit), ("deny", Force::Deny)]
                .into_iter()
                .find(|(own, _)| *own == name)
                .map(|(_, force)| force)
        };
        if lower == "x" {
            // A cross is a tick in some tables and a refusal in others.
            let has_ticks = self
                .rows
                .iter()
                .flat_map(|row| &row.cells)
                .any(|other| list("cells").value(&other.to_lowercase()) == Some("permit"));
            let explained = self
                .legend
                .to_lowercase()
                .replace('"', "")
                .split_once("x ")
                .map(|(_, rest)| {
                    lexicon::words(rest.split(['.', ';', ',']).next().unwrap_or_default())
                });
            let grants = explained.is_some_and(|words| {
                list("permission-cues").occurs_in(&words) || words.contains(&"may".into())
            }) && !super::forbids(&self.legend);
            return Cell {
                force: Some(if has_ticks {
                    Force::Deny
                } else {
                    Force::Permit
                }),
                doubt: (!grants).then_some("an X in a table can mean yes or no"),
                ..Cell::default()
            };
        }
        if let Some(meaning) = list("cells")
            .value(lower)
            .or(lower.is_empty().then_some("nothing"))
        {
            return Cell {
                force: force(meaning),
                ..Cell::default()
            };
        }
        let letters: Vec<char> = text
            .chars()
            .filter(|letter| !" ,/-+".contains(*letter))
            .collect();
        if let Some(actions) = letters
            .iter()
            .map(|&letter| {
                self.letter(letter).filter(|_| {
                    letter.is_uppercase()
                        && letters.len() <= 5
                        && (verb(lower).is_none() || lower.len() < 3)
                })
            })
            .collect::<Option<Vec<_>>>()
        {
            return Cell {
                force: Some(Force::Permit),
                actions,
                ..Cell::default()
            };
        }
        // A mark or a list of actions, then whatever qualifies it.
        let words: Vec<&str> = lower.split(' ').collect();
        let bare = |word: &str| word.trim_matches([',', ';', ':']).to_owned();
        let opening = list("cells")
            .prefix_of(&words.iter().map(|word| bare(word)).collect::<Vec<_>>())
            .filter(|&length| !["all", "none"].contains(&words[0]) && length < words.len());
        let marked = opening
            .and_then(|length| force(list("cells").value(&bare(&words[..length].join(" ")))?));
        let is_action = |word: &&&str| {
            ["and", "or", "&", "/", "+"].contains(word)
                || split_list(&word.replace("-only", "")).iter().all(|part| {
                    verb(part).is_some()
                        && !list("qualified-cells").has(part)
                        && !["need", "limited"].contains(part)
                }) && !word.starts_with('(')
        };
        let start = opening.unwrap_or(0);
        let mut count = words[start..].iter().take_while(is_action).count();
        // "View logs" names one action and a thing.
        count = (1..count)
            .find(|&at| {
                !words[start + at - 1].ends_with([',', ';'])
                    && [words[start + at - 1], words[start + at]]
                        .iter()
                        .all(|word| {
                            word.starts_with(char::is_alphabetic) && !["and", "or"].contains(word)
                        })
            })
            .unwrap_or(count);
        let named = words[start..start + count].join(" ");
        let rest = words[start + count..].join(" ");
        let rest = rest
            .trim_matches(['(', ')', ' ', ',', '-', '–', ':'])
            .trim_start_matches("but ");
        let only = named.contains("-only")
            || count > 0
                && rest.starts_with("only")
                && (rest == "only" || rest.starts_with("only ("));
        let rest = if only {
            rest.trim_start_matches("only").trim_matches(['(', ' '])
        } else {
            rest
        };
        let rest = if rest == "access" { "" } else { rest };
        let qualifier = match ["unless ", "except "]
            .iter()
            .find_map(|marker| rest.strip_prefix(marker))
        {
            Some(exception) => Some(Qualifier::Unless(qualifiers::from_text(exception))),
            None => (!rest.is_empty()).then(|| Qualifier::When(qualifiers::from_text(rest))),
        };
        let is_qualified = marked.is_some()
            || count > 0
            || list("qualified-cells").has(words[0].trim_start_matches('('))
            || !matches!(&qualifier, Some(Qualifier::When(Condition::Fact(_))))
            || words.contains(&"only");
        let forbids = marked.is_none()
            && (super::forbids(text) || ["not", "no", "never"].contains(&words[0]));
        Cell {
            force: Some(marked.unwrap_or(if forbids { Force::Deny } else { Force::Permit })),
            actions: split_list(&named.replace("-only", ""))
                .into_iter()
                .filter_map(verb)
                .collect(),
            only,
            qualifiers: qualifier
                .into_iter()
                .filter(|_| {
                    !forbids
                        && (marked != Some(Force::Deny)
                            || count > 0
                            || list("proviso-openers")
                                .prefix_of(&lexicon::words(rest))
                                .is_some())
                })
                .collect(),
            doubt: (!is_qualified).then_some("its cell is neither a mark nor an action"),
        }
    }

    /// Whether most of these cells are marks or actions.
    fn holds_permissions(&self, columns: &[usize]) -> bool {
        let cells = self.rows.iter().flat_map(|row| {
            columns
                .iter()
                .map(|&column| (&row.cells[column], self.cell(&row.cells[column])))
        });
        let (clear, all) = cells.filter(|(_, cell)| cell.force.is_some()).fold(
            (0, 0),
            |(clear, all), (text, cell)| {
                (
                    clear
                        + usize::from(
                            cell.doubt.is_none() && cell.qualifiers.is_empty() || text.len() == 1,
                        ),
                    all + 1,
                )
            },
        );
        clear > 0 && clear * 5 >= all * 2
    }

    /// "What each role may do with customer accounts" names the table's resource.
    fn stated_resource(&self) -> Phrase {
        static OBJECT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)\b(?:do (?:with|to|in|on)|(?:actions?|permissions?|rights?|take|perform|taken|permitted) (?:on|for|over|to|in)|access to) (?<object>[[:word:]À-ɏ' -]{3,50}?)(?:[,.:;]| (?:is|are|and|as|by|in)\b)").expect("the pattern is valid")
        });
        let named = OBJECT
            .captures(&self.legend)
            .map(|found| from_words(&found["object"]))
            .filter(|phrase| !phrase.is_actor && !list("pronouns").has(&phrase.words));
        named.unwrap_or_else(|| Phrase::of(Reference::Unstated))
    }
}

/// A row's or column's name as actions, with their object if it has one.
fn as_actions(label: &str) -> Option<(Vec<String>, Option<Phrase>)> {
    let lower = label.to_lowercase();
    let lower = ["may ", "can "]
        .iter()
        .find_map(|modal| lower.strip_prefix(modal))
        .unwrap_or(&lower)
        .trim_end_matches('?');
    let parts = split_list(lower);
    let (last, others) = parts.split_last()?;
    let (first_word, object) = last
        .split_once(' ')
        .map_or((*last, None), |(word, object)| {
            (word, Some(from_words(object)))
        });
    let actions = others
        .iter()
        .chain([&first_word])
        .map(|word| verb(word).filter(|_| lexicon::singular(word) == **word))
        .collect::<Option<Vec<_>>>()?;
    Some((actions, object))
}

fn phrases(label: &str) -> Vec<Phrase> {
    let (name, aside) = label.split_once('(').map_or((label, ""), |(name, aside)| {
        (name, aside.trim_end_matches(')'))
    });
    let conditions: Vec<Condition> = Some(aside)
        .filter(|aside| !aside.is_empty() && !qualifiers::is_harmless_aside(aside))
        .map(qualifiers::from_text)
        .into_iter()
        .collect();
    let parts: Vec<Phrase> = split_list(name).into_iter().map(from_words).collect();
    // "Health and safety officer" is one role.
    let is_list = parts.iter().all(|part| part.is_actor) || parts.iter().all(|part| part.plural);
    let parts = if is_list {
        parts
    } else {
        vec![from_words(name)]
    };
    parts
        .into_iter()
        .filter(|part| !part.words.is_empty())
        .map(|part| Phrase {
            conditions: conditions.clone(),
            ..part
        })
        .collect()
}

pub fn read_row(document: &Document, index: usize, row: &Row, found: &mut Extracted) {
    let table = Table::around(document, index, row);
    let is_glossary = row.cells.len() == 2
        && (table.column("term") == Some(0) || document.is_under(index, list("glossary-headings")));
    if is_glossary && found.definitions.is_empty() {
        found.definitions = definitions::meaning(&row.cells[0], &row.cells[1]);
    } else if !is_glossary {
        found.statements = by_named_columns(&table, row).unwrap_or_else(|| as_matrix(&table, row));
    }
    let notes = (0..row.cells.len()).filter(|&column| {
        list("qualifier-columns").has(&key(&table.header[column]))
            && !row.cells[column].is_empty()
            && !list("unrestricted-cells").has(&row.cells[column].to_lowercase())
    });
    for column in notes {
        let (text, is_purpose) = (&row.cells[column], key(&table.header[column]) == "purpose");
        let condition = qualifiers::from_text(&if is_purpose {
            format!("for {text}")
        } else {
            text.clone()
        });
        found
            .statements
            .iter_mut()
            .filter(|statement| statement.force == Force::Permit)
            .for_each(|statement| {
                statement
                    .qualifiers
                    .push(Qualifier::When(condition.clone()))
            });
    }
    super::limit_by(
        &table
            .legend
            .split_inclusive(['.', ';'])
            .filter(|part| {
                !part.contains('"')
                    && !super::forbids(part)
                    && !list("cell-words").occurs_in(&lexicon::words(part))
            })
            .collect::<String>(),
        found,
    );
    found.has_cue = !found.statements.is_empty();
    found.loses_prohibition = !is_glossary
        && row.cells.iter().any(|cell| super::forbids(cell))
        && !found
            .statements
            .iter()
            .any(|statement| statement.force == Force::Deny);
}

fn statements(
    cell: &Cell,
    subjects: &[Phrase],
    actions: &[String],
    resources: &[Phrase],
) -> Vec<Statement> {
    let Some(force) = cell.force else {
        return Vec::new();
    };
    let or_unstated = |phrases: &[Phrase]| {
        if phrases.is_empty() {
            vec![Phrase::of(Reference::Unstated)]
        } else {
            phrases.to_vec()
        }
    };
    let named = [&cell.actions[..], actions]
        .into_iter()
        .find(|names| !names.is_empty())
        .map_or_else(|| vec!["access".to_owned()], <[String]>::to_vec);
    let statement = |verb: &String| {
        let mut statement = Statement {
            subjects: or_unstated(subjects),
            resources: or_unstated(resources),
            qualifiers: cell.qualifiers.clone(),
            nominal: true,
            only_action: cell.only && named.len() == 1,
            ..Statement::new(force, "table")
        };
        statement.action.verb.clone_from(verb);
        statement.doubts.extend(cell.doubt.map(str::to_owned));
        statement
    };
    named.iter().map(statement).collect()
}

/// One rule a row, under headings such as Role, Resource, Permitted and Prohibited.
fn by_named_columns(table: &Table, row: &Row) -> Option<Vec<Statement>> {
    let text = |kind: &str| table.column(kind).map(|column| row.cells[column].as_str());
    let (permitted, prohibited, effect) = (text("permitted"), text("prohibited"), text("effect"));
    let named = |kind: &str| table.column(kind).is_some();
    if !(named("permitted")
        || named("prohibited")
        || named("effect")
        || named("action") && named("role"))
    {
        return None;
    }
    let (subjects, resources) = (text("role").map(phrases), text("resource").map(phrases));
    let first = phrases(&row.cells[0]);
    let (subjects, resources) = match (subjects, resources) {
        (None, None) if !named("action") && first.iter().all(|phrase| phrase.is_actor) => {
            (first, Vec::new())
        }
        (subjects, resources) => (subjects.unwrap_or_default(), resources.unwrap_or_default()),
    };
    let resources = if resources.is_empty() {
        vec![table.stated_resource()]
    } else {
        resources
    };
    let actions = text("action").and_then(as_actions);
    let mut found = Vec::new();
    let columns = [
        (permitted, Force::Permit),
        (prohibited, Force::Deny),
        (effect, Force::Permit),
        (
            text("action").filter(|_| permitted.or(prohibited).or(effect).is_none()),
            Force::Permit,
        ),
    ];
    for (cell_text, force) in columns
        .into_iter()
        .filter_map(|(text, force)| Some((text?, force)))
    {
        let each: Vec<&str> = if split_list(cell_text).iter().all(|part| {
            as_actions(part).is_some_and(|(_, object)| object.is_some_and(|object| object.plural))
        }) {
            split_list(cell_text)
        } else {
            vec![cell_text]
        };
        for part in each {
            let (mut cell, mut subjects, mut resources) =
                (table.cell(part), subjects.clone(), resources.clone());
            let (verbs, object) = actions.clone().unwrap_or_default();
            if let Some((own, Some(object))) = as_actions(part).filter(|(_, object)| {
                !named("resource")
                    && object.as_ref().is_some_and(|object| {
                        !list("limiting-words").occurs_in(&lexicon::words(&object.words))
                            && !list("prepositions").occurs_in(&lexicon::words(&object.words))
                            && !object.words.starts_with("own")
                    })
            }) {
                (cell, resources) = (
                    Cell {
                        force: Some(Force::Permit),
                        actions: own,
                        ..Cell::default()
                    },
                    vec![object],
                );
            } else if !named("role")
                && cell.force.is_some()
                && phrases(part).iter().all(|phrase| phrase.is_actor)
            {
                (cell, subjects) = (
                    Cell {
                        force: Some(Force::Permit),
                        ..Cell::default()
                    },
                    phrases(part),
                );
            }
            // "None" under Prohibited forbids nothing, and under Permitted permits nothing.
            let is_empty = cell.force == Some(Force::Deny)
                && cell.actions.is_empty()
                && (force == Force::Deny
                    || part.eq_ignore_ascii_case("none") && prohibited.is_some());
            cell.force = cell.force.filter(|_| !is_empty).map(|own| {
                if force == Force::Deny {
                    Force::Deny
                } else {
                    own
                }
            });
            found.extend(statements(
                &cell,
                &subjects,
                &verbs,
                &object.map_or(resources, |object| vec![object]),
            ));
        }
    }
    Some(found)
}

/// Roles, actions or resources along both edges.
fn as_matrix(table: &Table, row: &Row) -> Vec<Statement> {
    let is_named = |column: usize| list("columns").has(&key(&table.header[column]));
    // The labels are in the first column, unless it holds marks and another is headed "Role".
    let first = table
        .column("role")
        .filter(|_| !is_named(0) && table.holds_permissions(&[0]))
        .unwrap_or(0);
    let is_label = |column: usize| {
        column == first || first == 0 && column == 1 && table.header.len() > 2 && is_named(1)
    };
    // "Publicly visible" heads a column of properties, whatever marks it holds.
    let is_property = |name: &str| {
        let words = lexicon::words(name);
        words.len() > 1
            && words.last().is_some_and(|last| {
                !lexicon::is_noun(last)
                    && ["able", "ible"].iter().any(|ending| last.ends_with(ending))
            })
    };
    let (labels, columns): (Vec<usize>, Vec<usize>) = (0..table.header.len())
        .filter(|&column| {
            !list("qualifier-columns").has(&key(&table.header[column]))
                && (column == first || !is_property(&table.header[column]))
        })
        .partition(|&column| is_label(column));
    if !table.holds_permissions(&columns) {
        return Vec::new();
    }
    let share = |names: &mut dyn Iterator<Item = &String>, test: fn(&str) -> bool| {
        let (passing, all) = names.fold((0, 0), |(passing, all), name| {
            (passing + usize::from(test(name)), all + 1)
        });
        passing as f32 / all.max(1) as f32
    };
    let down = |column: usize, test: fn(&str) -> bool| {
        share(&mut table.rows.iter().map(|row| &row.cells[column]), test)
    };
    let across = |test: fn(&str) -> bool| {
        share(
            &mut columns.iter().map(|&column| &table.header[column]),
            test,
        )
    };
    let is_role: fn(&str) -> bool = |name| phrases(name).iter().any(|phrase| phrase.is_actor);
    let is_action: fn(&str) -> bool = |name| as_actions(name).is_some();
    let cells_name_actions = table.rows.iter().any(|row| {
        columns
            .iter()
            .any(|&column| !table.cell(&row.cells[column]).actions.is_empty())
    });
    let kind_down = |column: usize| {
        let corner = list("columns")
            .value(&key(&table.header[column]))
            .filter(|kind| ["role", "action", "resource"].contains(kind));
        corner.unwrap_or(if down(column, is_role) > across(is_role).max(0.3) {
            "role"
        } else if !cells_name_actions && down(column, is_action) > 0.9 {
            "action"
        } else {
            "resource"
        })
    };
    let kinds: Vec<&str> = labels.iter().map(|&column| kind_down(column)).collect();
    let acts_across = !cells_name_actions && !kinds.contains(&"action") && across(is_action) > 0.9;
    let kind_across = if !kinds.contains(&"role") && (across(is_role) > 0.3 || !acts_across) {
        "role"
    } else if acts_across {
        "action"
    } else {
        "resource"
    };
    // A table of features or properties has marks too.
    if !kinds.contains(&"role")
        && kind_across == "role"
        && across(is_role) == 0.0
        && !cells_name_actions
        && !kinds.contains(&"action")
    {
        return Vec::new();
    }
    let mut found = Vec::new();
    for &column in &columns {
        let named = labels
            .iter()
            .map(|&label| &row.cells[label])
            .zip(kinds.iter().copied())
            .chain([(&table.header[column], kind_across)]);
        let (mut subjects, mut actions, mut resources) =
            (Vec::new(), Vec::new(), vec![table.stated_resource()]);
        let mut cell = table.cell(&row.cells[column]);
        for (label, kind) in named {
            match (kind, as_actions(label)) {
                ("role", _) => subjects = phrases(label),
                ("action", Some((verbs, object))) => {
                    (actions, resources) = (verbs, object.map_or(resources, |object| vec![object]))
                }
                ("action", None) => actions = vec![key(label)],
                _ => resources = phrases(label),
            }
        }
        if subjects.is_empty() && kinds.contains(&"role") {
            cell.doubt = Some("its row names no role");
        }
        found.extend(statements(&cell, &subjects, &actions, &resources));
    }
    found
}
