//! The encoder under training: frozen weights with a low-rank adapter on every linear map.

use std::sync::Arc;

use candle_core::{Device, Tensor};

use super::fused::{self, Frozen};
use super::parameters::Parameters;
use crate::error::Result;
use crate::neural::attention::Relative;
use crate::neural::kernels::{Norm, Precision};
use crate::neural::pretrained::{Embeddings, PROJECTIONS, Pretrained, Shape};
use crate::neural::{Init, adapter_names};

/// Of every 256 values, how many dropout removes.
const DROPPED: u8 = 26;

struct Projection {
    frozen: Arc<Frozen>,
    narrow: Tensor,
    widen: Tensor,
}

struct Layer {
    projections: Vec<Projection>,
    norms: [Arc<Norm>; 2],
    relative: Option<Arc<Relative>>,
}

pub struct AdaptedEncoder {
    shape: Shape,
    embeddings: Embeddings,
    layers: Vec<Layer>,
}

impl AdaptedEncoder {
    pub fn new(
        pretrained: &Pretrained,
        rank: usize,
        precision: Precision,
        parameters: &mut Parameters,
    ) -> Result<Self> {
        let mut layers = Vec::new();
        for layer in 0..pretrained.shape.layers {
            let mut projections = Vec::new();
            for (name, parts) in PROJECTIONS {
                let (weight, bias) = pretrained.projection(layer, parts)?;
                let ((outputs, inputs), [narrow, widen]) =
                    (weight.dims2()?, adapter_names(layer, name));
                let rank = rank * parts.len().min(2);
                projections.push(Projection {
                    frozen: Frozen::new(&weight, bias, precision)?,
                    narrow: parameters.create(&narrow, &[inputs, rank], Init::FanIn)?,
                    widen: parameters.create(&widen, &[rank, outputs], Init::Zeros)?,
                });
            }
            layers.push(Layer {
                projections,
                norms: pretrained.norms(layer)?.map(Arc::new),
                relative: pretrained.relative(layer)?.map(Arc::new),
            });
        }
        Ok(Self {
            shape: pretrained.shape,
            embeddings: pretrained.embeddings()?,
            layers,
        })
    }

    /// One row for each piece of each sequence. Dropout draws from `noise`, and is off without it.
    pub fn forward(
        &self,
        sequences: &[&[u32]],
        mut noise: Option<&mut fastrand::Rng>,
    ) -> Result<Tensor> {
        let lengths: Vec<usize> = sequences.iter().map(|pieces| pieces.len()).collect();
        let dims = (lengths.iter().sum::<usize>(), self.shape.width);
        let mut mask = || match &mut noise {
            Some(noise) => dropout_mask(dims.0 * dims.1, noise),
            None => vec![1.0; dims.0 * dims.1],
        };
        let mut state = Tensor::from_vec(self.embeddings.look_up(sequences), dims, &Device::Cpu)?;
        for Layer {
            projections,
            norms,
            relative,
        } in &self.layers
        {
            let project = |index: usize, input: &Tensor| {
                let Projection {
                    frozen,
                    narrow,
                    widen,
                } = &projections[index];
                fused::adapted_linear(input, frozen, narrow, widen)
            };
            let attended = fused::attention(
                &project(0, &state)?,
                &lengths,
                self.shape.heads,
                relative.clone(),
            )?;
            state = fused::add_and_norm(&state, &project(1, &attended)?, mask(), &norms[0])?;
            let widened = fused::gelu(&project(2, &state)?)?;
            state = fused::add_and_norm(&state, &project(3, &widened)?, mask(), &norms[1])?;
        }
        Ok((state * Tensor::from_vec(mask(), dims, &Device::Cpu)?)?)
    }
}

fn dropout_mask(count: usize, noise: &mut fastrand::Rng) -> Vec<f32> {
    let mut draws = vec![0; count];
    noise.fill(&mut draws);
    let kept = 256.0 / (256.0 - f32::from(DROPPED));
    draws
        .iter()
        .map(|&draw| if draw < DROPPED { 0.0 } else { kept })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::neural::Encoder;

    const SEQUENCES: [&[u32]; 3] = [&[1, 5, 9, 2], &[1, 7, 2], &[1, 30, 31, 32, 33, 2]];

    #[test]
    fn inference_equals_the_training_path() -> Result<()> {
        let (pretrained, mut parameters) = (Pretrained::tiny(), Parameters::new(1));
        let training = AdaptedEncoder::new(&pretrained, 4, Precision::Float, &mut parameters)?;
        for variable in parameters.variables() {
            variable.set(&(variable.as_tensor() + 0.05)?)?;
        }
        let expected = training
            .forward(&SEQUENCES, None)?
            .flatten_all()?
            .to_vec1::<f32>()?;
        for (precision, tolerance) in [(Precision::Float, 1e-3), (Precision::Int8, 0.15)] {
            let rows = Encoder::new(&pretrained, Some(&parameters.snapshot()?), precision)?
                .map(&SEQUENCES, |_, rows| rows.to_vec());
            let gap = rows
                .concat()
                .iter()
                .zip(&expected)
                .map(|(a, b)| (a - b).abs())
                .fold(0.0, f32::max);
            assert!(gap < tolerance, "{precision:?} is off by {gap}");
        }
        Ok(())
    }
}
