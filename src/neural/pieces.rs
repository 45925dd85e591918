//! Splitting text into a checkpoint's pieces.

use tokenizers::Tokenizer;
use tokenizers::models::{bpe::BPE, wordpiece::WordPiece};
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::{bert::BertPreTokenizer, byte_level::ByteLevel};

use super::hub::Hub;
use crate::error::{Error, Result};

pub struct WordPieces {
    tokenizer: Tokenizer,
    pub start: u32,
    pub end: u32,
    unknown: u32,
    /// A whole word in lower case can be looked up directly.
    uncased: bool,
}

impl WordPieces {
    /// A URL or a hash says nothing more after this many pieces.
    pub const MOST_PER_WORD: usize = 8;

    pub fn load(hub: &Hub, checkpoint: &str) -> Result<Self> {
        let mut tokenizer = match hub.find(checkpoint, "tokenizer.json")? {
            Some(bytes) => Tokenizer::from_bytes(bytes).map_err(Error::model)?,
            None => from_vocabulary(hub, checkpoint)?,
        };
        tokenizer
            .with_padding(None)
            .with_truncation(None)
            .map_err(Error::model)?;
        // A document that writes "[SEP]" must not end the sequence.
        tokenizer.set_encode_special_tokens(true);
        let id = |names: [&str; 2]| {
            let found = names.iter().find_map(|name| tokenizer.token_to_id(name));
            found.ok_or_else(|| {
                Error::model(format!("the tokenizer of {checkpoint} has no {}", names[0]))
            })
        };
        let (start, end, unknown) = (
            id(["[CLS]", "<s>"])?,
            id(["[SEP]", "</s>"])?,
            id(["[UNK]", "<unk>"])?,
        );
        let mut splitter = Self {
            start,
            end,
            unknown,
            uncased: false,
            tokenizer,
        };
        splitter.uncased =
            splitter.of_text(" The") == Vec::from_iter(splitter.tokenizer.token_to_id("the"));
        Ok(splitter)
    }

    /// With no marks at the ends, and never cut.
    pub fn of_text(&self, text: &str) -> Vec<u32> {
        self.tokenizer
            .encode_fast(text, false)
            .map(|split| split.get_ids().to_vec())
            .unwrap_or_default()
    }

    /// For a word that follows the last without a space. A mark then has a piece of its own, where the vocabulary has one.
    pub fn of_attached(&self, word: &str) -> Vec<u32> {
        let is_mark = !word.starts_with(char::is_alphanumeric);
        match self.tokenizer.token_to_id(word) {
            Some(piece) if is_mark => vec![piece],
            _ => self.of_word(word),
        }
    }

    /// At least one piece, and at most [`Self::MOST_PER_WORD`].
    pub fn of_word(&self, word: &str) -> Vec<u32> {
        let is_plain = word.bytes().all(|byte| byte.is_ascii_alphabetic()) || word.len() == 1;
        if self.uncased
            && is_plain
            && let Some(whole) = self.tokenizer.token_to_id(&word.to_ascii_lowercase())
        {
            return vec![whole];
        }
        let mut pieces = self.of_text(&format!(" {word}"));
        pieces.truncate(Self::MOST_PER_WORD);
        if pieces.is_empty() {
            pieces.push(self.unknown);
        }
        pieces
    }
}

/// Older checkpoints have only their vocabulary.
fn from_vocabulary(hub: &Hub, checkpoint: &str) -> Result<Tokenizer> {
    if let Some(words) = hub.find(checkpoint, "vocab.txt")? {
        let model = WordPiece::read_bytes(&words)
            .and_then(|words| WordPiece::builder().vocab(words).build());
        let mut tokenizer = Tokenizer::new(model.map_err(Error::model)?);
        let lower_case = tokenizer.token_to_id("The").is_none();
        tokenizer
            .with_normalizer(Some(BertNormalizer::new(true, true, None, lower_case)))
            .map_err(Error::model)?;
        tokenizer.with_pre_tokenizer(Some(BertPreTokenizer));
        return Ok(tokenizer);
    }
    let missing = || {
        Error::model(format!(
            "{checkpoint} has no tokenizer.json, vocab.txt, or vocab.json and merges.txt"
        ))
    };
    let [words, merges] =
        ["vocab.json", "merges.txt"].map(|name| hub.find(checkpoint, name)?.ok_or_else(missing));
    let merges = String::from_utf8_lossy(&merges?).into_owned();
    let pairs = merges
        .lines()
        .filter(|line| !line.starts_with("#version"))
        .filter_map(|line| line.split_once(' '));
    let words = serde_json::from_slice(&words?).map_err(Error::model)?;
    let mut tokenizer = Tokenizer::new(BPE::new(
        words,
        pairs.map(|(a, b)| (a.into(), b.into())).collect(),
    ));
    tokenizer.with_pre_tokenizer(Some(ByteLevel::new(false, true, true)));
    Ok(tokenizer)
}
