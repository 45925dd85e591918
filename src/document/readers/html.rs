//! HTML: the main content, without navigation, scripts or hidden text.

use std::sync::LazyLock;

use regex::Regex;
use scraper::{ElementRef, Html, Node, Selector};

use super::grid::Grid;
use super::numbering::count_as;
use crate::document::block::{Block, DEEPEST_NESTING, DEFINED_TERM, Reading, Refusal, STRUCK_OUT};
use crate::document::text::Text;

const NEVER_CONTENT: [&str; 17] = [
    "head", "script", "style", "noscript", "template", "nav", "button", "select", "textarea",
    "svg", "iframe", "object", "canvas", "video", "audio", "dialog", "search",
];
const BLOCKS: [&str; 22] = [
    "p",
    "div",
    "section",
    "article",
    "main",
    "aside",
    "header",
    "footer",
    "blockquote",
    "dl",
    "dd",
    "figure",
    "figcaption",
    "details",
    "summary",
    "address",
    "form",
    "fieldset",
    "hr",
    "caption",
    "tr",
    "pre",
];

struct Reader<'a> {
    source: &'a str,
    /// Where `source` lies in its file.
    offset: usize,
    /// How far into `source` the words read so far reach.
    cursor: usize,
    reading: Reading,
    text: Text,
    /// For each open list item, whether it has given its first block.
    items: Vec<bool>,
    /// Inside a cell or a heading, everything is one run of text.
    inline: usize,
    styled_hidden: Vec<Selector>,
    styled_struck: Vec<Selector>,
    whole_page: bool,
}

pub fn read(source: &str, offset: usize) -> Result<Reading, Refusal> {
    refuse_deep_nesting(source)?;
    let page = Html::parse_document(source);
    let select = |selector: &str| {
        Selector::parse(selector)
            .map(|selector| page.select(&selector).collect::<Vec<_>>())
            .unwrap_or_default()
    };
    let css: String = select("style").iter().flat_map(ElementRef::text).collect();
    let mains = select("main:not([hidden]), [role=main]");
    let main = mains
        .first()
        .copied()
        .filter(|main| main.text().any(|words| !words.trim().is_empty()));
    let mut reader = Reader {
        source,
        offset,
        cursor: source
            .find("<main")
            .filter(|_| main.is_some())
            .or_else(|| source.find("<body"))
            .unwrap_or(0),
        reading: Reading::default(),
        text: Text::default(),
        items: Vec::new(),
        inline: 0,
        styled_hidden: selectors_with(&css, hides),
        styled_struck: selectors_with(&css, strikes),
        whole_page: main.is_none(),
    };
    reader.children(main.unwrap_or(page.root_element()), false, 0)?;
    reader.end_block();
    Ok(reader.reading)
}

fn too_deep() -> Refusal {
    format!("elements nest more than {DEEPEST_NESTING} deep; save the page's text instead")
}

/// The HTML parser takes quadratic time in the depth, so gross nesting is refused before it runs.
fn refuse_deep_nesting(source: &str) -> Result<(), Refusal> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)<(/?)(?:div|span|ul|ol|section|blockquote|table|b|i|em|strong)\b")
            .expect("the pattern is valid")
    });
    let depths = TAG.captures_iter(source).scan(0usize, |depth, tag| {
        *depth = if tag[1].is_empty() {
            *depth + 1
        } else {
            depth.saturating_sub(1)
        };
        Some(*depth)
    });
    if depths.max().unwrap_or(0) > 25 * DEEPEST_NESTING {
        Err(too_deep())
    } else {
        Ok(())
    }
}

fn declarations(style: &str) -> impl Iterator<Item = String> {
    style.split(';').map(|part| {
        part.to_lowercase()
            .replace("!important", "")
            .split_whitespace()
            .collect()
    })
}

fn hides(style: &str) -> bool {
    declarations(style).any(|part| {
        [
            "display:none",
            "visibility:hidden",
            "opacity:0",
            "font-size:0",
            "font-size:0px",
        ]
        .contains(&part.as_str())
    })
}

