//! Text files as people save them.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text of a file in UTF-8, UTF-16 or Windows-1252, with `\n` for a lone `\r`; `None` if it is not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let sample = &bytes[..bytes.len().min(4096)];
    let zeros = |parity: usize| {
        sample
            .iter()
            .skip(parity)
            .step_by(2)
            .filter(|&&byte| byte == 0)
            .count()
    };
    let unmarked_utf16 = [(1, UTF_16LE), (0, UTF_16BE)]
        .into_iter()
        .find(|&(parity, _)| {
            zeros(parity) * 4 > sample.len() && zeros(1 - parity) * 20 < sample.len()
        });
    let text = match Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or(unmarked_utf16.map(|(_, encoding)| encoding))
    {
        Some(encoding) => encoding.decode(bytes).0.into_owned(),
        // Text pasted from one encoding into the other leaves a file that is each in places.
        None => bytes
            .utf8_chunks()
            .map(|chunk| {
                chunk.valid().to_owned()
                    + &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0
            })
            .collect(),
    };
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
        let text = "Staff can’t view “café” menus.";
        let utf16 = |bytes: fn(u16) -> [u8; 2], text: &str| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
        };
        let marked = format!("\u{feff}{text}");
        let forms = [
            marked.clone().into_bytes(),
            WINDOWS_1252.encode(text).0.into(),
            utf16(u16::to_le_bytes, &marked),
            utf16(u16::to_be_bytes, &marked),
            utf16(u16::to_le_bytes, text),
        ];
        for bytes in forms {
            assert_eq!(decode(&bytes).as_deref(), Some(text));
        }
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), None);
    }
}
