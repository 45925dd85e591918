//! HTML: what a reader sees or can open, without menus or scripts.

mod furniture;
mod looks;
mod structures;
mod unread;

use std::sync::LazyLock;

use regex::Regex;
use scraper::{ElementRef, Html, Node, Selector};

use crate::document::block::{Block, DEEPEST_NESTING, DEFINED_TERM, Reading, Refusal, STRUCK_OUT};
use crate::document::outline::has_modal;
use crate::document::text::Text;
use crate::document::{Caveat, notes, symbols};
use looks::{Look, Paint, Stylesheet, has_class};

const NEVER_CONTENT: [&str; 9] = [
    "head", "script", "style", "noscript", "template", "canvas", "video", "audio", "search",
];
const STRIKING: [&str; 3] = ["s", "del", "strike"];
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
    /// For each open list item, its depth and whether it has given its first block.
    items: Vec<(usize, bool)>,
    /// Inside a cell or a heading, everything is one run of text.
    inline: usize,
    styles: Stylesheet,
    paint: Paint,
    /// The font of pictures that the text is in.
    symbol_font: String,
    /// The page's main content, outside which only notices are read.
    main: Option<ElementRef<'a>>,
    in_margin: bool,
    in_navigation: bool,
    /// What is reported after the page's own text.
    unread: Vec<Block>,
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
        cursor: source.find("<body").unwrap_or(0),
        reading: Reading::default(),
        text: Text::default(),
        items: Vec::new(),
        inline: 0,
        styles: Stylesheet::parse(&css),
        paint: Paint::of_page(source),
        symbol_font: String::new(),
        main,
        in_margin: false,
        in_navigation: false,
        unread: Vec::new(),
    };
    let root = page.root_element();
    reader.paint = reader.paint.within(root, &reader.styles.look(root));
    reader.children(root, false, 0)?;
    reader.end_block();
    reader.reading.blocks.append(&mut reader.unread);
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

