//! Forms: boxes to tick, alternatives to choose between and blanks to fill in.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::block::Block;
use super::marker::read_marker;
use super::outline::has_modal;
use super::text::Text;
use super::{Caveat, legends, radios, sentences, symbols};
use crate::lexicon::{self, list};

const BOXES: [char; 5] = ['☐', '☑', '☒', '❑', '❏'];

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Takes the boxes out of the text, and puts a caveat on whatever was not chosen or not filled in.
pub fn settle(blocks: &mut [Block]) {
    let has = |blocks: &mut [Block], symbols: &[char]| {
        blocks
            .iter_mut()
            .flat_map(Block::prose_mut)
            .any(|text| text.as_str().contains(symbols))
    };
    radios::draw_brackets(blocks);
    blocks
        .iter_mut()
        .flat_map(Block::prose_mut)
        .for_each(draw_typed_symbols);
    legends::spell_out(blocks);
    join_lone_boxes(blocks);
    let form = Form {
        has_ticks: has(blocks, &['☑', '☒']),
        crosses_refuse: has(blocks, &['☑', '✓']) && !has(blocks, &['☐']),
    };
    radios::draw_circles(blocks);
    let mut chosen = vec![false; blocks.len()];
    let mut question: Option<usize> = None;
    for at in 0..blocks.len() {
        let is_table = matches!(blocks[at], Block::Table(_));
        let mut refuses = None;
        for text in blocks[at].prose_mut() {
            let was = text.as_str().to_owned();
            match form.answer(&was) {
                Some(yes) if is_table => {
                    *text = text.replaced(
                        0..was.len(),
                        yes.map_or("☐", |yes| if yes { "Yes" } else { "No" }),
                    )
                }
                Some(yes) => {
                    let offers_yes = answers(&was).is_some_and(|all| all.contains(&true));
                    refuses = Some(yes == Some(false) || yes.is_none() && offers_yes)
                }
                None if is_table && is_answering_box(&was) => {}
                None => chosen[at] |= form.tick(text, is_table),
            }
            flag_open_wording(text);
        }
        match (refuses, question) {
            (Some(true), Some(question)) => flag(&mut blocks[question], Caveat::Unticked),
            (Some(_), _) => {}
            (None, _) => question = Some(at),
        }
    }
    flag_alternatives(blocks, &chosen);
}

/// A cell's box that has no option of its own beside it: "☑", "☑ (own)".
fn is_answering_box(cell: &str) -> bool {
    match &boxes(cell)[..] {
        [(symbol, rest)] => {
            symbol.start == 0
                && !cell[rest.clone()]
                    .trim_start()
                    .starts_with(char::is_alphabetic)
                && cell.split(' ').count() < 3
        }
        _ => false,
    }
}

/// A box that is a block of its own belongs to the words after it or, if the last box has none, to those before.
fn join_lone_boxes(blocks: &mut [Block]) {
    let is_box = |block: &Block| matches!(block, Block::Paragraph(text) if ["☐", "☑", "☒"].contains(&text.as_str()));
    let is_option = |at: usize| {
        let block = blocks.get(at);
        matches!(block, Some(Block::Paragraph(text)) if boxes(text.as_str()).is_empty())
    };
    let lone: Vec<usize> = (0..blocks.len())
        .filter(|&at| is_box(&blocks[at]))
        .collect();
    let lead = lone.iter().all(|at| is_option(at + 1));
    let beside = |at: usize| {
        if lead {
            Some(at + 1)
        } else {
            at.checked_sub(1)
        }
    };
    let pairs = lone
        .iter()
        .filter_map(|&at| Some((at, beside(at).filter(|&at| is_option(at))?)));
    for (at, option) in pairs.collect::<Vec<_>>() {
        if let Ok([Block::Paragraph(first), Block::Paragraph(second)]) =
            blocks.get_disjoint_mut([at.min(option), at.max(option)])
        {
            first.space();
            first.append(&std::mem::take(second));
        }
    }
}

