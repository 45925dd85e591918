//! Cedar's string literals.

pub(super) fn quoted(text: &str) -> String {
    let escape = |letter: char| {
        if letter.is_control() {
            letter.escape_unicode().to_string()
        } else if "\"\\".contains(letter) {
            format!("\\{letter}")
        } else {
            letter.into()
        }
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
