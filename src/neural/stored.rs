//! A checkpoint's tensors, left in the bytes that were read until one is asked for. Most of those bytes are a table of
//! word pieces, of which a document needs a few rows.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use candle_core::{DType, Device, Tensor};
use safetensors::SafeTensors;

use crate::error::{Error, Result};

pub struct Stored {
    bytes: Arc<Vec<u8>>,
    places: HashMap<String, (DType, Vec<usize>, Range<usize>)>,
}

/// A matrix of little-endian 32-bit floats.
pub struct Rows {
    bytes: Arc<Vec<u8>>,
    place: Range<usize>,
    row_bytes: usize,
}

impl Stored {
    /// `rename` gives the name by which each tensor is asked for.
    pub fn new(bytes: Vec<u8>, rename: fn(&str) -> String) -> Result<Self> {
        let (header, about) = SafeTensors::read_metadata(&bytes).map_err(Error::model)?;
        let start = size_of::<u64>() + header;
        let place = |(name, info): (String, &safetensors::tensor::TensorInfo)| {
            let range = start + info.data_offsets.0..start + info.data_offsets.1;
            Some((
                rename(&name),
                (DType::try_from(info.dtype).ok()?, info.shape.clone(), range),
            ))
        };
        Ok(Self {
            places: about.tensors().into_iter().filter_map(place).collect(),
            bytes: bytes.into(),
        })
    }

    pub fn from_tensors(
        tensors: Vec<(String, Tensor)>,
        rename: fn(&str) -> String,
    ) -> Result<Self> {
        Self::new(
            safetensors::serialize(tensors, None).map_err(Error::model)?,
            rename,
        )
    }

    pub fn tensor(&self, name: &str) -> Option<Result<Tensor>> {
        let (kind, shape, range) = self.places.get(name)?;
        let stored =
            Tensor::from_raw_buffer(&self.bytes[range.clone()], *kind, shape, &Device::Cpu);
        Some(
            stored
                .and_then(|tensor| tensor.to_dtype(DType::F32))
                .map_err(Error::from),
        )
    }

    pub fn rows(&self, name: &str) -> Option<Result<Rows>> {
        match self.places.get(name)? {
            (DType::F32, shape, place) => Some(Ok(Rows {
                bytes: Arc::clone(&self.bytes),
                place: place.clone(),
                row_bytes: shape.last()? * size_of::<f32>(),
            })),
            _ => {
                let widened = self.tensor(name)?.and_then(|tensor| {
                    Self::from_tensors(vec![(name.into(), tensor)], str::to_owned)
                });
                widened
                    .map(|widened| widened.rows(name))
                    .transpose()
                    .map(Result::flatten)
            }
        }
    }
}

impl Rows {
    /// The last row stands in for one that the table lacks.
    pub fn row(&self, index: usize) -> impl Iterator<Item = f32> {
        let start =
            (self.place.start + index * self.row_bytes).min(self.place.end - self.row_bytes);
        self.bytes[start..start + self.row_bytes]
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_floats_however_they_were_stored() -> Result<()> {
        for kind in [DType::F32, DType::F16] {
            let table = Tensor::new(&[[1f32, 2.0], [3.0, 4.5]], &Device::Cpu)?.to_dtype(kind)?;
            let rows = Stored::from_tensors(vec![("a".into(), table)], str::to_uppercase)?
                .rows("A")
                .unwrap()?;
            assert_eq!(
                [0, 1, 7].map(|index| rows.row(index).sum::<f32>()),
                [3.0, 7.5, 7.5]
            );
        }
        Ok(())
    }
}