/// For a text that is only boxes and answers, whether the answer of each box is a yes.
fn answers(text: &str) -> Option<Vec<bool>> {
    let text = &text[read_marker(text).map_or(0, |(_, length)| length)..];
    let labels = text
        .split(BOXES)
        .map(|label| lexicon::words(&label.replace('/', "")).join(" "));
    let answer = |label: String| Some(list("answers").value(&label)? == "yes");
    let answers: Vec<bool> = labels
        .filter(|label| !label.is_empty())
        .map(answer)
        .collect::<Option<_>>()?;
    (!answers.is_empty() && answers.len() == boxes(text).len()).then_some(answers)
}

fn flag(block: &mut Block, caveat: Caveat) {
    block
        .prose_mut()
        .into_iter()
        .for_each(|text| text.flag_from(0, caveat));
}

/// `[x]`, `[ ]` and short codes such as `:white_check_mark:`.
fn draw_typed_symbols(text: &mut Text) {
    static TYPED: LazyLock<Regex> = LazyLock::new(|| {
        let templated = r#"\{(?:\{<|%) ?(?:octicon |icon )?"?(?<icon>[a-z-]+)"?[^{}]*(?:>\}|%)\}"#;
        pattern(&format!(
            r"(?:^|\s)(?<typed>\[ ?[xX✓_-]? ?\]|\( \)|\([•✓]\))|:(?<code>[a-z_-]+):|{templated}"
        ))
    });
    let symbol = |found: regex::Captures| match (
        found.name("typed"),
        found.name("code").or(found.name("icon")),
    ) {
        (Some(typed), _) => Some((
            typed.range(),
            symbols::checkbox(typed.as_str().contains(['x', 'X', '✓', '•'])),
        ))
        .filter(|_| typed.as_str() != "(✓)"),
        (_, code) => Some((found.get_match().range(), symbols::named(code?.as_str())?)),
    };
    let found: Vec<_> = TYPED
        .captures_iter(text.as_str())
        .filter_map(symbol)
        .collect();
    for (range, symbol) in found.into_iter().rev() {
        *text = text.replaced(range, symbol);
    }
    if text.as_str() == "×" {
        *text = text.replaced(0.."×".len(), "✗");
    }
}

/// Each box, and the words from it to the next.
fn boxes(text: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let found: Vec<(usize, &str)> = text.match_indices(BOXES).collect();
    let option = |(at, (start, symbol)): (usize, &(usize, &str))| {
        let end = found.get(at + 1).map_or(text.len(), |(next, _)| *next);
        (*start..start + symbol.len(), start + symbol.len()..end)
    };
    found.iter().enumerate().map(option).collect()
}

/// How one document uses its boxes.
struct Form {
    /// Without any, a shadowed square is only a bullet.
    has_ticks: bool,
    /// Beside ticks, and with no empty box, a crossed box says no.
    crosses_refuse: bool,
}

impl Form {
    fn is_ticked(&self, symbol: &str) -> bool {
        match symbol {
            "☒" => !self.crosses_refuse,
            "❑" | "❏" => !self.has_ticks,
            _ => symbol == symbols::TICKED,
        }
    }

    /// For a text that is only "☐ Yes ☑ No" or one half of it, the answer that is ticked.
    fn answer(&self, text: &str) -> Option<Option<bool>> {
        let options = boxes(text).into_iter().zip(answers(text)?);
        let mut ticked = options.filter(|((symbol, _), _)| self.is_ticked(&text[symbol.clone()]));
        Some(ticked.next().map(|(_, yes)| yes && ticked.next().is_none()))
    }

