//! Encoders, adapters, training and model files.

mod adapted;
mod attention;
mod dense;
mod embedder;
mod encoder;
mod fused;
mod hub;
mod kernels;
mod pieces;
mod pins;
mod plain;
mod pretrained;
mod stored;
mod training;
mod weights;

pub use adapted::AdaptedEncoder;
pub use dense::{Dense, row_products};
pub use embedder::{Embedder, similarity};
pub use encoder::Encoder;
pub use hub::Hub;
pub use kernels::{Precision, softmax};
pub use pieces::WordPieces;
pub use pins::{DEBERTA, MINILM, PINNED};
pub use pretrained::{Family, Pretrained};
pub use training::{Run, Schedule, Task, calibrate, cross_entropy, train};
pub use weights::{Init, Parameters, Weights};
