//! Telling a page's menus and frames from its text.

use scraper::ElementRef;

pub fn is_navigation(element: ElementRef) -> bool {
    element.value().name() == "nav" || element.attr("role") == Some("navigation")
}

/// A link that is no sentence and stands in none, such as "Prohibited items", only names another page.
pub fn is_menu_entry(element: ElementRef) -> bool {
    let mut beside = element.prev_siblings().chain(element.next_siblings());
    element.value().name() == "a"
        && !element.text().collect::<String>().trim().ends_with('.')
        && !beside.any(|node| {
            let words = node.value().as_text();
            words.is_some_and(|words| words.contains(char::is_alphabetic))
        })
}

pub fn is_frame(element: ElementRef) -> bool {
    let kind = element.attr("type").unwrap_or_default().split('/').next();
    ["iframe", "object", "embed"].contains(&element.value().name())
        && !matches!(kind, Some("image" | "video" | "audio"))
}
