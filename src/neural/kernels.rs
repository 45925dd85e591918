//! The arithmetic of an encoder layer on row-major slices, with the instruction set chosen at run time.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_tensor::{Matrix, MatrixLayout};
use rten_vecmath::{Gelu, MinMax, Normalize, NormalizeOptions, Sum, SumSquareSub};

thread_local! {
    static FLOAT: GemmExecutor = GemmExecutor::new();
    static INTEGER: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

const SHAPES_AGREE: &str = "the checkpoint's shapes were checked when it was loaded";

/// Runs a loop compiled for the processor's widest vectors.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);
    impl<T, F: FnOnce() -> T> SimdOp for Work<F> {
        type Output = T;
        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> T {
            (self.0)()
        }
    }
    Work(work).dispatch()
}

pub fn matrix<T>(values: &[T], columns: usize) -> Matrix<'_, T> {
    Matrix::from_data([values.len() / columns, columns], values)
}

/// `columns` columns of a wider matrix whose rows are `stride` apart.
pub fn band(values: &[f32], rows: usize, columns: usize, stride: usize) -> Matrix<'_> {
    Matrix::from_slice_with_strides([rows, columns], values, [stride, 1]).expect(SHAPES_AGREE)
}

pub fn product(a: Matrix, b: Matrix) -> Vec<f32> {
    let mut out = vec![0.0; a.rows() * b.cols()];
    FLOAT
        .with(|kernel| {
            kernel.gemm(
                &mut out,
                GemmInputA::Unpacked(a),
                GemmInputB::Unpacked(b),
                GemmOptions::default(),
            )
        })
        .expect(SHAPES_AGREE);
    out
}

pub fn add_product(out: &mut [f32], a: Matrix, b: Matrix) {
    let options = GemmOptions {
        beta: 1.0,
        ..GemmOptions::default()
    };
    FLOAT
        .with(|kernel| {
            kernel.gemm(
                out,
                GemmInputA::Unpacked(a),
                GemmInputB::Unpacked(b),
                options,
            )
        })
        .expect(SHAPES_AGREE);
}

/// A constant matrix (inputs by outputs) and bias, packed once.
pub struct FloatLinear {
    weight: PackedBMatrix<f32>,
    bias: Option<Vec<f32>>,
}

impl FloatLinear {
    pub fn new(weight: Matrix, bias: Option<Vec<f32>>) -> Self {
        Self {
            weight: FLOAT.with(|kernel| kernel.prepack_b(weight)),
            bias,
        }
    }

    pub fn apply(&self, input: &[f32], out: &mut Vec<f32>) {
        let input = matrix(input, self.weight.rows());
        out.resize(input.rows() * self.weight.cols(), 0.0);
        let options = GemmOptions {
            bias: self.bias.as_deref().map(BiasVector::Row),
            ..GemmOptions::default()
        };
        FLOAT
            .with(|kernel| {
                kernel.gemm(
                    out,
                    GemmInputA::Unpacked(input),
                    GemmInputB::Packed(&self.weight),
                    options,
                )
            })
            .expect(SHAPES_AGREE);
    }
}

/// The same in 8-bit integers. Each input row has its own scale, so no sentence depends on its batch.
pub struct IntegerLinear {
    weight: PackedBMatrix<i8>,
    scales: Vec<f32>,
    column_sums: Vec<i32>,
    bias: Vec<f32>,
}

#[derive(Default)]
pub struct IntegerScratch {
    bytes: Vec<u8>,
    sums: Vec<i32>,
    scales_and_zeros: Vec<(f32, i32)>,
}

impl IntegerLinear {
    /// `weight` has one row of `inputs` values for each output.
    pub fn new(weight: &[f32], inputs: usize, bias: Vec<f32>) -> Self {
        // Without VNNI, x86 adds pairs of products in 16 bits, which only 7-bit weights cannot overflow. Every processor
        // gets those, so that the sums are the same on all.
        let largest = 63.0;
        let mut rounded = vec![0i8; weight.len()];
        let (mut scales, mut column_sums) = (Vec::new(), Vec::new());
        for (row, rounded) in weight.chunks(inputs).zip(rounded.chunks_mut(inputs)) {
            let (low, high) = MinMax::new(row).dispatch();
            let scale = high.max(-low).max(f32::MIN_POSITIVE) / largest;
            vectorised(|| {
                rounded
                    .iter_mut()
                    .zip(row)
                    .for_each(|(to, from)| *to = nearest(from / scale) as i8)
            });
            scales.push(scale);
            column_sums.push(rounded.iter().map(|&value| i32::from(value)).sum());
        }
        Self {
            weight: INTEGER.with(|kernel| kernel.prepack_b(matrix(&rounded, inputs).transposed())),
            scales,
            column_sums,
            bias,
        }
    }

