//! Candle operations with their own backward pass.
//!
//! Candle's fast layer norm and softmax pass no gradient and say nothing, and its plain operations spend a third of
//! their time on gradients of frozen weights. These do neither, and the tests compare them with the plain ones.

use std::sync::{Arc, Mutex};

use candle_core::{CpuStorage, CustomOp3, Device, Layout, Result, Shape, Tensor};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Erf, Exp, Sum};

use crate::neural::attention::{Head, Relative};
use crate::neural::kernels::{
    self, IntegerScratch, Linear, Norm, Precision, add_product, matrix, product, vectorised,
};
use crate::neural::values;

type Gradients = [Option<Vec<f32>>; 3];
type Backward = dyn Fn([&[f32]; 3], &[f32]) -> Gradients + Send + Sync;

/// An output that is already computed, and how its gradient reaches the inputs.
struct Fused {
    output: Mutex<Vec<f32>>,
    columns: usize,
    backward: Box<Backward>,
}

impl CustomOp3 for Fused {
    fn name(&self) -> &'static str {
        "fused"
    }

    fn cpu_fwd(
        &self,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let output = std::mem::take(
            &mut *self
                .output
                .lock()
                .map_err(|_| candle_core::Error::msg("poisoned"))?,
        );
        let shape = (output.len() / self.columns, self.columns).into();
        Ok((CpuStorage::F32(output), shape))
    }

    fn bwd(
        &self,
        a: &Tensor,
        b: &Tensor,
        c: &Tensor,
        _: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let gradient = gradient.contiguous()?;
        let [to_a, to_b, to_c] =
            (self.backward)([&values(a), &values(b), &values(c)], &values(&gradient));
        let shaped = |to: Option<Vec<f32>>, like: &Tensor| {
            to.map(|to| Tensor::from_vec(to, like.shape(), &Device::Cpu))
                .transpose()
        };
        Ok((shaped(to_a, a)?, shaped(to_b, b)?, shaped(to_c, c)?))
    }
}

fn fuse(
    [a, b, c]: [&Tensor; 3],
    output: Vec<f32>,
    columns: usize,
    backward: impl Fn([&[f32]; 3], &[f32]) -> Gradients + Send + Sync + 'static,
) -> Result<Tensor> {
    a.apply_op3(
        b,
        c,
        Fused {
            output: Mutex::new(output),
            columns,
            backward: Box::new(backward),
        },
    )
}

/// A pretrained linear map, packed for both directions. In integers it is twice as fast, and the adapters learn to
/// bear the rounding that inference will have.
pub struct Frozen {
    forward: Linear,
    backward: Linear,
}

impl Frozen {
    pub fn new(weight: &Tensor, bias: Vec<f32>, precision: Precision) -> Result<Arc<Self>> {
        let transposed = weight.t()?.contiguous()?;
        Ok(Arc::new(Self {
            forward: Linear::new(&values(weight), bias, precision),
            backward: Linear::new(&values(&transposed), vec![0.0; weight.dim(1)?], precision),
        }))
    }
}

/// `frozen(input) + input · narrow · widen`
pub fn adapted_linear(
    input: &Tensor,
    frozen: &Arc<Frozen>,
    narrow: &Tensor,
    widen: &Tensor,
) -> Result<Tensor> {
    let ((inputs, rank), outputs) = (narrow.dims2()?, widen.dim(1)?);
    let mut output = Vec::new();
    frozen
        .forward
        .apply(&values(input), &mut output, &mut IntegerScratch::default());
    let narrowed = product(
        matrix(&values(input), inputs),
        matrix(&values(narrow), rank),
    );
    add_product(
        &mut output,
        matrix(&narrowed, rank),
        matrix(&values(widen), outputs),
    );
    let (frozen, input_is_trained) = (Arc::clone(frozen), input.track_op());
    fuse(
        [input, narrow, widen],
        output,
        outputs,
        move |[input, narrow, widen], gradient| {
            let to_narrowed = product(
                matrix(gradient, outputs),
                matrix(widen, outputs).transposed(),
            );
            let to_input = input_is_trained.then(|| {
                let mut to_input = Vec::new();
                frozen
                    .backward
                    .apply(gradient, &mut to_input, &mut IntegerScratch::default());
                add_product(
                    &mut to_input,
                    matrix(&to_narrowed, rank),
                    matrix(narrow, rank).transposed(),
                );
                to_input
            });
            let to_narrow = product(
                matrix(input, inputs).transposed(),
                matrix(&to_narrowed, rank),
            );
            let to_widen = product(
                matrix(&narrowed, rank).transposed(),
                matrix(gradient, outputs),
            );
            [to_input, Some(to_narrow), Some(to_widen)]
        },
    )
}

