//! From the lines of all pages to paragraphs and headings, without running headers and footers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::lines::Line;
use super::page::{PageText, Part};
use crate::document::block::Block;
use crate::document::marker::{Style, read_marker};
use crate::document::notes;
use crate::document::outline::has_modal;
use crate::document::readers::plain::{ends_clause, is_navigation, is_unfinished, opens_option};
use crate::document::text::Text;
use crate::lexicon::{self, list};

/// The share of a page's height, at its top and bottom, in which running headers and footers lie.
const EDGE: f64 = 0.13;

struct Typography {
    body_size: f64,
    /// The usual distance between baselines within a paragraph, in ems.
    pitch: f64,
    /// In half points, largest first.
    heading_sizes: Vec<i64>,
}

fn lines(page: &PageText) -> impl Iterator<Item = &Line> {
    page.parts.iter().filter_map(|part| {
        if let Part::Line(line) = part {
            Some(line)
        } else {
            None
        }
    })
}

fn half_points(size: f64) -> i64 {
    (size * 2.0).round() as i64
}

fn commonest(weighted: impl Iterator<Item = (i64, usize)>) -> Option<i64> {
    let mut totals = BTreeMap::new();
    weighted.for_each(|(key, weight)| *totals.entry(key).or_insert(0) += weight);
    totals
        .into_iter()
        .max_by_key(|(_, total)| *total)
        .map(|(key, _)| key)
}

impl Typography {
    fn of(pages: &[PageText]) -> Self {
        let all: Vec<&Line> = pages.iter().flat_map(lines).collect();
        let body = commonest(
            all.iter()
                .map(|line| (half_points(line.size), line.text.as_str().len())),
        )
        .unwrap_or(24);
        let wrapped = all.windows(2).filter(|pair| {
            half_points(pair[0].size) == body
                && pair[1].text.as_str().starts_with(char::is_lowercase)
                && !ends_clause(pair[0].text.as_str())
        });
        let pitches = wrapped.map(|pair| {
            (
                ((pair[1].baseline - pair[0].baseline) / pair[0].size * 20.0).round() as i64,
                1,
            )
        });
        let larger: BTreeSet<i64> = all
            .iter()
            .map(|line| half_points(line.size))
            .filter(|size| size * 100 > body * 107)
            .collect();
        Self {
            body_size: body as f64 / 2.0,
            pitch: commonest(pitches.filter(|(pitch, _)| *pitch > 0)).unwrap_or(24) as f64 / 20.0,
            heading_sizes: larger.into_iter().rev().collect(),
        }
    }

    fn continues(&self, previous: &Line, line: &Line) -> bool {
        let (before, words) = (previous.text.as_str(), line.text.as_str());
        let pitch = (line.baseline - previous.baseline) / line.size;
        let new_column = line.page != previous.page || pitch < 0.0;
        let first_word = words.split(' ').next().unwrap_or_default().len() as f64 + 1.0;
        let was_full = previous.margin - previous.right < (first_word * 0.6 + 1.0) * line.size
            && previous.right - previous.left > 12.0 * line.size;
        let runs_on = !ends_clause(before) && words.starts_with(char::is_lowercase);
        let spaced =
            !new_column && pitch > self.pitch * if runs_on && was_full { 2.1 } else { 1.18 };
        if spaced
            || (previous.size - line.size).abs() > 0.09 * line.size && !runs_on
            || line.is_note
            || opens_option(words)
        {
            return false;
        }
        if let Some((readings, _)) = read_marker(words) {
            return !matches!(readings[0].style, Style::Bullet(_))
                && was_full
                && !ends_clause(before)
                && line.runs.len() == 1
                && !line.text.is_all_emphasised();
        }
        if previous.text.is_all_emphasised() != line.text.is_all_emphasised()
            && !runs_on
            && !(was_full && before.len() > 50)
        {
            return false;
        }
        let is_marker_alone = read_marker(before).is_some_and(|(readings, length)| {
            length >= before.len() && !matches!(readings[0].style, Style::Named(_))
        });
        let is_large = previous.size > self.body_size * 1.07
            && !ends_clause(before)
            && read_marker(before).is_none();
        let fresh_start = ends_clause(before)
            && (new_column && !words.starts_with(char::is_lowercase)
                || line.left > previous.left + line.size && read_marker(before).is_none());
        runs_on && !(previous.runs.len() > 1 && line.runs.len() > 1)
            || is_marker_alone
            || is_large && !new_column
            || was_full && !fresh_start
            || is_unfinished(before)
    }

    fn block(&self, lines: &[Line]) -> Option<Block> {
        let first = lines.first()?;
        let mut text = Text::default();
        lines.iter().for_each(|line| text.append_line(&line.text));
        let level = self
            .heading_sizes
            .iter()
            .position(|size| *size == half_points(first.size))
            .filter(|_| lines.len() <= 3 && !text.as_str().contains(". ") || lines.len() == 1);
        let is_bullet = read_marker(text.as_str())
            .is_some_and(|(readings, _)| matches!(readings[0].style, Style::Bullet(_)));
        Some(match level {
            _ if is_navigation(text.as_str()) => return None,
            _ if is_bullet => Block::Item {
                depth: (first.left / 6.0) as usize,
                text,
            },
            Some(level) => Block::Heading(level + 1, text),
            None => Block::Paragraph(text),
        })
    }
}

