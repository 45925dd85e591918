//! What the project trains: named tensors, and the file that holds them with their labels.

use std::collections::HashMap;

use candle_core::{DType, Device, Tensor};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const FORMAT: u32 = 1;
/// The tensor that holds a [`Card`] as JSON.
const CARD: &str = "card";

#[derive(Serialize, Deserialize)]
struct Card<T> {
    format: u32,
    about: T,
}

/// A trained model: adapters for a pretrained encoder, and heads.
pub struct Weights(HashMap<String, Tensor>);

impl Weights {
    pub fn new(tensors: HashMap<String, Tensor>) -> Self {
        Self(tensors)
    }

    /// The model's file. Half precision halves it and changes no score.
    pub fn to_bytes(&self, about: &impl Serialize) -> Result<Vec<u8>> {
        let card = serde_json::to_vec(&Card {
            format: FORMAT,
            about,
        })
        .map_err(Error::model)?;
        let mut tensors = vec![(CARD, Tensor::new(card, &Device::Cpu)?)];
        for (name, tensor) in &self.0 {
            tensors.push((name, tensor.to_dtype(DType::F16)?));
        }
        safetensors::serialize(tensors, None).map_err(Error::model)
    }

    /// The tensors and what was saved about them.
    pub fn from_bytes<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<(Self, T)> {
        let unusable = |cause: &dyn std::fmt::Display| {
            Error::input(
                name,
                format!("not a model that `ordain train` wrote ({cause})"),
            )
        };
        let mut tensors = candle_core::safetensors::load_buffer(bytes, &Device::Cpu)
            .map_err(|error| unusable(&error))?;
        let card = tensors
            .remove(CARD)
            .ok_or_else(|| unusable(&"no card"))?
            .to_vec1::<u8>()?;
        let card: Card<serde_json::Value> =
            serde_json::from_slice(&card).map_err(|error| unusable(&error))?;
        if card.format > FORMAT {
            return Err(Error::input(
                name,
                format!(
                    "model format {} is newer than this ordain reads; upgrade ordain",
                    card.format
                ),
            ));
        }
        for tensor in tensors.values_mut() {
            *tensor = tensor.to_dtype(DType::F32)?;
        }
        Ok((
            Self(tensors),
            serde_json::from_value(card.about).map_err(|error| unusable(&error))?,
        ))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn get(&self, name: &str) -> Result<Tensor> {
        self.0
            .get(name)
            .cloned()
            .ok_or_else(|| Error::model(format!("the trained model has no {name}")))
    }
}

#[derive(Clone, Copy)]
pub enum Init {
    Zeros,
    /// Uniform within one over the square root of the first dimension.
    FanIn,
}

/// The names of an adapter's two matrices.
pub fn adapter_names(layer: usize, projection: &str) -> [String; 2] {
    ["narrow", "widen"].map(|half| format!("adapter.{layer}.{projection}.{half}"))
}
