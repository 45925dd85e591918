//! The checkpoints that ordain itself uses, by revision and checksum.

pub struct Pinned<'a> {
    pub repository: &'a str,
    pub revision: &'a str,
    pub files: &'a [PinnedFile<'a>],
}

pub struct PinnedFile<'a> {
    pub name: &'a str,
    pub size: u64,
    /// The hub states none for a small file of a checkpoint that a user names.
    pub sha256: Option<&'a str>,
}

const fn file(name: &'static str, size: u64, sha256: &'static str) -> PinnedFile<'static> {
    PinnedFile {
        name,
        size,
        sha256: Some(sha256),
    }
}

pub const PINNED: [&Pinned; 2] = [&MINILM, &DEBERTA];

/// Under the parser, the classifier and search by meaning.
pub const MINILM: Pinned = Pinned {
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: &[
        file(
            "config.json",
            612,
            "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        ),
        file(
            "tokenizer.json",
            466_247,
            "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        ),
        file(
            "model.safetensors",
            90_868_376,
            "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        ),
    ],
};

/// Under the reader, and for natural language inference.
pub const DEBERTA: Pinned = Pinned {
    repository: "cross-encoder/nli-deberta-v3-xsmall",
    revision: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    files: &[
        file(
            "config.json",
            1053,
            "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
        ),
        file(
            "tokenizer.json",
            8_656_624,
            "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        ),
        file(
            "model.safetensors",
            283_353_172,
            "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
        ),
    ],
};
