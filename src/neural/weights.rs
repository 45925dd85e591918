//! What the project trains: named tensors, and the file that holds them with their labels.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use candle_core::{DType, Device, Tensor, Var};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files;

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

/// Variables under training, created on first use from a seed.
pub struct Parameters {
    variables: BTreeMap<String, Var>,
    random: fastrand::Rng,
}

impl Parameters {
    pub fn new(seed: u64) -> Self {
        Self {
            variables: BTreeMap::new(),
            random: fastrand::Rng::with_seed(seed),
        }
    }

    pub fn create(&mut self, name: &str, dims: &[usize], init: Init) -> Result<Tensor> {
        let bound = match init {
            Init::Zeros => 0.0,
            Init::FanIn => (dims[0] as f32).sqrt().recip(),
        };
        let values = (0..dims.iter().product())
            .map(|_| (self.random.f32() * 2.0 - 1.0) * bound)
            .collect();
        self.adopt(name, &Tensor::from_vec(values, dims, &Device::Cpu)?)
    }

    /// A variable that starts from a pretrained value.
    pub fn adopt(&mut self, name: &str, value: &Tensor) -> Result<Tensor> {
        let variable = Var::from_tensor(value)?;
        self.variables.insert(name.to_owned(), variable.clone());
        Ok(variable.into_inner())
    }

    pub(super) fn variables(&self) -> Vec<Var> {
        self.variables.values().cloned().collect()
    }

    pub fn snapshot(&self) -> Result<Weights> {
        let copies = self
            .variables
            .iter()
            .map(|(name, variable)| Ok((name.clone(), variable.detach().copy()?)));
        Ok(Weights(copies.collect::<Result<_>>()?))
    }

    pub fn restore(&self, weights: &Weights) -> Result<()> {
        self.variables
            .iter()
            .try_for_each(|(name, variable)| Ok(variable.set(&weights.get(name)?)?))
    }

    /// Half precision halves the file and changes no score.
    pub fn save(&self, path: &Path, about: &impl Serialize) -> Result<()> {
        let card = serde_json::to_vec(&Card {
            format: FORMAT,
            about,
        })
        .map_err(Error::model)?;
        let mut tensors = vec![(CARD, Tensor::new(card, &Device::Cpu)?)];
        for (name, variable) in &self.variables {
            tensors.push((name, variable.to_dtype(DType::F16)?));
        }
        files::write_whole(
            path,
            &safetensors::serialize(tensors, None).map_err(Error::model)?,
        )
    }

    /// The variables that still equal their value in `before`.
    #[cfg(test)]
    pub fn unmoved(&self, before: &Weights) -> Vec<&str> {
        let flat = |tensor: &Tensor| tensor.flatten_all().unwrap().to_vec1::<f32>().unwrap();
        let same =
            |(name, variable): &(&String, &Var)| flat(variable) == flat(&before.get(name).unwrap());
        self.variables
            .iter()
            .filter(same)
            .map(|(name, _)| name.as_str())
            .collect()
    }
}
