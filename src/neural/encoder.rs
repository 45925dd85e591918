//! The encoder for inference: adapters merged, weights packed, no padding.

use rayon::prelude::*;

use super::attention::{Head, Relative};
use super::kernels::{self, IntegerScratch, Linear, Norm, Precision, matrix};
use super::pretrained::{Embeddings, PROJECTIONS, Pretrained, Shape};
use super::weights::{Weights, adapter_names};
use crate::error::Result;

/// Few enough rows that a layer's activations stay in a core's cache.
const PIECES_PER_BATCH: usize = 128;

struct Layer {
    projections: Vec<Linear>,
    norms: [Norm; 2],
    relative: Option<Relative>,
}

#[derive(Default)]
struct Buffers {
    qkv: Vec<f32>,
    attended: Vec<f32>,
    widened: Vec<f32>,
    update: Vec<f32>,
    integers: IntegerScratch,
}

pub struct Encoder {
    shape: Shape,
    embeddings: Embeddings,
    layers: Vec<Layer>,
}

/// A layer's projections with its adapters merged in: each a weight, with one row for each output, and a bias.
fn merged(
    pretrained: &Pretrained,
    adapters: Option<&Weights>,
    layer: usize,
) -> Result<Vec<(Vec<f32>, Vec<f32>)>> {
    let projection = |(name, parts): &(&str, &[&str])| {
        let (weight, bias) = pretrained.projection(layer, parts)?;
        let (outputs, inputs) = weight.dims2()?;
        let mut weight = weight.flatten_all()?.to_vec1::<f32>()?;
        if let Some(adapters) = adapters {
            let [narrow, widen] = adapter_names(layer, name).map(|name| adapters.get(&name));
            let rank = narrow.as_ref().map_or(Ok(1), |narrow| narrow.dim(1))?;
            let narrow = narrow?.reshape(inputs * rank)?.to_vec1::<f32>()?;
            let widen = widen?.reshape(rank * outputs)?.to_vec1::<f32>()?;
            kernels::add_product(
                &mut weight,
                matrix(&widen, outputs).transposed(),
                matrix(&narrow, rank).transposed(),
            );
        }
        Ok((weight, bias))
    };
    PROJECTIONS.iter().map(projection).collect()
}

impl Encoder {
    pub fn new(
        pretrained: &Pretrained,
        adapters: Option<&Weights>,
        precision: Precision,
    ) -> Result<Self> {
        let linear = |(weight, bias): (Vec<f32>, Vec<f32>)| Linear::new(&weight, bias, precision);
        let layer = |layer: usize| {
            let projections = merged(pretrained, adapters, layer)?;
            Ok(Layer {
                projections: projections.into_iter().map(linear).collect(),
                norms: pretrained.norms(layer)?,
                relative: pretrained.relative(layer)?,
            })
        };
        // A model that was trained on the first layers alone has no adapters for the rest.
        let is_used = |layer: &usize| {
            *layer == 0
                || adapters.is_none_or(|adapters| {
                    adapters.has(&adapter_names(*layer, PROJECTIONS[0].0)[0])
                })
        };
        let count = (0..pretrained.shape.layers).take_while(is_used).count();
        let layers = (0..count)
            .into_par_iter()
            .map(layer)
            .collect::<Result<_>>()?;
        Ok(Self {
            shape: pretrained.shape,
            embeddings: pretrained.embeddings()?,
            layers,
        })
    }

    pub fn width(&self) -> usize {
        self.shape.width
    }

    /// Hands `read` each sequence's index and rows, on all cores, and keeps only what it returns.
    pub fn map<T: Send>(
        &self,
        sequences: &[&[u32]],
        read: impl Fn(usize, &[f32]) -> T + Sync,
    ) -> Vec<T> {
        let (mut batches, mut start, mut pieces) = (Vec::new(), 0, 0);
        for (index, sequence) in sequences.iter().enumerate() {
            pieces += sequence.len();
            if pieces >= PIECES_PER_BATCH || index + 1 == sequences.len() {
                batches.push(start..index + 1);
                (start, pieces) = (index + 1, 0);
            }
        }
        let results = batches
            .into_par_iter()
            .map_init(Buffers::default, |buffers, batch| {
                let rows = self.forward(&sequences[batch.clone()], buffers);
                let mut rest = &rows[..];
                let each = batch.map(|index| {
                    let own;
                    (own, rest) = rest.split_at(sequences[index].len() * self.shape.width);
                    read(index, own)
                });
                each.collect::<Vec<_>>()
            });
        results.flatten_iter().collect()
    }

    fn forward(&self, sequences: &[&[u32]], buffers: &mut Buffers) -> Vec<f32> {
        let Buffers {
            qkv,
            attended,
            widened,
            update,
            integers,
        } = buffers;
        let lengths: Vec<usize> = sequences.iter().map(|pieces| pieces.len()).collect();
        let heads = Head::all(&lengths, self.shape.width, self.shape.heads);
        let mut state = self.embeddings.look_up(sequences);
        attended.resize(state.len(), 0.0);
        for Layer {
            projections,
            norms,
            relative,
        } in &self.layers
        {
            projections[0].apply(&state, qkv, integers);
            for head in &heads {
                head.attend(qkv, relative.as_ref(), attended);
            }
            projections[1].apply(attended, update, integers);
            kernels::add(&mut state, update);
            norms[0].apply(&mut state);
            projections[2].apply(&state, widened, integers);
            kernels::gelu(widened);
            projections[3].apply(widened, update, integers);
            kernels::add(&mut state, update);
            norms[1].apply(&mut state);
        }
        state
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::neural::plain::{self, PlainLayer};

    const SEQUENCES: [&[u32]; 3] = [&[1, 5, 9, 2], &[1, 7, 2], &[1, 30, 31, 32, 33, 2]];

    #[test]
    fn the_tuned_path_equals_plain_candle() -> Result<()> {
        let pretrained = Pretrained::tiny();
        let encoder = Encoder::new(&pretrained, None, Precision::Float)?;
        let layer = |layer| {
            PlainLayer::new(
                &merged(&pretrained, None, layer)?,
                &pretrained.norms(layer)?,
            )
        };
        let layers = (0..pretrained.shape.layers)
            .map(layer)
            .collect::<Result<Vec<_>>>()?;
        let plain = plain::forward(&layers, 2, &encoder.embeddings.look_up(&SEQUENCES[2..]))?;
        let tuned = encoder.forward(&SEQUENCES[2..], &mut Buffers::default());
        assert!(
            plain.len() == tuned.len()
                && plain.iter().zip(tuned).all(|(a, b)| (a - b).abs() < 1e-3)
        );
        Ok(())
    }

    #[test]
    fn a_sequence_does_not_depend_on_its_batch() -> Result<()> {
        let encoder = Encoder::new(&Pretrained::tiny(), None, Precision::Int8)?;
        let together = encoder.map(&SEQUENCES, |_, rows| rows.to_vec());
        for (sequence, together) in SEQUENCES.iter().zip(together) {
            assert_eq!(
                encoder.map(&[sequence], |_, rows| rows.to_vec()),
                [together]
            );
        }
        Ok(())
    }
}