    /// Says whether something in the text was chosen.
    fn tick(&self, text: &mut Text, in_table: bool) -> bool {
        let words = text.as_str().to_owned();
        let start = read_marker(&words).map_or(0, |(_, length)| length);
        let bullet = if start == 0 && !in_table { "• " } else { "" };
        let options = boxes(&words);
        let Some((first, _)) = options.first() else {
            if in_table || words[start..].split(' ').nth(1) == Some("=") {
                return false;
            } else if words[start..].starts_with("✓ ") {
                *text = text.replaced(start..start + "✓ ".len(), bullet);
            } else if words[start..].starts_with("✗ ") {
                text.flag_from(0, Caveat::Unticked);
            }
            return false;
        };
        // A legend speaks of boxes, and has none to tick.
        if options.iter().all(|(_, option)| {
            words[option.clone()].trim_start().starts_with(['=', '"'])
                || words[option.clone()].starts_with(" means")
        }) {
            return false;
        }
        let answer_from = [
            words[..first.start].trim_end().rfind(' ').unwrap_or(0),
            first.start,
        ];
        if let Some((from, yes)) = answer_from
            .into_iter()
            .find_map(|from| Some((from, self.answer(words[from..].trim())?)))
        {
            *text = text.slice(0..from);
            if yes != Some(true) {
                text.flag_from(
                    0,
                    if yes.is_some() {
                        Caveat::Unticked
                    } else {
                        Caveat::Unchosen
                    },
                );
            }
            return yes == Some(true);
        }
        let ticked: Vec<bool> = options
            .iter()
            .map(|(symbol, _)| self.is_ticked(&words[symbol.clone()]))
            .collect();
        let are_sentences = options.iter().all(|(symbol, _)| {
            symbol.start == start || words[..symbol.start].trim_end().ends_with('.')
        });
        let is_trailing =
            options.len() == 1 && words[first.end..].trim_matches([' ', '.']).is_empty();
        if is_trailing || options.len() == 1 || are_sentences || !ticked.contains(&true) {
            let caveat = if options.len() > 1 && !are_sentences {
                Caveat::Unchosen
            } else {
                Caveat::Unticked
            };
            for ((symbol, option), _) in options.iter().zip(&ticked).filter(|(_, ticked)| !**ticked)
            {
                text.flag(
                    if is_trailing {
                        0..symbol.start
                    } else {
                        option.clone()
                    },
                    caveat,
                );
            }
            for (symbol, _) in options.iter().rev() {
                let opens = symbol.start == start;
                *text = text.replaced(symbol.clone(), if opens { bullet } else { "" });
            }
        } else {
            *text = with_chosen(text, &options, &ticked);
        }
        ticked.contains(&true)
    }
}

/// "The Supplier ☐ may ☑ may not export data", without the options that are not ticked.
fn with_chosen(text: &Text, options: &[(Range<usize>, Range<usize>)], ticked: &[bool]) -> Text {
    static MODAL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)^ ?(?:(?:may|shall|must|will|can|is|are|does|do)(?: not)?|cannot)\b")
    });
    let words = text.as_str();
    let length = |range: &Range<usize>| lexicon::words(&words[range.clone()]).len();
    let (_, last) = &options[options.len() - 1];
    let longest = options[..options.len() - 1]
        .iter()
        .map(|(_, option)| length(option))
        .max()
        .unwrap_or(0);
    // Nothing shows where the last option ends and the sentence goes on.
    let stop = sentences::split(&words[last.clone()])
        .first()
        .map_or(last.end, |first| last.start + first.end);
    let stop = last.start + words[last.start..stop].trim_end_matches('.').len();
    let by_modal = MODAL
        .find(&words[last.clone()])
        .map(|modal| last.start + modal.end());
    let end = by_modal
        .filter(|_| longest <= 2)
        .or((length(&(last.start..stop)) <= longest).then_some(stop));
    let mut kept = Text::default();
    kept.append_part(text, 0..options[0].0.start);
    let chosen = options.iter().zip(ticked).filter(|(_, ticked)| **ticked);
    for (count, ((_, option), _)) in chosen.enumerate() {
        let option = if option == last {
            last.start..end.unwrap_or(last.end)
        } else {
            option.clone()
        };
        let wording = words[option.clone()]
            .trim_end()
            .trim_end_matches(" or")
            .trim_end_matches(" and")
            .trim_end_matches([',', ';', '/', ' ']);
        let origin = kept
            .origins()
            .or(text.origins())
            .map_or(0, |(_, last)| last);
        kept.push(if count == 0 { " " } else { " and " }, origin, false);
        kept.append_part(text, option.start..option.start + wording.len());
    }
    let is_last_ticked = ticked[ticked.len() - 1];
    match end {
        Some(end) => kept.append_part(text, end..words.len()),
        None if is_last_ticked => {}
        None => {
            kept.append_part(text, last.clone());
            kept.flag_from(0, Caveat::Unchosen);
        }
    }
    kept
}

