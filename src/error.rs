//! The one error type. Every message is a single line that names the cause and, where there is one, the remedy.

use std::path::{Path, PathBuf};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done at all. A sentence that cannot be read is a finding, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read or written.
    #[error("{}: {}", path.display(), describe(source))]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the operating system said.
        source: std::io::Error,
    },
    /// A file's content cannot be used: a document, the settings, a request or a stored build.
    #[error("{name}: {cause}")]
    #[non_exhaustive]
    Input {
        /// The file, with its line where that is known.
        name: String,
        /// What is wrong, and what to do.
        cause: String,
    },
    /// A model is missing, damaged or could not be downloaded.
    #[error("{0}")]
    Model(String),
    /// A SPARQL query is malformed or could not be answered.
    #[error("{0}")]
    Query(String),
    /// The arguments do not make sense together.
    #[error("{0}")]
    Usage(String),
    /// The caller cancelled the job.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// For `map_err`, on reading or writing this file.
    pub fn io(path: impl AsRef<Path>) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io {
            path: path.as_ref().to_owned(),
            source,
        }
    }

    /// A fault in the content of the file, or the line, that has this name.
    pub fn input(name: impl std::fmt::Display, cause: impl std::fmt::Display) -> Self {
        Self::Input {
            name: name.to_string(),
            cause: one_line(cause),
        }
    }

    /// A fault of a request, at the line that makes the request.
    #[must_use]
    pub fn at(self, place: &str) -> Self {
        match self {
            Self::Input { cause, .. } => Self::input(place, cause),
            other => other,
        }
    }

    pub(crate) fn model(cause: impl std::fmt::Display) -> Self {
        Self::Model(one_line(cause))
    }

    pub(crate) fn query(cause: impl std::fmt::Display) -> Self {
        Self::Query(one_line(cause))
    }
}

#[cfg(feature = "compile")]
#[doc(hidden)]
impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::model(format!("the model cannot be used: {error}"))
    }
}

fn one_line(text: impl std::fmt::Display) -> String {
    text.to_string()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn describe(error: &std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::NotFound => "no such file or folder; check the path".into(),
        std::io::ErrorKind::PermissionDenied => {
            "permission denied; check who may read and write it".into()
        }
        std::io::ErrorKind::IsADirectory => "it is a folder; name a file".into(),
        std::io::ErrorKind::StorageFull => "the disk is full; free some space and try again".into(),
        _ => error.to_string(),
    }
}