pub fn blocks(mut pages: Vec<PageText>, margins: &mut Vec<Text>) -> Vec<Block> {
    margins.extend(take_running_lines(&mut pages));
    let typography = Typography::of(&pages);
    let (mut blocks, mut paragraph, mut notes) =
        (Vec::new(), Vec::<Line>::new(), Vec::<Text>::new());
    let end_paragraph =
        |paragraph: &mut Vec<Line>, notes: &mut Vec<Text>, blocks: &mut Vec<Block>| {
            blocks.extend(typography.block(&std::mem::take(paragraph)));
            blocks.extend(notes.drain(..).map(note));
        };
    for mut page in pages {
        let mut page_notes = take_notes(&mut page, typography.body_size);
        for (index, part) in with_aligned_tables(page.parts).into_iter().enumerate() {
            match part {
                Part::Line(line) => {
                    if !paragraph.last().is_some_and(|previous| {
                        typography.continues(previous, &line)
                            && !is_navigation(previous.text.as_str())
                            && !opens_next_item(&paragraph[0], &line)
                    }) {
                        end_paragraph(&mut paragraph, &mut notes, &mut blocks);
                    }
                    paragraph.push(line);
                }
                Part::Table(rows) => {
                    end_paragraph(&mut paragraph, &mut notes, &mut blocks);
                    match blocks.last_mut() {
                        Some(Block::Table(begun))
                            if index == 0
                                && begun.first().map(Vec::len) == rows.first().map(Vec::len) =>
                        {
                            begun.extend(rows)
                        }
                        _ => blocks.push(Block::Table(rows)),
                    }
                }
            }
        }
        notes.append(&mut page_notes);
    }
    end_paragraph(&mut paragraph, &mut notes, &mut blocks);
    with_titles_run_in(blocks)
}

/// Whether the second text has the marker that comes after the first one's, and then a capital.
fn is_next_in_list(earlier: &Text, text: &Text) -> bool {
    let markers = read_marker(earlier.as_str()).zip(read_marker(text.as_str()));
    markers.is_some_and(|((olds, _), (news, length))| {
        text.as_str()[length..].starts_with(char::is_uppercase)
            && olds
                .iter()
                .any(|old| news.iter().any(|new| new.follows(old)))
    })
}

/// An item with no stop may happen to fill its last line.
fn opens_next_item(first: &Line, line: &Line) -> bool {
    (first.left - line.left).abs() < line.size / 2.0 && is_next_in_list(&first.text, &line.text)
}

/// Where the items of a lead-in are titles, each on a line above its text, joins each to that text as a run-in heading.
fn with_titles_run_in(blocks: Vec<Block>) -> Vec<Block> {
    let is_title = |text: &Text| {
        read_marker(text.as_str()).is_some_and(|(_, length)| {
            let title = text.rest(length);
            // A font that is not embedded may not say that it is bold.
            let long = title.as_str().split(' ').filter(|word| word.len() > 4);
            let (small, capital): (Vec<_>, Vec<_>) =
                long.partition(|word| word.starts_with(char::is_lowercase));
            let is_set_off = title.is_all_emphasised() || capital.len() > 4 * small.len();
            is_set_off && title.as_str().ends_with('.') && !has_modal(title.as_str())
        })
    };
    // What a prohibition lists must stay its items, however they are set.
    let announces = |block: &Block| {
        matches!(block, Block::Paragraph(text) if text.as_str().ends_with(':')
            && !list("denying-words").occurs_in(&lexicon::words(text.as_str())))
    };
    let (mut done, mut last_title) = (Vec::new(), None::<Text>);
    let mut blocks = blocks.into_iter().peekable();
    while let Some(mut block) = blocks.next() {
        if let (Block::Paragraph(title), Some(Block::Paragraph(body))) = (&mut block, blocks.peek())
            && is_title(title)
            && !is_title(body)
        {
            let has_body = read_marker(body.as_str())
                .is_none_or(|(readings, _)| readings.iter().any(|each| each.value == 1));
            let is_first =
                done.last().is_some_and(announces) && read_marker(body.as_str()).is_none();
            let is_next = last_title
                .as_ref()
                .is_some_and(|last| is_next_in_list(last, title));
            if is_first || is_next && has_body {
                last_title = Some(title.clone());
                title.space();
                title.append(body);
                blocks.next();
            }
        }
        done.push(block);
    }
    done
}

