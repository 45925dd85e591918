//! Ticks, crosses and boxes in their many guises, brought to `✓`, `✗`, `☑`, `☒` and `☐`.

use crate::lexicon::{self, list};

pub const TICKED: &str = "☑";
pub const UNTICKED: &str = "☐";

pub fn checkbox(ticked: bool) -> &'static str {
    if ticked { TICKED } else { UNTICKED }
}

/// The one form of a Unicode symbol. The private codes are those of Wingdings and Symbol.
pub fn plain(letter: char) -> Option<char> {
    Some(match letter {
        '✔' | '✅' | '🗸' | '√' | '\u{f0fc}' => '✓',
        '✘' | '✕' | '✖' | '❌' | '❎' | '🗙' | '🗴' | '🗶' | '🚫' | '⛔' | '\u{f0fb}' => {
            '✗'
        }
        '🗹' | '🔘' | '◉' | '\u{f0fe}' => '☑',
        '⊠' | '🗵' | '🗷' | '⌧' | '\u{f0fd}' => '☒',
        '□' | '◻' | '⬜' | '🔲' | '🔳' | '▢' | '◽' | '◯' | '⚪' | '⃞' | '\u{f0a8}' | '\u{f06f}' => {
            '☐'
        }
        '\u{f0a7}' | '\u{f0b7}' | '\u{f0d8}' | '\u{f076}' => '•',
        _ => return None,
    })
}

/// What a character looks like in a font of pictures. `None` for a font of letters.
pub fn in_font(font: &str, code: u32) -> Option<char> {
    let font = font.to_lowercase().replace([' ', '-'], "");
    let code = u8::try_from(if code >> 8 == 0xf0 { code & 0xff } else { code }).ok()?;
    let is = |name: &str| font.contains(name);
    Some(match code {
        _ if !(is("wingdings") || is("webdings") || is("marlett") || is("dingbats")) => {
            return None;
        }
        b' ' => ' ',
        0x50 if is("wingdings2") => '✓',
        0x4f | 0xcd..=0xd3 if is("wingdings2") => '✗',
        0x52 if is("wingdings2") => '☑',
        0x51 | 0x53 | 0x54 if is("wingdings2") => '☒',
        0x2a | 0x30 | 0x35 | 0xa3 if is("wingdings2") => '☐',
        _ if is("wingdings2") || is("wingdings3") => '•',
        0xfc if is("wingdings") => '✓',
        0xfb if is("wingdings") => '✗',
        0xfe if is("wingdings") => '☑',
        0xfd | 0x78 if is("wingdings") => '☒',
        0x6f | 0x70 | 0xa8 if is("wingdings") => '☐',
        0x71 | 0x72 if is("wingdings") => '❑',
        0x61 | 0x62 if is("marlett") => '✓',
        0x61 if is("webdings") => '✓',
        0x72 if is("webdings") || is("marlett") => '✗',
        0x63 if is("webdings") => '☐',
        0x33 | 0x34 if is("dingbats") => '✓',
        0x35..=0x38 if is("dingbats") => '✗',
        0x6f..=0x72 if is("dingbats") => '❑',
        // In a table this is neither a yes nor a blank, and before an item it is a bullet.
        _ => '▪',
    })
}

/// The symbol that an icon's label, class, file name or short code names.
pub fn named(label: &str) -> Option<&'static str> {
    let words = lexicon::words(&label.replace(['-', '_'], " "));
    let telling: Vec<&str> = words
        .iter()
        .map(String::as_str)
        .filter(|word| !list("icon-words").has(word))
        .collect();
    let names = list("symbol-names");
    let is_symbol = |letter: char| plain(letter).unwrap_or(letter);
    match label.trim().chars().map(is_symbol).next() {
        Some('✓') => Some("✓"),
        Some('✗') => Some("✗"),
        _ => names
            .value(&words.join(" "))
            .or(names.value(&telling.join(" "))),
    }
}

/// What a picture shows, by its description or else by other names, such as its file's.
pub fn pictured<'a>(
    description: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'static str> {
    // A grey tick may be described as "not for this role".
    let words = lexicon::words(description);
    let is_negative = list("negations").occurs_in(&words) || words.contains(&"no".into());
    let by_name = |name: &str| named(name.rsplit(['/', '#']).next()?);
    let by_names = || names.into_iter().find_map(by_name);
    named(description).or_else(|| by_names().filter(|symbol| !is_negative || *symbol == "✗"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_is_known_by_its_font_or_its_name() {
        let fonts = [
            ("Wingdings", 0xfc),
            ("Wingdings 2", 0xf04f),
            ("ABCDEF+Wingdings-Regular", 0xf0a8),
            ("Arial", 0xfc),
        ];
        assert_eq!(
            fonts.map(|(font, code)| in_font(font, code)),
            [Some('✓'), Some('✗'), Some('☐'), None]
        );
        let names = [
            "heavy_check_mark",
            "fa-solid fa-xmark",
            "(tick)",
            "Not allowed",
            "company logo",
        ];
        assert_eq!(
            names.map(named),
            [Some("✓"), Some("✗"), Some("✓"), Some("✗"), None]
        );
    }
}