    pub fn apply(&self, input: &[f32], out: &mut Vec<f32>, scratch: &mut IntegerScratch) {
        let (inputs, outputs) = (self.weight.rows(), self.weight.cols());
        let IntegerScratch {
            bytes,
            sums,
            scales_and_zeros,
        } = scratch;
        let bytes = first(bytes, input.len());

        scales_and_zeros.clear();
        for (row, bytes) in input.chunks(inputs).zip(bytes.chunks_mut(inputs)) {
            let (low, high) = MinMax::new(row).dispatch();
            // 254 steps leave room for rounding at both ends.
            let scale = (high.max(0.0) - low.min(0.0)).max(1e-20) / 254.0;
            let (inverse, zero) = (scale.recip(), (-low.min(0.0) / scale).ceil() as i32);
            vectorised(|| {
                bytes
                    .iter_mut()
                    .zip(row)
                    .for_each(|(to, from)| *to = (nearest(from * inverse) + zero) as u8)
            });
            scales_and_zeros.push((scale, zero));
        }
        let sums = first(sums, scales_and_zeros.len() * outputs);
        out.resize(sums.len(), 0.0);

        INTEGER
            .with(|kernel| {
                // Left to itself, the kernel packs the input again for each block of outputs.
                let packed = kernel.prepack_a(matrix(bytes, inputs));
                kernel.gemm(
                    sums,
                    GemmInputA::Packed(&packed),
                    GemmInputB::Packed(&self.weight),
                    GemmOptions::default(),
                )
            })
            .expect(SHAPES_AGREE);
        for ((out, sums), &(scale, zero)) in out
            .chunks_mut(outputs)
            .zip(sums.chunks(outputs))
            .zip(&*scales_and_zeros)
        {
            let columns = self.column_sums.iter().zip(&self.scales).zip(&self.bias);
            vectorised(|| {
                for ((out, sum), ((column_sum, column_scale), bias)) in
                    out.iter_mut().zip(sums).zip(columns)
                {
                    *out = (sum - zero * column_sum) as f32 * (scale * column_scale) + bias;
                }
            });
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Precision {
    #[default]
    Int8,
    Float,
}

pub enum Linear {
    Float(FloatLinear),
    Integer(IntegerLinear),
}

impl Linear {
    /// `weight` has one row for each output.
    pub fn new(weight: &[f32], bias: Vec<f32>, precision: Precision) -> Self {
        let inputs = weight.len() / bias.len();
        match precision {
            Precision::Float => Self::Float(FloatLinear::new(
                matrix(weight, inputs).transposed(),
                Some(bias),
            )),
            Precision::Int8 => Self::Integer(IntegerLinear::new(weight, inputs, bias)),
        }
    }

    pub fn apply(&self, input: &[f32], out: &mut Vec<f32>, scratch: &mut IntegerScratch) {
        match self {
            Self::Float(linear) => linear.apply(input, out),
            Self::Integer(linear) => linear.apply(input, out, scratch),
        }
    }
}

/// The start of a buffer that only grows, so that it is not cleared each time a wider product follows a narrow one.
fn first<T: Copy + Default>(buffer: &mut Vec<T>, count: usize) -> &mut [T] {
    buffer.resize(buffer.len().max(count), T::default());
    &mut buffer[..count]
}

/// Rounds a small number by letting the addition drop its fraction; `as i32` saturates and does not vectorise.
#[inline(always)]
fn nearest(value: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    (value + SHIFT).to_bits() as i32 - SHIFT.to_bits() as i32
}

pub struct Norm {
    pub scale: Vec<f32>,
    pub shift: Vec<f32>,
    pub epsilon: f32,
}

impl Norm {
    /// A row's mean, and one over its standard deviation.
    pub fn moments(&self, row: &[f32]) -> (f32, f32) {
        let mean = Sum::new(row).dispatch() / row.len() as f32;
        (
            mean,
            (SumSquareSub::new(row, mean).dispatch() / row.len() as f32 + self.epsilon)
                .sqrt()
                .recip(),
        )
    }

    pub fn apply(&self, rows: &mut [f32]) {
        for row in rows.chunks_mut(self.scale.len()) {
            let (pre_scale_bias, scale) = self.moments(row);
            let (element_scale, element_bias) = (Some(&self.scale[..]), Some(&self.shift[..]));
            Normalize::new_mut(
                row,
                NormalizeOptions {
                    pre_scale_bias,
                    scale,
                    element_scale,
                    element_bias,
                    bias: 0.0,
                },
            )
            .dispatch();
        }
    }
}

pub fn add(to: &mut [f32], from: &[f32]) {
    vectorised(|| to.iter_mut().zip(from).for_each(|(to, from)| *to += from));
}

pub fn gelu(values: &mut [f32]) {
    Gelu {}.map_mut(values);
}

/// Probabilities from scores. A higher temperature makes them less sure.
pub fn softmax(scores: &[f32], temperature: f32) -> Vec<f32> {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let weights: Vec<f32> = scores
        .iter()
        .map(|score| ((score - highest) / temperature).exp())
        .collect();
    let total: f32 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}