pub fn gelu(input: &Tensor) -> Result<Tensor> {
    let mut output = values(input).to_vec();
    kernels::gelu(&mut output);
    fuse(
        [input; 3],
        output,
        input.dim(1)?,
        |[input, ..], gradient| {
            let density_at_zero = (2.0 * std::f32::consts::PI).sqrt().recip();
            let mut to_input: Vec<f32> = input
                .iter()
                .map(|x| x * std::f32::consts::FRAC_1_SQRT_2)
                .collect();
            Erf {}.map_mut(&mut to_input);
            let mut bell = [0.0; 1024];
            for ((to, input), gradient) in to_input
                .chunks_mut(1024)
                .zip(input.chunks(1024))
                .zip(gradient.chunks(1024))
            {
                bell.iter_mut()
                    .zip(input)
                    .for_each(|(bell, x)| *bell = -0.5 * x * x);
                Exp {}.map_mut(&mut bell[..input.len()]);
                vectorised(|| {
                    for (((to, x), bell), gradient) in
                        to.iter_mut().zip(input).zip(&bell).zip(gradient)
                    {
                        *to = gradient * (0.5 + 0.5 * *to + x * bell * density_at_zero);
                    }
                });
            }
            [Some(to_input), None, None]
        },
    )
}

/// `norm(residual + mask * update)`, where the mask is dropout's.
pub fn add_and_norm(
    residual: &Tensor,
    update: &Tensor,
    mask: Vec<f32>,
    norm: &Arc<Norm>,
) -> Result<Tensor> {
    let sum: Vec<f32> = values(residual)
        .iter()
        .zip(&*values(update))
        .zip(&mask)
        .map(|((a, b), keep)| a + b * keep)
        .collect();
    let mut output = sum.clone();
    norm.apply(&mut output);
    let (norm, width) = (Arc::clone(norm), norm.scale.len());
    fuse(
        [residual, update, update],
        output,
        width,
        move |_, gradient| {
            let mut to_sum = gradient.to_vec();
            let mut products = vec![0.0; width];
            for (to, row) in to_sum.chunks_mut(width).zip(sum.chunks(width)) {
                let (mean, inverse) = norm.moments(row);
                to.iter_mut()
                    .zip(&norm.scale)
                    .for_each(|(to, scale)| *to *= scale);
                products
                    .iter_mut()
                    .zip(&*to)
                    .zip(row)
                    .for_each(|((product, to), x)| *product = to * (x - mean) * inverse);
                let [shift, tilt] =
                    [&*to, &products].map(|terms| Sum::new(terms).dispatch() / width as f32);
                to.iter_mut().zip(row).for_each(|(to, x)| {
                    *to = inverse * (*to - shift - (x - mean) * inverse * tilt)
                });
            }
            let to_update = to_sum
                .iter()
                .zip(&mask)
                .map(|(to, keep)| to * keep)
                .collect();
            [Some(to_sum), Some(to_update), None]
        },
    )
}

/// Self-attention within each of the packed sequences.
pub fn attention(
    qkv: &Tensor,
    lengths: &[usize],
    heads: usize,
    relative: Option<Arc<Relative>>,
) -> Result<Tensor> {
    let width = qkv.dim(1)? / 3;
    let heads = Head::all(lengths, width, heads);
    let mut output = vec![0.0; qkv.dim(0)? * width];
    let weights: Vec<_> = heads
        .iter()
        .map(|head| head.attend(&values(qkv), relative.as_deref(), &mut output))
        .collect();
    fuse([qkv; 3], output, width, move |[qkv, ..], gradient| {
        let mut to_qkv = vec![0.0; qkv.len()];
        for (head, weights) in heads.iter().zip(&weights) {
            head.attend_backward([qkv, weights, gradient], relative.as_deref(), &mut to_qkv);
        }
        [Some(to_qkv), None, None]
    })
}

