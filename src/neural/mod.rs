//! Encoders, adapters, training and model files.

mod adapted;
mod encoder;
mod fused;
mod hub;
mod kernels;
mod pretrained;
mod training;
mod weights;

pub use adapted::AdaptedEncoder;
pub use encoder::{Encoder, Precision};
pub use hub::{Hub, MINILM};
pub use pretrained::{Pretrained, WordPieces};
pub use training::{Schedule, Task, cross_entropy, train};
pub use weights::{Init, Parameters, Weights};
