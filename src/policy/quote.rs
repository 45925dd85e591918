//! How a review names a sentence.

/// A sentence, known by its words and by those that its meaning rests on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quote {
    pub words: String,
    pub context: Vec<String>,
    /// The document's name. Its extension does not count.
    pub document: Option<String>,
}

impl Quote {
    /// What is left of a text without its case, spacing and punctuation, which differ between file formats.
    pub fn essence(text: &str) -> String {
        let letters: Vec<char> = text.chars().flat_map(char::to_lowercase).collect();
        let in_figure = |at: usize| {
            at > 0
                && letters[at - 1].is_numeric()
                && letters.get(at + 1).is_some_and(|next| next.is_numeric())
        };
        let counts = |&(at, letter): &(usize, &char)| {
            !letter.is_whitespace() && !".,;:!'\"`*_()[]-‘’“”–—•".contains(*letter)
                || !letter.is_whitespace() && in_figure(at)
        };
        letters
            .iter()
            .enumerate()
            .filter(counts)
            .map(|(_, letter)| letter)
            .collect()
    }
}
