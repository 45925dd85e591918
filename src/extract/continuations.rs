//! "This includes …" and "It does not include …", which go on with the term or the prohibition before them.

use super::phrase;
use super::statement::{Definition, Reference};
use super::text::Text;
use crate::frames::{Force, Key};
use crate::lexicon::list;

const LONGEST_LIST: usize = 12;

/// Either way no permit passes, so a mistake opens no access.
pub fn read(text: &Text, unit: usize) -> Vec<Definition> {
    let words = &text.words[unit];
    let opening = |name: &str| list(name).prefix_of(&words.forms);
    let (start, includes) = match (opening("inclusions"), opening("non-inclusions")) {
        (Some(start), _) if unit > 0 => (start, true),
        (_, Some(start)) if unit > 0 => (start, false),
        _ => return Vec::new(),
    };
    let end = (start..)
        .find(|&at| words.is_pause(at) && words.at(at) != ",")
        .unwrap_or(start);
    if end == start || end - start > LONGEST_LIST {
        return Vec::new();
    }
    let quoted = text.frames[unit - 1].iter().flat_map(|frame| {
        let key = match frame.force {
            Force::Means => Some(Key::Subject),
            Force::Deny if includes => Some(Key::Resource),
            _ => None,
        };
        key.into_iter().flat_map(|key| frame.all(key))
    });
    let mut terms = text.phrases(unit - 1, quoted);
    terms.retain(|term| matches!(term.reference, Reference::Name | Reference::Definite));
    let mut links = Vec::new();
    for member in phrase::read(words, start..end) {
        links.extend(terms.iter().map(|term| {
            let (narrower, broader) = (member.words.clone(), term.words.clone());
            match includes {
                true => Definition::Beneath {
                    narrower,
                    broader,
                    sure: false,
                },
                false => Definition::NotBeneath { narrower, broader },
            }
        }));
    }
    links
}
