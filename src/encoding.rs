//! Text files as people save them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The text of a file, with `\n` for a lone `\r`; `None` if it is not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The documents are in English, which the detector is told as a domain. A byte order mark outranks its guess.
    let (text, ..) = detector
        .guess(Some(b"uk"), Utf8Detection::Allow)
        .decode(bytes);
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    let controls = text
        .chars()
        .filter(|letter| letter.is_control() && !letter.is_whitespace())
        .count();
    if text.contains('\0') || controls * 50 > text.len() {
        return None;
    }
    Some(if text.contains('\n') {
        text.into()
    } else {
        text.replace('\r', "\n")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        for text in [
            "Staff can’t view “café” menus.",
            "Clerks may refund £50.",
            "Guests can’t.",
        ] {
            let marked = format!("\u{feff}{text}");
            let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
            let forms: [Vec<u8>; 5] = [
                text.into(),
                marked.clone().into(),
                encoding_rs::WINDOWS_1252.encode(text).0.into(),
                utf16(u16::to_le_bytes),
                utf16(u16::to_be_bytes),
            ];
            for bytes in forms {
                assert_eq!(decode(&bytes).as_deref(), Some(text));
            }
        }
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), None);
    }
}