fn strikes(style: &str) -> bool {
    declarations(style).any(|part| part.contains("line-through"))
}

/// The selectors of the page's own style rules that pass `test`. Rules for one medium, such as print, do not count.
fn selectors_with(css: &str, test: fn(&str) -> bool) -> Vec<Selector> {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)/\*.*?\*/|@[^{;]*(;|\{([^{}]*\{[^{}]*\})*[^{}]*\})")
            .expect("the pattern is valid")
    });
    let css = NOISE.replace_all(css, "");
    let rules = css.split('}').filter_map(|rule| rule.split_once('{'));
    rules
        .filter(|(_, style)| test(style))
        .filter_map(|(selector, _)| Selector::parse(selector.trim()).ok())
        .collect()
}

impl Reader<'_> {
    fn children(
        &mut self,
        element: ElementRef,
        emphasised: bool,
        depth: usize,
    ) -> Result<(), Refusal> {
        if depth > DEEPEST_NESTING {
            return Err(too_deep());
        }
        for child in element.children() {
            match (child.value(), ElementRef::wrap(child)) {
                (Node::Text(words), _) => self.words(words, emphasised),
                (_, Some(child)) if self.is_content(child) => {
                    self.element(child, emphasised, depth + 1)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The parser keeps no positions, so each run of words is looked up a little further on in the source.
    fn words(&mut self, words: &str, emphasised: bool) {
        let start = words.len() - words.trim_start().len();
        let opening = words[start..]
            .split(|letter: char| !letter.is_ascii() || "&<>\"'\n".contains(letter))
            .next()
            .unwrap_or_default();
        let window =
            &self.source[self.cursor..self.source.ceil_char_boundary(self.cursor + 200_000)];
        match window.find(opening).filter(|_| !opening.is_empty()) {
            Some(at) => {
                self.text
                    .push(&words[..start], self.offset + self.cursor, emphasised);
                self.text.push_verbatim(
                    &words[start..],
                    self.offset + self.cursor + at,
                    emphasised,
                );
                self.cursor += at + opening.len();
            }
            None => self.text.push(words, self.offset + self.cursor, emphasised),
        }
    }

    fn is_content(&mut self, element: ElementRef) -> bool {
        let (name, attribute) = (element.value().name(), |name| {
            element.attr(name).unwrap_or_default()
        });
        if ["s", "del", "strike"].contains(&name)
            || strikes(attribute("style"))
            || self
                .styled_struck
                .iter()
                .any(|selector| selector.matches(&element))
        {
            self.reading.warn(STRUCK_OUT);
            return false;
        }
        let framing = self.whole_page
            && ["header", "footer"].contains(&name)
            && !element
                .ancestors()
                .filter_map(ElementRef::wrap)
                .any(|outer| ["article", "section"].contains(&outer.value().name()));
        let for_screen_readers = element
            .value()
            .classes()
            .any(|class| class.ends_with("sr-only") || class == "visually-hidden");
        if NEVER_CONTENT.contains(&name)
            || framing
            || for_screen_readers
            || ["navigation", "banner", "contentinfo", "search"].contains(&attribute("role"))
        {
            return false;
        }
        let hidden = element.attr("hidden").is_some()
            || attribute("aria-hidden") == "true"
            || hides(attribute("style"))
            || !["html", "body"].contains(&name)
                && self
                    .styled_hidden
                    .iter()
                    .any(|selector| selector.matches(&element));
        if hidden
            && crate::document::outline::has_modal(&element.text().collect::<Vec<_>>().join(" "))
        {
            self.reading
                .warn("hidden text that may state rules was left out");
        }
        !hidden
    }

    fn element(
        &mut self,
        element: ElementRef,
        emphasised: bool,
        depth: usize,
    ) -> Result<(), Refusal> {
        let name = element.value().name();
        let level = name
            .strip_prefix('h')
            .and_then(|level| level.parse::<usize>().ok());
        let has_layout_tables = || {
            element
                .descendants()
                .skip(1)
                .filter_map(ElementRef::wrap)
                .any(|inner| ["table", "h1", "h2", "h3"].contains(&inner.value().name()))
        };
        match name {
            "b" | "strong" | "i" | "em" | "dfn" => self.children(element, true, depth)?,
            "br" if self.inline == 0
                && (super::plain::ends_clause(self.text.as_str())
                    || self.text.is_all_emphasised()) =>
            {
                self.end_block()
            }
            "br" => self.text.space(),
            "sup" => {
                let start = self.text.as_str().len();
                self.children(element, emphasised, depth)?;
                crate::document::notes::mark_raised(&mut self.text, start);
            }
            "input" => self.text.push(
                if element.attr("checked").is_some() {
                    "☑"
                } else {
                    ""
                },
                self.offset + self.cursor,
                false,
            ),
            _ if self.inline > 0 => {
                let separate = BLOCKS.contains(&name) || ["li", "td", "th"].contains(&name);
                self.children(element, emphasised, depth)?;
                separate.then(|| self.text.space());
            }
            _ if level.is_some() || name == "dt" => {
                let text = self.run_of(element, depth)?;
                self.reading
                    .blocks
                    .push(Block::Heading(level.unwrap_or(DEFINED_TERM), text));
            }
            "ul" | "ol" => self.list(element, depth)?,
            "table" if !has_layout_tables() => self.table(element, depth)?,
            _ if BLOCKS.contains(&name) || ["li", "td", "th"].contains(&name) => {
                // A marker waits for the paragraph inside its item.
                (self.items.last() != Some(&false) || self.text.as_str().contains(' '))
                    .then(|| self.end_block());
                self.children(element, emphasised, depth)?;
                self.end_block();
            }
            _ => self.children(element, emphasised, depth)?,
        }
        Ok(())
    }

    fn run_of(&mut self, element: ElementRef, depth: usize) -> Result<Text, Refusal> {
        self.end_block();
        self.inline += 1;
        self.children(element, false, depth)?;
        self.inline -= 1;
        Ok(std::mem::take(&mut self.text))
    }

    fn list(&mut self, list: ElementRef, depth: usize) -> Result<(), Refusal> {
        self.end_block();
        let mut number = list
            .attr("start")
            .and_then(|start| start.parse().ok())
            .unwrap_or(1usize);
        for item in list
            .child_elements()
            .filter(|item| self.is_content(*item))
            .collect::<Vec<_>>()
        {
            self.items.push(item.value().name() != "li");
            if item.value().name() == "li" {
                number = item
                    .attr("value")
                    .and_then(|value| value.parse().ok())
                    .unwrap_or(number);
                let marker = if list.value().name() == "ol" {
                    count_as(number, list.attr("type").unwrap_or("1")) + ". "
                } else {
                    "• ".into()
                };
                self.text.push(&marker, self.offset + self.cursor, false);
                number = number.saturating_add(1);
            }
            self.element(item, false, depth + 1)?;
            self.items.pop();
        }
        Ok(())
    }

    fn table(&mut self, table: ElementRef, depth: usize) -> Result<(), Refusal> {
        let mut grid = Grid::default();
        let parts = table
            .descendants()
            .filter_map(ElementRef::wrap)
            .filter(|part| ["caption", "tr"].contains(&part.value().name()));
        for part in parts {
            if !self.is_content(part) {
                continue;
            } else if part.value().name() == "caption" {
                self.element(part, false, depth + 1)?;
                continue;
            }
            grid.start_row();
            for cell in part.child_elements() {
                let span = |name| {
                    cell.attr(name)
                        .and_then(|count| count.parse().ok())
                        .unwrap_or(1)
                };
                let text = if self.is_content(cell) {
                    self.run_of(cell, depth + 1)?
                } else {
                    Text::default()
                };
                grid.add(text, span("colspan"), span("rowspan"));
            }
        }
        self.reading.blocks.push(Block::Table(grid.finish()));
        Ok(())
    }

    fn end_block(&mut self) {
        if self.inline == 0 {
            let (text, depth) = (std::mem::take(&mut self.text), self.items.len());
            self.reading.blocks.extend(Block::within(
                self.items.last_mut().map(|started| (depth, started)),
                text,
            ));
        }
    }
}