/// What an opening tag within Markdown does to the text.
pub enum Inline {
    Symbol(&'static str),
    /// It strikes out or hides what follows, up to the end of the element so named.
    Conceals(String),
    Other,
}

pub fn inline(tag: &str) -> Inline {
    let fragment = Html::parse_fragment(tag);
    let Some(element) = fragment.root_element().child_elements().next() else {
        return Inline::Other;
    };
    let (name, look) = (element.value().name(), Stylesheet::parse("").look(element));
    let conceals = STRIKING.contains(&name)
        || look.is_struck()
        || look.is_hidden()
        || element.attr("hidden").is_some();
    match looks::symbol(element) {
        _ if conceals && !["img", "input", "br"].contains(&name) => Inline::Conceals(name.into()),
        Some(symbol) if !conceals => Inline::Symbol(symbol),
        _ => Inline::Other,
    }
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
                (Node::Text(words), _) => {
                    let start = self.text.as_str().len();
                    self.words(words, emphasised);
                    self.flag_unseen(self.paint, start);
                }
                (_, Some(child)) => self.visit(child, emphasised, depth + 1)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// The parser keeps no positions, so each run of words is looked up a little further on in the source.
    fn words(&mut self, words: &str, emphasised: bool) {
        if !self.symbol_font.is_empty() {
            let shown = |letter: char| {
                symbols::in_font(&self.symbol_font, letter.into())
                    .filter(|_| !letter.is_whitespace())
                    .unwrap_or(letter)
            };
            return self.push(&words.chars().map(shown).collect::<String>());
        }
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

    fn flag_unseen(&mut self, paint: Paint, start: usize) {
        if paint.hides() && self.text.as_str().len() > start {
            self.text.flag_from(start, Caveat::Hidden);
        }
    }

    fn push(&mut self, words: &str) {
        self.text.push(words, self.offset + self.cursor, false);
    }

    /// Whether a person sees it, at once or on opening its panel.
    fn shows(&mut self, element: ElementRef, look: &Look) -> bool {
        let name = element.value().name();
        if STRIKING.contains(&name) || look.is_struck() {
            self.reading.warn(STRUCK_OUT);
            self.text.omit_words(&element.text().collect::<String>());
            if BLOCKS.contains(&name) {
                self.end_block();
            }
            return false;
        }
        let role = element.attr("role").unwrap_or_default();
        let is_control = name == "button"
            && self.inline == 0
            && element
                .attr("aria-expanded")
                .or(element.attr("aria-controls"))
                .is_none();
        if NEVER_CONTENT.contains(&name)
            || is_control
            || ["search", "doc-backlink"].contains(&role)
            || self.in_navigation && furniture::is_menu_entry(element)
            || has_class(
                element,
                &["footnote-back", "backref", "backlink", "headerlink"],
            )
        {
            return false;
        }
        // An icon often has its meaning beside it, for screen readers.
        if has_class(
            element,
            &[
                "sr-only",
                "visually-hidden",
                "visuallyhidden",
                "screen-reader",
            ],
        ) {
            let words: String = element.text().collect();
            let stands_for_icon = self.inline > 0 && self.text.is_empty();
            self.push(
                symbols::named(&words)
                    .filter(|_| stands_for_icon)
                    .unwrap_or_default(),
            );
            return false;
        }
        let is_hidden = element.attr("hidden").is_some()
            || name == "dialog" && element.attr("open").is_none()
            || element.attr("type") == Some("hidden")
            || !["html", "body"].contains(&name) && look.is_hidden();
        if !is_hidden || looks::is_collapsed(element) {
            return true;
        }
        self.text.omit();
        if has_modal(&element.text().collect::<Vec<_>>().join(" ")) {
            self.reading
                .warn("hidden text that may state rules was left out");
        }
        false
    }

    /// A page's header and footer, and whatever lies outside its main content.
    fn is_margin(&self, element: ElementRef) -> bool {
        let is_content = |outer: ElementRef| {
            ["article", "section", "main"].contains(&outer.value().name())
                || Some(outer) == self.main
        };
        let is_frame = ["header", "footer"].contains(&element.value().name())
            || matches!(element.attr("role"), Some("banner" | "contentinfo"));
        let is_beside = self.main.is_some_and(|main| {
            main != element
                && element
                    .parent()
                    .is_some_and(|parent| main.ancestors().any(|outer| outer == parent))
                && !main.ancestors().any(|outer| outer == *element)
        });
        !self.in_margin
            && (is_beside
                || is_frame
                    && !element
                        .ancestors()
                        .filter_map(ElementRef::wrap)
                        .any(is_content))
    }

    /// Of a margin, an aside that states rules is read whole, and the rest line by line.
    fn margin(&mut self, element: ElementRef, depth: usize) -> Result<(), Refusal> {
        self.end_block();
        let first = self.reading.blocks.len();
        self.in_margin = true;
        self.element(element, false, depth)?;
        self.end_block();
        self.in_margin = false;
        let mut blocks = self.reading.blocks.split_off(first);
        let states_rules = blocks
            .iter_mut()
            .flat_map(Block::prose_mut)
            .any(|text| has_modal(text.as_str()));
        if states_rules
            && blocks.len() > 1
            && !["header", "footer"].contains(&element.value().name())
        {
            self.reading.blocks.extend(blocks);
            return Ok(());
        }
        for mut block in blocks {
            match block {
                Block::Heading(1, _) => self.reading.blocks.push(block),
                _ => self
                    .reading
                    .margins
                    .extend(block.texts_mut().into_iter().map(std::mem::take)),
            }
        }
        Ok(())
    }

    fn visit(
        &mut self,
        element: ElementRef,
        emphasised: bool,
        depth: usize,
    ) -> Result<(), Refusal> {
        let look = self.styles.look(element);
        if !self.shows(element, &look) {
            return Ok(());
        }
        if furniture::is_frame(element) {
            self.frame(element);
            return Ok(());
        } else if furniture::is_navigation(element) && !self.in_navigation {
            return self.navigation(element, depth);
        }
        let (start, blocks) = (self.text.as_str().len(), self.reading.blocks.len());
        let paint = self.paint.within(element, &look);
        if let Some(symbol) = looks::symbol(element) {
            self.push(symbol);
            self.flag_unseen(paint, start);
            return Ok(());
        }
        if self.is_margin(element) {
            return self.margin(element, depth);
        }
        let outer_paint = std::mem::replace(&mut self.paint, paint);
        let font = Some(look.get("font-family"))
            .filter(|font| symbols::in_font(font, 'a'.into()).is_some());
        let outer_font = font.map(|font| std::mem::replace(&mut self.symbol_font, font.into()));
        self.element(element, emphasised || look.is_bold(), depth)?;
        self.paint = outer_paint;
        self.symbol_font = outer_font.unwrap_or(std::mem::take(&mut self.symbol_font));
        let is_raised = element.value().name() == "sup"
            || look.get("vertical-align") == "super"
            || has_class(element, &["footnotesym"]);
        if is_raised && blocks == self.reading.blocks.len() {
            notes::mark_raised(&mut self.text, start);
        }
        Ok(())
    }

    /// What a field of a form holds.
    fn field(&mut self, field: ElementRef) {
        let chosen = || {
            field
                .descendent_elements()
                .find(|option| option.attr("selected").is_some())
        };
        let value: String = match field.value().name() {
            "input" => field.attr("value").unwrap_or_default().into(),
            "select" => chosen()
                .map(|option| option.text().collect())
                .unwrap_or_default(),
            _ => field.text().collect(),
        };
        if !matches!(
            field.attr("type"),
            Some("submit" | "button" | "reset" | "search")
        ) {
            self.push(&format!(
                " {} ",
                if value.trim().is_empty() {
                    "___"
                } else {
                    &value
                }
            ));
        }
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
        match name {
            // In a cell, a picture that cannot be named is neither a yes nor a blank.
            "img" | "svg" | "i" | "span"
                if self.inline > 0 && self.text.is_empty() && looks::fills_cell(element) =>
            {
                let label = element.attr("alt").filter(|label| !label.is_empty());
                self.push(label.unwrap_or("?"))
            }
            "b" | "strong" | "i" | "em" | "dfn" => self.children(element, true, depth)?,
            "br" if self.inline == 0
                && (super::plain::ends_clause(self.text.as_str())
                    || self.text.as_str().contains(['☐', '☑', '☒'])
                    || self.text.is_all_emphasised()) =>
            {
                self.end_block()
            }
            "br" => self.text.space(),
            "input" | "select" | "textarea" => self.field(element),
            "svg" | "object" => {}
            _ if self.inline > 0 => {
                let separate = BLOCKS.contains(&name) || ["li", "td", "th"].contains(&name);
                self.push(if name == "li" && !self.text.is_empty() {
                    " • "
                } else {
                    ""
                });
                self.children(element, emphasised, depth)?;
                separate.then(|| self.text.space());
            }
            "summary" | "legend" | "button" => {
                self.end_block();
                self.children(element, true, depth)?;
                self.end_block();
            }
            _ if level.is_some() || name == "dt" => {
                let text = self.run_of(element, depth)?;
                self.reading
                    .blocks
                    .push(Block::Heading(level.unwrap_or(DEFINED_TERM), text));
            }
            "ul" | "ol" => self.list(element, depth)?,
            _ if looks::is_table(element) => self.table(element, depth)?,
            _ if BLOCKS.contains(&name) || ["li", "td", "th"].contains(&name) => {
                // A marker waits for the paragraph inside its item.
                (self.items.last().is_none_or(|(_, started)| *started)
                    || self
                        .text
                        .as_str()
                        .trim_end_matches(['☐', '☑', ' '])
                        .contains(' '))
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

    fn end_block(&mut self) {
        if self.inline == 0 {
            let mut text = std::mem::take(&mut self.text);
            text.keep_place_of_lead_in(self.offset + self.cursor);
            self.reading.blocks.extend(Block::within(
                self.items
                    .last_mut()
                    .map(|(depth, started)| (*depth, started)),
                text,
            ));
        }
    }
}
