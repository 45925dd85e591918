//! What one cell of a permission table says.

use super::deeds::{self, Deed};
use super::legend::{Legend, Tone, tone};
use super::uncertainty::Uncertainty;
use crate::extract::{Force, Qualifier, forbids};
use crate::lexicon::{self, list};
use crate::policy::Condition;

/// A permit or a prohibition. Where its deed has no verb or object, the row and the column name them.
#[derive(Clone, Debug)]
pub struct Entry {
    pub force: Force,
    pub deed: Deed,
    /// "Full access"
    pub full: bool,
    pub uncertainty: Option<Uncertainty>,
}

impl Entry {
    pub fn of(force: Force) -> Self {
        Self {
            force,
            deed: Deed::default(),
            full: false,
            uncertainty: None,
        }
    }

    pub fn held(uncertainty: Uncertainty) -> Self {
        Self {
            uncertainty: Some(uncertainty),
            ..Self::of(Force::Permit)
        }
    }

    pub fn doing(deed: Deed) -> Self {
        let force = if deed.negated {
            Force::Deny
        } else {
            Force::Permit
        };
        Self {
            deed,
            ..Self::of(force)
        }
    }

    fn limited(mut self, qualifier: Qualifier) -> Self {
        self.deed.qualifiers.push(qualifier);
        self
    }
}

/// The kinds of `[cells]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Permit,
    Full,
    Deny,
    Nothing,
    Cross,
    /// A dot or a 1, which says yes to whatever the table asks.
    Spot,
}

pub fn mark(text: &str) -> Option<Mark> {
    match list("cells").value(text.to_lowercase().trim_end_matches('.')) {
        Some("permit") => Some(Mark::Permit),
        Some("full") => Some(Mark::Full),
        Some("deny") => Some(Mark::Deny),
        Some("cross") => Some(Mark::Cross),
        Some("spot") => Some(Mark::Spot),
        Some(_) => Some(Mark::Nothing),
        None => text.is_empty().then_some(Mark::Nothing),
    }
}

/// The letters of "CRU", "R/W" or "rw-".
fn letters(text: &str) -> Option<Vec<char>> {
    let letters: Vec<char> = text
        .chars()
        .filter(|letter| !" ,/-+&".contains(*letter))
        .collect();
    let is_code = letters.iter().all(char::is_ascii_uppercase)
        || letters.iter().all(|letter| "crudwx".contains(*letter));
    let is_word = letters.len() > 2
        && text != "CRUD"
        && text != "CUD"
        && lexicon::is_word(&text.to_lowercase());
    let is_short = (1..=5).contains(&letters.len());
    (is_code && is_short && !is_word)
        .then(|| letters.iter().map(char::to_ascii_lowercase).collect())
}

/// Whether a cell is an answer, as against a name or a description.
pub fn is_answer(text: &str, legend: &Legend) -> bool {
    let is_letters = letters(text).is_some_and(|letters| {
        letters.len() == 1
            || text.contains('/')
            || text == "RO"
            || letters.iter().all(|letter| "crudwx".contains(*letter))
    });
    mark(text).is_some()
        || is_letters
        || legend.meaning(&text.to_lowercase()).is_some()
        || opening_mark(text).is_some()
}

/// "On request", "Own", "Limited"
pub fn is_qualified(text: &str) -> bool {
    let words = lexicon::words(text);
    [
        "table-limits",
        "prepositions",
        "owning-cells",
        "vague-cells",
    ]
    .into_iter()
    .any(|name| list(name).prefix_of(&words).is_some())
}

/// The mark that opens "Yes, if escorted", and the rest.
fn opening_mark(text: &str) -> Option<(Mark, &str)> {
    let ends = text
        .match_indices([' ', ',', ';', ':', '('])
        .take(4)
        .map(|(at, _)| at)
        .filter(|at| *at > 0);
    let marks = ends.filter_map(|at| Some((mark(&text[..at])?, at)));
    let (mark, at) = marks.last()?;
    let rest = text[at..].trim_start_matches([' ', ',', ';', ':', '-', '–', '—']);
    let is_set_off = text[at..].trim_start().len() > rest.len() || rest.starts_with('(');
    let is_sign =
        !text[..at].contains(char::is_alphanumeric) || text[..at].eq_ignore_ascii_case("yes");
    let limits = list("table-limits")
        .prefix_of(&lexicon::words(rest))
        .is_some()
        || list("prepositions")
            .prefix_of(&lexicon::words(rest))
            .is_some();
    let rest = rest
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .unwrap_or(rest);
    (mark != Mark::Nothing && (is_set_off || is_sign || limits))
        .then_some((mark, rest.trim_start_matches("but ")))
}