#[cfg(test)]
mod tests {
    use candle_core::Var;

    use super::*;

    fn random(seed: u64, rows: usize, columns: usize) -> Var {
        let mut random = fastrand::Rng::with_seed(seed);
        Var::from_vec(
            (0..rows * columns)
                .map(|_| random.f32() * 2.0 - 1.0)
                .collect(),
            (rows, columns),
            &Device::Cpu,
        )
        .unwrap()
    }

    fn assert_same(fused: &Tensor, plain: &Tensor, inputs: &[&Var]) -> Result<()> {
        let gap = |a: &Tensor, b: &Tensor| (a - b)?.abs()?.max_all()?.to_scalar::<f32>();
        assert!(gap(fused, plain)? < 1e-4);
        let weights = random(99, plain.dim(0)?, plain.dim(1)?).detach();
        let [fused, plain] = [fused, plain].map(|output| {
            (output * &weights)
                .unwrap()
                .sum_all()
                .unwrap()
                .backward()
                .unwrap()
        });
        for input in inputs {
            assert!(gap(fused.get(input).unwrap(), plain.get(input).unwrap())? < 1e-3);
        }
        Ok(())
    }

    #[test]
    fn adapted_linear_equals_plain_candle() -> Result<()> {
        let (input, narrow, widen, weight) = (
            random(1, 5, 8),
            random(2, 8, 3),
            random(3, 3, 6),
            random(4, 6, 8).detach(),
        );
        let fused = adapted_linear(
            &input,
            &Frozen::new(&weight, vec![0.5; 6], Precision::Float)?,
            &narrow,
            &widen,
        )?;
        let plain = (input.matmul(&(weight.t()? + narrow.matmul(&widen)?)?)? + 0.5)?;
        assert_same(&fused, &plain, &[&input, &narrow, &widen])
    }

    #[test]
    fn gelu_equals_plain_candle() -> Result<()> {
        let input = random(1, 70, 20);
        assert_same(&gelu(&input)?, &input.gelu_erf()?, &[&input])
    }

    #[test]
    fn add_and_norm_equals_plain_candle() -> Result<()> {
        let (residual, update, mask) = (random(1, 4, 8), random(2, 4, 8), random(3, 4, 8).detach());
        let [scale, shift] = [4, 5].map(|seed| random(seed, 1, 8).detach().squeeze(0).unwrap());
        let norm = Arc::new(Norm {
            scale: scale.to_vec1()?,
            shift: shift.to_vec1()?,
            epsilon: 1e-5,
        });
        let fused = add_and_norm(&residual, &update, values(&mask).to_vec(), &norm)?;
        let plain = candle_nn::ops::layer_norm_slow(
            &residual.add(&update.mul(&mask)?)?,
            &scale,
            &shift,
            1e-5,
        )?;
        assert_same(&fused, &plain, &[&residual, &update])
    }

    #[test]
    fn attention_equals_plain_candle() -> Result<()> {
        let qkv = random(1, 7, 24);
        let sequence = |start, rows| {
            let part = |index: usize| {
                qkv.narrow(0, start, rows)?
                    .narrow(1, index * 8, 8)?
                    .reshape((rows, 2, 4))?
                    .transpose(0, 1)?
                    .contiguous()
            };
            let weights = candle_nn::ops::softmax(&(part(0)?.matmul(&part(1)?.t()?)? / 2.0)?, 2)?;
            weights
                .matmul(&part(2)?)?
                .transpose(0, 1)?
                .reshape((rows, 8))
        };
        assert_same(
            &attention(&qkv, &[3, 4], 2, None)?,
            &Tensor::cat(&[sequence(0, 3)?, sequence(3, 4)?], 0)?,
            &[&qkv],
        )
    }
}
