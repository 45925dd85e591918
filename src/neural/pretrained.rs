//! A BERT-shaped checkpoint in memory, and its tokenizer.

use std::collections::HashMap;

use candle_core::{DType, Device, Tensor};
use serde::Deserialize;
use tokenizers::Tokenizer;

use super::hub::{Hub, Pinned};
use super::kernels::Norm;
use crate::error::{Error, Result};

/// The linear maps of one layer, in the order in which they run. Query, key and value are one map.
pub const PROJECTIONS: [(&str, &[&str]); 4] = [
    ("qkv", &["attention.self.query", "attention.self.key", "attention.self.value"]),
    ("out", &["attention.output.dense"]),
    ("up", &["intermediate.dense"]),
    ("down", &["output.dense"]),
];

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Shape {
    #[serde(rename = "hidden_size")]
    pub width: usize,
    #[serde(rename = "num_attention_heads")]
    pub heads: usize,
    #[serde(rename = "num_hidden_layers")]
    pub layers: usize,
    #[serde(rename = "layer_norm_eps")]
    pub epsilon: f32,
}

pub struct Pretrained {
    pub shape: Shape,
    tensors: HashMap<String, Tensor>,
}

impl Pretrained {
    pub fn load(hub: &Hub, model: &Pinned) -> Result<Self> {
        let shape = serde_json::from_slice(&hub.read(model, "config.json")?).map_err(Error::model)?;
        let tensors = candle_core::safetensors::load_buffer(&hub.read(model, "model.safetensors")?, &Device::Cpu)?;
        Ok(Self { shape, tensors })
    }

    fn tensor(&self, name: &str) -> Result<Tensor> {
        let tensor = self.tensors.get(name).ok_or_else(|| Error::model(format!("the checkpoint has no {name}")))?;
        Ok(tensor.to_dtype(DType::F32)?)
    }

    fn values(&self, name: &str) -> Result<Vec<f32>> {
        Ok(self.tensor(name)?.flatten_all()?.to_vec1()?)
    }

    /// The weight (outputs by inputs) and bias of one of a layer's [`PROJECTIONS`].
    pub(super) fn projection(&self, layer: usize, parts: &[&str]) -> Result<(Tensor, Vec<f32>)> {
        let joined = |kind: &str| -> Result<Tensor> {
            let each = parts.iter().map(|part| self.tensor(&format!("encoder.layer.{layer}.{part}.{kind}")));
            Ok(Tensor::cat(&each.collect::<Result<Vec<_>>>()?, 0)?)
        };
        Ok((joined("weight")?, joined("bias")?.to_vec1()?))
    }

    fn norm(&self, owner: &str) -> Result<Norm> {
        Ok(Norm {
            scale: self.values(&format!("{owner}.LayerNorm.weight"))?,
            shift: self.values(&format!("{owner}.LayerNorm.bias"))?,
            epsilon: self.shape.epsilon,
        })
    }

    /// The norms after a layer's attention and after its feed-forward block.
    pub(super) fn norms(&self, layer: usize) -> Result<[Norm; 2]> {
        let owner = format!("encoder.layer.{layer}");
        Ok([self.norm(&format!("{owner}.attention.output"))?, self.norm(&format!("{owner}.output"))?])
    }

    pub(super) fn embeddings(&self) -> Result<Embeddings> {
        Ok(Embeddings {
            pieces: self.values("embeddings.word_embeddings.weight")?,
            positions: self.values("embeddings.position_embeddings.weight")?,
            segment: self.values("embeddings.token_type_embeddings.weight")?,
            norm: self.norm("embeddings")?,
        })
    }

    /// A small random checkpoint, for tests that need no download.
    #[cfg(test)]
    pub fn tiny() -> Self {
        let shape = Shape { width: 32, heads: 2, layers: 2, epsilon: 1e-12 };
        let mut random = fastrand::Rng::with_seed(1);
        let mut tensors = HashMap::new();
        let mut add = |name: String, dims: &[usize], mean: f32| {
            let values = (0..dims.iter().product()).map(|_| mean + (random.f32() - 0.5) * 0.6).collect();
            tensors.insert(name, Tensor::from_vec(values, dims, &Device::Cpu).unwrap());
        };
        let mut norms = vec!["embeddings".to_string()];
        for table in ["word", "position", "token_type"] {
            add(format!("embeddings.{table}_embeddings.weight"), &[64, 32], 0.0);
        }
        for layer in 0..shape.layers {
            for part in PROJECTIONS.iter().flat_map(|(_, parts)| *parts) {
                add(format!("encoder.layer.{layer}.{part}.weight"), &[32, 32], 0.0);
                add(format!("encoder.layer.{layer}.{part}.bias"), &[32], 0.0);
            }
            norms.extend(["attention.output", "output"].map(|part| format!("encoder.layer.{layer}.{part}")));
        }
        for owner in norms {
            add(format!("{owner}.LayerNorm.weight"), &[32], 1.0);
            add(format!("{owner}.LayerNorm.bias"), &[32], 0.0);
        }
        Self { shape, tensors }
    }
}

pub struct Embeddings {
    pieces: Vec<f32>,
    positions: Vec<f32>,
    segment: Vec<f32>,
    norm: Norm,
}

impl Embeddings {
    /// One row for each piece of each sequence, with no padding between sequences.
    pub fn look_up(&self, sequences: &[&[u32]]) -> Vec<f32> {
        let width = self.norm.scale.len();
        let mut rows = Vec::with_capacity(sequences.iter().map(|pieces| pieces.len() * width).sum());
        for (position, &piece) in sequences.iter().flat_map(|pieces| pieces.iter().enumerate()) {
            let piece = &self.pieces[piece as usize * width..][..width];
            let position = &self.positions[position * width..][..width];
            rows.extend(piece.iter().zip(position).zip(&self.segment).map(|((a, b), c)| a + b + c));
        }
        self.norm.apply(&mut rows);
        rows
    }
}

/// Splits words into the checkpoint's pieces.
pub struct WordPieces {
    tokenizer: Tokenizer,
    pub start: u32,
    pub end: u32,
    unknown: u32,
}

impl WordPieces {
    /// A URL or a hash says nothing more after this many pieces.
    pub const MOST_PER_WORD: usize = 8;

    pub fn load(hub: &Hub, model: &Pinned) -> Result<Self> {
        let mut tokenizer = Tokenizer::from_bytes(hub.read(model, "tokenizer.json")?).map_err(Error::model)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(Error::model)?;
        let id = |name: &str| {
            tokenizer.token_to_id(name).ok_or_else(|| Error::model(format!("the tokenizer has no {name}")))
        };
        Ok(Self { start: id("[CLS]")?, end: id("[SEP]")?, unknown: id("[UNK]")?, tokenizer })
    }

    /// At least one piece, and at most [`Self::MOST_PER_WORD`].
    pub fn of_word(&self, word: &str) -> Vec<u32> {
        if word.bytes().all(|byte| byte.is_ascii_alphabetic())
            && let Some(whole) = self.tokenizer.token_to_id(&word.to_ascii_lowercase())
        {
            return vec![whole];
        }
        let mut pieces =
            self.tokenizer.encode_fast(word, false).map(|split| split.get_ids().to_vec()).unwrap_or_default();
        pieces.truncate(Self::MOST_PER_WORD);
        if pieces.is_empty() {
            pieces.push(self.unknown);
        }
        pieces
    }
}
