//! Reads a model's numbers from `model.safetensors`, by name and checked against the expected shape.

use ndarray::Array2;
use safetensors::{Dtype, SafeTensors};

/// Why a folder's files are not a model that can be run.
pub type ModelFault = Box<dyn std::error::Error>;

pub struct Weights<'a>(pub SafeTensors<'a>);

impl Weights<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.0.tensor(name).is_ok()
    }

    pub fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Array2<f32>, ModelFault> {
        Ok(Array2::from_shape_vec((rows, columns), self.numbers(name, &[rows, columns])?)?)
    }

    pub fn numbers(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, ModelFault> {
        let tensor = self.0.tensor(name)?;
        if tensor.shape() != shape {
            return Err(format!("{name} is {:?}, and the config makes it {shape:?}", tensor.shape()).into());
        }
        Ok(match tensor.dtype() {
            Dtype::F32 => decode(tensor.data(), f32::from_le_bytes),
            Dtype::F64 => decode(tensor.data(), |bytes| f64::from_le_bytes(bytes) as f32),
            Dtype::F16 => decode(tensor.data(), |bytes| from_f16(u16::from_le_bytes(bytes))),
            Dtype::BF16 => decode(tensor.data(), |[low, high]| f32::from_le_bytes([0, 0, low, high])),
            other => return Err(format!("{name} holds {other} numbers, which are not supported").into()),
        })
    }
}

fn decode<const BYTES: usize>(data: &[u8], number: impl Fn([u8; BYTES]) -> f32) -> Vec<f32> {
    data.as_chunks().0.iter().copied().map(number).collect()
}

/// An infinity becomes NaN, since neither is of use as a weight.
fn from_f16(bits: u16) -> f32 {
    const EXPONENT: u16 = 0x7c00;
    // The factor is 2 to the power of 112, which is the difference between the two exponent biases.
    let factor = if bits & EXPONENT == EXPONENT { f32::NAN } else { (1u128 << 112) as f32 };
    f32::from_bits(u32::from(bits & 0x8000) << 16 | u32::from(bits & 0x7fff) << 13) * factor
}