/// Three or more columns that line up over consecutive lines are a table with no borders.
fn with_aligned_tables(parts: Vec<Part>) -> Vec<Part> {
    let (mut done, mut parts) = (Vec::new(), parts.into_iter().peekable());
    while let Some(part) = parts.next() {
        let Part::Line(header) = &part else {
            done.push(part);
            continue;
        };
        let column = |(left, right, _): &(f64, f64, Text)| {
            header
                .runs
                .iter()
                .position(|(from, to, _)| left < to && from < right)
        };
        let fits = |part: &Part| matches!(part, Part::Line(line) if header.runs.len() >= 3 && line.runs.len() >= 2 && read_marker(line.text.as_str()).is_none() && line.runs.iter().map(column).collect::<Option<Vec<_>>>().is_some_and(|columns| columns.is_sorted_by(|a, b| a < b)));
        let mut rows = vec![
            header
                .runs
                .iter()
                .map(|(_, _, text)| text.clone())
                .collect::<Vec<_>>(),
        ];
        while let Some(Part::Line(line)) = parts.next_if(fits) {
            let mut row = vec![Text::default(); header.runs.len()];
            line.runs
                .iter()
                .filter_map(|run| Some((column(run)?, &run.2)))
                .for_each(|(at, text)| row[at] = text.clone());
            rows.push(row);
        }
        done.push(if rows.len() > 1 {
            Part::Table(rows)
        } else {
            part
        });
    }
    done
}

fn note(text: Text) -> Block {
    let (label, text) = notes::opened(&text).unwrap_or_else(|| {
        let (number, _) = text.as_str().split_once(' ').unwrap_or_default();
        (number.into(), text.rest(number.len()))
    });
    Block::Note { label, text }
}

/// The small print at the foot of a page, from its first numbered line on.
fn take_notes(page: &mut PageText, body_size: f64) -> Vec<Text> {
    let is_small = |part: &&Part| matches!(part, Part::Line(line) if line.size < 0.93 * body_size && line.baseline > page.height / 2.0);
    let opens_note = |line: &Line| {
        line.is_note
            || line
                .text
                .as_str()
                .split(' ')
                .next()
                .is_some_and(|first| first.parse::<u8>().is_ok())
    };
    let small = page.parts.len() - page.parts.iter().rev().take_while(is_small).count();
    let first = (small..page.parts.len())
        .find(|&at| matches!(&page.parts[at], Part::Line(line) if opens_note(line)));
    let mut notes = Vec::<Text>::new();
    for part in page.parts.drain(first.unwrap_or(page.parts.len())..) {
        match (part, notes.last_mut()) {
            (Part::Line(line), Some(note)) if !opens_note(&line) => note.append_line(&line.text),
            (Part::Line(line), _) => notes.push(line.text),
            (Part::Table(_), _) => {}
        }
    }
    notes
}

fn take_running_lines(pages: &mut [PageText]) -> Vec<Text> {
    let at_edge =
        |line: &Line, height: f64| !(EDGE..1.0 - EDGE).contains(&(line.baseline / height));
    let key = |line: &Line| {
        line.text
            .as_str()
            .replace(|letter: char| letter.is_ascii_digit() || letter == ' ', "")
    };
    let mut places: HashMap<String, Vec<(usize, f64)>> = HashMap::new();
    for page in &*pages {
        lines(page)
            .filter(|line| at_edge(line, page.height))
            .for_each(|line| {
                places
                    .entry(key(line))
                    .or_default()
                    .push((line.page, line.baseline))
            });
    }
    let enough = if pages.len() <= 4 { 2 } else { 3 };
    let recurs = |line: &Line| {
        places.get(&key(line)).is_some_and(|places| {
            places
                .iter()
                .filter(|(_, at)| (at - line.baseline).abs() < 4.0)
                .count()
                >= enough
        })
    };
    // A footer that names its part of the document may appear once, at the height of the others.
    let heights: Vec<f64> = pages
        .iter()
        .flat_map(|page| lines(page).filter(|line| at_edge(line, page.height) && recurs(line)))
        .map(|line| line.baseline)
        .collect();
    let among_running = |line: &Line| {
        heights
            .iter()
            .filter(|at| (*at - line.baseline).abs() < 1.5)
            .count()
            * 2
            > pages.len().max(4)
    };
    let is_running = |line: &Line, height: f64| {
        let words = line.text.as_str();
        let is_roman = words.len() < 5 && words.chars().all(|letter| "ivx".contains(letter));
        at_edge(line, height)
            && (is_navigation(words)
                || is_roman
                || recurs(line)
                    && read_marker(words).is_none_or(|(_, length)| length < words.len())
                || among_running(line) && !has_modal(words) && !ends_clause(words))
    };
    let verdicts: Vec<Vec<bool>> = pages
        .iter()
        .map(|page| {
            page.parts
                .iter()
                .map(|part| matches!(part, Part::Line(line) if is_running(line, page.height)))
                .collect()
        })
        .collect();
    let mut running = Vec::new();
    for (page, verdicts) in pages.iter_mut().zip(verdicts) {
        let mut verdicts = verdicts.into_iter();
        for part in page.parts.extract_if(.., |_| verdicts.next() == Some(true)) {
            match (part, running.last_mut()) {
                // A notice may take two lines.
                (Part::Line(line), Some(last))
                    if line.text.as_str().starts_with(char::is_lowercase) =>
                {
                    Text::append_line(last, &line.text)
                }
                (Part::Line(line), _) => running.push(line.text),
                (Part::Table(_), _) => {}
            }
        }
    }
    running
}
