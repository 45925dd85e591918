//! The encoder in plain candle operations: the reference that the tuned one is tested against.

use candle_core::{D, Device, Tensor};
use candle_nn::{Linear, Module};

use super::kernels::Norm;
use crate::error::Result;

pub struct PlainLayer {
    /// In the order of `PROJECTIONS`.
    projections: Vec<Linear>,
    norms: Vec<candle_nn::LayerNorm>,
}

impl PlainLayer {
    /// Each projection is a weight, with one row for each output, and a bias.
    pub fn new(projections: &[(Vec<f32>, Vec<f32>)], norms: &[Norm]) -> Result<Self> {
        let device = &Device::Cpu;
        let linear = |(weight, bias): &(Vec<f32>, Vec<f32>)| {
            Ok(Linear::new(
                Tensor::from_slice(weight, (bias.len(), ()), device)?,
                Some(Tensor::new(&bias[..], device)?),
            ))
        };
        let norm = |Norm {
                        scale,
                        shift,
                        epsilon,
                    }: &Norm| {
            Ok(candle_nn::LayerNorm::new(
                Tensor::new(&scale[..], device)?,
                Tensor::new(&shift[..], device)?,
                f64::from(*epsilon),
            ))
        };
        Ok(Self {
            projections: projections.iter().map(linear).collect::<Result<_>>()?,
            norms: norms.iter().map(norm).collect::<Result<_>>()?,
        })
    }

    fn forward(&self, state: &Tensor, heads: usize) -> candle_core::Result<Tensor> {
        let (rows, width) = state.dims2()?;
        let qkv = self.projections[0]
            .forward(state)?
            .reshape((rows, 3, heads, ()))?
            .permute((1, 2, 0, 3))?
            .contiguous()?;
        let scores = (qkv.get(0)?.matmul(&qkv.get(1)?.t()?)? / ((width / heads) as f64).sqrt())?;
        let attended = candle_nn::ops::softmax(&scores, D::Minus1)?
            .matmul(&qkv.get(2)?)?
            .transpose(0, 1)?
            .reshape((rows, width))?;
        let state = self.norms[0].forward(&(state + self.projections[1].forward(&attended)?)?)?;
        let widened = self.projections[2].forward(&state)?.gelu_erf()?;
        self.norms[1].forward(&(state + self.projections[3].forward(&widened)?)?)
    }
}

/// One sequence's rows, from its embeddings.
pub fn forward(
    layers: &[PlainLayer],
    heads: usize,
    embedded: &[f32],
) -> candle_core::Result<Vec<f32>> {
    let Some(first) = layers.first().map(|layer| layer.projections[0].weight()) else {
        return Ok(embedded.into());
    };
    let state = Tensor::from_slice(embedded, ((), first.dim(1)?), first.device())?;
    layers
        .iter()
        .try_fold(state, |state, layer| layer.forward(&state, heads))?
        .flatten_all()?
        .to_vec1()
}
