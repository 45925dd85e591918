//! A number as its cell's format shows it. Dates and times are written one way, so that day and month are never confused.

use std::sync::LazyLock;

use chrono::{NaiveDate, TimeDelta};
use regex::Regex;

/// The formats that a workbook may use without defining them, as far as they differ in meaning.
pub fn built_in(id: &str) -> &'static str {
    match id.parse().unwrap_or(0) {
        5..=8 => "$0",
        9 | 10 => "0%",
        14..=17 | 27..=31 | 34..=36 | 50..=58 => "yyyy-mm-dd",
        18..=21 | 32 | 33 | 45..=47 => "hh:mm",
        22 => "yyyy-mm-dd hh:mm",
        _ => "0",
    }
}

/// `from_1904` is the workbook's choice of the day that dates count from.
pub fn shown(number: f64, format: &str, from_1904: bool) -> String {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?<quoted>[^"]*)"|\\(?<escaped>.)|\[\$(?<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(?<general>(?i:general))|(?<code>.)"#).expect("the pattern is valid")
    });
    let sections: Vec<&str> = format.split(';').collect();
    let section = match number {
        0.0 => sections.get(2),
        ..0.0 => sections.get(1),
        _ => None,
    };
    let (mut codes, mut before, mut after) = (String::new(), String::new(), String::new());
    for piece in PIECE.captures_iter(section.unwrap_or(&sections[0])) {
        let code = piece.name("code").map(|code| code.as_str());
        let literal = piece
            .name("quoted")
            .or(piece.name("escaped"))
            .or(piece.name("currency"));
        let literal = literal
            .map(|literal| literal.as_str())
            .or(code.filter(|code| "$£€¥ ".contains(code)));
        let words = if codes.contains(['0', '#']) {
            &mut after
        } else {
            &mut before
        };
        match literal {
            Some(literal) => words.push_str(literal),
            None if piece.name("general").is_some() => codes.push('0'),
            None => codes.push_str(&code.unwrap_or_default().to_lowercase()),
        }
    }
    let (has_date, has_time) = (codes.contains(['y', 'd']), codes.contains(['h', 's']));
    if has_date || has_time {
        return moment(number, from_1904, has_date, has_time).unwrap_or_else(|| number.to_string());
    }
    let rounded = |number: f64| (number * 1e9).round() / 1e9;
    match () {
        () if codes.contains('%') => format!("{}%", rounded(number * 100.0)),
        () if codes.contains(['0', '#', '?', '@']) => format!("{before}{}{after}", rounded(number)),
        () => before,
    }
}

fn moment(days: f64, from_1904: bool, has_date: bool, has_time: bool) -> Option<String> {
    let start = if from_1904 {
        NaiveDate::from_ymd_opt(1904, 1, 1)
    } else {
        NaiveDate::from_ymd_opt(1899, 12, 30)
    };
    let elapsed = TimeDelta::try_minutes((days * 24.0 * 60.0).round() as i64)?;
    let moment = start?.and_hms_opt(0, 0, 0)?.checked_add_signed(elapsed)?;
    let pattern = match (has_date, has_time && days.fract() != 0.0) {
        (true, true) => "%Y-%m-%d %H:%M",
        (true, false) => "%Y-%m-%d",
        (false, _) => "%H:%M",
    };
    Some(moment.format(pattern).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_reads_as_its_format_shows_it() {
        for (number, format, expected) in [
            (46_023.0, "d/m/yy", "2026-01-01"),
            (0.75, "[$-409]h:mm AM/PM", "18:00"),
            (500.0, "[$£-809]#,##0.00;[Red]-#,##0.00", "£500"),
            (0.07, "0%", "7%"),
            (30.0, "0\" days\"", "30 days"),
            (0.0, "\"Yes\";;\"No\"", "No"),
            (1.0, ";;;", ""),
            (2.5, "General", "2.5"),
        ] {
            assert_eq!(shown(number, format, false), expected, "{format}");
        }
    }
}
