//! What a table is arranged into, and the text of its cells.

use crate::document::text::Text;
use crate::lexicon::list;

pub enum Part {
    Paragraph(Text),
    Field(Text),
    Header(Vec<Text>),
    Row(Vec<Text>),
    Passage(Passage),
    /// Cells beside a statement, such as its owner.
    Aside(Text),
}

/// The sentences of one cell.
pub struct Passage {
    /// Its row's name and its column's, as headings.
    pub labels: Vec<Text>,
    pub text: Text,
    /// "Condition: by day", for each other cell that limits it.
    pub notes: Vec<Text>,
}

pub fn is_mark(cell: &Text) -> bool {
    list("cells").has(&cell.as_str().to_lowercase())
}

/// A merged cell repeats its text in every column that it spans.
pub fn distinct(row: &[Text]) -> Vec<&Text> {
    let mut cells: Vec<&Text> = row.iter().filter(|cell| !cell.is_empty()).collect();
    cells.dedup_by(|a, b| a.as_str() == b.as_str());
    cells
}

pub fn joined<'a>(cells: impl IntoIterator<Item = &'a Text>, separator: &str) -> Text {
    let cells: Vec<&Text> = cells.into_iter().collect();
    let (mut text, mut origin) = (
        Text::default(),
        cells
            .iter()
            .find_map(|cell| cell.origins())
            .map_or(0, |(first, _)| first),
    );
    for (index, cell) in cells.iter().enumerate() {
        text.push(if index == 0 { "" } else { separator }, origin, false);
        text.append(cell);
        origin = cell.origins().map_or(origin, |(_, last)| last);
    }
    text
}