/// "may / may not", and blanks in a rule.
fn flag_open_wording(text: &mut Text) {
    static UNCHOSEN: LazyLock<Regex> = LazyLock::new(|| {
        let modal = "(?:may|shall|must|will|can|cannot|is|are|does)(?: not)?";
        let instruction = r"\b(?:delete|strike(?: out)?|circle|choose|select) (?:as (?:appropriate|applicable)|whichever|one)\b ?[^ ]*[)\]]";
        pattern(&format!(
            r"(?i)\b{modal}\]? ?(?:/ ?\[?|\[){modal}\b|\[{modal}\]|(?: / |\w/\w).*{instruction}|{instruction}.*/"
        ))
    });
    static BLANK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"_{3,}|█|\{\{[^{}]*\}\}|\b(?:TBD|TBC)\b|(?i:[\[<](?:insert|enter|specify|describe|select|choose|name of|to be) [^\]>]*[\]>]|\[(?:●|•|\.\.\.+)\]|click (?:or tap )?here to enter|choose an item\.)",
        )
    });
    static ANSWERED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:[:.?]| [-–—]) (?:No|NO|N)\.?$"));
    static UNANSWERED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)\b(?:y|yes) ?/ ?(?:n|no)[)\]]?\.?$|^(?:\[[^\[\]]*\.\] ?)+$|^\[optional\b")
    });
    for (pattern, caveat) in [
        (&*ANSWERED, Caveat::Unticked),
        (&*UNANSWERED, Caveat::Unchosen),
    ] {
        if pattern.is_match(text.as_str()) && has_modal(text.as_str()) {
            text.flag_from(0, caveat);
        }
    }
    // A title or a line such as "Name: ____" stands over rules that it does not affect.
    let is_rule = has_modal(text.as_str()) && !text.as_str().ends_with("follows:")
        || text.as_str().starts_with(['•', '-', '*']);
    for (pattern, caveat) in [
        (&*UNCHOSEN, Caveat::Unchosen),
        (&*BLANK, Caveat::Placeholder),
    ] {
        let found: Vec<Range<usize>> = pattern
            .find_iter(text.as_str())
            .filter(|_| is_rule)
            .map(|found| found.range())
            .collect();
        found.into_iter().for_each(|range| text.flag(range, caveat));
    }
}

/// "Option A" and "Option B", paragraphs with "OR" between them, and the items after "Select one:".
fn flag_alternatives(blocks: &mut [Block], chosen: &[bool]) {
    static OPTION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^\[?(?i:option|alternative|variant) (?:\d|[A-Z]|[IV]+|(?i:one|two|three))\b(?:[\]:.)]| [-–—(]|$)",
        )
    });
    let opening =
        |block: &mut Block| match (matches!(block, Block::Table(_)), &block.prose_mut()[..]) {
            (false, [text]) => {
                let words = text.as_str();
                words[read_marker(words).map_or(0, |(_, length)| length)..].to_owned()
            }
            _ => String::new(),
        };
    let openings: Vec<String> = blocks.iter_mut().map(opening).collect();
    let has_options = openings
        .iter()
        .filter(|words| OPTION.is_match(words))
        .count()
        > 1;
    let mut open = Vec::new();
    for (at, words) in openings.iter().enumerate() {
        if has_options && OPTION.is_match(words) {
            open.push(at);
        } else if ["OR", "or"].contains(&words.trim_matches(['[', ']', '-', '–', '—', ' ']))
            && at > 0
        {
            open.extend([at - 1, at + 1]);
        } else if words.len() < 100
            && list("choosing-instructions")
                .prefix_of(&lexicon::words(words))
                .is_some()
        {
            let is_option = |at: &usize| match &blocks[*at] {
                Block::Item { .. } | Block::Continuation { .. } => true,
                Block::Paragraph(text) => read_marker(text.as_str()).is_some(),
                _ => false,
            };
            open.extend((at + 1..blocks.len()).take_while(is_option));
        }
    }
    open.retain(|&at| chosen.get(at) == Some(&false));
    // An option that is only a name has its wording in the blocks after it.
    let is_name = |at: &&usize| {
        OPTION.is_match(&openings[**at])
            && !has_modal(&openings[**at])
            && !matches!(blocks[**at], Block::Heading(..))
    };
    let wording = |&at: &usize| {
        let is_its = |later: &usize| {
            !OPTION.is_match(&openings[*later]) && !matches!(blocks[*later], Block::Heading(..))
        };
        let is_last = !openings[at + 1..]
            .iter()
            .any(|later| OPTION.is_match(later));
        let before = openings[..at]
            .iter()
            .rev()
            .position(|other| OPTION.is_match(other));
        // Nothing shows where the last ends, so it is taken to be as long as the one before.
        let length = before.filter(|_| is_last).unwrap_or(usize::MAX);
        (at + 1..blocks.len()).take_while(is_its).take(length)
    };
    let worded: Vec<usize> = open.iter().filter(is_name).flat_map(wording).collect();
    for at in open.into_iter().chain(worded) {
        flag(&mut blocks[at], Caveat::Unchosen);
    }
}

