//! Colours, as far as they decide whether text can be seen.

/// Red, green and blue.
pub type Colour = [u8; 3];

pub const PAPER: Colour = [255; 3];
/// Colours that differ by no more than this in each channel look the same.
const ALIKE: u8 = 12;

/// Whether text is lost against its ground. `None` is a colour that is not known.
pub fn hides(ground: Option<Colour>, ink: Option<Colour>) -> bool {
    let pair = ground.zip(ink);
    pair.is_some_and(|(ground, ink)| (0..3).all(|at| ground[at].abs_diff(ink[at]) <= ALIKE))
}

/// "white", "#fff", "FFFFFF" or "rgb(255,255,255)".
pub fn parse(text: &str) -> Option<Colour> {
    let text = text.to_lowercase();
    if let Some(channels) = text.strip_prefix("rgb(") {
        let channels = channels.trim_end_matches(')').split(',');
        let channels: Option<Vec<u8>> = channels.map(|part| part.trim().parse().ok()).collect();
        return channels?.try_into().ok();
    }
    let digits = match text.trim_start_matches('#') {
        "white" => "fff",
        "black" => "000",
        "red" => "f00",
        "yellow" => "ff0",
        "blue" => "00f",
        digits => digits,
    };
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        3 => Some([8, 4, 0].map(|shift| (value >> shift & 0xf) as u8 * 0x11)),
        6 => Some([16, 8, 0].map(|shift| (value >> shift) as u8)),
        _ => None,
    }
}
