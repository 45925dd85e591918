//! How an element looks, by its attributes and the page's own style rules.

use std::sync::LazyLock;

use regex::Regex;
use scraper::{ElementRef, Selector};

use crate::document::symbols;

/// The style rules that bear on reading. Rules for one medium, such as print, do not count.
pub struct Stylesheet(Vec<(Selector, Vec<String>)>);

fn declarations(style: &str) -> Vec<String> {
    let plain = |part: &str| {
        part.to_lowercase()
            .replace("!important", "")
            .split_whitespace()
            .collect::<String>()
    };
    let bears = |part: &String| {
        let names = [
            "display",
            "visibility",
            "opacity",
            "font-size",
            "font-weight",
            "text-",
            "margin-left",
            "padding-left",
            "left",
            "color",
            "vertical-align",
            "mso-list",
            "font-family",
        ];
        names.iter().any(|name| part.starts_with(name))
    };
    style.split(';').map(plain).filter(bears).collect()
}

impl Stylesheet {
    pub fn parse(css: &str) -> Self {
        static NOISE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?s)/\*.*?\*/|<!--|-->|@[^{;]*(;|\{([^{}]*\{[^{}]*\})*[^{}]*\})")
                .expect("the pattern is valid")
        });
        let css = NOISE.replace_all(css, "");
        let rules = css.split('}').filter_map(|rule| rule.split_once('{'));
        let rules = rules
            .map(|(selector, style)| (selector, declarations(style)))
            .filter(|(_, style)| !style.is_empty());
        Self(
            rules
                .filter_map(|(selector, style)| {
                    Some((Selector::parse(selector.trim()).ok()?, style))
                })
                .collect(),
        )
    }

    pub fn look(&self, element: ElementRef) -> Look {
        let matching = self
            .0
            .iter()
            .filter(|(selector, _)| selector.matches(&element));
        let mut all: Vec<String> = matching.flat_map(|(_, style)| style.clone()).collect();
        all.extend(declarations(element.attr("style").unwrap_or_default()));
        all.extend(
            element
                .attr("color")
                .map(|colour| format!("color:{}", colour.to_lowercase())),
        );
        all.extend(
            element
                .attr("face")
                .map(|font| format!("font-family:{font}")),
        );
        Look(all)
    }
}

/// An element's declarations, of which the last for each property counts.
pub struct Look(Vec<String>);

impl Look {
    pub fn get(&self, property: &str) -> &str {
        let own = self
            .0
            .iter()
            .rev()
            .find_map(|part| part.strip_prefix(property)?.strip_prefix(':'));
        own.unwrap_or_default()
    }

    /// In points, roughly.
    fn length(&self, property: &str) -> Option<f32> {
        let value = self.get(property);
        let (number, unit) = value.split_at(
            value
                .find(|letter: char| letter.is_alphabetic() || letter == '%')
                .unwrap_or(value.len()),
        );
        let scale = match unit {
            "in" => 72.0,
            "cm" => 28.0,
            "em" | "rem" => 12.0,
            _ => 1.0,
        };
        Some(number.parse::<f32>().ok()? * scale)
    }

    pub fn is_hidden(&self) -> bool {
        let is_far = |property| self.length(property).is_some_and(|length| length < -900.0);
        self.get("display") == "none"
            || self.get("visibility") == "hidden"
            || self.length("opacity") == Some(0.0)
            || self.length("font-size").is_some_and(|size| size <= 1.0)
            || ["left", "text-indent", "margin-left"]
                .into_iter()
                .any(is_far)
    }

    pub fn is_struck(&self) -> bool {
        self.0.iter().any(|part| part.contains("line-through"))
    }

    pub fn is_bold(&self) -> bool {
        ["bold", "600", "700", "800"].contains(&self.get("font-weight"))
    }

    pub fn is_white(&self) -> bool {
        [
            "white",
            "#fff",
            "#ffffff",
            "rgb(255,255,255)",
            "transparent",
        ]
        .contains(&self.get("color"))
    }

    /// How far in an item of a flat list stands, as word processors export nested lists.
    pub fn indent(&self, item: ElementRef) -> usize {
        let list = item.parent().and_then(ElementRef::wrap);
        let mut classes = item
            .value()
            .classes()
            .chain(list.iter().flat_map(|list| list.value().classes()));
        let level = |class: &str| {
            let is_level = class.starts_with("lst-") || class.starts_with("ql-indent-");
            class
                .rsplit('-')
                .next()?
                .parse::<usize>()
                .ok()
                .filter(|_| is_level)
        };
        let stated = item
            .attr("aria-level")
            .or(item.attr("data-aria-level"))
            .and_then(|level| level.parse().ok());
        let margin = self.length("margin-left").unwrap_or(0.0) / 6.0;
        classes
            .find_map(level)
            .or(stated)
            .unwrap_or(margin as usize)
    }
}

/// The symbol that a picture, an icon or a box to tick shows.
pub fn symbol(element: ElementRef) -> Option<&'static str> {
    let (name, attribute) = (element.value().name(), |name| element.attr(name));
    if name == "input"
        && matches!(
            attribute("type").map(str::to_lowercase).as_deref(),
            Some("checkbox" | "radio")
        )
    {
        return Some(symbols::checkbox(attribute("checked").is_some()));
    }
    if let Some(state) = attribute("aria-checked").filter(|_| name != "li") {
        return Some(symbols::checkbox(state == "true"));
    }
    let words: String = element.text().collect();
    let is_ligature = element
        .value()
        .classes()
        .any(|class| class.starts_with("material-"));
    if !(["img", "svg"].contains(&name)
        || ["i", "span", "em"].contains(&name) && (words.trim().is_empty() || is_ligature))
    {
        return None;
    }
    let labels = [
        "aria-label",
        "alt",
        "title",
        "data-emoticon-name",
        "data-icon",
    ]
    .into_iter()
    .filter_map(attribute);
    let file = attribute("src").and_then(|source| source.rsplit('/').next());
    let by_label = labels
        .chain([words.as_str()])
        .chain(file)
        .find_map(symbols::named);
    let is_icon = |class: &&str| {
        ["fa-", "bi-", "mdi-", "icon", "octicon", "glyphicon"]
            .iter()
            .any(|family| class.contains(family))
    };
    by_label.or_else(|| {
        element
            .value()
            .classes()
            .filter(is_icon)
            .find_map(symbols::named)
    })
}

/// Whether a hidden element is a panel that a reader can open.
pub fn is_collapsed(element: ElementRef) -> bool {
    let is_panel = |class: &str| {
        [
            "collaps",
            "accordion",
            "tab-pane",
            "tabpanel",
            "tab-content",
            "expand",
            "toggle",
        ]
        .iter()
        .any(|part| class.contains(part))
    };
    let opens = |sibling: ElementRef| {
        sibling.descendent_elements().any(|inner| {
            inner
                .attr("aria-expanded")
                .or(inner.attr("aria-controls"))
                .is_some()
        })
    };
    element.attr("hidden") == Some("until-found")
        || matches!(element.attr("role"), Some("tabpanel" | "region"))
        || element.value().classes().any(is_panel)
        || element
            .prev_siblings()
            .find_map(ElementRef::wrap)
            .is_some_and(opens)
}