/// How one table uses its marks.
pub struct Marks<'a> {
    legend: &'a Legend<'a>,
    cross: Entry,
    spot: Entry,
    /// Whether its letters are those of CRUD, as those of a RACI chart are not.
    has_usual_letters: bool,
    /// Whether a lone C, U or D is surely one of them.
    combines_letters: bool,
    /// Its only letters are R and C, which beside tasks may be "responsible" and "consulted".
    may_share_work: bool,
}

impl<'a> Marks<'a> {
    /// `cells` are the table's answers, and `tone` is that of its caption and its corner.
    pub fn of(legend: &'a Legend, cells: &[&str], tone: Tone) -> Self {
        let has = |wanted: Mark| cells.iter().any(|cell| mark(cell) == Some(wanted));
        let has_empty_boxes = cells.contains(&"☐");
        let spot = if tone == Tone::Grants || tone == Tone::Forbids || cells.contains(&"0") {
            Entry::of(Force::Permit)
        } else {
            Entry::held(Uncertainty::AmbiguousMark)
        };
        let only_boxes = !cells.iter().any(|cell| cell.eq_ignore_ascii_case("x"));
        let cross =
            if has_empty_boxes && only_boxes && !cells.contains(&"✓") && !cells.contains(&"☑") {
                Entry::of(Force::Permit)
            } else if has(Mark::Permit)
                || has(Mark::Full)
                || cells.iter().any(|cell| deeds::is_plain_action(cell))
            {
                Entry::of(Force::Deny)
            } else if cells.iter().any(|cell| cell.eq_ignore_ascii_case("o")) {
                Entry::held(Uncertainty::AmbiguousMark)
            } else {
                spot.clone()
            };
        let unexplained = cells
            .iter()
            .filter(|cell| mark(cell).is_none() && **cell != "RO");
        let codes: Vec<Vec<char>> = unexplained.filter_map(|cell| letters(cell)).collect();
        let is_usual = |letter: &char| {
            let letter = letter.to_string();
            list("permission-letters").has(&letter) || legend.meaning(&letter).is_some()
        };
        let is_chart = legend.captions.iter().any(|caption| {
            lexicon::words(caption)
                .iter()
                .any(|word| ["raci", "rasci"].contains(&word.as_str()))
        });
        let is_crud = legend
            .captions
            .iter()
            .any(|caption| caption.contains("CRUD"));
        Self {
            legend,
            cross: if has(Mark::Spot) {
                Entry::of(Force::Deny)
            } else {
                cross
            },
            spot,
            has_usual_letters: !is_chart && codes.iter().flatten().all(is_usual),
            may_share_work: codes.iter().flatten().all(|letter| "rc".contains(*letter)),
            combines_letters: is_crud
                || codes
                    .iter()
                    .any(|code| code.len() > 1 && !code.contains(&'w')),
        }
    }