#[cfg(test)]
mod tests {
    use crate::document::Caveat::*;
    use crate::document::{Caveat, Document};

    fn last_rule(text: &str) -> (String, Option<Caveat>) {
        let document = Document::of("a.md", text);
        let at = document
            .units
            .iter()
            .rposition(|unit| unit.text.contains("keys"))
            .unwrap();
        (document.units[at].text.clone(), document.caveat(at))
    }

    #[test]
    fn only_what_is_ticked_is_free_of_caveats() {
        for (text, caveat) in [
            ("- [x] Guards may copy keys.", None),
            ("- [ ] Guards may copy keys.", Some(Unticked)),
            ("☐ Pilots may board.\n☒ Guards may copy keys.", None),
            (
                "☑ Pilots may board. □ Guards may copy keys.",
                Some(Unticked),
            ),
            (":white_check_mark: Guards may copy keys.", None),
            ("Guards may copy keys. [ ]", Some(Unticked)),
            ("Guards may copy keys. ☑ Yes ☐ No", None),
            ("Guards may copy keys. Yes ☐ No ☑", Some(Unticked)),
            (
                "Guards may copy keys.\n\n- [ ] Yes\n- [x] No",
                Some(Unticked),
            ),
            ("Guards ☑ may ☐ may not copy keys.", None),
            ("Guards may ☐ sell ☑ copy keys.", None),
            (
                "Option A: Pilots may board.\n\nOption B: Guards may copy keys.",
                Some(Unchosen),
            ),
            (
                "Pilots may board.\n\nOR\n\nGuards may copy keys.",
                Some(Unchosen),
            ),
            (
                "Select one:\n\n- Pilots may board.\n- Guards may copy keys.",
                Some(Unchosen),
            ),
            (
                "| Statement | Answer |\n|-|-|\n| Guards may copy keys. | No |",
                Some(Unticked),
            ),
            (
                "| Statement | Answer |\n|-|-|\n| Guards may copy keys. | Yes |",
                None,
            ),
        ] {
            assert_eq!(
                last_rule(text),
                ("Guards may copy keys.".into(), caveat),
                "{text}"
            );
        }
    }

    #[test]
    fn open_wording_is_a_caveat() {
        assert_eq!(
            last_rule("Guards may / may not copy keys.").1,
            Some(Unchosen)
        );
        assert_eq!(
            last_rule("Guards ☐ may ☐ may not copy keys.").1,
            Some(Unchosen)
        );
        assert_eq!(
            last_rule("Guards may copy keys for [insert purpose].").1,
            Some(Placeholder)
        );
        assert_eq!(
            last_rule("Name: ______\n\nGuards may copy and/or lend keys.").1,
            None
        );
    }
}
