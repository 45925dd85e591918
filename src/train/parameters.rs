//! The variables of a model under training.

use std::collections::BTreeMap;
use std::path::Path;

use candle_core::{Device, Tensor, Var};
use serde::Serialize;

use crate::error::Result;
use crate::files;
use crate::neural::{Init, Weights};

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

    pub fn variables(&self) -> Vec<Var> {
        self.variables.values().cloned().collect()
    }

    pub fn snapshot(&self) -> Result<Weights> {
        let copies = self
            .variables
            .iter()
            .map(|(name, variable)| Ok((name.clone(), variable.detach().copy()?)));
        copies.collect::<Result<_>>().map(Weights::new)
    }

    pub fn restore(&self, weights: &Weights) -> Result<()> {
        self.variables
            .iter()
            .try_for_each(|(name, variable)| Ok(variable.set(&weights.get(name)?)?))
    }

    pub fn save(&self, path: &Path, about: &impl Serialize) -> Result<()> {
        files::write_whole(path, &self.snapshot()?.to_bytes(about)?)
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