    /// The table's own legend outranks every default.
    pub fn read(&self, text: &str) -> Vec<Entry> {
        if let Some(meaning) = self.legend.meaning(&text.to_lowercase()) {
            return explained(text, meaning);
        }
        if let Some(mark) = mark(text) {
            return self.marked(mark).into_iter().collect();
        }
        if text == "RO" {
            return self.read("read only");
        }
        if let Some(actions) = list("access-levels").value(&text.to_lowercase()) {
            return worded(actions);
        }
        if text.split(';').any(|clause| level_over(clause).is_some()) {
            let read = |clause: &str| {
                level_over(clause).map_or_else(|| worded(clause.trim()), |entry| vec![entry])
            };
            return text
                .split(';')
                .filter(|clause| !clause.is_empty())
                .flat_map(read)
                .collect();
        }
        if let Some(letters) = letters(text) {
            return letters
                .iter()
                .flat_map(|letter| self.letter(*letter))
                .collect();
        }
        if let Some((mark, rest)) = opening_mark(text) {
            return self
                .marked(mark)
                .map(|entry| qualified(entry, rest))
                .unwrap_or_default();
        }
        if let Some((code, aside)) = text
            .split_once(" (")
            .filter(|(code, _)| letters(code).is_some())
        {
            let limit = deeds::qualifier(aside.trim_end_matches(')'));
            return self
                .read(code)
                .into_iter()
                .map(|entry| entry.limited(limit.clone()))
                .collect();
        }
        worded(text)
    }

    /// Whether a cell beside a task may name a part in it, and no action.
    pub fn may_name_share(&self, text: &str) -> bool {
        self.may_share_work
            && text != "RO"
            && mark(text).is_none()
            && letters(text).is_some()
            && self.legend.meaning(&text.to_lowercase()).is_none()
    }

    fn marked(&self, mark: Mark) -> Option<Entry> {
        match mark {
            Mark::Cross => Some(self.cross.clone()),
            Mark::Spot => Some(self.spot.clone()),
            _ => plain(mark),
        }
    }

    fn letter(&self, letter: char) -> Vec<Entry> {
        let key = letter.to_string();
        if let Some(meaning) = self.legend.meaning(&key) {
            return explained(&key, meaning);
        }
        let Some(verb) = list("permission-letters")
            .value(&key)
            .filter(|_| self.has_usual_letters)
        else {
            return Vec::new();
        };
        let is_sure = self.combines_letters || !"cud".contains(letter);
        vec![Entry {
            uncertainty: (!is_sure).then_some(Uncertainty::AmbiguousMark),
            ..Entry::doing(Deed {
                verbs: vec![verb.into()],
                ..Deed::default()
            })
        }]
    }
}

/// "Full access to menus", "No access to wages"
fn level_over(clause: &str) -> Option<Entry> {
    let (level, things) = clause.trim().split_once(" to ")?;
    let entry = plain(mark(level).filter(|_| level.contains(' '))?)?;
    let [deed] = <[Deed; 1]>::try_from(deeds::read(&format!("access {things}"))?).ok()?;
    let is_level = !level.to_lowercase().starts_with("not ") && !deed.objects.is_empty();
    is_level.then(|| Entry {
        deed: Deed {
            verbs: Vec::new(),
            ..deed
        },
        ..entry
    })
}

fn plain(mark: Mark) -> Option<Entry> {
    match mark {
        Mark::Permit => Some(Entry::of(Force::Permit)),
        Mark::Full => Some(Entry {
            full: true,
            ..Entry::of(Force::Permit)
        }),
        Mark::Deny => Some(Entry::of(Force::Deny)),
        Mark::Cross | Mark::Spot => Some(Entry::held(Uncertainty::AmbiguousMark)),
        Mark::Nothing => None,
    }
}

/// What a mark says by the words of its legend.
fn explained(key: &str, meaning: &str) -> Vec<Entry> {
    // The privileges that a role requires are those that it is given.
    let words = lexicon::words(&meaning.replace("rivilege required", "rivilege"));
    if let Some(mark) = mark(meaning) {
        return plain(mark).into_iter().collect();
    }
    if let Some((mark, rest)) = opening_mark(meaning) {
        return plain(mark)
            .map(|entry| qualified(entry, rest))
            .unwrap_or_default();
    }
    let is_limited =
        list("table-limits").occurs_in(&words) || list("limiting-topics").occurs_in(&words);
    let is_limited = is_limited && !words.iter().any(|word| word == "that")
        || list("demanding-words").occurs_in(&words);
    let is_negated = words
        .iter()
        .any(|word| ["no", "not", "nothing", "neither"].contains(&word.as_str()));
    let shares_work =
        list("shares-of-work").occurs_in(&words) && !words.contains(&"approval".into());
    match tone(meaning) {
        _ if words.len() <= 4 && deeds::is_plain_action(meaning) => worded(meaning),
        Tone::Forbids => vec![Entry::of(Force::Deny)],
        _ if is_negated && mark(key) == Some(Mark::Deny) => vec![Entry::of(Force::Deny)],
        _ if shares_work || is_negated || key.is_empty() => Vec::new(),
        Tone::Grants if is_limited => {
            vec![Entry::of(Force::Permit).limited(Qualifier::When(Condition::named(meaning)))]
        }
        Tone::Grants
            if !words
                .iter()
                .any(|word| ["limited", "partial", "some"].contains(&word.as_str())) =>
        {
            vec![Entry::of(Force::Permit)]
        }
        _ => worded(meaning),
    }
}

