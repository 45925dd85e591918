//! How an element looks, by its attributes and the page's own style rules.

use std::sync::LazyLock;

use regex::Regex;
use scraper::{ElementRef, Selector};

use crate::document::colour::{self, Colour};
use crate::document::symbols;
use crate::lexicon::list;

/// The style rules that bear on reading. Rules for print, or for some screens only, do not count.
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
            "background",
            "top",
            "height",
            "max-height",
            "overflow",
            "clip",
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
        static ON_SCREEN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"@media +(?:only +)?(?:screen|all) *\{((?:[^{}]*\{[^{}]*\})*)\s*\}")
                .expect("the pattern is valid")
        });
        let css = ON_SCREEN.replace_all(css, "$1");
        let css = NOISE.replace_all(&css, "");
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
        let ground = element.attr("bgcolor").or(element.attr("background"));
        all.extend(ground.map(|colour| format!("background:{colour}")));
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
            || ["hidden", "collapse"].contains(&self.get("visibility"))
            || self.length("opacity") == Some(0.0)
            || self.length("font-size").is_some_and(|size| size <= 1.0)
            || ["left", "top", "text-indent", "margin-left"]
                .into_iter()
                .any(is_far)
    }

    pub fn is_struck(&self) -> bool {
        self.0.iter().any(|part| part.contains("line-through"))
    }

    pub fn is_bold(&self) -> bool {
        ["bold", "600", "700", "800"].contains(&self.get("font-weight"))
    }

    /// Whether it has no room to show its content.
    fn is_clipped(&self) -> bool {
        let is_flat = ["height", "max-height"]
            .into_iter()
            .any(|name| self.length(name) == Some(0.0));
        is_flat && self.get("overflow") == "hidden" || self.get("clip").starts_with("rect(0")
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

/// How text is painted, which an element takes from those around it. `None` is a colour that is not known.
#[derive(Clone, Copy, Default)]
pub struct Paint {
    ink: Option<Colour>,
    ground: Option<Colour>,
    is_out_of_sight: bool,
}

impl Paint {
    /// A page is white, unless a style sheet that is not in it says otherwise.
    pub fn of_page(source: &str) -> Self {
        let is_whole = !source.contains("stylesheet") && !source.contains("@import");
        Self {
            ground: is_whole.then_some(colour::PAPER),
            ..Self::default()
        }
    }

    pub fn within(mut self, element: ElementRef, look: &Look) -> Self {
        let is_set = |value: &&str| !["", "inherit", "none", "transparent"].contains(value);
        let grounds = ["background-image", "background-color", "background"];
        if let Some(ground) = grounds.into_iter().map(|name| look.get(name)).find(is_set) {
            self.ground = colour::parse(ground);
        }
        if let Some(ink) = Some(look.get("color")).filter(is_set) {
            self.ink = colour::parse(ink);
        }
        // The common frameworks hide by these classes, unless another shows it on a wider screen.
        let mut classes = element.value().classes();
        let is_classed =
            element.value().classes().any(|class| {
                ["hidden", "hide", "d-none", "is-hidden", "invisible"].contains(&class)
            }) && !classes
                .any(|class| class.contains(':') || class.starts_with("d-") && class != "d-none");
        let is_page = ["html", "body"].contains(&element.value().name());
        self.is_out_of_sight |= look.get("color") == "transparent"
            || (is_classed || look.is_clipped()) && !is_page && !is_collapsed(element);
        self
    }

    pub fn hides(self) -> bool {
        self.is_out_of_sight || colour::hides(self.ground, self.ink)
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
    let is_cell = name == "td" && element.child_elements().next().is_none();
    let is_bare = (is_cell || ["i", "span", "em", "div"].contains(&name))
        && words.trim().is_empty()
        && (name != "div" || element.child_elements().next().is_none());
    if !(["img", "svg"].contains(&name)
        || is_bare
        || is_ligature && ["i", "span", "em"].contains(&name))
    {
        return None;
    }
    let labels = [
        "aria-label",
        "alt",
        "title",
        "data-emoticon-name",
        "data-icon",
    ];
    let labels: Vec<&str> = labels
        .into_iter()
        .filter_map(attribute)
        .chain([words.as_str()])
        .collect();
    let drawings = element
        .child_elements()
        .flat_map(|inner| inner.value().attrs());
    let drawings = drawings
        .filter(|(name, _)| name.ends_with("href"))
        .map(|(_, address)| address);
    let is_icon = |class: &&str| {
        [
            "fa-",
            "bi-",
            "mdi-",
            "icon",
            "octicon",
            "glyphicon",
            "checkbox-",
        ]
        .iter()
        .any(|family| class.contains(family))
            || is_cell && (list("answers").has(class) || list("mark-names").has(class))
    };
    let names = labels
        .iter()
        .copied()
        .chain(attribute("src"))
        .chain(drawings);
    symbols::pictured(
        labels[0],
        names.chain(element.value().classes().filter(is_icon)),
    )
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

pub fn has_class(element: ElementRef, parts: &[&str]) -> bool {
    element
        .value()
        .classes()
        .any(|class| parts.iter().any(|part| class.contains(part)))
}

/// Whether it is a table of cells, and not one that lays out the page.
pub fn is_table(element: ElementRef) -> bool {
    let holds = |names: &[&str]| {
        let mut inner = element.descendent_elements().skip(1);
        inner.any(|inner| names.contains(&inner.value().name()))
    };
    (element.value().name() == "table" || matches!(element.attr("role"), Some("table" | "grid")))
        && !holds(&["table"])
        && (holds(&["th"]) || !holds(&["h1", "h2", "h3"]))
}

/// Whether it is a picture or an icon in a cell that has no words.
pub fn fills_cell(element: ElementRef) -> bool {
    let is_icon = ["img", "svg"].contains(&element.value().name())
        || has_class(element, &["icon", "fa-", "bi-"]) && element.child_elements().next().is_none();
    let mut outer = element.ancestors().filter_map(ElementRef::wrap);
    is_icon
        && outer.any(|outer| {
            outer.value().name() == "td" && outer.text().all(|words| words.trim().is_empty())
        })
}
