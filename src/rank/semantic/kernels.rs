//! The two element-wise steps that touch the most numbers, done in place.
//!
//! candle's own copy each tensor, call `erff` for every number and share the work through a pool
//! that spins, which together cost more than the matrix products between them.

use candle_core::{CpuStorage, InplaceOp2, Layout, Result, Tensor, bail};

/// `rows + addend`, where `addend` is one row or as large as `rows`.
pub fn add(rows: Tensor, addend: &Tensor) -> Result<Tensor> {
    rows.inplace_op2(addend, &Combine(|x, y| x + y)).map(|()| rows)
}

/// `gelu(rows + bias)`.
pub fn add_gelu(rows: Tensor, bias: &Tensor) -> Result<Tensor> {
    rows.inplace_op2(bias, &Combine(|x, y| gelu(x + y))).map(|()| rows)
}

/// By Abramowitz and Stegun's formula 7.1.28 for `erfc`, which has no branch and so vectorises.
#[inline(always)]
fn gelu(x: f32) -> f32 {
    let size = x.abs();
    let z = size * std::f32::consts::FRAC_1_SQRT_2;
    let high = 0.000_152_014_3 + z * (0.000_276_567_2 + z * 0.000_043_063_8);
    let base = 1.0 + z * (0.070_523_08 + z * (0.042_282_01 + z * (0.009_270_527 + z * high)));
    let fourth = (base * base) * (base * base);
    let sixteenth = (fourth * fourth) * (fourth * fourth);
    0.5 * (x + size - size / sixteenth)
}

struct Combine<F>(F);

impl<F: Fn(f32, f32) -> f32> InplaceOp2 for Combine<F> {
    fn name(&self) -> &'static str {
        "combine"
    }

    fn cpu_fwd(
        &self,
        rows: &mut CpuStorage,
        rows_layout: &Layout,
        other: &CpuStorage,
        other_layout: &Layout,
    ) -> Result<()> {
        let (CpuStorage::F32(rows), CpuStorage::F32(other), Some((start, end)), Some((from, to))) =
            (rows, other, rows_layout.contiguous_offsets(), other_layout.contiguous_offsets())
        else {
            bail!("expected contiguous f32 tensors")
        };
        for row in rows[start..end].chunks_mut((to - from).max(1)) {
            for (x, y) in row.iter_mut().zip(&other[from..to]) {
                *x = self.0(*x, *y);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use candle_core::Device;

    use super::*;

    #[test]
    fn the_quick_gelu_agrees_with_candles() {
        let rows =
            || Tensor::arange_step(-40f32, 40.0, 0.125, &Device::Cpu).unwrap().reshape(((), 2)).unwrap();
        let bias = Tensor::new(&[0.01f32, -0.3], &Device::Cpu).unwrap();
        let exact = rows().broadcast_add(&bias).unwrap().gelu_erf().unwrap();
        let errors = (add_gelu(rows(), &bias).unwrap() - exact).unwrap().abs().unwrap();
        assert!(errors.max_all().unwrap().to_scalar::<f32>().unwrap() < 1e-5);
    }
}
