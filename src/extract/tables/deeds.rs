//! The names and short phrases of a table: "Create/edit charts", "Staff (except interns)".

use std::sync::LazyLock;

use regex::Regex;

use crate::extract::{Phrase, Qualifier, from_words, qualifiers};
use crate::lexicon::{self, list};
use crate::policy::{Condition, Fact};

/// Some actions on some things.
#[derive(Clone, Debug, Default)]
pub struct Deed {
    pub verbs: Vec<String>,
    pub objects: Vec<Phrase>,
    pub qualifiers: Vec<Qualifier>,
    /// The "to PDF" of "Export to PDF", which is also its last qualifier.
    pub destination: Option<String>,
    /// "cannot delete"
    pub negated: bool,
    /// "view only"
    pub only: bool,
    /// It opens with "can", "may" or their like.
    pub has_modal: bool,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

pub fn split_list(text: &str) -> Vec<&str> {
    static SEPARATOR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)\s*(?:[,;/+&•|]|\band\b|\bor\b|\bnor\b)\s*"));
    let parts = SEPARATOR.split(text).map(str::trim);
    parts.filter(|part| !part.is_empty()).collect()
}

/// The words outside brackets, and what each pair of brackets holds.
fn without_asides(text: &str) -> (String, Vec<&str>) {
    static ASIDE: LazyLock<Regex> = LazyLock::new(|| pattern(r" ?[(\[]([^()\[\]]*)[)\]]"));
    let asides = ASIDE.captures_iter(text).filter_map(|found| found.get(1));
    let asides = asides.map(|aside| aside.as_str());
    let limiting = asides.filter(|aside| !qualifiers::is_harmless_aside(aside));
    (ASIDE.replace_all(text, "").into(), limiting.collect())
}

pub fn qualifier(text: &str) -> Qualifier {
    let text = text.trim_matches([' ', ',', '-', '–', '—', ':', '.']);
    let lower = text.to_lowercase();
    let mut exceptions = ["unless ", "except ", "excluding "].iter();
    match exceptions.find_map(|marker| lower.strip_prefix(marker)) {
        Some(exception) => Qualifier::Unless(qualifiers::from_text(exception)),
        None => Qualifier::When(qualifiers::from_text(text)),
    }
}

/// The roles or things that a label names. A dash names none.
pub fn phrases(label: &str) -> Vec<Phrase> {
    static EXCEPT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)[ ,]*\(?\b(?:except(?: for)?|excluding|excl\.|other than|but not) ([^()]*)\)?",
        )
    });
    let excepted = EXCEPT.captures(label).map(|found| phrases(&found[1]));
    let label = EXCEPT.replace(label, "");
    let (name, asides) = without_asides(&label);
    let mut conditions: Vec<Condition> = asides.into_iter().map(qualifiers::from_text).collect();
    let lower = name.to_lowercase();
    let owned = ["own ", "their own ", "your own ", "my "].into_iter();
    let skipped = owned
        .filter(|own| lower.starts_with(own))
        .map(str::len)
        .max();
    conditions.extend(skipped.map(|_| Condition::Fact(Fact::ownership())));
    let name = name.get(skipped.unwrap_or(0)..).unwrap_or_default();
    let name = name.strip_suffix(" only").unwrap_or(name);
    let parts: Vec<Phrase> = split_list(name).into_iter().map(from_words).collect();
    // "Health and safety officer" is one role.
    let is_list = name.contains([',', ';', '•'])
        || parts.iter().all(|part| part.is_actor)
        || parts.iter().rev().skip(1).all(|part| part.plural);
    let parts = if is_list {
        parts
    } else {
        vec![from_words(name)]
    };
    let complete = |part: Phrase| Phrase {
        conditions: conditions.clone(),
        except: excepted.clone().unwrap_or_default(),
        ..part
    };
    let named = parts.into_iter().filter(|part| !part.words.is_empty());
    named.map(complete).collect()
}

pub fn names_role(label: &str) -> bool {
    let phrases = phrases(label);
    !phrases.is_empty() && phrases.iter().all(|phrase| phrase.is_actor) && !is_plain_action(label)
}

/// The verb that a word is, or names the act of. A plural noun such as "Reports" is none.
fn verb(word: &str) -> Option<String> {
    if word == "except" || list("owning-cells").has(word) {
        return None;
    } else if lexicon::is_verb(word) {
        return Some(word.into());
    }
    let inflected = lexicon::base_verb(word)
        .filter(|base| word.ends_with("ing") || word.ends_with('s') && is_plain_verb(base));
    inflected.or_else(|| lexicon::act_of(word).filter(|verb| list("table-actions").has(verb)))
}

fn is_plain_verb(verb: &str) -> bool {
    list("table-actions").has(verb) || lexicon::is_verb(verb) && !lexicon::is_noun(verb)
}

/// Whether a label can hardly be anything but an action, as "Audit logs" can.
pub fn is_plain_action(label: &str) -> bool {
    let is_plain =
        |deed: &Deed| deed.has_modal || deed.verbs.iter().any(|verb| is_plain_verb(verb));
    !lexicon::is_actor(&label.to_lowercase())
        && read(label).is_some_and(|deeds| deeds.iter().any(is_plain))
}