/// A mark with the words after it: "Yes (read only)", "No, unless approved", "All except delete".
fn qualified(entry: Entry, rest: &str) -> Vec<Entry> {
    let excepted = ["except ", "not ", "excluding "]
        .iter()
        .find_map(|word| rest.strip_prefix(word));
    let actions = |text: &str| deeds::read(text).filter(|_| deeds::is_plain_action(text));
    if rest.is_empty()
        || mark(rest)
            .and_then(plain)
            .is_some_and(|same| same.force == entry.force)
    {
        return vec![entry];
    }
    // "Yes / No" is a choice that nobody made.
    if entry.force == Force::Permit && rest.starts_with('/') {
        return vec![Entry::held(Uncertainty::UnknownCell)];
    }
    if entry.force == Force::Deny {
        return match (deeds::qualifier(rest), actions(rest)) {
            (unless @ Qualifier::Unless(_), _) => vec![entry.limited(unless)],
            (_, Some(deeds)) if !deeds[0].only => deeds
                .into_iter()
                .map(|deed| Entry {
                    deed,
                    ..entry.clone()
                })
                .collect(),
            _ => vec![entry],
        };
    }
    if let Some(deeds) = excepted.and_then(actions) {
        let bans = deeds.into_iter().map(|deed| Entry {
            deed,
            ..Entry::of(Force::Deny)
        });
        return bans
            .chain([Entry {
                full: false,
                ..entry
            }])
            .collect();
    }
    match actions(rest) {
        Some(deeds) => deeds
            .into_iter()
            .map(|deed| Entry {
                uncertainty: entry.uncertainty.clone(),
                ..Entry::doing(deed)
            })
            .collect(),
        None => vec![entry.limited(deeds::qualifier(rest))],
    }
}

/// A cell of words: actions, a condition, or something that is not understood.
fn worded(text: &str) -> Vec<Entry> {
    let words = lexicon::words(text);
    let first = words.first().map_or("", String::as_str);
    let opens_limit = list("table-limits").prefix_of(&words).is_some()
        || list("prepositions").has(first)
        || list("owning-cells").has(first);
    let is_vague = list("vague-cells").has(first);
    let deeds = deeds::read(text).filter(|deeds| {
        let is_bare = deeds.iter().all(|deed| deed.objects.is_empty());
        !is_vague
            && (!opens_limit || first == "only" && deeds::is_plain_action(text))
            && (is_bare || words.len() > 1)
    });
    if let Some(deeds) = deeds {
        let is_sure = deeds::is_plain_action(text)
            || deeds
                .iter()
                .all(|deed| deed.objects.iter().all(|object| object.plural));
        let uncertainty = (!is_sure).then_some(Uncertainty::UnknownCell);
        return deeds
            .into_iter()
            .map(|deed| Entry {
                uncertainty: uncertainty.clone(),
                ..Entry::doing(deed)
            })
            .collect();
    }
    if forbids(text) && first != "only" || ["no", "not", "never"].contains(&first) {
        return vec![Entry::of(Force::Deny)];
    }
    let limit = deeds::qualifier(text);
    let is_typed = !matches!(
        &limit,
        Qualifier::When(Condition::Fact(_)) | Qualifier::When(Condition::Purpose(_))
    );
    if opens_limit || is_typed || list("demanding-words").occurs_in(&words) {
        vec![Entry::of(Force::Permit).limited(limit)]
    } else {
        vec![Entry::held(Uncertainty::UnknownCell)]
    }
}
