//! A BERT, RoBERTa or DeBERTa-v3 checkpoint in memory, under BERT's names.

use candle_core::Tensor;
use serde::Deserialize;

use super::attention::Relative;
use super::dense::values;
use super::hub::Hub;
use super::kernels::{FloatLinear, Norm, matrix};
use super::stored::{Rows, Stored};
use crate::error::{Error, Result};

/// The linear maps of one layer, in the order in which they run. Query, key and value are one map.
pub const PROJECTIONS: [(&str, &[&str]); 4] = [
    (
        "qkv",
        &[
            "attention.self.query",
            "attention.self.key",
            "attention.self.value",
        ],
    ),
    ("out", &["attention.output.dense"]),
    ("up", &["intermediate.dense"]),
    ("down", &["output.dense"]),
];

const PIECES: &str = "embeddings.word_embeddings.weight";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Family {
    #[serde(rename = "bert")]
    Bert,
    #[serde(rename = "roberta", alias = "xlm-roberta")]
    Roberta,
    #[serde(rename = "deberta-v2")]
    Deberta,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Shape {
    #[serde(rename = "hidden_size")]
    pub width: usize,
    #[serde(rename = "num_attention_heads")]
    pub heads: usize,
    #[serde(rename = "num_hidden_layers")]
    pub layers: usize,
    #[serde(rename = "layer_norm_eps", default = "usual_epsilon")]
    pub epsilon: f32,
}

fn usual_epsilon() -> f32 {
    1e-12
}

pub struct Pretrained {
    /// Its folder or hub name.
    pub name: String,
    pub family: Family,
    pub shape: Shape,
    pub config: serde_json::Value,
    tensors: Stored,
}

impl Pretrained {
    pub fn load(hub: &Hub, name: &str) -> Result<Self> {
        let unusable =
            |cause: &dyn std::fmt::Display| Error::model(format!("{name} cannot be used: {cause}"));
        let config = hub
            .find(name, "config.json")?
            .ok_or_else(|| unusable(&"it has no config.json"))?;
        let config: serde_json::Value =
            serde_json::from_slice(&config).map_err(|error| unusable(&error))?;
        let family = Family::deserialize(&config["model_type"]).map_err(|_| {
            unusable(&format!(
                "its type {} is not bert, roberta or deberta-v2",
                config["model_type"]
            ))
        })?;
        let is_third_version = config["share_att_key"] == true
            && config["position_buckets"].as_u64() > Some(2)
            && config["position_biased_input"] == false
            && config["conv_kernel_size"].as_u64().unwrap_or(0) == 0;
        if family == Family::Deberta && !is_third_version {
            return Err(unusable(&"of DeBERTa, only version 3 is supported"));
        } else if config["hidden_act"]
            .as_str()
            .is_some_and(|activation| activation != "gelu")
        {
            return Err(unusable(&"its activation is not gelu"));
        }
        let tensors = match hub.find(name, "model.safetensors")? {
            Some(bytes) => Stored::new(bytes, usual_name),
            None => {
                let bytes = hub.find(name, "pytorch_model.bin")?;
                let bytes = bytes
                    .ok_or_else(|| unusable(&"it has no model.safetensors or pytorch_model.bin"))?;
                // Candle reads this format from a path only. It runs none of the file's code.
                let copy = tempfile::NamedTempFile::new().map_err(Error::io("a temporary file"))?;
                std::fs::write(&copy, bytes).map_err(Error::io(&copy))?;
                Stored::from_tensors(
                    candle_core::pickle::read_all(&copy).map_err(|error| unusable(&error))?,
                    usual_name,
                )
            }
        };
        let tensors = tensors.map_err(|error| unusable(&error))?;
        let shape = Shape::deserialize(&config).map_err(|error| unusable(&error))?;
        let checkpoint = Self {
            name: name.into(),
            family,
            shape,
            config,
            tensors,
        };
        let positions = checkpoint.config["max_position_embeddings"]
            .as_u64()
            .unwrap_or(512);
        let width = checkpoint
            .tensor("embeddings.LayerNorm.weight")?
            .elem_count();
        if positions < 512
            || width != shape.width
            || shape.heads == 0
            || !width.is_multiple_of(shape.heads)
        {
            return Err(unusable(
                &"its config.json does not fit its weights, or it has fewer than 512 positions",
            ));
        }
        Ok(checkpoint)
    }

    /// Without the layers after so many.
    #[cfg(feature = "train")]
    pub fn with_first(mut self, layers: Option<u8>) -> Self {
        self.shape.layers = self
            .shape
            .layers
            .min(layers.map_or(usize::MAX, usize::from));
        self
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        self.tensors.tensor(name).ok_or_else(|| self.lacks(name))?
    }

    fn lacks(&self, name: &str) -> Error {
        Error::model(format!("{} has no {name}", self.name))
    }

    /// The weight (outputs by inputs) and bias of one of a layer's [`PROJECTIONS`].
    pub fn projection(&self, layer: usize, parts: &[&str]) -> Result<(Tensor, Vec<f32>)> {
        let joined = |kind: &str| -> Result<Tensor> {
            let each = parts
                .iter()
                .map(|part| self.tensor(&format!("encoder.layer.{layer}.{part}.{kind}")));
            Ok(Tensor::cat(&each.collect::<Result<Vec<_>>>()?, 0)?)
        };
        Ok((joined("weight")?, joined("bias")?.to_vec1()?))
    }

    fn norm(&self, owner: &str) -> Result<Norm> {
        Ok(Norm {
            scale: self
                .tensor(&format!("{owner}.LayerNorm.weight"))?
                .to_vec1()?,
            shift: self.tensor(&format!("{owner}.LayerNorm.bias"))?.to_vec1()?,
            epsilon: self.shape.epsilon,
        })
    }

    /// The norms after a layer's attention and after its feed-forward block.
    pub fn norms(&self, layer: usize) -> Result<[Norm; 2]> {
        let owner = format!("encoder.layer.{layer}");
        Ok([
            self.norm(&format!("{owner}.attention.output"))?,
            self.norm(&format!("{owner}.output"))?,
        ])
    }

    /// DeBERTa's distances as one layer's queries and keys. Adapters leave them alone, so they are computed once.
    pub fn relative(&self, layer: usize) -> Result<Option<Relative>> {
        if self.family != Family::Deberta {
            return Ok(None);
        }
        let mut distances = values(&self.tensor("encoder.rel_embeddings.weight")?).to_vec();
        self.norm("encoder")?.apply(&mut distances);
        let (weight, bias) = self.projection(layer, &PROJECTIONS[0].1[..2])?;
        let mut projected = Vec::new();
        FloatLinear::new(
            matrix(&values(&weight), self.shape.width).transposed(),
            Some(bias),
        )
        .apply(&distances, &mut projected);
        Ok(Some(Relative::new(projected, self.shape.width)))
    }

    pub fn embeddings(&self) -> Result<Embeddings> {
        let table = |name: &str| self.tensor(&format!("embeddings.{name}_embeddings.weight"));
        let positions = match self.family {
            Family::Deberta => None,
            family => {
                let all =
                    table("position")?.broadcast_add(&table("token_type")?.narrow(0, 0, 1)?)?;
                // RoBERTa counts from after its padding mark.
                let skipped = if family == Family::Roberta { 2 } else { 0 };
                Some(
                    all.narrow(0, skipped, all.dim(0)? - skipped)?
                        .flatten_all()?
                        .to_vec1()?,
                )
            }
        };
        let pieces = self
            .tensors
            .rows(PIECES)
            .ok_or_else(|| self.lacks(PIECES))??;
        Ok(Embeddings {
            pieces,
            positions,
            norm: self.norm("embeddings")?,
        })
    }

    /// A small random checkpoint, for tests that need no download.
    #[cfg(test)]
    pub fn tiny() -> Self {
        let shape = Shape {
            width: 32,
            heads: 2,
            layers: 2,
            epsilon: 1e-12,
        };
        let mut random = fastrand::Rng::with_seed(1);
        let mut tensors = Vec::new();
        let mut add = |name: String, dims: &[usize], mean: f32| {
            let values = (0..dims.iter().product())
                .map(|_| mean + (random.f32() - 0.5) * 0.6)
                .collect();
            tensors.push((
                name,
                Tensor::from_vec(values, dims, &candle_core::Device::Cpu).unwrap(),
            ));
        };
        let mut norms = vec!["embeddings".to_string()];
        for table in ["word", "position", "token_type"] {
            add(
                format!("embeddings.{table}_embeddings.weight"),
                &[64, 32],
                0.0,
            );
        }
        for layer in 0..shape.layers {
            for part in PROJECTIONS.iter().flat_map(|(_, parts)| *parts) {
                add(
                    format!("encoder.layer.{layer}.{part}.weight"),
                    &[32, 32],
                    0.0,
                );
                add(format!("encoder.layer.{layer}.{part}.bias"), &[32], 0.0);
            }
            norms.extend(
                ["attention.output", "output"].map(|part| format!("encoder.layer.{layer}.{part}")),
            );
        }
        for owner in norms {
            add(format!("{owner}.LayerNorm.weight"), &[32], 1.0);
            add(format!("{owner}.LayerNorm.bias"), &[32], 0.0);
        }
        let tensors = Stored::from_tensors(tensors, usual_name).unwrap();
        Self {
            name: "tiny".into(),
            family: Family::Bert,
            shape,
            config: serde_json::Value::Null,
            tensors,
        }
    }
}

fn usual_name(stored: &str) -> String {
    let name = ["bert.", "roberta.", "deberta."]
        .iter()
        .find_map(|family| stored.strip_prefix(family))
        .unwrap_or(stored);
    let renamed = [
        ("query_proj", "query"),
        ("key_proj", "key"),
        ("value_proj", "value"),
        (".gamma", ".weight"),
        (".beta", ".bias"),
    ];
    renamed.iter().fold(name.into(), |name, (stored, usual)| {
        name.replace(stored, usual)
    })
}

pub struct Embeddings {
    pieces: Rows,
    positions: Option<Vec<f32>>,
    norm: Norm,
}

impl Embeddings {
    /// One row for each piece of each sequence, with no padding between sequences.
    pub fn look_up(&self, sequences: &[&[u32]]) -> Vec<f32> {
        let width = self.norm.scale.len();
        let mut rows =
            Vec::with_capacity(sequences.iter().map(|pieces| pieces.len() * width).sum());
        for (position, &piece) in sequences
            .iter()
            .flat_map(|pieces| pieces.iter().enumerate())
        {
            let piece = self.pieces.row(piece as usize);
            match &self.positions {
                Some(positions) => rows.extend(
                    piece
                        .zip(&positions[position * width..])
                        .map(|(a, b)| a + b),
                ),
                None => rows.extend(piece),
            }
        }
        self.norm.apply(&mut rows);
        rows
    }
}
