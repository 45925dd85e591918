//! Encoders, adapters and model files.

pub mod attention;
mod dense;
mod embedder;
mod encoder;
mod hub;
pub mod kernels;
mod pieces;
mod pins;
#[cfg(test)]
mod plain;
pub mod pretrained;
mod stored;
mod weights;

pub use dense::{Dense, row_products, values};
pub use embedder::{Embedder, similarity};
pub use encoder::Encoder;
pub use hub::Hub;
pub use kernels::{Precision, softmax};
pub use pieces::WordPieces;
pub use pins::{DEBERTA, MINILM, PINNED, Pinned};
pub use pretrained::{Family, Pretrained};
pub use weights::{Init, Weights, adapter_names};