/// Every clause of a text as actions, if each is one.
pub fn read(text: &str) -> Option<Vec<Deed>> {
    let text = &spelled_out(text);
    // "Requires approval" and "Manager approval" are limits, though they hold a verb or name an act.
    let words = lexicon::words(&without_asides(text).0);
    let is_demand = words
        .first()
        .is_some_and(|first| first.starts_with("require") || first.starts_with("need"))
        || words
            .last()
            .is_some_and(|last| ["required", "needed", "mandatory"].contains(&last.as_str()))
            && words.len() <= 3
            && !list("table-limits").occurs_in(&words)
        || matches!(&words[..], [who, last] if last == "approval" && (from_words(who).is_actor || lexicon::is_adjective(who)));
    if is_demand {
        return None;
    }
    let mut deeds = Vec::new();
    for clause in clauses(text) {
        let own = read_clause(&clause).or_else(|| read_clause(&verb_first(&clause)?))?;
        deeds.extend(own);
    }
    // In "view but not edit charts" both verbs have the one object.
    for at in (1..deeds.len()).rev() {
        if deeds[at - 1].objects.is_empty() && deeds[at].negated {
            deeds[at - 1].objects = deeds[at].objects.clone();
        } else if deeds[at].objects.is_empty() && deeds[at].negated {
            deeds[at].objects = deeds[at - 1].objects.clone();
        }
    }
    (!deeds.is_empty()).then_some(deeds)
}

/// "can_read" and "viewLogs" as words. "SharePoint" is a name.
fn spelled_out(text: &str) -> String {
    static HUMP: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\p{Ll})(\p{Lu})"));
    let is_identifier =
        !text.contains(' ') && (text.starts_with(char::is_lowercase) || text.ends_with('s'));
    if is_identifier {
        HUMP.replace_all(text, "$1 $2").replace('_', " ")
    } else {
        text.replace('_', " ")
    }
}

/// The actions of a text that does nothing but forbid them: "No export", "Cannot delete logs".
pub fn bans(text: &str) -> Option<Vec<Deed>> {
    read(text).filter(|deeds| deeds.iter().all(|deed| deed.negated) && is_plain_action(text))
}

fn clauses(text: &str) -> Vec<String> {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)[;•]|\. |(?:,? but|,| and) (?<next>no|not|cannot|can't|never|can|may|must)\b")
    });
    // The lines of a cell run together: "View charts Edit orders".
    static LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\b\p{Ll}+) (\p{Lu}[\p{Ll}']+)"));
    let lined = LINE.replace_all(text, |found: &regex::Captures| {
        let next = found[2].to_lowercase();
        let opens_line = (list("table-actions").has(&next)
            || list("modals").has(&next) && next != "may"
            || next == "no")
            && !list("function-words").has(&found[1])
            && !list("modals").has(&found[1])
            && verb(&found[1]).is_none_or(|verb| !is_plain_verb(&verb));
        format!(
            "{}{} {}",
            &found[1],
            if opens_line { ";" } else { "" },
            &found[2]
        )
    });
    let (first, rest) = text.split_once(' ').unwrap_or_default();
    let opens_line = |word: &str| {
        word.starts_with(char::is_uppercase) && list("stacked-actions").has(&word.to_lowercase())
    };
    if list("table-actions").has(&first.to_lowercase()) && rest.split(' ').all(opens_line) {
        return text.split(' ').map(str::to_owned).collect();
    }
    // "Invoices (read), Orders (write)"
    let listed = lined.replace("), ", if text.ends_with(')') { "); " } else { "), " });
    let parted = BREAK.replace_all(&listed, ";$next");
    let clauses = parted
        .split(';')
        .map(|clause| clause.trim_matches([' ', '.', '?', '-']));
    clauses
        .filter(|clause| !clause.is_empty())
        .map(str::to_owned)
        .collect()
}

/// "User management", "Reports: view", "Reports (view)" and "reports.read" with the action first.
fn verb_first(clause: &str) -> Option<String> {
    let bracketed = clause
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" ("));
    let (object, action) = bracketed
        .filter(|(object, _)| !from_words(object).is_actor)
        .or_else(|| clause.rsplit_once([':', '–']))
        .or_else(|| clause.rsplit_once(" - "))
        .or_else(|| clause.rsplit_once([' ', '.', '_']))?;
    let action = action.trim().to_lowercase();
    let named = split_list(&action);
    let is_action = |word: &&str| {
        *word == "access" || verb(word).is_some_and(|verb| list("table-actions").has(&verb))
    };
    let is_named = !named.is_empty() && named.iter().all(is_action) && !action.ends_with("s")
        || action == "access";
    let is_bare = !list("table-limits").occurs_in(&lexicon::words(object));
    (is_named && is_bare).then(|| format!("{action} {object}"))
}

