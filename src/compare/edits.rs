//! The words that were struck out and put in between two wordings.

/// Longer wordings than this, in words multiplied, count as replaced whole.
const LARGEST_TABLE: usize = 4_000_000;

/// A run of words, with the spaces after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit<'a> {
    /// As the old and as the new wording have them. They differ at most in case and punctuation.
    Kept(&'a str, &'a str),
    /// The old words and the new. One may be empty.
    Replaced(&'a str, &'a str),
}

fn plain(word: &str) -> String {
    word.trim_matches(|letter: char| !letter.is_alphanumeric())
        .to_lowercase()
}

pub fn edits<'a>(old: &'a str, new: &'a str) -> Vec<Edit<'a>> {
    let words = [old, new].map(|text| Vec::from_iter(text.split_inclusive(' ')));
    let [a, b] = [0, 1].map(|side| Vec::from_iter(words[side].iter().map(|word| plain(word))));
    if a.len() * b.len() > LARGEST_TABLE {
        return vec![Edit::Replaced(old, new)];
    }
    // The length of the longest common subsequence of each two endings.
    let mut common = vec![vec![0u16; b.len() + 1]; a.len() + 1];
    for i in (0..a.len()).rev() {
        for j in (0..b.len()).rev() {
            common[i][j] = match a[i] == b[j] {
                true => common[i + 1][j + 1] + 1,
                false => common[i + 1][j].max(common[i][j + 1]),
            };
        }
    }
    // Whether each run is kept, and its length in bytes on each side.
    let (mut runs, mut i, mut j) = (Vec::<(bool, [usize; 2])>::new(), 0, 0);
    while i < a.len() || j < b.len() {
        let is_kept = i < a.len() && j < b.len() && a[i] == b[j];
        let takes_old =
            is_kept || j == b.len() || i < a.len() && common[i + 1][j] >= common[i][j + 1];
        if runs.last().is_none_or(|(was_kept, _)| *was_kept != is_kept) {
            runs.push((is_kept, [0; 2]));
        }
        let last = runs.len() - 1;
        if takes_old {
            runs[last].1[0] += words[0][i].len();
            i += 1;
        }
        if is_kept || !takes_old {
            runs[last].1[1] += words[1][j].len();
            j += 1;
        }
    }
    let mut rest = [old, new];
    let edit = |(is_kept, lengths): (bool, [usize; 2])| {
        let [old, new] = [0, 1].map(|side| {
            let run;
            (run, rest[side]) = rest[side].split_at(lengths[side]);
            run
        });
        if is_kept {
            Edit::Kept(old, new)
        } else {
            Edit::Replaced(old, new)
        }
    };
    runs.into_iter().map(edit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_changed_words_are_marked() {
        assert_eq!(
            edits(
                "Report leaks within 24 hours.",
                "report all leaks within 30 days"
            ),
            [
                Edit::Kept("Report ", "report "),
                Edit::Replaced("", "all "),
                Edit::Kept("leaks within ", "leaks within "),
                Edit::Replaced("24 hours.", "30 days"),
            ]
        );
        assert_eq!(edits("é", ""), [Edit::Replaced("é", "")]);
    }
}
