//! The products in a model's heads: differentiable in training, and through the packed kernels once trained.

use std::ops::Deref;

use candle_core::{CpuStorage, Device, Storage, Tensor};

use super::kernels::{FloatLinear, matrix, product};
use crate::error::Result;

pub enum Dense {
    Learning { weight: Tensor, bias: Tensor },
    Trained(FloatLinear),
}

fn copied(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(tensor.flatten_all()?.to_vec1()?)
}

impl Dense {
    /// `weight` is inputs by outputs.
    pub fn new(weight: Tensor, bias: Tensor) -> Result<Self> {
        if weight.track_op() {
            return Ok(Self::Learning { weight, bias });
        }
        Ok(Self::Trained(FloatLinear::new(
            matrix(&copied(&weight)?, weight.dim(1)?),
            Some(copied(&bias)?),
        )))
    }

    pub fn apply(&self, input: &Tensor) -> Result<Tensor> {
        match self {
            Self::Learning { weight, bias } => Ok(input.matmul(weight)?.broadcast_add(bias)?),
            Self::Trained(linear) => {
                let mut out = Vec::new();
                linear.apply(&copied(input)?, &mut out);
                Ok(Tensor::from_vec(out, (input.dim(0)?, ()), &Device::Cpu)?)
            }
        }
    }
}

/// Each row of one matrix times each row of another.
pub fn row_products(left: &Tensor, right: &Tensor) -> Result<Tensor> {
    if left.track_op() {
        return Ok(left.matmul(&right.t()?)?);
    }
    let (rows, width) = left.dims2()?;
    let products = product(
        matrix(&copied(left)?, width),
        matrix(&copied(right)?, width).transposed(),
    );
    Ok(Tensor::from_vec(products, (rows, ()), &Device::Cpu)?)
}

/// Borrows a contiguous f32 tensor's numbers.
pub fn values(tensor: &Tensor) -> impl Deref<Target = [f32]> + '_ {
    struct Values<G>(G, (usize, usize));
    impl<G: Deref<Target = Storage>> Deref for Values<G> {
        type Target = [f32];
        fn deref(&self) -> &[f32] {
            match &*self.0 {
                Storage::Cpu(CpuStorage::F32(all)) => &all[self.1.0..self.1.1],
                _ => unreachable!("training runs in f32 on the CPU"),
            }
        }
    }
    let (storage, layout) = tensor.storage_and_layout();
    Values(
        storage,
        layout
            .contiguous_offsets()
            .expect("fused operations take and give contiguous tensors"),
    )
}