fn read_clause(clause: &str) -> Option<Vec<Deed>> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"(?i)^(?:who )?(?:(?<negated>cannot|can't|can not|may not|must not|must never|do not|no|not|never|unable to|not (?:allowed|permitted|able) to",
            r"|(?:barred|blocked|banned|forbidden|prevented|prohibited|restricted) from) ",
            r"|(?<modal>can|may|(?:able|ability|allowed|permitted|permission) to) )?(?:also )?(?<only>only )?(?<rest>.*)",
        ))
    });
    static ONLY: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^(\w+)[- ]only(?: access)?(?: to\b|$|( ))"));
    let (clause, asides) = without_asides(clause);
    let opening = OPENING.captures(&clause)?;
    let rest = opening["rest"].replace("ead-write", "ead/write");
    let only = ONLY.captures(&rest).filter(|found| found.get(2).is_none());
    let rest = match &only {
        Some(found) => format!("{} {}", &found[1], &rest[found[0].len()..]),
        None => rest
            .replace(" access to ", " ")
            .replace("ccess to ", "ccess "),
    };
    let mut words: Vec<&str> = rest.split_whitespace().collect();
    words.dedup_by(|next, verb| {
        list("prepositional-actions").has(&format!("{verb} {next}").to_lowercase())
    });
    let (core, limit) = words.split_at(limit_start(&words));
    let limit = Some(limit.join(" "))
        .filter(|limit| !limit.is_empty() && !limit.eq_ignore_ascii_case("only"));
    let (only_asides, asides): (Vec<&str>, Vec<&str>) =
        asides.into_iter().partition(|aside| *aside == "only");
    let (banning, asides): (Vec<&str>, Vec<&str>) = asides.into_iter().partition(|aside| {
        opening.name("negated").is_none()
            && bans(aside).is_some_and(|bans| bans.iter().all(|ban| ban.objects.is_empty()))
    });
    let is_directed = |limit: &String| {
        let first = limit.split(' ').next().unwrap_or_default();
        core.len() == 1 && ["to", "from", "into", "between"].contains(&first)
    };
    let shared = Deed {
        destination: limit.clone().filter(is_directed),
        qualifiers: asides
            .into_iter()
            .chain(limit.as_deref())
            .map(qualifier)
            .collect(),
        negated: opening.name("negated").is_some(),
        only: only.is_some() || opening.name("only").is_some() || !only_asides.is_empty(),
        has_modal: opening.name("modal").is_some()
            || opening.name("negated").is_some_and(|word| word.len() > 3),
        ..Deed::default()
    };
    let mut deeds = coordinated(&core.join(" "), &shared)?;
    deeds.extend(banning.into_iter().filter_map(bans).flatten());
    Some(deeds)
}

/// Where the words that limit a phrase begin.
fn limit_start(words: &[&str]) -> usize {
    let lower: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
    let limits = |at: &usize| {
        let next = lower.get(at + 1).map_or("", String::as_str);
        let is_possessed = ["own", "their", "your", "assigned"].contains(&next);
        list("table-limits").prefix_of(&lower[*at..]).is_some()
            || ["-", "–", "—"].contains(&words[*at])
            || list("prepositions").has(&lower[*at])
                && (is_possessed || next == "which" || *at == 1)
            || lower[*at] == "own" && next.is_empty()
    };
    (1..words.len()).find(limits).unwrap_or(words.len())
}

/// "Assign and archive tickets and change requests, print labels"
fn coordinated(core: &str, shared: &Deed) -> Option<Vec<Deed>> {
    let mut parts: Vec<(Vec<String>, Vec<&str>)> = vec![Default::default()];
    for segment in split_list(core) {
        let (first, rest) = segment.split_once(' ').unwrap_or((segment, ""));
        let (verbs, objects) = parts.last_mut()?;
        let first = first.to_lowercase();
        let is_determined = list("plain-determiners")
            .prefix_of(&lexicon::words(rest))
            .is_some();
        let starts_anew = is_determined
            || list("table-actions").has(&first)
            || !lexicon::is_noun(&lexicon::singular(&first));
        match verb(&first).filter(|_| objects.is_empty() || starts_anew) {
            None if objects.is_empty() => return None,
            None => objects.push(segment),
            Some(verb) => {
                let (verb, object) = with_particle(verb, rest);
                if objects.is_empty() {
                    verbs.push(verb);
                    objects.extend(object);
                } else {
                    parts.push((vec![verb], object.into_iter().collect()));
                }
            }
        }
    }
    let deed = |(verbs, objects): (Vec<String>, Vec<&str>)| {
        let objects = phrases(&objects.join(if objects.len() > 2 { ", " } else { " and " }));
        (!verbs.is_empty()).then(|| Deed {
            verbs,
            objects,
            ..shared.clone()
        })
    };
    parts.into_iter().map(deed).collect()
}

fn with_particle(verb: String, rest: &str) -> (String, Option<&str>) {
    let (next, after) = rest.split_once(' ').unwrap_or((rest, ""));
    let next = next.to_lowercase();
    let (verb, object) = if list("particles").has(&next) {
        (format!("{verb} {next}"), after)
    } else {
        (verb, rest)
    };
    let is_thing = !object.is_empty() && !list("generic-objects").has(&object.to_lowercase());
    (verb, is_thing.then_some(object))
}
